#pragma once

#include <cstddef>

// Defined in imports.js. A text that is returned comes from malloc.
extern "C" {

/// Runs a process to its end. `call` is a `ProcessCall` as JSON. Returns its output, and sets `failure`
/// unless it succeeded. Returns null if it could not start.
char* morphkit_run_process(const char* call, const char* input, std::size_t input_size,
                           std::size_t* output_size, char** failure);
void morphkit_limit_memory(double bytes);
char* morphkit_real_path(const char* path);
int morphkit_is_terminal(int descriptor);
}
