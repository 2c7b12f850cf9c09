#include "face/measure/gaps.hpp"

#include <algorithm>

#include "base/core/parallel.hpp"
#include "base/geometry/islands.hpp"

namespace morphkit {
namespace {

/// Half the sides of the box that holds the lids.
constexpr Vec3 lid_box{0.5F, 0.6F, 0.6F};
/// Skin this far behind the eye's opening is the socket.
constexpr float socket_depth = 0.2F;
/// Skin behind the eyeball that has moved this far is a lid, not the socket.
constexpr float lid_travel = 0.03F;
constexpr float lid_scan = 0.42F;

constexpr Vec3 lip_box{0.9F, 0.5F, 0.55F};
constexpr std::array<float, 7> middle_columns{-0.151F, -0.101F, -0.051F, 0.001F, 0.051F, 0.101F, 0.151F};

std::vector<std::uint32_t> triangles_in_box(const FlatRig& rig, const Anatomy& anatomy, Tissue tissue,
                                            Vec3 centre, Vec3 box) {
    return triangles_where(rig.triangles, [&](std::uint32_t v) {
        if (anatomy.tissues[v] != tissue) return false;
        const Vec3 arm = anatomy.frame.to_face(rig.positions[v]) - centre;
        return std::abs(arm.x) < box.x && std::abs(arm.y) < box.y && std::abs(arm.z) < box.z;
    });
}

/// The columns of the lids, less a fifth at each corner, where lids often never quite meet.
std::vector<float> inner_columns(const FlatRig& rig, const Anatomy& anatomy, const Eye& eye) {
    std::vector<float> columns;
    for (std::size_t i = eye.lids.contacts.size() / 5;
         i < eye.lids.contacts.size() - eye.lids.contacts.size() / 5; ++i)
        columns.push_back(anatomy.frame.to_face(eye.lids.contacts[i].upper.in(rig.positions)).x);
    return columns;
}

} // namespace

LidView::LidView(const FlatRig& rig, const Anatomy& anatomy, const Eye& eye, std::span<const Vec3> posed)
    : rig_(&rig), posed_(posed), eye_distance_(anatomy.frame.eye_distance), centre_(eye.centre),
      skin_(anatomy.frame, posed, triangles_in_box(rig, anatomy, Tissue::skin, eye.centre, lid_box)),
      ball_(anatomy.frame, posed, triangles_in_box(rig, anatomy, Tissue::eyeball, eye.centre, lid_box)) {
    constexpr float margin = 0.15F;
    for (const Contact& contact : eye.lids.contacts)
        for (const SurfacePoint& edge : {contact.upper, contact.lower})
            reach_ = std::max(reach_,
                              std::abs(anatomy.frame.to_face(edge.in(rig.positions)).y - centre_.y) + margin);
}

std::optional<FrontView::Sight> LidView::lid_at(float x, float y) const {
    const auto skin = skin_.look(x, y);
    if (!skin) return std::nullopt;
    const auto ball = ball_.look(x, y);
    if (ball && ball->z < skin->z) return skin;
    const bool has_moved =
        length(skin->point.in(posed_)-skin->point.in(rig_->positions)) > lid_travel * eye_distance_;
    const bool is_near = skin->z > centre_.z - socket_depth;
    return is_near && (!ball || (has_moved && skin->is_front)) ? skin : std::nullopt;
}

std::optional<FrontView::Opening> LidView::opening(float x) const {
    // Far from the lids, skin that lies deep is a cheek or a temple, and not the socket.
    const auto cover = [&](float y) {
        return std::abs(y - centre_.y) > reach_ ? skin_.look(x, y) : lid_at(x, y);
    };
    return FrontView::widest_opening(cover, centre_.y + lid_scan, centre_.y - lid_scan);
}

Gap lid_gap(const FlatRig& rig, const Anatomy& anatomy, const Eye& eye, std::span<const Vec3> posed) {
    const LidView view(rig, anatomy, eye, posed);
    Gap widest{0, anatomy.frame.to_world(eye.centre)};
    const std::vector<float> columns = inner_columns(rig, anatomy, eye);
    std::vector<std::optional<FrontView::Opening>> openings(columns.size());
    parallel_for(columns.size(), [&](std::size_t c) { openings[c] = view.opening(columns[c]); });
    for (const std::optional<FrontView::Opening>& opening : openings)
        if (opening && opening->height() > widest.size)
            widest = {opening->height(),
                      (opening->edges.upper.in(posed) + opening->edges.lower.in(posed)) / 2};
    return widest;
}

std::vector<std::uint32_t> lip_triangles(const FlatRig& rig, const Anatomy& anatomy) {
    return triangles_in_box(rig, anatomy, Tissue::skin, anatomy.mouth, lip_box);
}

Gap lip_gap(const FlatRig& rig, const Anatomy& anatomy, std::span<const Vec3> posed) {
    const std::vector<std::uint32_t> triangles = lip_triangles(rig, anatomy);
    const FrontView view(anatomy.frame, posed, triangles);
    float top = anatomy.mouth.y, bottom = top;
    for (const std::uint32_t v : triangles) {
        const float y = anatomy.frame.to_face(posed[v]).y;
        top = std::max(top, y);
        bottom = std::min(bottom, y);
    }
    Gap gap{0, anatomy.frame.to_world(anatomy.mouth)};
    for (const float x : middle_columns)
        if (const auto opening =
                FrontView::widest_opening([&](float y) { return view.look(x, y); }, top, bottom))
            gap.size += opening->height() / middle_columns.size();
    if (!anatomy.lips.contacts.empty()) {
        const Contact& middle = anatomy.lips.contacts[anatomy.lips.contacts.size() / 2];
        gap.place = (middle.upper.in(posed) + middle.lower.in(posed)) / 2;
    }
    return gap;
}

} // namespace morphkit
