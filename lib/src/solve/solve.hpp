#pragma once

#include <functional>
#include <optional>

#include "morphkit/hints.hpp"
#include "rig/flat_rig.hpp"
#include "rig/take.hpp"

namespace morphkit {

/// Where a capture saw some of a rig's vertices.
struct Capture {
    std::vector<std::uint32_t> vertices;
    std::vector<double> times;
    /// One position for each of `vertices`, in metres, in any frame of reference. Threads call it at once.
    std::function<std::vector<Vec3>(std::size_t frame)> frame;
};

/// Each term's default suits the noise that the capture turns out to have, and vanishes with it.
/// These multiply the defaults.
struct SolveOptions {
    double smoothness = 1; ///< Against acceleration, over the whole clip.
    double sparsity = 1;   ///< Against weights that explain little.
    double opposition = 1; ///< Against shapes that undo each other being on together.
    FaceHints hints;
};

struct SolvedFrame {
    Mat4 head;               ///< From the rig's world to the capture's.
    std::optional<Mat4> jaw; ///< From rest, in the rig's world. Absent if no jaw was found.
    double residual_mm = 0;  ///< The root mean square over the capture's points.
};

struct Solved {
    Take take; ///< A curve for each shape that moves a captured vertex.
    std::vector<SolvedFrame> frames;
};

/// Removes the head's rigid motion and fits weights from 0 to 1. It reads each frame once and keeps none.
/// `jaw_vertices` are those of the rig that move rigidly with the jaw. Throws `Error` if no shape can be
/// seen.
Solved solve(const FlatRig& rig, const Capture& capture, std::span<const std::uint32_t> jaw_vertices,
             const SolveOptions& options = {});

} // namespace morphkit
