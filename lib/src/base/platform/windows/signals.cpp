#include "base/platform/signals.hpp"

#include <mutex>

#include <windows.h>

namespace morphkit {
namespace {

std::mutex uninterrupted;

/// Windows calls it on a thread of its own, and ends the process when it returns.
BOOL WINAPI wait_for_steps(DWORD /*event*/) {
    const std::lock_guard lock(uninterrupted);
    return FALSE;
}

} // namespace

void without_interruption(const std::function<void()>& steps) {
    [[maybe_unused]] static const BOOL is_installed = SetConsoleCtrlHandler(wait_for_steps, TRUE);
    const std::lock_guard lock(uninterrupted);
    steps();
}

} // namespace morphkit
