#include "io/materials/texel_coverage.hpp"

#include <algorithm>
#include <limits>

#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// The least and the greatest x of the part of the triangle between two heights.
std::pair<double, double> extent_in_band(const TexelTriangle& triangle, double top, double bottom) {
    double low = std::numeric_limits<double>::infinity(), high = -low;
    for (std::size_t edge = 0; edge < 3; ++edge) {
        const auto [ax, ay] = triangle[edge];
        const auto [bx, by] = triangle[(edge + 1) % 3];
        if (std::max(ay, by) < top || std::min(ay, by) > bottom) continue;
        for (const double end : {0.0, 1.0}) {
            const double y = std::clamp(end == 0 ? ay : by, top, bottom);
            const double x = ax + (bx - ax) * (ay == by ? end : (y - ay) / (by - ay));
            low = std::min(low, x);
            high = std::max(high, x);
        }
    }
    return {low, high};
}

void mark_row(std::uint8_t* row, std::uint32_t width, Wrap wrap, double first, double last) {
    if (first > last) return;
    if (last - first >= 2.0 * width) {
        std::fill_n(row, width, 1);
    } else if (first >= 0 && last < width) {
        std::fill(row + static_cast<std::size_t>(first), row + static_cast<std::size_t>(last) + 1, 1);
    } else {
        for (int i = 0; i <= static_cast<int>(last - first); ++i)
            row[wrapped_texel(first + i, width, wrap)] = 1;
    }
}

} // namespace

bool for_each_textured_triangle(
    const Asset& asset, const TextureUse& use, std::uint32_t width, std::uint32_t height,
    const std::function<void(const TexelTriangle&, const VertexSet&, const std::uint32_t* corners)>& visit) {
    const std::string semantic = "TEXCOORD_" + std::to_string(use.uv_set);
    const auto moves_uvs = [&](const Shape& shape) {
        return find_attribute(shape.attributes, semantic) != nullptr;
    };
    bool is_known = true;
    for (const Mesh& mesh : asset.meshes)
        for (const Primitive& primitive : mesh.primitives) {
            if (primitive.material != use.material) continue;
            const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
            const Attribute* uvs = find_attribute(set.attributes, semantic);
            const bool has_triangles =
                uvs != nullptr && uvs->width == 2 && primitive.topology == Topology::triangles;
            is_known = is_known && has_triangles && std::ranges::none_of(set.shapes, moves_uvs);
            for (std::size_t at = 0; has_triangles && at + 2 < primitive.indices.size(); at += 3) {
                TexelTriangle triangle{};
                for (std::size_t k = 0; k < 3; ++k) {
                    const float* uv = &uvs->values[std::size_t{2} * primitive.indices[at + k]];
                    const auto [u, v] = use.transformed(uv[0], uv[1]);
                    triangle[k] = {u * width, v * height};
                }
                constexpr double farthest_texel = 1e9;
                const auto is_near = [](const auto& corner) {
                    return std::abs(corner[0]) + std::abs(corner[1]) < farthest_texel;
                };
                if (std::ranges::all_of(triangle, is_near))
                    visit(triangle, set, &primitive.indices[at]);
                else
                    is_known = false;
            }
        }
    return is_known;
}

std::uint32_t wrapped_texel(double coordinate, std::uint32_t size, Wrap wrap) {
    const auto texel = static_cast<std::int64_t>(std::floor(coordinate));
    if (wrap == Wrap::clamp) return static_cast<std::uint32_t>(std::clamp<std::int64_t>(texel, 0, size - 1));
    const std::int64_t period = std::int64_t{size} * (wrap == Wrap::mirror ? 2 : 1),
                       place = (texel % period + period) % period;
    return static_cast<std::uint32_t>(place < size ? place : period - 1 - place);
}

void mark_used_texels(const Asset& asset, const TextureUse& use, std::uint32_t width, double reach,
                      Bytes& mask) {
    const auto height = static_cast<std::uint32_t>(mask.size() / width);
    const auto row_at = [&](double y) {
        return &mask[std::size_t{width} * wrapped_texel(y, height, use.wrap[1])];
    };
    bool is_tiled = false;
    const auto mark = [&](const TexelTriangle& t, const VertexSet&, const std::uint32_t*) {
        const auto [top, bottom] = std::minmax({t[0][1], t[1][1], t[2][1]});
        is_tiled = is_tiled || bottom - top > 2.0 * height;
        if (is_tiled) return;
        row_at((t[0][1] + t[1][1] + t[2][1]) /
               3)[wrapped_texel((t[0][0] + t[1][0] + t[2][0]) / 3, width, use.wrap[0])] = 1;
        for (auto y = static_cast<int>(std::ceil(top - reach - 0.5)); y + 0.5 <= bottom + reach; ++y) {
            const auto [low, high] = extent_in_band(t, y + 0.5 - reach, y + 0.5 + reach);
            mark_row(row_at(y), width, use.wrap[0], std::ceil(low - reach - 0.5),
                     std::floor(high + reach - 0.5));
        }
    };
    if (!for_each_textured_triangle(asset, use, width, height, mark) || is_tiled) std::ranges::fill(mask, 1);
}

} // namespace morphkit
