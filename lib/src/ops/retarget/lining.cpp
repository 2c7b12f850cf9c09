#include "ops/retarget/lining.hpp"

namespace morphkit {
namespace {

// In eye distances.
constexpr float thin_flesh = 0.2F, thick_flesh = 0.45F;
/// Along the skin, no tooth is nearer than this to the outside of a lip.
constexpr float least_bone_depth = 0.17F;
constexpr float clearly_facing = 0.5F, ray_margin = 0.01F, same_lip_slack = 0.01F;

/// Where the skin carries rows of teeth, what lies beyond them is the palate and the floor of the mouth.
void spread_past_teeth(const Anatomy& head, Lining& lining) {
    std::vector<std::uint32_t> bony = head.skin_vertices;
    std::erase_if(bony, [&](std::uint32_t v) { return !lining.is_bony[v]; });
    if (bony.size() < lining.backings.size() / 2) return;
    const Welding points = unwelded(head.at.size());
    const std::vector<PathEnd> paths = shortest_paths(head.at, points, Neighbours(head.skin, points), bony);
    std::erase_if(lining.backings, [&](const Lining::Backing& backing) {
        const PathEnd path = paths[backing.vertex];
        const bool is_beyond = path.distance < thick_flesh &&
                               head.depths[backing.vertex] > head.depths[path.seed] + path.distance / 2;
        lining.is_bony[backing.vertex] = is_beyond;
        return is_beyond;
    });
}

} // namespace

Lining find_lining(const Anatomy& head, const Places& places) {
    const auto lead = [&](std::uint32_t v) { return head.lips.from_upper[v] - head.lips.from_lower[v]; };
    const TriangleTree whole(head.at, head.skin),
        outer(head.at,
              triangles_where(head.skin, [&](std::uint32_t v) { return head.depths[v] == 0 && places[v]; }));
    Lining lining{.is_bony = std::vector<bool>(head.at.size())};
    for (const std::uint32_t v : head.skin_vertices) {
        const auto hit = !places[v] && is_in_mouth(head, v) ? outer.closest(head.at[v], 1) : std::nullopt;
        if (!hit) continue;
        // The inside of a cheek faces away from its outside, with nothing between. A tooth has the lip in the
        // way.
        const Vec3 outward = normalized(hit->point.in(head.at) - head.at[v]);
        const float facing = -dot(head.normals[v], outward);
        const auto between = whole.cast(head.at[v] + outward * (ray_margin * hit->distance), outward,
                                        (1 - 3 * ray_margin) * hit->distance);
        if (head.depths[v] > least_bone_depth && (between || facing < -clearly_facing))
            lining.is_bony[v] = true;
        else if (!between && !hit->is_front && lead(v) * lead(hit->point.nearest_vertex()) > -same_lip_slack)
            lining.backings.push_back(
                {v, hit->point,
                 ramp(hit->distance, thick_flesh, thin_flesh) * ramp(facing, 0, clearly_facing)});
    }
    spread_past_teeth(head, lining);
    return lining;
}

} // namespace morphkit
