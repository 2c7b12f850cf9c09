#include "draw/renderer.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/geometry/normals.hpp"
#include "draw/ambient_occlusion.hpp"
#include "draw/raster.hpp"

namespace morphkit {
namespace {

/// Samples across a pixel. Each triangle is shaded once a pixel, so more samples cost little.
constexpr std::uint32_t step = 3;
constexpr Vec3 backdrop{0.80F, 0.82F, 0.85F};

// Lights stand still with the camera: x is right, y up and z toward the viewer. The key is nearly
// central, so that a left shape and its right twin can be compared.
constexpr Vec3 key_light{-0.28F, 0.46F, 0.843F};
constexpr Vec3 key_highlight{-0.146F, 0.24F, 0.96F};
constexpr Vec3 fill_light{0.75F, -0.1F, 0.654F};

Vec3 lit(Vec3 colour, Vec3 normal) {
    const float ambient = 0.2F + 0.06F * normal.y;
    const float diffuse =
        0.78F * std::max(0.F, dot(normal, key_light)) + 0.2F * std::max(0.F, dot(normal, fill_light));
    float gloss = std::max(0.F, dot(normal, key_highlight));
    if (gloss < 0.7F) gloss = 0;
    for (int squaring = 0; squaring < 5; ++squaring) gloss *= gloss;
    return colour * (ambient + diffuse) + Vec3{1, 1, 1} * (0.035F * gloss);
}

Colour multiplied(Colour a, Colour b) {
    return {{a.rgb.x * b.rgb.x, a.rgb.y * b.rgb.y, a.rgb.z * b.rgb.z}, a.opacity * b.opacity};
}

std::uint8_t to_srgb(float linear) {
    constexpr int last = 4095;
    static const auto table = [] {
        std::array<std::uint8_t, last + 1> codes{};
        for (int i = 0; i <= last; ++i) {
            const double value = static_cast<double>(i) / last;
            codes[i] = static_cast<std::uint8_t>(std::lround(
                255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055)));
        }
        return codes;
    }();
    return table[linear > 0 ? static_cast<int>(std::min(linear, 1.F) * last) : 0];
}

/// The rig as the camera sees it.
struct Projected {
    const FlatRig& rig;
    const Paint& paint;
    std::vector<Vec3> points;
    std::vector<Vec3> places; ///< In metres along the camera's axes. Only for `Paint::bump`.
    std::vector<Vec3> normals;

    const SurfaceLook* surface_of(std::uint32_t triangle) const {
        return paint.surfaces ? paint.surfaces->at(rig, triangle) : nullptr;
    }
    std::array<Vec3, 3> corners_of(std::uint32_t triangle) const {
        const std::uint32_t* corners = &rig.triangles[3 * triangle];
        return {points[corners[0]], points[corners[1]], points[corners[2]]};
    }
};

/// Colours the samples of one triangle.
class TriangleShader {
public:
    TriangleShader(const Projected& scene, std::uint32_t triangle)
        : scene_(scene), triangle_(triangle), vertices_(&scene.rig.triangles[3 * triangle]),
          points_(scene.corners_of(triangle)), area_(facing_area(points_[0], points_[1], points_[2])),
          surface_(scene.surface_of(triangle)) {
        if (surface_ == nullptr || surface_->image == none) return;
        texture_ = &*scene.paint.surfaces->textures[surface_->image];
        const auto uv = [&](std::size_t k) {
            const Uv& at = scene.paint.surfaces->uvs[vertices_[k]];
            return Vec3{at[0], at[1], 0};
        };
        level_ = texture_->level_for(std::abs(facing_area(uv(0), uv(1), uv(2)) / area_) * step * step);
    }

    Vec3 shares_at(std::uint32_t x, std::uint32_t y) const {
        const Vec3 at{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0};
        const auto& [a, b, c] = points_;
        return Vec3{facing_area(at, b, c), facing_area(a, at, c), facing_area(a, b, at)} / area_;
    }

    /// For a triangle that has a surface.
    Colour surface_colour(Vec3 shares) const {
        const Surfaces& surfaces = *scene_.paint.surfaces;
        Colour tint{{}, 0};
        Uv uv{};
        for (std::size_t k = 0; k < 3; ++k) {
            tint.rgb += surfaces.tints[vertices_[k]].rgb * shares[k];
            tint.opacity += surfaces.tints[vertices_[k]].opacity * shares[k];
            for (std::size_t axis = 0; axis < 2; ++axis)
                uv[axis] += surfaces.uvs[vertices_[k]][axis] * shares[k];
        }
        tint = multiplied(tint, surface_->factor);
        return texture_ == nullptr ? tint : multiplied(tint, texture_->sample(uv, surface_->wrap, level_));
    }

    /// `light` is the share that ambient occlusion leaves.
    Colour shade(std::uint32_t x, std::uint32_t y, float light) const {
        const Vec3 shares = shares_at(x, y);
        const auto blend = [&](const std::vector<Vec3>& values) {
            return values[vertices_[0]] * shares.x + values[vertices_[1]] * shares.y +
                   values[vertices_[2]] * shares.z;
        };
        const Paint& paint = scene_.paint;
        Colour colour = surface_ != nullptr ? surface_colour(shares) : paint.triangles[triangle_];
        const auto is_on_ball = [&](std::uint32_t v) { return paint.ball_directions[v] != Vec3{}; };
        if (!paint.vertices.empty())
            colour.rgb = blend(paint.vertices);
        else if (surface_ != nullptr && surface_->is_unlit)
            return colour;
        else if (surface_ == nullptr && !paint.ball_directions.empty() &&
                 std::all_of(vertices_, vertices_ + 3, is_on_ball))
            colour.rgb = eyeball_colour(blend(paint.ball_directions));
        Vec3 normal = normalized(blend(scene_.normals));
        if (const Vec3 slope = paint.bump ? posed_slope(paint.bump({triangle_, shares})) : Vec3{};
            slope != Vec3{}) {
            normal = normalized(normal - slope);
            // The walls of a furrow shade each other, at a scale that the depth buffer does not hold.
            constexpr float wall_shade = 2;
            light /= 1 + wall_shade * dot(slope, slope);
        }
        return {lit(colour.rgb, area_ < 0 ? -normal : normal) * light, colour.opacity};
    }

private:
    /// Turns a gradient on the resting triangle as the pose turns the triangle, as a normal map would be.
    Vec3 posed_slope(Vec3 slope) const {
        if (slope == Vec3{}) return slope;
        const auto edge = [&](const std::vector<Vec3>& at, std::size_t k) {
            return at[vertices_[k]] - at[vertices_[0]];
        };
        const Vec3 a = edge(scene_.places, 1), b = edge(scene_.places, 2), normal = normalized(cross(a, b));
        return normalized(cross(b, normal) * dot(slope, edge(scene_.rig.positions, 1)) +
                          cross(normal, a) * dot(slope, edge(scene_.rig.positions, 2))) *
               length(slope);
    }

    const Projected& scene_;
    std::uint32_t triangle_;
    const std::uint32_t* vertices_;
    std::array<Vec3, 3> points_;
    float area_;
    const SurfaceLook* surface_;
    const Texture* texture_ = nullptr;
    std::size_t level_ = 0;
};

Vec3 pixel_colour(const Projected& scene, const Coverage& solid, const Coverage& shells, std::uint32_t column,
                  std::uint32_t row, float light) {
    const auto shade = [&](const Coverage& coverage, std::uint32_t triangle, std::uint32_t x, std::uint32_t y,
                           float share) {
        // At the pixel's centre if it covers that, so that textures stay sharp and seams do not bleed.
        const std::uint32_t middle_x = column * step + step / 2, middle_y = row * step + step / 2;
        const bool has_middle =
            coverage.triangles[std::size_t{middle_y} * coverage.side + middle_x] == triangle;
        return TriangleShader(scene, triangle)
            .shade(has_middle ? middle_x : x, has_middle ? middle_y : y, share);
    };
    Vec3 sum, solid_colour;
    Colour shell_colour;
    std::uint32_t last_solid = no_triangle, last_shell = no_triangle;
    for (std::uint32_t y = row * step; y < (row + 1) * step; ++y) {
        for (std::uint32_t x = column * step; x < (column + 1) * step; ++x) {
            const std::size_t sample = std::size_t{y} * solid.side + x;
            Vec3 colour = backdrop;
            if (const std::uint32_t triangle = solid.triangles[sample]; triangle != no_triangle) {
                if (triangle != last_solid) solid_colour = shade(solid, triangle, x, y, light).rgb;
                last_solid = triangle;
                colour = solid_colour;
            }
            if (shells.side > 0 && shells.depths[sample] > solid.depths[sample]) {
                const std::uint32_t triangle = shells.triangles[sample];
                if (triangle != last_shell) shell_colour = shade(shells, triangle, x, y, 1);
                last_shell = triangle;
                colour += (shell_colour.rgb - colour) * shell_colour.opacity;
            }
            sum += colour;
        }
    }
    return sum / (step * step);
}

void rasterise_masked(const Projected& scene, std::uint32_t triangle, Coverage& solid) {
    const TriangleShader shader(scene, triangle);
    const float cutoff = scene.surface_of(triangle)->cutoff;
    const auto [a, b, c] = scene.corners_of(triangle);
    for_each_sample(a, b, c, solid.side, [&](std::uint32_t x, std::uint32_t y, float depth) {
        if (solid.is_in_front(x, y, depth) && shader.surface_colour(shader.shares_at(x, y)).opacity >= cutoff)
            solid.set(x, y, depth, triangle);
    });
}

/// As engines do it: over the finished sRGB picture, and with no depth of its own.
void blend_over(const Projected& scene, std::uint32_t triangle, const Coverage& solid, Bitmap& picture) {
    const TriangleShader shader(scene, triangle);
    const auto in_pixels = [](Vec3 point) { return Vec3{point.x / step, point.y / step, point.z}; };
    const auto [a, b, c] = scene.corners_of(triangle);
    for_each_sample(in_pixels(a), in_pixels(b), in_pixels(c), picture.width,
                    [&](std::uint32_t column, std::uint32_t row, float depth) {
                        const std::uint32_t x = column * step + step / 2, y = row * step + step / 2;
                        if (!solid.is_in_front(x, y, depth)) return;
                        const Colour colour = shader.shade(x, y, 1);
                        std::uint8_t* pixel = &picture.rgba[4 * (std::size_t{row} * picture.width + column)];
                        for (std::size_t k = 0; k < 3; ++k)
                            pixel[k] = static_cast<std::uint8_t>(
                                std::lround(std::lerp(float(pixel[k]), float(to_srgb(colour.rgb[k])),
                                                      std::clamp(colour.opacity, 0.0F, 1.0F))));
                    });
}

/// The triangles that may show, by how they are drawn.
struct Passes {
    std::vector<std::uint32_t> solid, masked, shells, blended;
};

Passes passes_of(const Projected& scene) {
    Passes passes;
    std::map<int, std::pair<double, double>> depth_of_material;
    for (std::uint32_t t = 0; t < scene.paint.triangles.size(); ++t) {
        const SurfaceLook* surface = scene.surface_of(t);
        const auto [a, b, c] = scene.corners_of(t);
        if (surface == nullptr) {
            (scene.paint.triangles[t].opacity < 1 ? passes.shells : passes.solid).push_back(t);
            continue;
        }
        if (surface->mode == AlphaMode::blend) {
            auto& [sum, count] = depth_of_material[scene.rig.triangle_materials[t]];
            sum += a.z;
            ++count;
        }
        if (surface->is_double_sided || facing_area(a, b, c) > 0)
            (surface->mode == AlphaMode::opaque ? passes.solid
             : surface->mode == AlphaMode::mask ? passes.masked
                                                : passes.blended)
                .push_back(t);
    }
    // Engines sort meshes from far to near, and not the triangles within one.
    std::ranges::stable_sort(passes.blended, {}, [&](std::uint32_t t) {
        const auto [sum, count] = depth_of_material.at(scene.rig.triangle_materials[t]);
        return sum / count;
    });
    return passes;
}

} // namespace

Renderer::Renderer(const FlatRig& rig) : rig_(&rig), welding_(weld_by_position(rig.positions)) {
    for (const FlatShape& shape : rig.shapes)
        part_by_motion(welding_, shape.deltas.vertices, shape.deltas.positions);
    part_at_creases(welding_, rig.normals);
}

Bitmap Renderer::draw(std::span<const Vec3> positions, const Paint& paint, const Camera& camera,
                      std::uint32_t side_px, std::span<const Vec3> normals) const {
    const auto turned = [&](Vec3 v) {
        return Vec3{dot(v, camera.right), dot(v, camera.up), dot(v, camera.toward_viewer)};
    };
    Projected scene{*rig_, paint};
    const auto samples = static_cast<float>(side_px * step);
    for (const Vec3 position : positions) scene.points.push_back(camera.project(position, samples));
    if (paint.bump) std::ranges::transform(positions, std::back_inserter(scene.places), turned);
    const bool has_all_normals = !normals.empty() && std::ranges::find(normals, Vec3{}) == normals.end();
    scene.normals = has_all_normals ? std::vector<Vec3>(normals.size())
                                    : smooth_normals(positions, rig_->triangles, welding_);
    for (std::size_t v = 0; v < scene.normals.size(); ++v)
        scene.normals[v] =
            turned(normals.empty() || normals[v] == Vec3{} ? scene.normals[v] : normalized(normals[v]));

    const Passes passes = passes_of(scene);
    Coverage solid(side_px * step), shells(passes.shells.empty() ? 0 : side_px * step);
    rasterise(scene.points, rig_->triangles, passes.solid, solid);
    for (const std::uint32_t triangle : passes.masked) rasterise_masked(scene, triangle, solid);
    rasterise(scene.points, rig_->triangles, passes.shells, shells);

    const std::vector<float> light = ambient_occlusion(solid, step);
    Bitmap picture{side_px, side_px, Bytes(4 * light.size(), 255)};
    for (std::uint32_t pixel = 0; pixel < light.size(); ++pixel) {
        const Vec3 colour =
            pixel_colour(scene, solid, shells, pixel % side_px, pixel / side_px, light[pixel]);
        for (std::size_t c = 0; c < 3; ++c) picture.rgba[4 * pixel + c] = to_srgb(colour[c]);
    }
    for (const std::uint32_t triangle : passes.blended) blend_over(scene, triangle, solid, picture);
    return picture;
}

} // namespace morphkit
