#include "io/takes/timecode.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/core/text.hpp"
#include "io/takes/text_table.hpp"

namespace morphkit {

std::optional<Timecode> parse_timecode(std::string_view text) {
    std::string with_colons(text);
    std::ranges::replace(with_colons, ';', ':');
    const std::vector<std::string_view> fields = split(with_colons, ':');
    if (fields.size() < 2 || fields.size() > 4) return std::nullopt;
    Timecode code{.drops_frames = with_colons != text};
    if (code.drops_frames && fields.size() != 4) return std::nullopt;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::optional<double> number = parse_cell(fields[i]);
        if (!number || *number < 0) return std::nullopt;
        if (i == 3)
            code.frame = *number;
        else
            code.seconds = 60 * code.seconds + *number;
    }
    return code;
}

std::optional<double> infer_timecode_base(std::span<const Timecode> codes) {
    // Rows may come every second frame, so the largest frame number is only a floor. The right base makes
    // a step into a new second as long as the steps within one.
    std::vector<double> steps, across;
    double highest = 0;
    for (std::size_t i = 0; i < codes.size(); ++i) {
        highest = std::max(highest, std::floor(codes[i].frame.value_or(0)));
        if (i == 0) continue;
        const double step = codes[i].frame.value_or(0) - codes[i - 1].frame.value_or(0),
                     seconds = codes[i].seconds - codes[i - 1].seconds;
        if (seconds == 0 && step > 0) steps.push_back(step);
        if (seconds == 1 || seconds == 1 - 86400) across.push_back(step);
    }
    if (steps.empty() || across.empty()) return std::nullopt;
    std::ranges::sort(steps);
    std::ranges::sort(across);
    const double implied = steps[steps.size() / 2] - across[across.size() / 2];
    constexpr std::array<double, 10> bases{24, 25, 30, 48, 50, 60, 90, 100, 120, 240};
    const double base = *std::ranges::min_element(
        bases, {}, [&](double b) { return b > highest ? std::abs(b - implied) : 1e9; });
    return base > highest ? std::optional(base) : std::nullopt;
}

std::vector<double> timecode_seconds(std::span<const Timecode> codes, double fps) {
    constexpr double day = 86400;
    // At 29.97 a timecode's second has 30 frames, and lasts a little longer.
    const double base = std::ceil(fps);
    std::vector<double> times;
    double days = 0;
    for (std::size_t i = 0; i < codes.size(); ++i) {
        if (i > 0 && codes[i].seconds < codes[i - 1].seconds - day / 2) ++days;
        const double seconds = codes[i].seconds + days * day;
        // Drop-frame skips the first two numbers in 30 of each minute, save every tenth, and runs 0.1% slow.
        const double minutes = std::floor(seconds / 60),
                     dropped = base / 15 * (minutes - std::floor(minutes / 10));
        if (codes[i].drops_frames) {
            times.push_back((seconds * base + codes[i].frame.value_or(0) - dropped) * 1.001 / base);
            continue;
        }
        times.push_back(codes[i].frame ? (seconds * base + *codes[i].frame) / fps : seconds);
    }
    return times;
}

} // namespace morphkit
