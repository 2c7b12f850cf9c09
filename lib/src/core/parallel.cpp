#include "core/parallel.hpp"

#include <exception>
#include <memory>
#include <mutex>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

namespace morphkit {

void set_thread_count(std::size_t count) {
    static std::unique_ptr<tbb::global_control> cap;
    cap.reset();
    if (count > 0)
        cap = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, count);
}

std::size_t thread_count() {
    return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count <= 1 || thread_count() == 1) {
        for (std::size_t i = 0; i < count; ++i) work(i);
        return;
    }
    std::mutex mutex;
    std::exception_ptr failure;
    std::size_t failed_at = count;
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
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
