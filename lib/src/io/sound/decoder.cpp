#include "io/sound/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <pocketsphinx.h>
#include <sphinxbase/ckd_alloc.h>
#include <sphinxbase/err.h>

#include "base/core/fail.hpp"

namespace morphkit {
namespace {

void require(bool has_worked, std::string_view step) {
    if (!has_worked) fail(ErrorCode::internal_error, "PocketSphinx could not {}", step);
}

bool is_filler(std::string_view word) {
    return word.find_first_of("<[(+") == 0 || word == "SIL";
}

std::string phones_of(ps_decoder_t* decoder, const char* word) {
    const std::unique_ptr<char, void (*)(void*)> phones(ps_lookup_word(decoder, word), ckd_free);
    return phones ? phones.get() : "";
}

void search(ps_decoder_t* decoder, const char* name, SpeechDecoder::Samples samples) {
    // A new stream counts frames from zero, and forgets the last one's noise.
    require((name == nullptr || ps_set_search(decoder, name) == 0) && ps_start_stream(decoder) == 0 &&
                ps_start_utt(decoder) == 0 &&
                ps_process_raw(decoder, samples.data(), samples.size(), 0, 1) >= 0,
            "decode the sound");
}

std::vector<HeardSpan> best_path(ps_decoder_t* decoder, bool are_words) {
    std::vector<HeardSpan> path;
    for (ps_seg_t* segment = ps_seg_iter(decoder); segment != nullptr; segment = ps_seg_next(segment)) {
        HeardSpan& span = path.emplace_back();
        ps_seg_frames(segment, &span.first, &span.end);
        ++span.end;
        int32 acoustic = 0, language = 0, backoff = 0;
        span.confidence =
            logmath_exp(ps_get_logmath(decoder), ps_seg_prob(segment, &acoustic, &language, &backoff));
        span.score = acoustic;
        const char* word = ps_seg_word(segment);
        if (is_filler(word)) continue;
        span.phones = are_words ? phones_of(decoder, word) : word;
        span.tag = static_cast<int>(std::strtol(word, nullptr, 10));
    }
    return path;
}

} // namespace

fs::path speech_model_folder() {
    std::error_code ignored;
    const char* chosen = std::getenv("MORPHKIT_SPEECH_MODEL");
    const fs::path packaged =
        fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "share/morphkit/speech";
    const fs::path folder = chosen != nullptr                                         ? fs::path(chosen)
                            : packaged.is_absolute() && fs::exists(packaged, ignored) ? packaged
                                                                                      : MORPHKIT_SPEECH_MODEL;
    return fs::exists(folder / "cmudict-en-us.dict", ignored) ? folder : fs::path();
}

SpeechDecoder::SpeechDecoder(Use use) {
    const fs::path model = speech_model_folder();
    if (model.empty())
        fail(ErrorCode::unsupported, "PocketSphinx's English model is missing; install the package "
                                     "pocketsphinx-en-us, or name its folder in MORPHKIT_SPEECH_MODEL");
    err_set_logfp(nullptr);
    std::vector<std::string> words{"morphkit", "-hmm", (model / "en-us").string(), "-remove_silence", "no"};
    if (use == Use::recognising)
        words.insert(words.end(), {"-lm", (model / "en-us.lm.bin").string(), "-dict",
                                   (model / "cmudict-en-us.dict").string(), "-maxhmmpf", "8000"});
    else // A grammar has few paths, so wide beams cost little and lose none.
        words.insert(words.end(),
                     {"-compallsen", use == Use::scoring ? "yes" : "no", "-bestpath", "no", "-pl_window", "0",
                      "-fsgusefiller", "no", "-fsgusealtpron", "no", "-allphone_ci", "yes", "-beam", "1e-200",
                      "-pbeam", "1e-200", "-wbeam", "1e-200"});
    std::vector<char*> arguments;
    arguments.reserve(words.size());
    for (std::string& word : words) arguments.push_back(word.data());
    const std::unique_ptr<cmd_ln_t, int (*)(cmd_ln_t*)> settings(
        cmd_ln_parse_r(nullptr, ps_args(), static_cast<int32>(arguments.size()), arguments.data(), 0),
        cmd_ln_free_r);
    ps_decoder_t* decoder = settings ? ps_init(settings.get()) : nullptr;
    if (decoder == nullptr)
        fail(ErrorCode::read_failed, "the speech model in {} is incomplete or damaged", model.string());
    decoder_.reset(decoder, ps_free);
    if (use == Use::scoring) require(ps_set_allphone(decoder, "phones", nullptr) == 0, "list its phones");
}

std::vector<HeardSpan> SpeechDecoder::follow(Samples samples, const Grammar& grammar, bool must_finish) {
    ps_decoder_t* decoder = decoder_.get();
    constexpr float language_weight = 6.5F, noise_probability = 1e-8F;
    const std::unique_ptr<fsg_model_t, int (*)(fsg_model_t*)> model(
        fsg_model_init("grammar", ps_get_logmath(decoder), language_weight, grammar.last_state + 1),
        fsg_model_free);
    model->start_state = 0;
    model->final_state = grammar.last_state;
    for (const Grammar::Arc& arc : grammar.arcs) {
        if (arc.phones.empty()) continue;
        std::string word = fmt::format("{} {}", arc.tag, arc.phones);
        std::ranges::replace(word, ' ', '_');
        if (phones_of(decoder, word.c_str()).empty())
            require(ps_add_word(decoder, word.c_str(), arc.phones.c_str(), 0) >= 0, "learn " + arc.phones);
        const auto cost = static_cast<float>(logmath_log(model->lmath, arc.probability)) * language_weight;
        fsg_model_trans_add(model.get(), arc.from, arc.to, static_cast<int32>(cost),
                            fsg_model_word_add(model.get(), word.c_str()));
    }
    for (const Grammar::Arc& arc : grammar.arcs) {
        if (!arc.phones.empty()) continue;
        fsg_model_add_silence(model.get(), "<sil>", arc.from, static_cast<float>(arc.probability));
        fsg_model_add_silence(model.get(), "[NOISE]", arc.from, noise_probability);
    }
    require(ps_set_fsg(decoder, "grammar", model.get()) == 0, "take the grammar");
    search(decoder, "grammar", samples);
    // Until the utterance is ended, the best path may stop anywhere.
    std::vector<HeardSpan> open = best_path(decoder, true);
    ps_end_utt(decoder);
    if (!must_finish) return open;
    std::vector<HeardSpan> finished = best_path(decoder, true);
    return finished.empty() ? open : finished;
}

std::vector<HeardSpan> SpeechDecoder::free_phones(Samples samples) {
    search(decoder_.get(), "phones", samples);
    ps_end_utt(decoder_.get());
    return best_path(decoder_.get(), false);
}

std::vector<HeardSpan> SpeechDecoder::recognise(Samples samples) {
    search(decoder_.get(), nullptr, samples);
    ps_end_utt(decoder_.get());
    // This computes the words' posteriors.
    ps_get_prob(decoder_.get());
    return best_path(decoder_.get(), true);
}

std::vector<HeardSpan> SpeechDecoder::candidates() {
    constexpr double least_confidence = 1e-4;
    std::vector<HeardSpan> words;
    ps_lattice_t* lattice = ps_get_lattice(decoder_.get());
    if (lattice == nullptr) return words;
    for (ps_latlink_t* link = ps_lattice_traverse_edges(lattice, nullptr, nullptr); link != nullptr;
         link = ps_lattice_traverse_next(lattice, nullptr)) {
        const double confidence =
            logmath_exp(ps_lattice_get_logmath(lattice), ps_latlink_prob(lattice, link, nullptr));
        const char* word = ps_latlink_word(lattice, link);
        if (confidence < least_confidence || word == nullptr || is_filler(word)) continue;
        int16 first = 0;
        const int last = ps_latlink_times(link, &first);
        words.push_back({first, last + 1, phones_of(decoder_.get(), word), 0, 0, confidence});
    }
    return words;
}

} // namespace morphkit
