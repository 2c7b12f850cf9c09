#pragma once

#include "base/core/json.hpp"
#include "io/takes/sounds.hpp"

// Timed words, as speech recognisers and synthesisers write them.
namespace morphkit {

/// Each `Sound` is a word or a phrase, whose phones share its time. Throws `Error`.
LoadedTake take_from_words(std::span<const Sound> words);

/// The words or characters of ElevenLabs, Whisper and the like. Absent for a file of another kind.
std::optional<LoadedTake> parse_word_json(const Json& root);

/// For words that are not English, heard or written.
Note language_note(std::string_view evidence);

} // namespace morphkit
