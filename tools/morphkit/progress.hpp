#pragma once

#include <cstddef>

namespace morphkit::cli {

/// A bar on the last line of stderr, if that is a terminal. It is wiped when this object ends.
class ProgressBar {
public:
    ProgressBar(std::size_t total, bool is_wanted);
    ~ProgressBar() { wipe(); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(std::size_t done) const;
    /// Call this before anything else is printed.
    void wipe() const;

private:
    std::size_t total_;
    bool is_shown_;
};

} // namespace morphkit::cli
