#pragma once

#include "morphkit/landmarks.hpp"
#include "morphkit/point_cache.hpp"
#include "morphkit/retarget.hpp"
#include "morphkit/take.hpp"

namespace morphkit {

/// Each term's default suits the noise that the capture turns out to have, and vanishes with it.
/// The three factors multiply the defaults.
struct SolveOptions {
    double smoothness = 1; ///< Against acceleration, over the whole clip.
    double sparsity = 1;   ///< Against weights that explain little.
    double opposition = 1; ///< Against shapes that undo each other being on together.
    FaceHints hints;
    CacheScale scale;
    /// How the mesh of a cache on another topology is matched to the rig, and places on that mesh.
    RetargetMethod method = RetargetMethod::automatic;
    Landmarks landmarks;
};

struct SolvedFrame {
    Mat4 head;               ///< From the rig's world to the capture's.
    std::optional<Mat4> jaw; ///< From rest, in the rig's world. Absent if no jaw was found.
    double residual_mm = 0;  ///< The root mean square over the capture's points.
};

struct Solved {
    Take take; ///< A curve for each shape that moves a captured vertex.
    std::vector<SolvedFrame> frames;
    std::optional<RetargetMethod> method; ///< By which a mesh of another topology was matched.
    std::vector<Note> notes;
};

/// Whether the cache has as many points as the rig, or as one of its meshes.
bool fits_rig(const Asset& rig, const PointCache& cache);

/// Removes the head's rigid motion from each frame, and fits weights from 0 to 1. Throws `Error`.
Solved solve(const Asset& rig, const PointCache& cache, const SolveOptions& options = {});

/// The same for a cache on another topology, whose mesh at rest is `cache_mesh`.
Solved solve(const Asset& rig, const PointCache& cache, const Asset& cache_mesh,
             const SolveOptions& options = {});

} // namespace morphkit
