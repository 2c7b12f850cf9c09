#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace morphkit {

/// hh:mm:ss:frame.subframe, or a plain clock time. The last field of the first is not milliseconds.
struct Timecode {
    double seconds = 0;
    std::optional<double> frame;
    bool drops_frames = false; ///< A semicolon marks NTSC's drop-frame count.
};

std::optional<Timecode> parse_timecode(std::string_view text);

/// Frames a second, which the file does not state. Absent if the take never reaches a new second.
std::optional<double> infer_timecode_base(std::span<const Timecode> codes);

/// Seconds since the first code's midnight, counting on through the next.
std::vector<double> timecode_seconds(std::span<const Timecode> codes, double fps);

} // namespace morphkit
