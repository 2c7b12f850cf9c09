#pragma once

#include <memory>
#include <string>

#include "base/core/files.hpp"

struct ps_decoder_s;

// PocketSphinx (Huggins-Daines and others, 2006, "PocketSphinx: a free, real-time continuous speech
// recognition system for hand-held devices"), with its US English model.
namespace morphkit {

inline constexpr int decoder_frames_a_second = 100;

/// The folder of the model and its dictionary. Empty if there is none.
fs::path speech_model_folder();

/// A word or a phone, as it was heard.
struct HeardSpan {
    int first = 0, end = 0; ///< In frames.
    std::string phones;     ///< ARPAbet, with spaces between. Empty for a pause or a noise.
    int tag = 0;            ///< Of its arc in a grammar.
    double score = 0;       ///< Acoustic log likelihood, against that of each frame's best state.
    double confidence = 0;  ///< Posterior probability of a recognised word.
};

/// A finite-state grammar, from state zero to the last.
struct Grammar {
    struct Arc {
        int from = 0, to = 0;
        std::string phones; ///< Empty for a pause.
        int tag = 0;
        double probability = 1;
    };
    std::vector<Arc> arcs;
    int last_state = 0;
};

class SpeechDecoder {
public:
    /// Only `scoring` gives scores that can be compared between passes, and only `recognising` knows words.
    enum class Use { timing, scoring, recognising };
    using Samples = std::span<const std::int16_t>;

    /// Throws `Error` if the model is absent.
    explicit SpeechDecoder(Use use);

    /// The likeliest path. If it `must_finish` and none does, or if it need not, it may stop at any state.
    std::vector<HeardSpan> follow(Samples samples, const Grammar& grammar, bool must_finish);
    /// The likeliest phones, in any order.
    std::vector<HeardSpan> free_phones(Samples samples);
    std::vector<HeardSpan> recognise(Samples samples);
    /// All the words that the last `recognise` weighed: its lattice. They overlap.
    std::vector<HeardSpan> candidates();

private:
    std::shared_ptr<ps_decoder_s> decoder_;
};

} // namespace morphkit
