#include <memory>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include "base/core/parallel.hpp"
#include "base/core/threads.hpp"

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

void share_among_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
    tbb::parallel_for(std::size_t{0}, count, work);
}

} // namespace morphkit
