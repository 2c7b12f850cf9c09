#include "draw/visible.hpp"

#include <map>

namespace morphkit::shading {
namespace {

void rasterise_masked(const Projected& scene, std::uint32_t triangle, Coverage& solid) {
    const TriangleShader shader(scene, triangle);
    const float cutoff = scene.surface_of(triangle)->cutoff;
    const auto [a, b, c] = scene.corners_of(triangle);
    for_each_sample(a, b, c, solid.side, solid.window, [&](std::uint32_t x, std::uint32_t y, float depth) {
        if (solid.is_in_front(x, y, depth) && shader.surface_opacity(shader.shares_at(x, y)) >= cutoff)
            solid.set(x, y, depth, triangle);
    });
}

/// Null if none of it shows.
std::vector<std::uint32_t> Passes::*pass_of(const Projected& scene, std::uint32_t triangle) {
    const SurfaceLook* surface = scene.surface_of(triangle);
    if (surface == nullptr)
        return scene.paint.triangles[triangle].opacity < 1 ? &Passes::shells : &Passes::solid;
    const auto [a, b, c] = scene.corners_of(triangle);
    if (!surface->is_double_sided && !(facing_area(a, b, c) > 0)) return nullptr;
    if (surface->mode == AlphaMode::opaque) return &Passes::solid;
    // Most triangles lie where their texture is all solid or all clear, and need no test at each sample.
    constexpr float rounding = 0.002F;
    const auto [least, most] = TriangleShader(scene, triangle).opacity_range();
    if (surface->mode == AlphaMode::blend) return most == 0 ? nullptr : &Passes::blended;
    return least > surface->cutoff + rounding  ? &Passes::solid
           : most < surface->cutoff - rounding ? nullptr
                                               : &Passes::masked;
}

/// Engines sort blended meshes from far to near, and not the triangles within one.
void sort_blended(const Projected& scene, std::span<Passes> bands) {
    std::map<int, std::pair<double, double>> depth_of_material;
    for (std::uint32_t t = 0; t < scene.paint.triangles.size(); ++t)
        if (const SurfaceLook* surface = scene.surface_of(t);
            surface != nullptr && surface->mode == AlphaMode::blend) {
            auto& [sum, count] = depth_of_material[scene.rig.triangle_materials[t]];
            sum += scene.corners_of(t)[0].z;
            ++count;
        }
    for (Passes& band : bands)
        std::ranges::stable_sort(band.blended, {}, [&](std::uint32_t t) {
            const auto [sum, count] = depth_of_material.at(scene.rig.triangle_materials[t]);
            return sum / count;
        });
}

} // namespace

std::vector<Passes> passes_of(const Projected& scene, std::uint32_t side_px) {
    std::vector<Passes> bands((side_px + band_px - 1) / band_px);
    for (std::uint32_t t = 0; t < scene.paint.triangles.size(); ++t) {
        const Window pixels = scene.pixels_under(t, side_px);
        if (pixels.first_row >= pixels.end_row || pixels.first_column >= pixels.end_column) continue;
        const auto pass = pass_of(scene, t);
        for (std::size_t band = pixels.first_row / band_px;
             pass != nullptr && band <= (pixels.end_row - 1) / band_px; ++band)
            (bands[band].*pass).push_back(t);
    }
    sort_blended(scene, bands);
    // What is near goes first, so that what it hides is never tested.
    for (Passes& band : bands)
        std::ranges::stable_sort(band.masked, std::greater{}, [&](std::uint32_t t) {
            const float depth = scene.corners_of(t)[0].z;
            return std::isnan(depth) ? 0 : depth;
        });
    return bands;
}

Visible::Visible(std::uint32_t side)
    : side_px(side), triangles(std::size_t{side} * side), mixed((side + band_px - 1) / band_px),
      depths(triangles.size()), middle_depths(triangles.size()) {}

void Visible::find(const Projected& scene, const Passes& passes, Window pixels) {
    constexpr int across = step, middle = across / 2;
    const Window samples{across * pixels.first_row, across * pixels.end_row, across * pixels.first_column,
                         across * pixels.end_column};
    Coverage solid(side_px * step, samples),
        shells(side_px * step, passes.shells.empty() ? Window{} : samples);
    rasterise(scene.points, scene.rig.triangles, passes.solid, solid);
    for (const std::uint32_t triangle : passes.masked) rasterise_masked(scene, triangle, solid);
    rasterise(scene.points, scene.rig.triangles, passes.shells, shells);

    const std::size_t stride = solid.side;
    const auto offset_of = [stride](int sample) { return sample / across * stride + sample % across; };
    std::vector<MixedPixel>& list = mixed[pixels.first_row / band_px];
    for (std::size_t row = pixels.first_row; row < std::size_t(pixels.end_row); ++row)
        for (std::size_t column = pixels.first_column; column < std::size_t(pixels.end_column); ++column) {
            const std::size_t first = solid.index_of(step * column, step * row),
                              pixel = row * side_px + column;
            const std::uint32_t* ids = &solid.triangles[first];
            const float* own = &solid.depths[first];
            middle_depths[pixel] = own[middle * stride + middle];
            std::uint32_t differences = 0;
            float sum = 0;
            for (std::size_t y = 0; y < step * stride; y += stride) {
                static_assert(step == 3);
                differences |= (ids[y] ^ ids[0]) | (ids[y + 1] ^ ids[0]) | (ids[y + 2] ^ ids[0]);
                sum = sum + own[y] + own[y + 1] + own[y + 2];
                for (std::size_t x = 0; !shells.depths.empty() && x < step; ++x)
                    differences |= shells.depths[first + y + x] > own[y + x] ? 1 : 0;
            }
            if (differences == 0) {
                triangles[pixel] = ids[0];
                depths[pixel] = ids[0] == no_triangle ? PixelDepth{} : PixelDepth{sum, step * step};
                continue;
            }
            triangles[pixel] = mixed_mark + static_cast<std::uint32_t>(list.size());
            MixedPixel& each = list.emplace_back();
            PixelDepth depth;
            for (int sample = 0; sample < across * across; ++sample) {
                const std::size_t at = offset_of(sample);
                each.solid[sample] = ids[at];
                if (ids[at] != no_triangle) depth = {depth.sum + own[at], depth.count + 1};
                const bool has_shell = !shells.depths.empty() && shells.depths[first + at] > own[at];
                each.shell[sample] = has_shell ? shells.triangles[first + at] : no_triangle;
            }
            each.middle_shell =
                shells.depths.empty() ? no_triangle : shells.triangles[first + middle * stride + middle];
            depths[pixel] = depth;
        }
}

} // namespace morphkit::shading
