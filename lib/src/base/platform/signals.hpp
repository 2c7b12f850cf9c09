#pragma once

#include <functional>

namespace morphkit {

/// Runs a few quick steps that belong together. Ctrl-C, a request to end, and the death of the parent process
/// all wait until they are done.
void without_interruption(const std::function<void()>& steps);

} // namespace morphkit
