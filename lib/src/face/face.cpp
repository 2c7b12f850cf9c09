#include "face/face.hpp"

#include <algorithm>

#include "base/geometry/bounds.hpp"
#include "base/geometry/near_seams.hpp"
#include "face/propose/face_finder.hpp"
#include "face/propose/face_groups.hpp"
#include "face/propose/find_frame.hpp"
#include "face/trace/find_anatomy.hpp"
#include "model/generator/head.hpp"
#include "model/hybrid/poses_to_shapes.hpp"
#include "model/names/profiles.hpp"

namespace morphkit {
namespace {

Face unplaced_face(std::shared_ptr<const Asset> asset, FlatRig rig, FaceHints hints) {
    Face face{.asset = std::move(asset), .hints = std::move(hints), .rig = std::move(rig)};
    face.shapes = face_shapes(*face.asset, face.rig, face.hints.aliases);
    return face;
}

Face checked_whole(const Asset& asset, const FaceHints& hints) {
    check_aliases(hints.aliases);
    check_landmarks(hints.landmarks);
    const std::shared_ptr<const Asset> shaped = bones::as_shapes(asset);
    Face whole = unplaced_face(shaped, flatten(*shaped), hints);
    check_anatomy_hints(*shaped, whole.rig, hints.anatomy);
    return whole;
}

/// Whether there are visemes, and all act at the mouth.
bool visemes_meet(const FlatRig& rig, const FaceShapes& shapes, const Anatomy& anatomy) {
    constexpr float reach = 0.3F;
    const auto is_at_mouth = [&](const StandardShape& viseme) {
        const std::vector<std::uint32_t>& moved = shapes[viseme].deltas.vertices;
        return moved.empty() || length(anatomy.frame.to_face(bounds_of(rig.positions, moved).centre()) -
                                       anatomy.mouth) < reach;
    };
    return shapes["viseme_aa"].peak > 0 && std::ranges::all_of(viseme_shapes(), is_at_mouth);
}

/// Traces the face with the help of its shapes, and keeps the anatomy if it is sure.
void trace_at(const Proposal& proposal, const FaceShapes& shapes, Face& face) {
    const FlatRig& rig = face.rig;
    Anatomy anatomy = find_anatomy(*face.asset, rig, shapes, find_near_seams(rig.positions, rig.triangles),
                                   proposal.placement, face.hints.anatomy);
    // A frame that was guessed from the mouth alone, and has no chin under it, was a bad guess.
    if (anatomy.is_size_estimated && !anatomy.chin) return;
    face.confidence = confidence_in(*face.asset, rig, anatomy, proposal.support);
    face.confidence.is_drawn_on = face.confidence.is_drawn_on && visemes_meet(rig, shapes, anatomy);
    centre_on_eyes(anatomy, rig.positions);
    if (face.confidence.is_sure) face.anatomy = std::move(anatomy);
}

/// morphkit's own head, whose relief a search compares with.
const Anatomy& model_face() {
    static const Asset head = sample::make_head();
    static const Face face = with_skin_measured(whole_asset_face(head));
    return face.anatomy.value();
}

Face placed(Face face, Search search) {
    if (search == Search::never || face.rig.triangles.empty()) return face;
    face.offset = find_shared_offset(face.shapes, face.rig.positions.size());
    const std::optional<FaceShapes> cleaned =
        face.offset.sharers.empty() ? std::nullopt : std::optional(without_offset(face.shapes, face.offset));
    const FaceShapes& shapes = cleaned ? *cleaned : face.shapes;
    if (const auto proposal = proposal_by_motion(face.rig, shapes, face.hints.anatomy))
        trace_at(*proposal, shapes, face);

    const bool is_rigged =
        std::ranges::any_of(shapes.all, [](const FaceShape& shape) { return shape.peak > 0; });
    if (face.anatomy || (search == Search::if_rigged && !is_rigged)) return face;
    const std::optional<Candidate> found = FaceFinder(face).search(model_face());
    if (found && found->confidence.is_sure) trace_at(proposal_from(found->anatomy), shapes, face);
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

std::vector<Face> find_faces(const Asset& asset, const FaceHints& hints, Search search) {
    Face whole = checked_whole(asset, hints);
    std::vector<Face> faces;
    for (const FaceGroup& group : group_faces(*whole.asset, whole.rig, whole.shapes)) {
        Face face = unplaced_face(whole.asset, only_nodes(whole.rig, group.nodes),
                                  hints_for(whole.rig, group, hints));
        face.name = std::ranges::find(face.rig.parts, group.skin_node, &FlatPart::node)->name;
        face.lod_of = group.lod_of;
        faces.push_back(placed(std::move(face), search));
    }
    if (faces.empty()) faces.push_back(placed(std::move(whole), search));
    return faces;
}

Face face_of_nodes(const Asset& asset, std::span<const int> nodes, const FaceHints& hints) {
    const std::shared_ptr<const Asset> shaped = bones::as_shapes(asset);
    return unplaced_face(shaped, only_nodes(flatten(*shaped), nodes), hints);
}

Face whole_asset_face(const Asset& asset, const FaceHints& hints, Search search) {
    Face whole = checked_whole(asset, hints);
    const std::vector<FaceGroup> groups = group_faces(*whole.asset, whole.rig, whole.shapes);
    if (groups.empty()) return placed(std::move(whole), search);
    Face first = placed(unplaced_face(whole.asset, with_others_hidden(whole.rig, groups[0].nodes),
                                      hints_for(whole.rig, groups[0], hints)),
                        search);
    first.rig = std::move(whole.rig);
    first.shapes = std::move(whole.shapes);
    return first;
}

Face with_skin_measured(Face face) {
    if (face.anatomy && !measure_skin(*face.anatomy, face.rig)) face.anatomy.reset();
    return face;
}

} // namespace morphkit
