#pragma once

#include <functional>

namespace morphkit {

/// Makes a closed pipe or a full quota fail the write, with a message, rather than end the process.
void survive_failed_writes();

/// Runs a few quick steps that belong together. Ctrl-C, a request to end, and the death of the parent process
/// all wait until they are done.
void without_interruption(const std::function<void()>& steps);

} // namespace morphkit
