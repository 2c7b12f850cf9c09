#include "progress.hpp"

#include <cstdio>

#include <fmt/format.h>
#include <unistd.h>

namespace morphkit::cli {

ProgressBar::ProgressBar(std::size_t total, bool is_wanted)
    : total_(total), is_shown_(is_wanted && total > 1 && isatty(STDERR_FILENO) != 0) {
    show(0);
}

void ProgressBar::show(std::size_t done) const {
    constexpr std::size_t width = 30;
    if (!is_shown_) return;
    const std::string bar =
        fmt::format("\r[{:<{}}] {}/{}", std::string(width * done / total_, '#'), width, done, total_);
    std::fputs(bar.c_str(), stderr);
}

void ProgressBar::wipe() const {
    if (is_shown_) std::fputs("\r\x1b[K", stderr);
}

} // namespace morphkit::cli
