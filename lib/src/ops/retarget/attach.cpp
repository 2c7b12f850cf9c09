#include <set>

#include "base/core/fail.hpp"
#include "face/deform/attachment_motion.hpp"
#include "face/face.hpp"
#include "model/rig/shapes.hpp"
#include "ops/retarget/install.hpp"
#include "ops/retarget/verdict.hpp"

namespace morphkit {
namespace {

/// The vertices of the parts that have no shapes, less those that the rig itself has as eyes, teeth or skin.
std::vector<bool> loose_vertices(const FlatRig& rig, const Anatomy& anatomy, const FlatRig& accessory) {
    std::set<std::array<float, 3>> owned;
    for (std::size_t v = 0; v < rig.positions.size(); ++v)
        if (anatomy.tissues[v] != Tissue::other && anatomy.tissues[v] != Tissue::attachment)
            owned.insert({rig.positions[v].x, rig.positions[v].y, rig.positions[v].z});
    std::vector<bool> is_loose(accessory.positions.size());
    for (const FlatPart& part : accessory.parts) {
        const std::span positions =
            std::span(accessory.positions).subspan(part.first_vertex, part.vertex_count);
        const auto is_owned = [&](Vec3 p) { return owned.contains({p.x, p.y, p.z}); };
        if (part.shapes.empty() && 2 * std::ranges::count_if(positions, is_owned) < std::ssize(positions))
            std::fill_n(is_loose.begin() + part.first_vertex, part.vertex_count, true);
    }
    return is_loose;
}

} // namespace

Retargeted attach(const Asset& rig, const Asset& accessory, const RetargetOptions& options) {
    // The rig and the accessory become one rig, the accessory's vertices last.
    Face rigged = with_skin_measured(std::move(find_faces(rig, options.donor_hints).front()));
    FlatRig& both = rigged.rig;
    const FlatRig added = flatten(accessory);
    std::optional<Anatomy>& anatomy = rigged.anatomy;
    if (!anatomy)
        fail("the rig's shapes do not show where its face is: it needs blinks and a jawOpen under known "
             "names");
    const std::vector<DonorShape> shapes = donor_shapes(rigged);
    const std::vector<bool> is_loose = loose_vertices(both, *anatomy, added);

    const auto first = static_cast<std::uint32_t>(both.positions.size());
    both.positions.insert(both.positions.end(), added.positions.begin(), added.positions.end());
    for (const std::uint32_t v :
         triangles_where(added.triangles, [&](std::uint32_t each) { return is_loose[each]; }))
        both.triangles.push_back(first + v);
    const Welding seams = weld_seams(find_seams(added.positions, added.triangles), added.positions.size());
    for (const std::uint32_t point : seams.point_of)
        anatomy->welding.point_of.push_back(anatomy->welding.point_count + point);
    anatomy->welding.point_count += seams.point_count;
    anatomy->tissues.resize(both.positions.size(), Tissue::other);
    const FaceShapes still = no_face_shapes();
    FaceMesh mesh = face_mesh(*rigged.asset, both, still, *anatomy);
    std::fill_n(mesh.hinted.begin(), first, Tissue::other);
    anatomy->attachments.clear();
    find_attachments(mesh, *anatomy);
    for (const Vec3 position : added.positions) anatomy->at.push_back(anatomy->frame.to_face(position));
    anatomy->mesh = welded_mesh(anatomy->at, both.triangles, anatomy->welding);
    anatomy->depths.resize(anatomy->at.size(), Bounds::far);
    Retargeted result{.reason = "no mesh without shapes lies on the rig's face; both files must stand in the "
                                "same place, at the same scale"};
    if (anatomy->attachments.empty()) return result;
    const AttachmentMotion attachments(both, *anatomy);
    const auto deltas_of = [&](const DonorShape& shape) {
        std::vector<Vec3> posed = anatomy->with_shape(anatomy->at, shape.deltas), deltas;
        attachments.carry(anatomy->at, std::vector<bool>(posed.size()), posed);
        if (!shape.is("mouthClose")) attachments.keep_out_of_skin(posed);
        for (const std::uint32_t v : std::span(anatomy->mesh.same_as).subspan(first))
            deltas.push_back(anatomy->frame.vector_to_world(posed[v] - anatomy->at[v]));
        return deltas;
    };
    result.reason = "the accessory rides on the rig's skin";
    // The accessory's file may hold the rig too, whose own shapes are not to be replaced.
    std::vector<std::string> names;
    names.reserve(shapes.size());
    for (const DonorShape& shape : shapes) names.push_back(shape.name);
    check_shape_globs(names, options.only);
    install_shapes(*rigged.asset, chosen_shapes(shapes, {}, options), accessory, added, {}, options,
                   deltas_of, result);
    // An accessory alone is no face to judge.
    if (!added.shapes.empty()) judge_result({&rig, 1}, options, result);
    return result;
}

} // namespace morphkit
