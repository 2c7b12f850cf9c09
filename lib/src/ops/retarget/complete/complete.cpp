#include "ops/retarget/complete/complete.hpp"

#include "draw/camera.hpp"
#include "draw/raster.hpp"
#include "ops/retarget/complete/stages.hpp"

namespace morphkit {

namespace {

/// The share of the face, seen from the front, that now lies clearly before or behind where it did.
float changed_share(const FlatRig& rig, const Anatomy& face, const Asset& completed) {
    constexpr std::uint32_t side_px = 200;
    constexpr float clear_change = 0.1F;
    const FaceFrame& frame = face.frame;
    const Camera camera = camera_for({frame.to_world({0, face.mouth.y / 2, 0}),
                                      (1 - face.mouth.y) * frame.eye_distance, frame.up, frame.forward},
                                     View::front);
    const auto depths_of = [&](const FlatRig& drawn) {
        std::vector<Vec3> points;
        for (const Vec3 position : drawn.positions) points.push_back(camera.project(position, side_px));
        Coverage coverage(side_px);
        rasterise(points, drawn.triangles, unwelded(drawn.triangles.size() / 3).point_of, coverage);
        return coverage.depths;
    };
    const std::vector<float> before = depths_of(rig), after = depths_of(flatten(completed));
    float changed = 0;
    for (std::size_t i = 0; i < before.size(); ++i)
        changed +=
            std::abs(after[i] - before[i]) * camera.extent > clear_change * side_px * frame.eye_distance ? 1
                                                                                                         : 0;
    return changed / static_cast<float>(before.size());
}

} // namespace

SurfaceEdit::Loop Completion::sew(std::size_t outline, const GraftRings& rings, std::size_t edge_ring) {
    const auto [upper, lower] = edges_of_ring(rings[edge_ring]);
    const std::array places{upper.front(), upper.back(), upper[upper.size() / 2], lower[lower.size() / 2]};
    for (std::size_t i = 0; i < places.size(); ++i)
        done.marks[outline_names[outline][i]] = work.face.frame.to_world(places[i]);
    return grafts.back().sew(rings, [&](int material) { return textures.new_material_of(material); });
}

Completed complete_head(const Asset& head, const FlatRig& rig, const Anatomy& face, bool opens_shut_eyes) {
    Completed done{head};
    const FlatPart& host = part_of(rig, face.skin_vertices.front());
    if (std::ranges::any_of(rig.parts, [&](const FlatPart& part) {
            return part.mesh == host.mesh && part.node != host.node;
        }))
        return {.refusal = "several nodes draw the head's mesh; give each a mesh of its own"};
    const Paint paint = engine_paint(head, rig);
    std::vector<std::uint32_t> showing;
    for (std::size_t i = 0; i < face.skin.size(); i += 3)
        if (const std::span corners(&face.skin[i], 3);
            std::ranges::any_of(corners, [&](std::uint32_t v) { return face.depths[v] == 0; }))
            showing.insert(showing.end(), corners.begin(), corners.end());
    Workpiece work{
        head, rig, face, paint, FrontView(face.at, showing), done.asset, SurfaceEdit(done.asset, rig, face)};
    Completion job{work, done};
    done.refusal = complete_mouth(job);
    if (done.refusal.empty()) done.refusal = complete_eyes(job, opens_shut_eyes);
    if (!done.refusal.empty()) return done;
    job.textures.bake(job.grafts);
    work.skin.commit();
    for (const GraftedLidVertex& lid : job.lids) {
        const auto [part, index] = work.skin.committed(lid.index);
        done.lids.push_back({part->mesh, part->vertex_set, index, lid.eye, lid.motion});
    }
    // Eyeballs in empty sockets come to 0.02.
    constexpr float most_changed = 0.04F;
    if (!job.grafts.empty() && changed_share(flatten(head), face, done.asset) > most_changed)
        return {.refusal = "new lids and lips would change how the head looks at rest"};
    done.changes = std::move(work.changes);
    if (done.changes.empty()) done.asset = head;
    return done;
}

} // namespace morphkit
