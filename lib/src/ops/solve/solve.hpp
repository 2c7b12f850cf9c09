#pragma once

#include <functional>
#include <optional>

#include "model/rig/flat_rig.hpp"
#include "model/rig/take.hpp"
#include "morphkit/solve.hpp"

namespace morphkit {

/// Where a capture saw some of a rig's vertices.
struct Capture {
    std::vector<std::uint32_t> vertices;
    std::vector<double> times;
    /// One position for each of `vertices`, in metres, in any frame of reference. Threads call it at once.
    std::function<std::vector<Vec3>(std::size_t frame)> frame;
};

/// Removes the head's rigid motion and fits weights from 0 to 1. It reads each frame once and keeps none.
/// `jaw_vertices` are those of the rig that move rigidly with the jaw. Throws `Error` if no shape can be
/// seen.
Solved solve(const FlatRig& rig, const Capture& capture, std::span<const std::uint32_t> jaw_vertices,
             const SolveOptions& options = {});

} // namespace morphkit
