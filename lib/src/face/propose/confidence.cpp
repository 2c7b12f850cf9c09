#include "face/propose/confidence.hpp"

#include <algorithm>

#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "face/measure/front_view.hpp"
#include "face/trace/joints.hpp"

namespace morphkit {
namespace {

/// Half of a face lies this near to its mirror image, even on a scan.
constexpr float symmetry_tolerance = 0.08F;
constexpr Bounds compared_skin{{0.2F, -2, -1.5F}, {1.2F, 0.5F, 2}};

bool is_symmetric(const FlatRig& rig, const Anatomy& anatomy, const FrontView& skin) {
    constexpr std::size_t samples = 200;
    const FaceFrame& frame = anatomy.frame;
    std::vector<std::uint32_t> half = vertices_of(anatomy, Tissue::skin);
    std::erase_if(half,
                  [&](std::uint32_t v) { return !compared_skin.contains(frame.to_face(rig.positions[v])); });
    std::ptrdiff_t lead = 0;
    for (std::size_t i = 0; i < half.size(); i += 1 + half.size() / samples) {
        const Vec3 at = frame.to_face(rig.positions[half[i]]);
        lead +=
            skin.tree().closest(frame.to_world({-at.x, at.y, at.z}), symmetry_tolerance * frame.eye_distance)
                ? 1
                : -1;
    }
    return lead > 0;
}

/// Whether the joint that carries the head, if there is one, lies behind the face and not above it.
bool suits_skeleton(const Asset& asset, const FlatRig& rig, const Anatomy& anatomy) {
    constexpr float highest_joint = 1;
    const int joint = head_joint(asset, rig, anatomy);
    if (joint == none) return true;
    const Vec3 at =
        anatomy.frame.to_face(to_float(column(world_matrices(asset, neutral_pose(asset))[joint], 3)));
    return at.z < anatomy.mouth.z && at.y < highest_joint;
}

} // namespace

Confidence confidence_in(const Asset& asset, const FlatRig& rig, const Anatomy& anatomy,
                         Proposal::Support support) {
    const FrontView skin(anatomy.frame, rig.positions, triangles_where(rig.triangles, [&](std::uint32_t v) {
                             return anatomy.tissues[v] == Tissue::skin &&
                                    head_region.contains(anatomy.frame.to_face(rig.positions[v]));
                         }));
    // From behind, the first skin that a ray meets is the back of the head.
    constexpr float longest_nose = 1.2F, upright_cosine = 0.99F;
    const auto nose = skin.look(off_midline, anatomy.mouth.y / 2);
    const bool faces_forward =
        nose && nose->z < std::max(anatomy.mouth.z, 0.0F) + longest_nose && anatomy.chin;
    const bool has_lids = anatomy.eyes[0].lids.is_open && anatomy.eyes[1].lids.is_open,
               has_lips = anatomy.lips.is_open, is_upright = anatomy.frame.up.y > upright_cosine,
               has_symmetry = is_symmetric(rig, anatomy, skin),
               is_on_neck = suits_skeleton(asset, rig, anatomy);
    const std::pair<bool, const char*> cues[] = {{faces_forward, "no nose and chin face forward there"},
                                                 {has_lids, "no lids open where the eyes should be"},
                                                 {has_lips, "no lips part where the mouth should be"},
                                                 {has_symmetry, "its two sides differ"},
                                                 {is_on_neck, "the head's joint is not behind it"},
                                                 {is_upright, "it is not upright"}};
    Confidence confidence{static_cast<int>(std::ranges::count(anatomy.outlines(), true, &Outline::is_open))};
    for (const auto& [agrees, doubt] : cues)
        if (!agrees) confidence.doubts.emplace_back(doubt);
    const bool is_plausible = has_symmetry && is_on_neck &&
                              (support == Proposal::Support::broad || (is_upright && (has_lids || has_lips)));
    confidence.is_sure =
        support == Proposal::Support::firm || (faces_forward && ((has_lids && has_lips) || is_plausible));
    confidence.is_drawn_on =
        !confidence.is_sure && has_symmetry && is_on_neck && is_upright && !anatomy.is_size_estimated;
    return confidence;
}

} // namespace morphkit
