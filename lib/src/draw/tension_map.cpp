#include "draw/tension_map.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "base/core/fail.hpp"
#include "draw/raster.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

Vec3 colour_of(const std::array<float, 4>& value) {
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    const float doubled = std::atan2(value[3], value[2]);
    return {value[0], value[1], (doubled < 0 ? doubled + turn : doubled) / turn};
}

/// Filtering reads a little past the edge of a UV island.
void bleed(Bitmap& bitmap) {
    constexpr int margin_px = 4;
    const std::size_t side = bitmap.width;
    for (int ring = 0; ring < margin_px; ++ring) {
        const Bytes before = bitmap.rgba;
        for (std::size_t at = 0; at < side * side; ++at) {
            if (before[4 * at + 3] != 0) continue;
            for (const std::size_t other :
                 {at % side > 0 ? at - 1 : at, at % side + 1 < side ? at + 1 : at, at - side, at + side})
                if (other < side * side && before[4 * other + 3] != 0)
                    std::copy_n(&before[4 * other], 4, &bitmap.rgba[4 * at]);
        }
    }
    for (std::size_t at = 3; at < bitmap.rgba.size(); at += 4) bitmap.rgba[at] = 255;
}

} // namespace

TensionPainter::TensionPainter(const Asset& asset, const FlatRig& rig, Welding welding, float range)
    : rig_(&rig), welding_(std::move(welding)), range_(range), uvs_(rig.positions.size()),
      uv_gradients_(rig.positions.size()) {
    for (const FlatPart& part : rig.parts)
        if (const Attribute* uvs =
                find_attribute(asset.meshes[part.mesh].vertex_sets[part.vertex_set].attributes, "TEXCOORD_0"))
            for (std::size_t v = 0; v < part.vertex_count; ++v)
                uvs_[part.first_vertex + v] = {uvs->values[2 * v], uvs->values[2 * v + 1], 0};
    std::vector<float> motion(rig.positions.size(), rig.shapes.empty() ? 1 : 0);
    for (const FlatShape& shape : rig.shapes)
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i)
            motion[shape.deltas.vertices[i]] += length(shape.deltas.positions[i]);

    std::map<int, std::pair<float, std::vector<std::uint32_t>>> by_material;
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
        auto& [moved, triangles] = by_material[rig.triangle_materials[t]];
        moved += length(normal) * motion[corners[0]];
        triangles.push_back(t);
    }
    if (!by_material.empty())
        skin_triangles_ = std::ranges::max_element(by_material, {}, [](const auto& entry) {
                              return entry.second.first;
                          })->second.second;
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
    if (skin_triangles_.empty()) fail("a tension map needs UVs; write .ply or .glb for vertex colours");
    const std::vector<std::array<float, 4>> at_vertices = values(posed);
    std::vector<Vec3> points = uvs_;
    for (Vec3& point : points) point *= static_cast<float>(side_px);
    Coverage coverage(side_px);
    rasterise(points, rig_->triangles, skin_triangles_, coverage);

    Bitmap bitmap{side_px, side_px, Bytes(4 * coverage.triangles.size())};
    for (std::size_t at = 0; at < coverage.triangles.size(); ++at) {
        if (coverage.triangles[at] == no_triangle) continue;
        const std::uint32_t* corners = &rig_->triangles[3 * coverage.triangles[at]];
        const std::size_t row = at / side_px;
        const Vec3 a = points[corners[0]], b = points[corners[1]], c = points[corners[2]],
                   p{float(at % side_px) + 0.5F, float(row) + 0.5F, 0};
        const Vec3 shares =
            Vec3{facing_area(p, b, c), facing_area(a, p, c), facing_area(a, b, p)} / facing_area(a, b, c);
        std::array<float, 4> value{};
        for (std::size_t k = 0; k < 12; ++k)
            value[k % 4] += shares[k / 4] * at_vertices[corners[k / 4]][k % 4];
        const Vec3 colour = colour_of(value);
        for (std::size_t k = 0; k < 4; ++k)
            bitmap.rgba[4 * at + k] =
                k < 3 ? static_cast<std::uint8_t>(std::lround(255 * std::clamp(colour[k], 0.0F, 1.0F))) : 255;
    }
    bleed(bitmap);
    return bitmap;
}

} // namespace morphkit
