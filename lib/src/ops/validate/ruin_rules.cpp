// Rules for shapes that were put on the wrong part of a head, as automatic rigging may leave them.
#include <fmt/format.h>

#include "base/geometry/islands.hpp"
#include "base/geometry/transform.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"
#include "ops/validate/describe.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

/// It needs no anatomy, since a jaw in the wrong place leaves that in doubt.
void check_jaw_is_in_head(Check& check) {
    const Inspection& face = check.face;
    const FaceShape* open = check.need("jawOpen");
    if (open == nullptr) return;
    std::vector<std::uint32_t> upper_face;
    for (const char* name : {"eyeBlinkLeft", "eyeBlinkRight"}) {
        const FaceShape& blink = face.shapes[name];
        if (blink.peak == 0) return;
        for (std::size_t i = 0; i < blink.deltas.vertices.size(); ++i)
            if (length(blink.deltas.positions[i]) > blink.peak / 2)
                upper_face.push_back(blink.deltas.vertices[i]);
    }
    const int head = lowest_joint_carrying(*face.asset, face.rig, upper_face);
    if (head == none) return;
    const std::vector<float> on_body = weights_above(*face.asset, face.rig, head);
    const std::vector<Vec3> areas = vertex_areas(face.rig.positions, face.rig.triangles);
    double all = 0, outside = 0;
    Peak furthest;
    for (std::size_t i = 0; i < open->deltas.vertices.size(); ++i) {
        const std::uint32_t v = open->deltas.vertices[i];
        const float travel = length(open->deltas.positions[i]);
        all += travel * length(areas[v]);
        outside += travel * length(areas[v]) * on_body[v];
        if (travel * on_body[v] > furthest.size) furthest = {travel * on_body[v], v};
    }
    if (const double percent = all > 0 ? 100 * outside / all : 0; percent > check.limit())
        check.report(
            *open,
            fmt::format("{:.0f}% of jawOpen's motion is on the neck and the body, outside the joint \"{}\"",
                        percent, node_name(*face.asset, head)),
            percent, furthest.vertex);
}

template <typename Measure>
void for_each_eye(Check& check, Measure measure) {
    for (std::size_t side = 0; side < 2; ++side)
        if (const FaceShape& blink = check.face.shapes[side == 0 ? "eyeBlinkLeft" : "eyeBlinkRight"];
            check.can_judge(blink))
            measure(check.anatomy().eyes[side], blink);
}

void check_eyeball_stays(Check& check) {
    for_each_eye(check, [&](const Eye& eye, const FaceShape& blink) {
        if (!eye.sphere || eye.ball.empty()) return;
        // A ball may turn under a blink, or sink back. Neither changes how far its points are from its axis.
        const FaceFrame& frame = check.anatomy().frame;
        Peak worst;
        for (const std::uint32_t v : eye.ball) {
            const Vec3 arm = frame.to_face(check.face.rig.positions[v]) - eye.sphere->centre,
                       way = frame.vector_to_face(delta_at(blink.deltas, v));
            if (const float off = std::min(length(arm + way) - length(arm), -way.y);
                off > worst.size && -way.y > -way.z)
                worst = {off, v};
        }
        if (const double size_mm = check.to_mm(worst.size); size_mm > check.limit())
            check.report(
                blink, fmt::format("{} drags the eyeball {:.1f} mm out of its place", blink.name(), size_mm),
                size_mm, worst.vertex);
    });
}

void check_shut_lids(Check& check) {
    const FlatRig& rig = check.face.rig;
    const Anatomy& anatomy = check.anatomy();
    for_each_eye(check, [&](const Eye& eye, const FaceShape& blink) {
        if (!eye.lids.contacts.empty() || !eye.ball.empty()) return;
        const std::vector<Vec3> posed = displaced(rig.positions, blink.deltas);
        float turned_area = 0;
        Peak largest;
        for (std::size_t i = 0; i < rig.triangles.size(); i += 3) {
            const std::uint32_t* corners = &rig.triangles[i];
            const auto facing = [&](std::span<const Vec3> at) {
                return dot(cross(at[corners[1]] - at[corners[0]], at[corners[2]] - at[corners[0]]),
                           anatomy.frame.forward) /
                       2;
            };
            if (anatomy.tissues[corners[0]] != Tissue::skin ||
                !(facing(posed) < 0 && facing(rig.positions) > 0))
                continue;
            turned_area += facing(rig.positions);
            if (facing(rig.positions) > largest.size) largest = {facing(rig.positions), corners[0]};
        }
        if (const double side_mm = mm_per_metre * std::sqrt(turned_area); side_mm > check.limit())
            check.report(blink, fmt::format("{} crumples skin that has no opening for an eye", blink.name()),
                         side_mm, largest.vertex);
    });
}

void check_tongue_width(Check& check) {
    constexpr float least_spike = 0.15F, tip_share = 0.6F;
    const FaceShape& out = check.face.shapes["tongueOut"];
    const FaceFrame& frame = check.anatomy().frame;
    if (!check.can_judge(out) || out.peak < least_spike * frame.eye_distance) return;
    Bounds tip;
    Peak furthest;
    for (std::size_t i = 0; i < out.deltas.vertices.size(); ++i) {
        const float travel = length(out.deltas.positions[i]);
        if (travel > tip_share * out.peak)
            tip.add(
                frame.to_face(check.face.rig.positions[out.deltas.vertices[i]] + out.deltas.positions[i]));
        if (travel > furthest.size) furthest = {travel, out.deltas.vertices[i]};
    }
    if (const double width_mm = check.to_mm(tip.size().x); width_mm < check.limit())
        check.report(out, fmt::format("tongueOut pulls a spike {:.1f} mm wide, and no tongue", width_mm),
                     width_mm, furthest.vertex);
}

} // namespace

std::vector<Rule> ruin_rules() {
    using enum Severity;
    using enum Rule::Unit;
    constexpr auto effects = Rule::Stage::effects;
    return {
        {"jaw/outside-head", error, Rule::Stage::sides, check_jaw_is_in_head, "jawOpen opens the throat",
         "A seam in the neck, or the underside of the chin, was taken for the lips. The limit is on the "
         "share of jawOpen's motion that moves skin bound to the neck, or to another parent of the head "
         "joint. A rig with no skin is not checked.",
         "Make the mouth's shapes again, at the lips.", percent, 75, false},
        {"eye/dragged", error, effects, check_eyeball_stays, "A blink drags the eyeball",
         "A blink may turn the eyeball or sink it back, but must not deform it. The limit is on how far the "
         "eyeball is pulled down, out of its round shape.",
         "Take the eyeball out of the blink.", eye_distances, 0.05},
        {"eye/crumple", error, effects, check_shut_lids, "A blink crumples a sealed eye",
         "The eye is shut already, or only painted, so the lid folds over itself. The limit is on the area "
         "that flips over, measured as the side of a square of that area.",
         "Remove the blink, or open the eye.", eye_distances, 0.06},
        {"tongue/spike", error, effects, check_tongue_width, "tongueOut pulls a spike",
         "The mouth has no tongue, and a few vertices of its lining were pulled in place of one. The limit "
         "is the least width that the tongue's tip must have.",
         "Remove the shape, or add a tongue.", eye_distances, 0.09},
    };
}

} // namespace morphkit
