#pragma once

#include <cstddef>

// Defined in imports.js. A text that is returned comes from malloc.
extern "C" {

/// `call` is a `ProcessCall` as JSON, with "hasCompany" if others are to run at the same time. Without that,
/// or where the host has no threads, the process runs to its end here. Returns its number.
int morphkit_start_process(const char* call, const char* input, std::size_t input_size);
/// Waits until some process ends, but no longer than a moment.
void morphkit_wait_for_processes();
int morphkit_has_ended(int process);
/// For one that has ended: returns its output, and sets `failure` unless it succeeded. Returns null if it
/// could not start.
char* morphkit_take_output(int process, std::size_t* output_size, char** failure);
/// How many processes the host can run at once.
int morphkit_core_count();
void morphkit_limit_memory(double bytes);
char* morphkit_real_path(const char* path);
int morphkit_is_terminal(int descriptor);
}
