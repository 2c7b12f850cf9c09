#include "draw/uv_layout.hpp"

#include <algorithm>
#include <map>

#include "base/core/parallel.hpp"
#include "draw/raster.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// Grows each island by some rings of texels.
void dilate(std::vector<std::uint32_t>& triangles, std::size_t side) {
    constexpr int margin_px = 4;
    for (int ring = 0; ring < margin_px; ++ring) {
        std::vector<std::pair<std::size_t, std::uint32_t>> grown;
        for (std::size_t row = 0, at = 0; row < side; ++row)
            for (std::size_t column = 0; column < side; ++column, ++at) {
                if (triangles[at] != no_triangle) continue;
                const std::uint32_t beside = std::min(
                    {triangles[column > 0 ? at - 1 : at], triangles[column + 1 < side ? at + 1 : at],
                     triangles[row > 0 ? at - side : at], triangles[row + 1 < side ? at + side : at]});
                if (beside != no_triangle) grown.emplace_back(at, beside);
            }
        for (const auto& [at, triangle] : grown) triangles[at] = triangle;
    }
}

} // namespace

std::vector<Vec3> flat_uvs(const Asset& asset, const FlatRig& rig, int uv_set) {
    std::vector<Vec3> uvs(rig.positions.size());
    for (const FlatPart& part : rig.parts) {
        const Attribute* own = find_attribute(asset.meshes[part.mesh].vertex_sets[part.vertex_set].attributes,
                                              "TEXCOORD_" + std::to_string(uv_set));
        for (std::size_t v = 0; own != nullptr && own->width == 2 && v < part.vertex_count; ++v)
            uvs[part.first_vertex + v] = {own->values[2 * v], own->values[2 * v + 1], 0};
    }
    return uvs;
}

std::optional<UvChart> busiest_chart(const FlatRig& rig, std::span<const Vec3> uvs,
                                     std::span<const float> importance) {
    constexpr float farthest_tile = 1e4F;
    std::map<std::array<int, 3>, UvChart> charts;
    double total = 0;
    for (std::uint32_t t = 0; t < rig.triangle_materials.size(); ++t) {
        const std::uint32_t a = rig.triangles[3 * t], b = rig.triangles[3 * t + 1],
                            c = rig.triangles[3 * t + 2];
        const double weight =
            length(cross(rig.positions[b] - rig.positions[a], rig.positions[c] - rig.positions[a])) *
            (importance[a] + importance[b] + importance[c]);
        total += weight;
        const Vec3 middle = (uvs[a] + uvs[b] + uvs[c]) / 3;
        if (facing_area(uvs[a], uvs[b], uvs[c]) == 0 || !(length(middle) < farthest_tile)) continue;
        const std::array tile{static_cast<int>(std::floor(middle.x)), static_cast<int>(std::floor(middle.y))};
        const int material = rig.triangle_materials[t];
        UvChart& chart =
            charts.try_emplace({material, tile[0], tile[1]}, UvChart{material, tile}).first->second;
        chart.triangles.push_back(t);
        chart.share += weight;
    }
    if (charts.empty()) return std::nullopt;
    UvChart& busiest =
        std::ranges::max_element(charts, {}, [](const auto& entry) { return entry.second.share; })->second;
    busiest.share = total > 0 ? busiest.share / total : 1;
    return std::move(busiest);
}

UvLayout::UvLayout(const FlatRig& rig, std::span<const Vec3> uvs, const UvChart& chart, std::uint32_t side_px)
    : rig_(&rig), side_(side_px) {
    const Vec3 corner{static_cast<float>(chart.tile[0]), static_cast<float>(chart.tile[1]), 0};
    for (const Vec3 uv : uvs) points_.push_back((uv - corner) * static_cast<float>(side_px));
    Coverage coverage(side_px);
    rasterise(points_, rig.triangles, chart.triangles, coverage);
    triangles_ = std::move(coverage.triangles);
    dilate(triangles_, side_px);
}

std::optional<TrianglePoint> UvLayout::at(std::uint32_t column, std::uint32_t row) const {
    const std::uint32_t triangle = triangles_[std::size_t{row} * side_ + column];
    if (triangle == no_triangle) return std::nullopt;
    const std::uint32_t* corners = &rig_->triangles[3 * triangle];
    const Vec3 a = points_[corners[0]], b = points_[corners[1]], c = points_[corners[2]],
               p{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F, 0};
    const Vec3 shares =
        Vec3{facing_area(p, b, c), facing_area(a, p, c), facing_area(a, b, p)} / facing_area(a, b, c);
    if (shares.x >= 0 && shares.y >= 0 && shares.z >= 0) return TrianglePoint{triangle, shares};
    // In the margin: the nearest point of the edge that the texel lies beyond.
    const std::size_t far = shares.x < std::min(shares.y, shares.z) ? 0 : shares.y < shares.z ? 1 : 2;
    const Vec3 from = points_[corners[(far + 1) % 3]], edge = points_[corners[(far + 2) % 3]] - from;
    Vec3 on_edge;
    on_edge[(far + 2) % 3] = std::clamp(dot(p - from, edge) / dot(edge, edge), 0.0F, 1.0F);
    on_edge[(far + 1) % 3] = 1 - on_edge[(far + 2) % 3];
    return TrianglePoint{triangle, on_edge};
}

Bitmap baked_image(std::uint32_t side_px,
                   const std::function<Vec3(std::uint32_t column, std::uint32_t row)>& colour_at) {
    Bitmap image{side_px, side_px, Bytes(std::size_t{4} * side_px * side_px, 255)};
    parallel_for(side_px, [&](std::size_t row) {
        for (std::uint32_t column = 0; column < side_px; ++column) {
            const Vec3 colour = colour_at(column, static_cast<std::uint32_t>(row));
            for (std::size_t k = 0; k < 3; ++k)
                image.rgba[4 * (row * side_px + column) + k] =
                    static_cast<std::uint8_t>(std::lround(255 * std::clamp(colour[k], 0.0F, 1.0F)));
        }
    });
    return image;
}

} // namespace morphkit
