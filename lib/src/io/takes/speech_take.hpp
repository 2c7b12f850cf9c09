#pragma once

#include "base/core/json.hpp"
#include "io/takes/read_take.hpp"

// What speech services and aligners write. Each is absent for a file of another kind, and throws `Error` for
// a broken one of its own.
namespace morphkit {

/// The first member that goes by one of these plain keys, or null.
const Json& member_among(const Json& object, std::initializer_list<std::string_view> keys);

/// Polly's speech marks, Rhubarb's cues, Azure's viseme events and blend shape chunks, and lists of phonemes.
std::optional<LoadedTake> parse_speech_json(const Json& root, const Limits& limits);

/// Rhubarb's TSV, and Praat's TextGrid in its long or its short form.
std::optional<LoadedTake> parse_speech_text(std::string_view text);

} // namespace morphkit
