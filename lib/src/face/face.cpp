#include "face/face.hpp"

#include <algorithm>

#include "base/geometry/bounds.hpp"
#include "base/geometry/near_seams.hpp"
#include "face/propose/face_groups.hpp"
#include "face/propose/find_frame.hpp"
#include "face/trace/find_anatomy.hpp"
#include "model/names/profiles.hpp"

namespace morphkit {
namespace {

Face unmeasured_face(const Asset& asset, FlatRig rig, FaceHints hints) {
    Face face{.hints = std::move(hints), .rig = std::move(rig)};
    face.shapes = face_shapes(asset, face.rig, face.hints.aliases);
    return face;
}

Face checked_whole(const Asset& asset, const FaceHints& hints) {
    check_aliases(hints.aliases);
    Face whole = unmeasured_face(asset, flatten(asset), hints);
    check_anatomy_hints(asset, whole.rig, hints.anatomy);
    return whole;
}

Face measured(const Asset& asset, Face face) {
    face.offset = find_shared_offset(face.shapes, face.rig.positions.size());
    const std::optional<FaceShapes> cleaned =
        face.offset.sharers.empty() ? std::nullopt : std::optional(without_offset(face.shapes, face.offset));
    const FaceShapes& shapes = cleaned ? *cleaned : face.shapes;
    const FlatRig& rig = face.rig;
    const auto placement = placement_by_motion(rig, shapes, face.hints.anatomy);
    if (!placement || rig.triangles.empty()) return face;
    face.anatomy = find_anatomy(asset, rig, shapes, find_near_seams(rig.positions, rig.triangles), *placement,
                                face.hints.anatomy);
    // A frame that was guessed from the mouth alone, and has no chin under it, was a bad guess.
    if (placement->is_size_estimated && !face.anatomy->chin) face.anatomy.reset();
    if (face.anatomy) face.confidence = confidence_in(asset, rig, shapes, *face.anatomy);
    face.confidence.is_sure = face.confidence.is_sure || face.hints.anatomy.mouth;
    return face;
}

/// Places that the user gave belong to one character, and say nothing about the others.
FaceHints hints_for(const FlatRig& rig, const FaceGroup& group, FaceHints hints) {
    constexpr float margin = 0.1F;
    if (!hints.anatomy.mouth) return hints;
    const Bounds skin = bounds_of(only_nodes(rig, {&group.skin_node, 1}).positions);
    const Vec3 arm = *hints.anatomy.mouth - skin.centre(), reach = skin.size() * (0.5F + margin);
    if (std::abs(arm.x) > reach.x || std::abs(arm.y) > reach.y || std::abs(arm.z) > reach.z)
        hints.anatomy = {.parts = hints.anatomy.parts};
    return hints;
}

} // namespace

std::vector<Face> find_faces(const Asset& asset, const FaceHints& hints) {
    Face whole = checked_whole(asset, hints);
    std::vector<Face> faces;
    for (const FaceGroup& group : group_faces(asset, whole.rig, whole.shapes)) {
        Face face =
            unmeasured_face(asset, only_nodes(whole.rig, group.nodes), hints_for(whole.rig, group, hints));
        face.name = std::ranges::find(face.rig.parts, group.skin_node, &FlatPart::node)->name;
        face.lod_of = group.lod_of;
        faces.push_back(measured(asset, std::move(face)));
    }
    if (faces.empty()) faces.push_back(measured(asset, std::move(whole)));
    return faces;
}

Face face_of_nodes(const Asset& asset, std::span<const int> nodes, const FaceHints& hints) {
    return measured(asset, unmeasured_face(asset, only_nodes(flatten(asset), nodes), hints));
}

Face whole_asset_face(const Asset& asset, const FaceHints& hints) {
    Face whole = checked_whole(asset, hints);
    const std::vector<FaceGroup> groups = group_faces(asset, whole.rig, whole.shapes);
    if (groups.empty()) return measured(asset, std::move(whole));
    Face first = measured(asset, unmeasured_face(asset, with_others_hidden(whole.rig, groups[0].nodes),
                                                 hints_for(whole.rig, groups[0], hints)));
    first.rig = std::move(whole.rig);
    first.shapes = std::move(whole.shapes);
    return first;
}

} // namespace morphkit
