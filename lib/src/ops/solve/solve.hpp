#pragma once

#include "io/capture.hpp"
#include "model/rig/take.hpp"
#include "morphkit/solve.hpp"

namespace morphkit {

/// Removes the head's rigid motion and fits weights from 0 to 1. It reads each frame once and keeps none.
/// `jaw_vertices` are those of the rig that move rigidly with the jaw. Throws `Error` if no shape can be
/// seen.
Solved solve(const FlatRig& rig, const Capture& capture, std::span<const std::uint32_t> jaw_vertices,
             const SolveOptions& options = {});

} // namespace morphkit
