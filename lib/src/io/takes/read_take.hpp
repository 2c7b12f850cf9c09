#pragma once

#include "base/core/files.hpp"
#include "model/rig/take.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// The start of one viseme in a timed list.
struct VisemeCue {
    double seconds = 0;
    std::string viseme;
    float effort = 1; ///< How much of the viseme shows, if it opens the jaw.
};

/// Either curves that start at zero, or a list of visemes.
struct LoadedTake {
    Take take;
    std::vector<VisemeCue> cues;
    std::vector<Note> notes;
};

/// Whether `read_take` is for this file, rather than `read_asset`.
bool is_take_file(const fs::path& path);

/// Reads a table or JSON. `fps` is the timecode base, or the rate of frames that carry no time.
/// Throws `Error` rather than guess.
LoadedTake read_take(const fs::path& path, std::optional<double> fps = {}, const Limits& limits = {});

// The two halves of `read_take`. Times are as the file has them.
LoadedTake parse_table_take(std::string_view text, std::optional<double> fps);
LoadedTake parse_json_take(std::string_view text, std::optional<double> fps, const Limits& limits);

} // namespace morphkit
