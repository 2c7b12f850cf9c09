#pragma once

#include <cstddef>
#include <functional>

namespace morphkit {

/// Caps the threads of the whole process. Zero means one for each core.
void set_thread_count(std::size_t count);
std::size_t thread_count();

/// Calls `work(i)` for each i below `count`, in any order. Give each call a fair piece of work.
/// If several calls throw, the one with the lowest index wins, whatever the number of threads.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace morphkit
