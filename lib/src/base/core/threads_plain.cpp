// For builds without oneTBB. In WebAssembly the cores serve other processes only, and no thread is ever
// started.
#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "base/core/parallel.hpp"
#include "base/core/threads.hpp"
#include "base/platform/wasm/imports.hpp"

namespace morphkit {
namespace {

#ifdef __EMSCRIPTEN__
constexpr bool has_threads = false;
const std::size_t cores = morphkit_core_count();
#else
constexpr bool has_threads = true;
const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
#endif

std::atomic<std::size_t> most_threads = 0;
/// Loops inside a loop stay on their thread, since the outer one has taken the cores.
std::atomic<bool> is_sharing = false;

} // namespace

void set_thread_count(std::size_t count) {
    most_threads = count;
}

std::size_t thread_count() {
    return most_threads > 0 ? std::min<std::size_t>(most_threads, cores) : cores;
}

void share_among_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto take_turns = [&] {
        for (std::size_t i = next++; i < count; i = next++) work(i);
    };
    if (!has_threads || is_sharing.exchange(true)) return take_turns();
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(count, thread_count())) helpers.push_back(std::async(take_turns));
    take_turns();
    helpers.clear();
    is_sharing = false;
}

} // namespace morphkit
