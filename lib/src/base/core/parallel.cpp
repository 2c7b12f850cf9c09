#include "base/core/parallel.hpp"

#include <exception>
#include <mutex>

#include "base/core/threads.hpp"

namespace morphkit {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count <= 1 || thread_count() == 1) {
        for (std::size_t i = 0; i < count; ++i) work(i);
        return;
    }
    std::mutex mutex;
    std::exception_ptr failure;
    std::size_t failed_at = count;
    share_among_threads(count, [&](std::size_t i) {
        try {
            work(i);
        } catch (...) {
            const std::lock_guard lock(mutex);
            if (i < failed_at) {
                failed_at = i;
                failure = std::current_exception();
            }
        }
    });
    if (failure) std::rethrow_exception(failure);
}

} // namespace morphkit
