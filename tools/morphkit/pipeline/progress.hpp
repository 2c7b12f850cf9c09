#pragma once

#include <chrono>
#include <string>

namespace morphkit::cli {

/// The last line of stderr, if that is a terminal and the run has taken a second. It is wiped when this
/// object ends.
class ProgressLine {
public:
    ProgressLine(std::size_t total, bool is_wanted);
    ~ProgressLine() { wipe(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    /// `doing` is a file's name and its stage.
    void show(std::size_t done, const std::string& doing);
    /// Call this before anything else is printed.
    void wipe();

private:
    std::size_t total_;
    bool is_wanted_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::string shown_;
};

} // namespace morphkit::cli
