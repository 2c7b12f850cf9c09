#include "face/deform/surface_binding.hpp"

#include <algorithm>

#include "base/geometry/bounds.hpp"
#include "base/geometry/statistics.hpp"
#include "model/rig/face_shapes.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

// In eye distances.
constexpr float skin_reach = 0.5F;
/// A lash's root is no further from the skin than its island's nearer vertices are, plus this.
constexpr float lash_root_slack = 0.004F;

} // namespace

std::vector<BoundVertex> bind_to_skin(const FlatRig& rig, const Anatomy& anatomy,
                                      const Attachment& attachment) {
    const float reach = skin_reach * anatomy.frame.eye_distance;
    Bounds bounds;
    for (const std::uint32_t v : attachment.vertices) bounds.add(rig.positions[v]);
    const TriangleTree skin(rig.positions, triangles_where(rig.triangles, [&](std::uint32_t v) {
                                return anatomy.tissues[v] == Tissue::skin &&
                                       length(rig.positions[v] - bounds.centre()) <
                                           length(bounds.size()) / 2 + reach;
                            }));
    std::vector<BoundVertex> bindings;
    std::vector<float> heights;
    for (const std::uint32_t v : attachment.vertices) {
        const auto under = skin.closest(rig.positions[v]);
        if (!under) return {};
        bindings.push_back({v, under->point});
        heights.push_back(under->distance);
    }
    // Brows and beards lie along the skin, so all that is near it is root. Lashes stand out from one line.
    const float root_height = attachment.kind == Attachment::Kind::lashes
                                  ? quantile(heights, 0.3) + lash_root_slack * anatomy.frame.eye_distance
                                  : std::max(quantile(heights, 0.5), reach / 8);
    std::vector<std::uint32_t> roots;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        bindings[i].is_root = heights[i] <= root_height;
        if (bindings[i].is_root) roots.push_back(bindings[i].vertex);
    }
    const auto is_member = [&](std::uint32_t v) { return anatomy.tissues[v] == Tissue::attachment; };
    const std::vector<PathEnd> paths =
        shortest_paths(rig.positions, anatomy.welding,
                       Neighbours(triangles_where(rig.triangles, is_member), anatomy.welding), roots);
    for (BoundVertex& binding : bindings)
        if (const PathEnd path = paths[anatomy.welding.point_of[binding.vertex]];
            !binding.is_root && std::isfinite(path.distance))
            binding.anchor = std::ranges::lower_bound(bindings, path.seed, {}, &BoundVertex::vertex)->anchor;
    return bindings;
}

Shape with_bound_motion(const Shape& shape, std::span<const BoundVertex> bindings) {
    Shape carried;
    for (const BoundVertex& binding : bindings) {
        carried.vertices.push_back(binding.vertex);
        carried.positions.push_back(delta_at(shape, binding.anchor));
    }
    return overlaid(shape, carried);
}

} // namespace morphkit
