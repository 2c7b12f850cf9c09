#include "support/limbs.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"

namespace morphkit::test {

Asset twisted_tube(double degrees) {
    constexpr std::uint32_t rings = 41, sides = 48;
    VertexSet set{.influences = 4};
    Primitive primitive;
    for (std::uint32_t ring = 0; ring < rings; ++ring)
        for (std::uint32_t side = 0; side < sides; ++side) {
            const double y = 0.4 * ring / (rings - 1), angle = 2 * std::numbers::pi * side / sides;
            const auto lower = static_cast<float>(std::clamp((y - 0.1) / 0.2, 0.0, 1.0));
            set.positions.push_back(to_float({0.05 * std::sin(angle), y, 0.05 * std::cos(angle)}));
            set.joints.insert(set.joints.end(), {0, 1, 0, 0});
            set.weights.insert(set.weights.end(), {1 - lower, lower, 0, 0});
            const std::uint32_t here = ring * sides + side, next = ring * sides + (side + 1) % sides;
            if (ring + 1 < rings)
                primitive.indices.insert(primitive.indices.end(),
                                         {here, next, next + sides, here, next + sides, here + sides});
        }
    const Quat end = axis_angle({0, 1, 0}, degrees / degrees_per_radian);
    const Channel twist{.node = 2,
                        .property = Property::rotation,
                        .times = {0, 1},
                        .width = 4,
                        .values = {0, 0, 0, 1, 0, static_cast<float>(end.y), 0, static_cast<float>(end.w)}};
    return {.scenes = {{.roots = {0, 1}}},
            .nodes = {{.name = "Arm", .mesh = 0, .skin = 0},
                      {.name = "Upper", .children = {2}},
                      {.name = "Lower", .transform = {.translation = {0, 0.2, 0}}}},
            .meshes = {{.name = "Arm", .vertex_sets = {set}, .primitives = {primitive}}},
            .skins = {{.joints = {1, 2}, .inverse_binds = {{}, translation_matrix({0, -0.2, 0})}}},
            .clips = {{"Twist", {twist}}}};
}

double tube_volume(const Asset& tube, const std::vector<Vec3>& positions) {
    // The flux of (x, 0, z) / 2, to which the open ends add nothing.
    const std::vector<std::uint32_t>& corners = tube.meshes[0].primitives[0].indices;
    double volume = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        const Vec3 a = positions[corners[i]], b = positions[corners[i + 1]], c = positions[corners[i + 2]];
        const Vec3 middle = (a + b + c) / 3;
        volume += dot(cross(b - a, c - a) / 2, Vec3{middle.x, 0, middle.z}) / 2;
    }
    return volume;
}

} // namespace morphkit::test
