#include "retarget/head_anatomy.hpp"

#include "core/parallel.hpp"
#include "face/find_anatomy.hpp"
#include "face/joints.hpp"
#include "retarget/contact.hpp"
#include "retarget/riders.hpp"
#include "retarget/tooth_rows.hpp"
#include "rig/shapes.hpp"

namespace morphkit {
namespace {

FaceShapes draft_shapes(const Pairing& pairing, std::span<const DonorShape> shapes, const SkinMotion& skin) {
    const TracedFace& head = *pairing.head;
    FaceShapes draft;
    for (const StandardShape& standard : standard_shapes()) draft.all.push_back({&standard});
    parallel_for(arkit_count, [&](std::size_t s) {
        FaceShape& shape = draft.all[s];
        const DonorShape* source = find_shape(shapes, shape.standard->name);
        if (source == nullptr) return;
        const HeadPose pose = skin(*source);
        std::vector<Vec3> deltas;
        deltas.reserve(pose.at.size());
        for (const std::uint32_t v : head.figure.same_as)
            deltas.push_back(head.frame.vector_to_world(pose.at[v] - head.at[v]));
        shape.deltas = sparse_shape(deltas);
        shape.peak = largest_delta(shape.deltas);
    });
    // The skin's motion says nothing of the tongue. A head that has its own tongueOut does.
    if (const DonorShape* own = find_shape(pairing.head_shapes, "tongueOut")) {
        FaceShape& tongue = *std::ranges::find(draft.all, own->standard, &FaceShape::standard);
        tongue.deltas = own->deltas;
        tongue.peak = largest_delta(own->deltas);
    }
    return draft;
}

} // namespace

Anatomy head_anatomy(const Pairing& pairing, std::span<const DonorShape> shapes, const SkinMotion& skin) {
    const TracedFace& head = *pairing.head;
    // Seams that only nearly meet are made to.
    FlatRig rig = pairing.head_rig;
    for (std::size_t v = 0; v < rig.positions.size(); ++v)
        rig.positions[v] = rig.positions[head.figure.same_as[v]];
    const auto middle = [&](const Outline& outline) {
        return head.frame.to_world(head.middle_of(outline.middle()));
    };
    Anatomy anatomy = find_anatomy(*pairing.head_asset, rig, draft_shapes(pairing, shapes, skin),
                                   {middle(head.lids[0]), middle(head.lids[1]), middle(head.lips),
                                    pairing.head_hints.parts})
                          .value_or(Anatomy{.frame = head.frame,
                                            .welding = weld_by_key(head.figure.same_as),
                                            .tissues = std::vector(head.at.size(), Tissue::other)});

    // Tear lines that do not move yet can pass for eyeballs, so the face's own finding stands.
    constexpr float least_tooth_depth = 0.15F;
    std::vector<Tissue>& tissues = anatomy.tissues;
    std::ranges::replace(tissues, Tissue::eyeball, Tissue::other);
    std::ranges::replace(tissues, Tissue::attachment, Tissue::other);
    for (const std::uint32_t v : head.skin_vertices)
        if (head.depths[v] < least_tooth_depth || tissues[v] == Tissue::other) tissues[v] = Tissue::skin;
    for (const Eyeball& ball : head.balls)
        for (const std::uint32_t v : ball.vertices) tissues[v] = Tissue::eyeball;
    mend_tooth_rows(head, tissues);
    anatomy.attachments = find_riding_pieces(head, anatomy);
    for (const Attachment& attachment : anatomy.attachments)
        for (const std::uint32_t v : attachment.vertices) tissues[v] = Tissue::attachment;
    for (std::size_t v = 0; v < tissues.size(); ++v) tissues[v] = tissues[head.figure.same_as[v]];
    for (std::size_t side = 0; side < 2; ++side) {
        Eye& eye = anatomy.eyes[side];
        eye.ball = head.balls[side].vertices;
        eye.joint = own_joint(*pairing.head_asset, rig, anatomy, eye.ball, head.balls[1 - side].vertices);
    }
    return anatomy;
}

} // namespace morphkit
