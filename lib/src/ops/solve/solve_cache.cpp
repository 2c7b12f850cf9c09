#include "morphkit/solve.hpp"

#include "base/core/files.hpp"
#include "face/face.hpp"
#include "face/propose/life_scale.hpp"
#include "io/capture.hpp"
#include "model/hybrid/poses_to_shapes.hpp"
#include "morphkit/animate.hpp"
#include "ops/solve/proxy_rig.hpp"
#include <algorithm>

namespace morphkit {
namespace {

/// The lower teeth, or if the capture lacks them the skin of the chin.
std::vector<std::uint32_t> jaw_vertices(const FlatRig& rig, const Anatomy& anatomy, const Capture& capture) {
    const std::vector<std::uint32_t> patch = chin_patch(anatomy, rig.positions);
    std::vector<std::uint32_t> teeth, chin;
    for (const std::uint32_t v : capture.vertices) {
        if (anatomy.tissues[v] == Tissue::lower_teeth) teeth.push_back(v);
        if (std::ranges::binary_search(patch, v)) chin.push_back(v);
    }
    return teeth.size() >= 3 ? teeth : chin;
}

Solved solve_on_rig(const Asset& asset, const PointCache& cache, const SolveOptions& options,
                    std::vector<Note>& notes) {
    const Face face = whole_asset_face(asset, options.hints);
    const Capture capture =
        capture_of(asset, face.rig, cache, options.scale.fps, options.scale.metres_per_unit, notes);
    const std::vector<std::uint32_t> jaw =
        face.anatomy ? jaw_vertices(face.rig, *face.anatomy, capture) : std::vector<std::uint32_t>();
    return solve(face.rig, capture, jaw, options);
}

Solved solve_on_mesh(const Asset& asset, const PointCache& cache, const Asset& mesh,
                     const SolveOptions& options, std::vector<Note>& notes) {
    const ProxyRig proxy = proxy_rig_for(asset, mesh, options.method, options.landmarks, options.hints);
    const Capture capture =
        capture_of(mesh, flatten(mesh), cache, options.scale.fps, options.scale.metres_per_unit, notes);
    Solved solved = solve(proxy.rig, matched_points(capture, proxy), proxy.chin, options);
    solved.method = proxy.method;
    return solved;
}

} // namespace

Loaded read_cache_mesh(const fs::path& path, const CacheScale& scale, ReadOptions read) {
    read.metres_per_unit.reset();
    Loaded mesh = read_asset(path, read);
    if (!scale.metres_per_unit || std::ranges::count(mesh.notes, "units/guessed", &Note::code) == 0)
        return mesh;
    read.metres_per_unit = scale.metres_per_unit;
    return read_asset(path, read);
}

Solved solve(const Asset& rig, const PointCache& cache, const SolveOptions& options) {
    const std::shared_ptr<const Asset> shaped = bones::as_shapes(rig);
    const Asset& asset = *shaped;
    std::vector<Note> notes;
    Solved solved;
    if (options.cache_mesh) {
        solved = solve_on_mesh(asset, cache, *options.cache_mesh, options, notes);
    } else if (cache.frame_files().empty() || fits_rig(asset, flatten(asset), cache)) {
        solved = solve_on_rig(asset, cache, options, notes);
    } else {
        const Loaded first = read_cache_mesh(cache.frame_files().front(), options.scale);
        notes = first.notes;
        solved = solve_on_mesh(asset, cache, first.asset, options, notes);
    }
    const fs::path& path = cache.path();
    solved.take.name = (path.has_filename() ? path : path.parent_path()).stem().string();
    solved.take = edited(std::move(solved.take), {});
    solved.notes = std::move(notes);
    // The clip should give back the cache's mesh, in which no joint turned.
    constexpr double life_size_tolerance_mm = 0.02;
    solved.playback = {life_size_tolerance_mm * life_scale(asset, options.hints), false, options.hints};
    return solved;
}

} // namespace morphkit
