#pragma once

#include "morphkit/animate.hpp"
#include "morphkit/landmarks.hpp"
#include "morphkit/point_cache.hpp"
#include "morphkit/retarget.hpp"

namespace morphkit {

/// Each term's default suits the noise that the capture turns out to have, and vanishes with it.
/// The three factors multiply the defaults.
struct SolveOptions {
    double smoothness = 1; ///< Against acceleration, over the whole clip.
    double sparsity = 1;   ///< Against weights that explain little.
    double opposition = 1; ///< Against shapes that undo each other being on together.
    FaceHints hints;
    CacheScale scale;
    /// For a cache on another topology, its mesh at rest. The default, for a folder of frames that do not fit
    /// the rig, is the first frame.
    std::optional<Asset> cache_mesh;
    /// How that mesh is matched to the rig, and places on it.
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
    AnimateOptions playback; ///< With which `animate` follows the cache: keys within 0.02 mm at life size.
};

/// Removes the head's rigid motion from each frame, and fits weights from 0 to 1. By default the cache's unit
/// is guessed from its size, and its rate is its own or else 30. Throws `Error`.
///
///     const Solved solved = solve(rig, PointCache("capture.pc2"), {.scale = {.fps = 60}});
///     const Asset played = animate(rig, {solved.take}, solved.playback).asset;
Solved solve(const Asset& rig, const PointCache& cache, const SolveOptions& options = {});

/// Reads a mesh for `SolveOptions::cache_mesh`. If its file states no unit, it has the cache's.
///
///     options.cache_mesh = read_cache_mesh("head.ply", options.scale).asset;
Loaded read_cache_mesh(const std::filesystem::path& path, const CacheScale& scale = {},
                       ReadOptions read = {});

} // namespace morphkit
