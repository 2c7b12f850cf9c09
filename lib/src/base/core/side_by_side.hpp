#pragma once

#include <initializer_list>

#include "base/core/parallel.hpp"

namespace morphkit {

/// Runs jobs that do not depend on each other, as `parallel_for` does.
inline void side_by_side(std::initializer_list<std::function<void()>> jobs) {
    parallel_for(jobs.size(), [&](std::size_t i) { jobs.begin()[i](); });
}

} // namespace morphkit
