#include "io/sound/sound_file.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <memory>
#include <numeric>
#include <optional>

#include <sndfile.h>
#include <soxr.h>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/sniff.hpp"

namespace morphkit {
namespace {

std::string first_bytes(const fs::path& path, std::size_t count) {
    std::string bytes(count, '\0');
    std::ifstream file(path, std::ios::binary);
    bytes.resize(file.read(bytes.data(), static_cast<std::streamsize>(count)).gcount());
    return bytes;
}

/// libsndfile plays what there is of a cut file, and tells only its log.
bool is_logged_as_cut(SNDFILE* file) {
    std::string log(1U << 14U, '\0');
    log.resize(sf_command(file, SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size())));
    // A program that writes to a pipe cannot know the length, and states a huge one.
    constexpr double unknown_length = 0x7F000000;
    return std::ranges::any_of(split(log, '\n'), [&](std::string_view raw) {
        const std::string line(trimmed(raw));
        if (!line.starts_with("data : ") && !line.starts_with("SSND : "))
            return line.find("lacks an end-of-stream") != std::string::npos;
        const std::size_t actual = line.find("(should be ");
        const double stated = std::strtod(line.c_str() + 7, nullptr);
        return actual != std::string::npos && stated < unknown_length &&
               std::strtod(line.c_str() + actual + 11, nullptr) < 0.99 * stated;
    });
}

/// The length of an MP3 is only an estimate, unless its encoder left a tag.
bool states_length(const fs::path& path, const SF_INFO& info) {
    if (info.frames == SF_COUNT_MAX) return false;
    if (extension_of(path) != ".mp3") return true;
    const std::string start = first_bytes(path, 4096);
    return start.find("Xing") != std::string::npos || start.find("Info") != std::string::npos;
}

struct Downmix {
    std::vector<float> samples;
    std::vector<double> energies; ///< Of each channel.
    double energy = 0;            ///< Of their sum.
};

/// The sum of the channels, or else the one that is named.
Downmix decode_sound(const fs::path& path, double longest_s, std::optional<std::size_t> channel) {
    SF_INFO info{};
    const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(path.string().c_str(), SFM_READ, &info),
                                                           sf_close);
    if (!file) {
        refuse_stand_ins(first_bytes(path, 2048));
        fail("it is damaged, or not WAV, FLAC, Ogg, MP3 or AIFF; save it as one of those");
    }
    constexpr int lowest_rate_hz = 4000;
    if (info.samplerate < lowest_rate_hz) fail("{} samples a second are too few for speech", info.samplerate);
    const auto check_length = [&](sf_count_t frames) {
        check_limit(frames / info.samplerate, static_cast<std::uint64_t>(longest_s), "seconds", "frames");
    };
    if (info.frames != SF_COUNT_MAX) check_length(info.frames);
    const std::unique_ptr<soxr, void (*)(soxr_t)> resampler(
        soxr_create(info.samplerate, voice_rate_hz, 1, nullptr, nullptr, nullptr, nullptr), soxr_delete);
    if (!resampler) fail("its rate of {} Hz cannot be converted", info.samplerate);

    constexpr std::size_t block = 4096;
    const auto channels = static_cast<std::size_t>(info.channels);
    std::vector<float> frames(block * channels), mono(block), converted(16 * block);
    Downmix mix{.energies = std::vector<double>(channels)};
    const auto convert = [&](const float* from, std::size_t count) {
        std::size_t made = 0;
        soxr_process(resampler.get(), from, count, nullptr, converted.data(), converted.size(), &made);
        mix.samples.insert(mix.samples.end(), converted.data(), converted.data() + made);
        return made;
    };
    sf_count_t total = 0;
    for (sf_count_t count = 0; (count = sf_readf_float(file.get(), frames.data(), block)) > 0;) {
        check_length(total += count);
        for (sf_count_t i = 0; i < count; ++i) {
            const float* frame = &frames[i * channels];
            for (std::size_t c = 0; c < channels; ++c) mix.energies[c] += double{frame[c]} * frame[c];
            mono[i] = channel ? frame[*channel] : std::accumulate(frame, frame + channels, 0.0F);
            mix.energy += double{mono[i]} * mono[i];
        }
        convert(mono.data(), count);
    }
    while (convert(nullptr, 0) > 0) {
    }
    if (!std::isfinite(mix.energy)) fail("it holds samples that are not numbers");
    if (is_logged_as_cut(file.get()) ||
        (states_length(path, info) && total + info.samplerate / 10 < info.frames))
        fail("it is cut short or damaged after {:.2f} s", static_cast<double>(total) / info.samplerate);
    if (mix.samples.empty()) fail("it holds no sound");
    return mix;
}

} // namespace

std::vector<float> read_sound(const fs::path& path, double longest_s) {
    if (std::error_code ignored; !fs::is_regular_file(path, ignored) || !std::ifstream(path))
        fail(ErrorCode::read_failed, "there is no such file, or it cannot be read");
    Downmix mix = decode_sound(path, longest_s, std::nullopt);
    // Channels of opposite polarity cancel.
    const auto loudest = std::ranges::max_element(mix.energies);
    if (mix.energy < *loudest / 4) mix = decode_sound(path, longest_s, loudest - mix.energies.begin());
    return std::move(mix.samples);
}

} // namespace morphkit
