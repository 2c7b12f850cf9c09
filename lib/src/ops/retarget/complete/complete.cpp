#include "ops/retarget/complete/complete.hpp"

#include "ops/retarget/complete/workpiece.hpp"

namespace morphkit {

Completed complete_head(const Asset& head, const FlatRig& rig, const Anatomy& face) {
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
        rig, face, paint, FrontView(face.at, showing), done.asset, SurfaceEdit(done.asset, rig, face)};
    done.refusal = complete_mouth(work);
    if (done.refusal.empty()) done.refusal = complete_eyes(work, done.is_eye_shut);
    work.skin.commit();
    done.changes = std::move(work.changes);
    if (done.changes.empty()) done.asset = head;
    return done;
}

} // namespace morphkit
