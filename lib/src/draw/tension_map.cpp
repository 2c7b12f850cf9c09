#include "draw/tension_map.hpp"

#include <algorithm>
#include <numbers>

#include "base/core/fail.hpp"
#include "base/geometry/islands.hpp"

namespace morphkit {
namespace {

Vec3 colour_of(const std::array<float, 4>& value) {
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    const float doubled = std::atan2(value[3], value[2]);
    return {value[0], value[1], (doubled < 0 ? doubled + turn : doubled) / turn};
}

/// Each shape has one vote, or a beard that a few shapes carry far would outweigh the skin.
std::vector<float> motion_shares(const FlatRig& rig) {
    const std::vector<Vec3> areas = vertex_areas(rig.positions, rig.triangles);
    std::vector<float> shares(rig.positions.size(), rig.shapes.empty() ? 1 : 0);
    for (const FlatShape& shape : rig.shapes) {
        const std::vector<std::uint32_t>& vertices = shape.deltas.vertices;
        float swept = 0;
        for (std::size_t i = 0; i < vertices.size(); ++i)
            swept += length(shape.deltas.positions[i]) * length(areas[vertices[i]]);
        for (std::size_t i = 0; i < vertices.size() && swept > 0; ++i)
            shares[vertices[i]] += length(shape.deltas.positions[i]) / swept;
    }
    return shares;
}

} // namespace

Welding weld_by_motion(const FlatRig& rig) {
    Welding welding = weld_by_position(rig.positions);
    for (const FlatShape& shape : rig.shapes)
        part_by_motion(welding, shape.deltas.vertices, shape.deltas.positions);
    return welding;
}

TensionPainter::TensionPainter(const Asset& asset, const FlatRig& rig, float range)
    : rig_(&rig), welding_(weld_by_motion(rig)), range_(range), uvs_(flat_uvs(asset, rig, 0)),
      uv_gradients_(rig.positions.size()) {
    chart_ = busiest_chart(rig, uvs_, motion_shares(rig));

    for (std::uint32_t t = 0; t < rig.triangle_materials.size(); ++t) {
        const std::uint32_t* corners = &rig.triangles[3 * t];
        const Vec3 a = rig.positions[corners[1]] - rig.positions[corners[0]],
                   b = rig.positions[corners[2]] - rig.positions[corners[0]], normal = cross(a, b);
        const Vec3 uv_a = uvs_[corners[1]] - uvs_[corners[0]], uv_b = uvs_[corners[2]] - uvs_[corners[0]];
        if (cross(uv_a, uv_b).z == 0) continue;
        const Vec3 along_a = cross(b, normalized(normal)), along_b = cross(normalized(normal), a);
        for (const std::uint32_t v : std::span(corners, 3)) {
            uv_gradients_[v].first += along_a * uv_a.x + along_b * uv_b.x;
            uv_gradients_[v].second += along_a * uv_a.y + along_b * uv_b.y;
        }
    }
}

std::vector<std::array<float, 4>> TensionPainter::values(std::span<const Vec3> posed) const {
    std::vector<std::array<float, 4>> result;
    result.reserve(posed.size());
    for (const Tension& tension : tension_of(rig_->positions, posed, rig_->triangles, welding_)) {
        const auto& [of_u, of_v] = uv_gradients_[result.size()];
        // Single-precision positions strain a still surface by about this much.
        constexpr float noise = 1e-3F;
        const float doubled = 2 * std::atan2(dot(of_v, tension.direction), dot(of_u, tension.direction)),
                    strain = tension.stretch + tension.compression;
        result.push_back(strain < noise ? std::array<float, 4>{}
                                        : std::array{std::min(tension.compression / range_, 1.0F),
                                                     std::min(tension.stretch / range_, 1.0F),
                                                     strain * std::cos(doubled), strain * std::sin(doubled)});
    }
    return result;
}

std::vector<Vec3> TensionPainter::vertex_colours(std::span<const Vec3> posed) const {
    std::vector<Vec3> colours(posed.size());
    std::ranges::transform(values(posed), colours.begin(), colour_of);
    return colours;
}

Bitmap TensionPainter::texture(std::span<const Vec3> posed, std::uint32_t side_px) const {
    if (!chart_) fail("a tension map needs UVs; write .ply or .glb for vertex colours");
    const std::vector<std::array<float, 4>> at_vertices = values(posed);
    const UvLayout layout(*rig_, uvs_, *chart_, side_px);
    return baked_image(side_px, [&](std::uint32_t column, std::uint32_t row) {
        std::array<float, 4> value{};
        if (const std::optional<TrianglePoint> point = layout.at(column, row))
            for (std::size_t k = 0; k < 12; ++k)
                value[k % 4] +=
                    point->shares[k / 4] * at_vertices[rig_->triangles[3 * point->triangle + k / 4]][k % 4];
        return value == std::array<float, 4>{} ? Vec3{} : colour_of(value);
    });
}

} // namespace morphkit
