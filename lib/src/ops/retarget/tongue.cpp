#include "ops/retarget/tongue.hpp"

#include "base/geometry/transform.hpp"
#include "ops/retarget/complete/complete.hpp"

namespace morphkit {
namespace {

// In eye distances.
constexpr float tongue_length = 0.9F, half_width = 0.2F;
constexpr float tooth_thickness = 0.09F;

/// For each vertex, how freely it moves with the tongue. Empty unless the tongue is whole pieces.
std::vector<float> loose_tongue(const Anatomy& head) {
    std::vector<float> freedom;
    for (const Island& piece : head.mesh.islands) {
        if (piece.triangles.empty() || std::ranges::any_of(piece.vertices, [&](std::uint32_t v) {
                return head.tissues[v] != Tissue::tongue;
            }))
            continue;
        freedom.resize(head.at.size());
        for (const std::uint32_t v : piece.vertices) freedom[v] = 1;
    }
    return freedom;
}

/// Places along the top of whatever lies on the floor of the mouth, from its middle forward to its tip.
std::vector<SurfacePoint> trace_ridge(const Anatomy& head, const TriangleTree& inside) {
    constexpr float step = 0.01F, steepest_fall = 0.05F;
    constexpr Vec3 down{0, -1, 0}, over_tongue{off_midline, 0.35F, -0.6F};
    const Vec3 mouth = head.mouth;
    float end = mouth.z - 2 * tooth_thickness;
    if (!head.lower_incisors.empty())
        end = head.lower_incisors[head.lower_incisors.size() / 2].in(head.at).z - tooth_thickness;
    Vec3 above = mouth + over_tongue;
    auto top = inside.cast(above, down);
    // The roof of the mouth is met from behind.
    while (top && !top->is_front) {
        above.y -= top->distance + step / 10;
        top = inside.cast(above, down);
    }
    std::vector<SurfacePoint> ridge;
    while (top && top->is_front && above.z < end && above.y - top->distance > mouth.y - over_tongue.y) {
        ridge.push_back(top->point);
        above += {0, step - top->distance, step};
        top = inside.cast(above, down, step + steepest_fall);
    }
    return ridge;
}

/// The same for a tongue that runs on into the gums: free along its ridge, and fast where teeth could stand.
std::vector<float> joined_tongue(const Anatomy& head) {
    constexpr float arch_flare = 0.6F, ridge_width = 0.1F, upward = 0.3F, lift = 0.002F, wholly_free = 0.7F;
    const auto is_inside = [&](std::uint32_t v) {
        const bool is_outer_skin = head.mesh.island_of[v] == head.skin_island && !(head.depths[v] > 0);
        return !is_outer_skin && head.tissues[v] != Tissue::attachment && length(head.at[v] - head.mouth) < 2;
    };
    const std::vector<std::uint32_t> triangles = triangles_where(head.mesh.triangles, is_inside);
    const TriangleTree inside(head.at, triangles);
    const std::vector<SurfacePoint> ridge = trace_ridge(head, inside);
    if (ridge.size() < 10) return {};
    const Vec3 tip = ridge.back().in(head.at);
    const float top = std::max(tip.y, ridge.front().in(head.at).y);
    std::vector<std::uint32_t> seeds;
    seeds.reserve(ridge.size());
    for (const SurfacePoint& point : ridge) seeds.push_back(point.nearest_vertex());
    const std::vector<float> distances = geodesic_distances(head.at, triangles, seeds);
    const std::vector<Vec3> normals = vertex_areas(head.at, triangles);

    std::vector<float> pulls(head.at.size(), SmoothField::fixed), freedom;
    std::vector<Vec3> wanted(head.at.size());
    for (std::uint32_t v = 0; v < head.at.size(); ++v) {
        const Vec3 at = head.at[v];
        const bool is_in_arch =
            at.z < tip.z + tooth_thickness / 2 &&
            std::abs(at.x) < std::min(half_width + arch_flare * (tip.z - at.z), 2 * half_width);
        if (!(distances[v] < tongue_length) || !is_in_arch || at.y > top + ridge_width) continue;
        const bool is_floor =
            distances[v] > ridge_width && normalized(normals[v]).y > upward &&
            inside.cast(at + Vec3{0, lift, 0}, {0, 1, 0}, std::max(top - at.y - 10 * lift, 0.0F));
        if (is_floor) continue;
        wanted[v].x = 1;
        if (distances[v] > half_width) pulls[v] = 0;
    }
    for (const Vec3 share : SmoothField(head.at, triangles, pulls).solve(std::move(wanted)))
        freedom.push_back(ramp(share.x, 0, wholly_free));
    return freedom;
}

} // namespace

Tongue::Tongue(const Pairing& pairing, const JawMotion& jaw) : pairing_(&pairing), jaw_(&jaw) {
    const Anatomy &donor = *pairing.donor, &head = *pairing.head;
    const std::vector<std::uint32_t> theirs = triangles_where(
        donor.mesh.triangles, [&](std::uint32_t v) { return donor.tissues[v] == Tissue::tongue; });
    if (theirs.empty()) return;
    std::vector<float> freedom = loose_tongue(head);
    const bool is_loose = !freedom.empty();
    // In a mouth with no teeth, what lies on the floor is only the floor.
    if (!is_loose && has_teeth(head)) freedom = joined_tongue(head);
    std::vector<std::uint32_t> ours;
    for (std::uint32_t v = 0; v < freedom.size(); ++v)
        if (freedom[v] > 0) ours.push_back(v);
    if (ours.empty()) return;
    donor_tip_ = *std::ranges::max_element(
        theirs, {}, [&](std::uint32_t v) { return donor.at[v].z - std::abs(donor.at[v].x); });
    tip_ = head.at[*std::ranges::max_element(
        ours, {}, [&](std::uint32_t v) { return head.at[v].z + freedom[v] - std::abs(head.at[v].x); })];

    // Loose tongues are matched as if each were stretched to fill the same box. Any other follows the tip.
    const Bounds from = bounds_of(head.at, ours), to = bounds_of(donor.at, theirs);
    const TriangleTree tongue(donor.at, theirs);
    for (const std::uint32_t v : ours) {
        const float lead = ramp(tip_.z - head.at[v].z, tongue_length, 0);
        Vec3 place = to.centre();
        for (std::size_t k = 0; k < 3; ++k)
            if (from.size()[k] > 0)
                place[k] += (head.at[v][k] - from.centre()[k]) * to.size()[k] / from.size()[k];
        if (const auto hit = is_loose ? tongue.closest(place) : std::nullopt)
            points_.push_back({v, hit->point, 1, lead});
        else
            points_.push_back(
                {v, {{donor_tip_, donor_tip_, donor_tip_}, {1, 0, 0}}, freedom[v] * lead, freedom[v] * lead});
    }
}

void Tongue::move(std::span<const Vec3> donor_deltas, bool is_out, HeadPose& pose) const {
    if (points_.empty()) return;
    const Anatomy& donor = *pairing_->donor;
    const auto own_motion = [&](Vec3 donor_place, Vec3 donor_delta) {
        const Vec3 place = jaw_->in_head(donor_place);
        return jaw_->in_head(donor_place + donor.frame.vector_to_face(donor_delta)) -
               transform_point(pose.jaw, place);
    };
    const Vec3 at_tip = own_motion(donor.at[donor_tip_], donor_deltas[donor_tip_]);
    // Less than this is the give of a soft tongue under a jaw shape, or a dead tongueOut.
    constexpr float least_motion = 0.02F;
    if (length(at_tip) < least_motion) return;
    const Vec3 shortfall = is_out ? jaw_->in_head(donor.at[donor_tip_]) - tip_ : Vec3{};
    for (const Point& point : points_)
        pose.at[point.vertex] +=
            own_motion(point.on_donor.in(donor.at), point.on_donor.in(donor_deltas)) * point.freedom +
            Vec3{0, shortfall.y, shortfall.z} * point.lead;
}

} // namespace morphkit
