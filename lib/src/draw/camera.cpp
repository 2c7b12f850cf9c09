#include "draw/camera.hpp"

#include <algorithm>

#include "base/geometry/bounds.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// Below this share of a shape's peak, motion is the faint edge of a brush or noise.
constexpr float clear_motion = 0.3F;
/// A shape this many times wider than the usual one, or as far from it, belongs to the body.
constexpr float body_shape_ratio = 3;
/// Room around the moving skin for the outline of the head and an open jaw.
constexpr float margin = 1.42F;

struct Region {
    std::vector<std::uint32_t> vertices;
    Bounds bounds;
};

float longest_side(const Bounds& bounds) {
    return std::max({bounds.size().x, bounds.size().y, bounds.size().z});
}

std::vector<Region> moving_regions(const FlatRig& rig) {
    std::vector<Region> regions;
    for (const FlatShape& shape : rig.shapes) {
        const float least = clear_motion * largest_delta(shape.deltas);
        Region region;
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i) {
            if (length(shape.deltas.positions[i]) <= least) continue;
            region.vertices.push_back(shape.deltas.vertices[i]);
            region.bounds.add(rig.positions[region.vertices.back()]);
        }
        if (longest_side(region.bounds) > 0) regions.push_back(std::move(region));
    }
    return regions;
}

void drop_body_regions(std::vector<Region>& regions) {
    std::ranges::stable_sort(regions, {}, [](const Region& region) { return longest_side(region.bounds); });
    const float reach = body_shape_ratio * longest_side(regions[regions.size() / 2].bounds);
    std::erase_if(regions, [&](const Region& region) { return longest_side(region.bounds) > reach; });
    std::ranges::stable_sort(regions, {}, [](const Region& region) { return region.bounds.centre().y; });
    const Vec3 middle = regions[regions.size() / 2].bounds.centre();
    std::erase_if(regions,
                  [&](const Region& region) { return length(region.bounds.centre() - middle) > reach; });
}

/// Each shape votes with the way that its patch of surface faces. Closed parts such as eyeballs cancel out.
Vec3 facing_axis(const FlatRig& rig, const std::vector<Region>& regions) {
    std::vector<Vec3> areas(rig.positions.size());
    for (std::size_t i = 0; i < rig.triangles.size(); i += 3) {
        const std::uint32_t* corners = &rig.triangles[i];
        const Vec3 first = rig.positions[corners[0]];
        const Vec3 area = cross(rig.positions[corners[1]] - first, rig.positions[corners[2]] - first);
        for (std::size_t corner = 0; corner < 3; ++corner) areas[corners[corner]] += area;
    }
    Vec3 sum;
    for (const Region& region : regions) {
        Vec3 facing;
        float total = 0;
        for (const std::uint32_t vertex : region.vertices) {
            facing += areas[vertex];
            total += length(areas[vertex]);
        }
        if (total > 0) sum += facing / total;
    }
    const float clearly = 0.8F * length(sum);
    if (std::abs(sum.x) > clearly) return {std::copysign(1.F, sum.x), 0, 0};
    return {0, 0, -sum.z > clearly ? -1.F : 1.F};
}

} // namespace

Framing frame_motion(const FlatRig& rig) {
    std::vector<Region> regions = moving_regions(rig);
    if (regions.empty()) {
        const Bounds all = bounds_of(rig.positions);
        return longest_side(all) > 0 ? Framing{all.centre(), 1.1F * longest_side(all)} : Framing{};
    }
    drop_body_regions(regions);
    Bounds face;
    for (const Region& region : regions) {
        face.add(region.bounds.min);
        face.add(region.bounds.max);
    }
    return {
        .centre = face.centre(), .extent = margin * longest_side(face), .forward = facing_axis(rig, regions)};
}

Framing turned_by(Framing framing, double degrees) {
    const Mat4 turn = rotation_matrix(axis_angle(to_double(framing.up), degrees / degrees_per_radian));
    framing.forward = normalized(transform_vector(turn, framing.forward));
    return framing;
}

Camera camera_for(const Framing& framing, View view) {
    const Vec3 toward_viewer = turned_by(framing, view == View::front  ? 0
                                                  : view == View::side ? 90
                                                                       : three_quarter_deg)
                                   .forward;
    const Vec3 right = normalized(cross(framing.up, toward_viewer));
    return {framing.centre, framing.extent, right, cross(toward_viewer, right), toward_viewer};
}

} // namespace morphkit
