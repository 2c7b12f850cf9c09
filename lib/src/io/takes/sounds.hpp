#pragma once

#include <optional>

#include "io/takes/read_take.hpp"

// The alphabets that speech services and aligners write, and the visemes that they stand for.
namespace morphkit {

enum class Alphabet { polly, rhubarb, azure, phonemes, preston_blair };

struct Sound {
    double start = 0;
    std::optional<double> end;
    std::string symbol;
    float effort = 1;
};

/// A viseme, or the two of a diphthong, and the symbols that show it. Both are separated by spaces.
using SoundTable = std::vector<std::pair<std::string_view, std::string_view>>;

/// Each table with its title, for the manual.
std::vector<std::pair<std::string_view, SoundTable>> sound_tables();

/// Of phonemes, it knows only ARPAbet.
bool is_in(Alphabet alphabet, const std::string& symbol);

/// Phonemes are ARPAbet or IPA. Silence fills the gaps. Throws `Error` for a symbol that is not of the
/// alphabet.
std::vector<VisemeCue> cues_of(std::span<const Sound> sounds, Alphabet alphabet);

inline bool names_phoneme(std::string_view key) {
    return key == "phoneme" || key == "phone" || key == "phonemes" || key == "phones";
}

} // namespace morphkit
