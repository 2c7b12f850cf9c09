#pragma once

#include "face/measure/front_view.hpp"
#include "model/rig/flat_rig.hpp"

// What shows between lids and lips, seen from the front. `posed` holds the rig's vertices in some pose.
// Lengths are in eye distances.
namespace morphkit {

struct Gap {
    float size = 0;
    Vec3 place; ///< In world space.
};

/// The mean step from the lower edge to the upper, over the middle third of an outline. `value_at` gives the
/// place of a point on an edge, or its motion.
template <typename ValueAt>
Vec3 edge_separation(std::span<const Contact> contacts, ValueAt value_at) {
    const std::span<const Contact> middle =
        contacts.subspan(contacts.size() / 3, contacts.size() - 2 * (contacts.size() / 3));
    Vec3 sum;
    for (const Contact& contact : middle) sum += value_at(contact.upper) - value_at(contact.lower);
    return sum / static_cast<float>(middle.size());
}

/// Looks between the lids of one eye.
class LidView {
public:
    LidView(const FlatRig& rig, const Anatomy& anatomy, const Eye& eye, std::span<const Vec3> posed);

    /// The opening in one column. A lid that has sunk into the eyeball still counts as covering it.
    std::optional<FrontView::Opening> opening(float x) const;

    std::optional<FrontView::Sight> lid_at(float x, float y) const;

private:
    const FlatRig* rig_;
    std::span<const Vec3> posed_;
    float eye_distance_;
    Vec3 centre_;
    float reach_ = 0; ///< From the centre, up or down, to beyond the lids.
    FrontView skin_, ball_;
};

/// The tallest opening between the lids, away from the corners.
Gap lid_gap(const FlatRig& rig, const Anatomy& anatomy, const Eye& eye, std::span<const Vec3> posed);

/// The outer skin around the mouth.
std::vector<std::uint32_t> lip_triangles(const FlatRig& rig, const Anatomy& anatomy);

/// The mean height of the opening over the middle of the mouth.
Gap lip_gap(const FlatRig& rig, const Anatomy& anatomy, std::span<const Vec3> posed);

} // namespace morphkit
