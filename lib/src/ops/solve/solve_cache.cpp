#include "morphkit/solve.hpp"

#include "face/face.hpp"
#include "ops/animate/edit_take.hpp"
#include "ops/bones/poses_to_shapes.hpp"
#include "ops/solve/capture.hpp"
#include "ops/solve/proxy_rig.hpp"

namespace morphkit {
namespace {

/// Names the take after the cache, and its curves by the standard.
Solved finished(Solved solved, const PointCache& cache, std::vector<Note> notes) {
    const fs::path& path = cache.path();
    solved.take.name = (path.has_filename() ? path : path.parent_path()).stem().string();
    solved.take = edited(std::move(solved.take), {});
    solved.notes = std::move(notes);
    return solved;
}

} // namespace

bool fits_rig(const Asset& rig, const PointCache& cache) {
    return fits_rig(rig, flatten(rig), cache);
}

Solved solve(const Asset& rig, const PointCache& cache, const SolveOptions& options) {
    const std::optional<Asset> shaped = bones::poses_as_shapes(rig);
    const Asset& asset = shaped ? *shaped : rig;
    const Face face = whole_asset_face(asset, options.hints);
    std::vector<Note> notes;
    const Capture capture =
        capture_of(asset, face.rig, cache, options.scale.fps, options.scale.metres_per_unit, notes);
    const std::vector<std::uint32_t> jaw =
        face.anatomy ? jaw_vertices(face.rig, *face.anatomy, capture) : std::vector<std::uint32_t>();
    return finished(solve(face.rig, capture, jaw, options), cache, notes);
}

Solved solve(const Asset& rig, const PointCache& cache, const Asset& cache_mesh,
             const SolveOptions& options) {
    const std::optional<Asset> shaped = bones::poses_as_shapes(rig);
    const ProxyRig proxy =
        proxy_rig_for(shaped ? *shaped : rig, cache_mesh, options.method, options.landmarks, options.hints);
    std::vector<Note> notes;
    const Capture capture = capture_of(cache_mesh, flatten(cache_mesh), cache, options.scale.fps,
                                       options.scale.metres_per_unit, notes);
    Solved solved = solve(proxy.rig, matched_points(capture, proxy), proxy.chin, options);
    solved.method = proxy.method;
    return finished(std::move(solved), cache, notes);
}

} // namespace morphkit
