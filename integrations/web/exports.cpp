// What the WebAssembly module shows of the decoder. Addresses are offsets into its memory.
#include "io/predictive/decoder.hpp"

using namespace morphkit;

extern "C" {

/// JavaScript provides it.
[[clang::import_name("take")]] void take(void* context, const uint32_t* vertices, const float* deltas,
                                         uint32_t count);

[[clang::export_name("memoryNeeded")]] double memory_needed(uint32_t vertex_count, uint32_t target_count) {
    return static_cast<double>(predictive::memory_needed(vertex_count, target_count));
}

[[clang::export_name("decode")]] bool decode(const uint8_t* bytes, size_t size, const float* positions,
                                             uint32_t vertex_count, const uint32_t* corners,
                                             uint32_t corner_count, uint32_t target_count, void* memory) {
    return predictive::decode(bytes, size, {positions, vertex_count, corners, corner_count}, target_count,
                              memory, take, nullptr);
}
}
