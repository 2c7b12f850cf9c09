#include "face/wrinkles/muscles.hpp"

#include "base/geometry/ramp.hpp"
#include "base/geometry/transform.hpp"

// Places and lengths here are in face space.
namespace morphkit {

Muscles::Muscles(const Anatomy& anatomy, const FlatRig& rig) {
    constexpr float above_mouth = -0.6F, still = 0.01F;
    std::vector<float> motion(rig.positions.size());
    for (const FlatShape& shape : rig.shapes)
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i)
            motion[shape.deltas.vertices[i]] +=
                length(shape.deltas.positions[i]) / anatomy.frame.eye_distance;
    for (const std::uint32_t v : anatomy.skin_vertices) {
        if (anatomy.at[v].y < above_mouth) continue;
        skull_.push_back(v);
        skull_rest_.push_back(rig.positions[v]);
        skull_weights_.push_back(anatomy.areas[v] / ((still + motion[v]) * (still + motion[v])));
    }
    for (const std::size_t eye : {0, 1}) add_orbicularis(anatomy, rig, eye);
    for (const float side : {1.0F, -1.0F}) add_corrugator(anatomy, rig, side);
}

void Muscles::add_orbicularis(const Anatomy& anatomy, const FlatRig& rig, std::size_t eye) {
    constexpr float full_rise = 0.035F, full_compression = 0.16F;
    // The lower lid also rises a little in a blink and an upward gaze, when the upper one moves far.
    constexpr float blink_share = 0.12F;
    const FaceFrame& frame = anatomy.frame;
    const Outline& lids = anatomy.eyes[eye].lids;
    const Vec3 up = frame.up / (full_rise * frame.eye_distance);
    const SurfacePoint &lower = lids.middle().lower, &upper = lids.middle().upper;
    Muscle& muscle = muscles_.emplace_back(Muscle{{lower, lower.in(rig.positions), up},
                                                  Gauge{upper, upper.in(rig.positions), up * blink_share}});
    // The lines fan out from just inside the outer corner, back along the temple.
    const Vec3 corner = anatomy.middle_of(eye == 0 ? lids.contacts.back() : lids.contacts.front()),
               outward = normalized(Vec3{eye == 0 ? 1.0F : -1.0F, -0.2F, -0.6F}),
               hub = corner - outward * 0.08F;
    for (const std::uint32_t v : anatomy.skin_vertices) {
        const Vec3 ray = normalized(anatomy.at[v] - hub);
        const float share =
            ramp(dot(ray, outward), 0.35F, 0.75F) * ramp(length(anatomy.at[v] - corner), 0.54F, 0.18F);
        if (share > 0)
            muscle.at_full.push_back({v, normalized(frame.vector_to_world(cross(anatomy.normals[v], ray))),
                                      share * full_compression});
    }
}

void Muscles::add_corrugator(const Anatomy& anatomy, const FlatRig& rig, float side) {
    constexpr float full_drop = 0.05F, full_compression = 0.12F;
    const FaceFrame& frame = anatomy.frame;
    const Vec3 inner_brow{0.22F * side, 0.25F, 0.2F}, furrow{0.07F * side, 0.3F, 0};
    const std::uint32_t brow = *std::ranges::min_element(
        anatomy.skin_vertices, {}, [&](std::uint32_t v) { return length(anatomy.at[v] - inner_brow); });
    Muscle& muscle = muscles_.emplace_back(Muscle{{{{brow, brow, brow}, {1, 0, 0}},
                                                   rig.positions[brow],
                                                   frame.up / (-full_drop * frame.eye_distance)}});
    constexpr float half_width = 0.25F, half_height = 0.42F, behind_brow = -0.3F;
    for (const std::uint32_t v : anatomy.skin_vertices) {
        const Vec3 arm = anatomy.at[v] - furrow;
        const float share = ramp(std::hypot(arm.x / half_width, arm.y / half_height), 1, 0.3F);
        if (share > 0 && arm.z > behind_brow)
            muscle.at_full.push_back({v, frame.left, share * full_compression});
    }
}

std::vector<MuscleSqueeze> Muscles::squeezes(std::span<const Vec3> posed) const {
    constexpr float least_contraction = 0.05F;
    std::vector<Vec3> skull;
    for (const std::uint32_t v : skull_) skull.push_back(posed[v]);
    const Mat4 to_rest = fit_rigid(skull, skull_rest_, skull_weights_);
    const auto reading = [&](const Gauge& gauge) {
        return dot(transform_point(to_rest, gauge.place.in(posed)) - gauge.rest, gauge.per_metre);
    };
    std::vector<MuscleSqueeze> all;
    for (const Muscle& muscle : muscles_) {
        const float contraction = std::min(1.0F, reading(muscle.pull) - least_contraction -
                                                     (muscle.excuse ? std::abs(reading(*muscle.excuse)) : 0));
        for (std::size_t i = 0; contraction > 0 && i < muscle.at_full.size(); ++i)
            all.emplace_back(muscle.at_full[i]).compression *= contraction;
    }
    return all;
}

} // namespace morphkit
