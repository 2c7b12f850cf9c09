#include "face/measure/crossings.hpp"

#include <algorithm>

#include "base/geometry/statistics.hpp"
#include "model/rig/face_shapes.hpp"

namespace morphkit {
namespace {

/// Skin this near to the edge of a lid or a lip rolls under on purpose.
constexpr float rolling_rim = 0.16F;
/// As cosines to the viewer: squarely toward, and clearly away.
constexpr float facing_viewer = 0.6F, facing_away = -0.6F;

Vec3 doubled_area(std::span<const Vec3> positions, const std::uint32_t* corners) {
    return cross(positions[corners[1]] - positions[corners[0]],
                 positions[corners[2]] - positions[corners[0]]);
}

Vec3 middle_of_triangle(std::span<const Vec3> positions, const std::uint32_t* corners) {
    return (positions[corners[0]] + positions[corners[1]] + positions[corners[2]]) / 3;
}

} // namespace

Gap lip_crossing(const FlatRig& rig, const Anatomy& anatomy, const Shape& deltas) {
    const auto posed = [&](const SurfacePoint& point) {
        return point.in(rig.positions) + delta_at(deltas, point);
    };
    const float gap = anatomy.frame.vector_to_face(edge_separation(anatomy.lips.contacts, posed)).y;
    return {std::max(-gap, 0.0F), posed(anatomy.lips.middle().upper)};
}

FoldGauge::FoldGauge(const FlatRig& rig, const Anatomy& anatomy) : rig_(&rig), frame_(anatomy.frame) {
    const std::vector<std::uint32_t> skin = triangles_where(rig.triangles, [&](std::uint32_t v) {
        return anatomy.tissues[v] == Tissue::skin && head_region.contains(frame_.to_face(rig.positions[v]));
    });
    std::vector<Vec3> rims{frame_.to_world(anatomy.mouth)};
    for (const std::vector<Contact>* contacts :
         {&anatomy.lips.contacts, &anatomy.eyes[0].lids.contacts, &anatomy.eyes[1].lids.contacts})
        for (const Contact& contact : *contacts)
            rims.insert(rims.end(), {contact.upper.in(rig.positions), contact.lower.in(rig.positions)});
    const FrontView view(frame_, rig.positions, skin);
    for (std::size_t t = 0; t < skin.size(); t += 3) {
        const Vec3 middle = middle_of_triangle(rig.positions, &skin[t]), at = frame_.to_face(middle);
        const auto is_near = [&](Vec3 rim) {
            return length(rim - middle) < rolling_rim * frame_.eye_distance;
        };
        if (dot(normalized(doubled_area(rig.positions, &skin[t])), frame_.forward) < facing_viewer ||
            std::ranges::any_of(rims, is_near))
            continue;
        if (const auto sight = view.look(at.x, at.y); sight && sight->z < at.z + off_midline)
            watched_.insert(watched_.end(), &skin[t], &skin[t] + 3);
    }
}

Gap FoldGauge::widest_fold(const Shape& deltas) const {
    const std::vector<Vec3> posed = displaced(rig_->positions, deltas);
    Gap fold;
    float total = 0, largest = 0;
    for (std::size_t t = 0; t < watched_.size(); t += 3) {
        const Vec3 area = doubled_area(posed, &watched_[t]) / 2;
        if (dot(normalized(area), frame_.forward) > facing_away) continue;
        total += length(area);
        if (length(area) > largest) fold.place = middle_of_triangle(posed, &watched_[t]);
        largest = std::max(largest, length(area));
    }
    fold.size = std::sqrt(total) / frame_.eye_distance;
    return fold;
}

} // namespace morphkit
