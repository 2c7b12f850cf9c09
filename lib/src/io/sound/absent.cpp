// Takes the place of this folder's other files in a build without their libraries.
#include "base/core/fail.hpp"
#include "io/sound/decoder.hpp"
#include "io/sound/sound_file.hpp"

namespace morphkit {
namespace {

[[noreturn]] void fail_for_libraries() {
    fail(ErrorCode::unsupported,
         "this build cannot hear sound, since it was made without PocketSphinx, libsndfile and soxr; use the "
         "Linux build, or give timed words, phonemes or visemes");
}

} // namespace

std::vector<float> read_sound(const fs::path&, double) {
    fail_for_libraries();
}

fs::path speech_model_folder() {
    return {};
}

SpeechDecoder::SpeechDecoder(Use) {
    fail_for_libraries();
}

std::vector<HeardSpan> SpeechDecoder::follow(Samples, const Grammar&, bool) {
    fail_for_libraries();
}

std::vector<HeardSpan> SpeechDecoder::free_phones(Samples) {
    fail_for_libraries();
}

std::vector<HeardSpan> SpeechDecoder::candidates() {
    fail_for_libraries();
}

std::vector<HeardSpan> SpeechDecoder::recognise(Samples) {
    fail_for_libraries();
}

} // namespace morphkit
