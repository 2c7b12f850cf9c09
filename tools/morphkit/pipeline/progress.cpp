#include "pipeline/progress.hpp"

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "base/platform/system_files.hpp"

namespace morphkit::cli {

ProgressLine::ProgressLine(std::size_t total, bool is_wanted)
    : total_(total), is_wanted_(is_wanted && is_terminal(stderr)) {}

void ProgressLine::show(std::size_t done, const std::string& doing) {
    constexpr std::size_t bar_width = 20;
    const auto seconds =
        std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start_).count();
    if (!is_wanted_ || seconds < 1) return;
    const std::string bar = total_ > 1
                                ? fmt::format("[{:<{}}] {}/{} ", std::string(bar_width * done / total_, '#'),
                                              bar_width, done, total_)
                                : "";
    // A line that wrapped could not be wiped.
    const std::string line =
        fmt::format("{:.78}", fmt::format("{}{} s {}", bar, seconds, valid_utf8(printable(doing))));
    if (line != shown_) write_text(stderr, "\r\x1b[K" + line);
    shown_ = line;
}

void ProgressLine::wipe() {
    if (!shown_.empty()) write_text(stderr, "\r\x1b[K");
    shown_.clear();
}

} // namespace morphkit::cli
