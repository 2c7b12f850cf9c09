#pragma once

#include "io/predictive/basics.hpp"

namespace morphkit::predictive {

/// The bytes that `decode` needs, whatever the stream holds.
uint64_t memory_needed(uint32_t vertex_count, uint32_t target_count);

/// Is given each target in turn: the vertices that it moves, ascending, and three numbers for each.
using TargetSink = void (*)(void* context, const uint32_t* vertices, const float* deltas, uint32_t count);

/// `memory` is aligned to eight bytes. Returns false if the stream is damaged or was made for another mesh.
bool decode(const uint8_t* bytes, size_t size, const Surface& surface, uint32_t target_count, void* memory,
            TargetSink sink, void* context);

} // namespace morphkit::predictive
