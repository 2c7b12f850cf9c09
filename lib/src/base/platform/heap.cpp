#include "base/platform/heap.hpp"

#include <cstdint>
#include <cstdlib>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace morphkit {

// Page faults are a third of a short job's time. By default each large block is mapped afresh, 4 KB at a
// time.
void prepare_heap() {
#ifdef __GLIBC__
    constexpr int reserve_bytes = 64 << 20, least_mapped_bytes = 16 << 20, usual_pad_bytes = 128 << 10;
    // Other threads' arenas have small pages, but many threads would wait for a shared one.
    if (constexpr unsigned few_cores = 4; std::thread::hardware_concurrency() <= few_cores)
        mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, least_mapped_bytes);
    mallopt(M_TRIM_THRESHOLD, 2 * reserve_bytes);
    mallopt(M_TOP_PAD, reserve_bytes);
    char* const start = static_cast<char*>(sbrk(0));
    void* volatile block = std::malloc(least_mapped_bytes / 2); // Makes the heap grow.
    std::free(block);
    mallopt(M_TOP_PAD, usual_pad_bytes);
    if (const std::intptr_t grown = static_cast<char*>(sbrk(0)) - start; grown > 0)
        madvise(start, grown, MADV_HUGEPAGE);
#endif
}

} // namespace morphkit
