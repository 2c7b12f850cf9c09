#pragma once

#include <algorithm>
#include <array>

#include "base/geometry/bounds.hpp"
#include "draw/paint.hpp"
#include "draw/raster.hpp"

// How the renderer colours a sample.
namespace morphkit::shading {

/// Samples across a pixel. Each triangle is shaded once a pixel, so more samples cost little.
inline constexpr std::uint32_t step = 3;

// Lights stand still with the camera: x is right, y up and z toward the viewer. The key is nearly
// central, so that a left shape and its right twin can be compared.
inline constexpr Vec3 key_light{-0.28F, 0.46F, 0.843F};
inline constexpr Vec3 key_highlight{-0.146F, 0.24F, 0.96F};
inline constexpr Vec3 fill_light{0.75F, -0.1F, 0.654F};

inline Vec3 lit(Vec3 colour, Vec3 normal) {
    const float ambient = 0.2F + 0.06F * normal.y;
    const float diffuse =
        0.78F * std::max(0.F, dot(normal, key_light)) + 0.2F * std::max(0.F, dot(normal, fill_light));
    float gloss = std::max(0.F, dot(normal, key_highlight));
    if (gloss < 0.7F) gloss = 0;
    for (int squaring = 0; squaring < 5; ++squaring) gloss *= gloss;
    return colour * (ambient + diffuse) + Vec3{1, 1, 1} * (0.035F * gloss);
}

inline Colour multiplied(Colour a, Colour b) {
    return {{a.rgb.x * b.rgb.x, a.rgb.y * b.rgb.y, a.rgb.z * b.rgb.z}, a.opacity * b.opacity};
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
    /// At least the pixels that hold a sample of the triangle.
    Window pixels_under(std::uint32_t triangle, std::uint32_t side_px) const {
        const auto [a, b, c] = corners_of(triangle);
        const auto from = [&](float at) { return first_sample_from(at - 1, side_px * step) / int{step}; };
        const auto to = [&](float at) {
            return (first_sample_from(at + 1, side_px * step) + int{step} - 1) / int{step};
        };
        return {from(std::min({a.y, b.y, c.y})), to(std::max({a.y, b.y, c.y})),
                from(std::min({a.x, b.x, c.x})), to(std::max({a.x, b.x, c.x}))};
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

    /// The same for a caller that needs no colour.
    float surface_opacity(Vec3 shares) const {
        const Surfaces& surfaces = *scene_.paint.surfaces;
        float opacity = 0;
        Uv uv{};
        for (std::size_t k = 0; k < 3; ++k) {
            opacity += surfaces.tints[vertices_[k]].opacity * shares[k];
            for (std::size_t axis = 0; axis < 2; ++axis)
                uv[axis] += surfaces.uvs[vertices_[k]][axis] * shares[k];
        }
        opacity *= surface_->factor.opacity;
        return texture_ == nullptr ? opacity : opacity * texture_->opacity_at(uv, surface_->wrap, level_);
    }

    /// Bounds on that over the whole triangle.
    std::array<float, 2> opacity_range() const {
        const Surfaces& surfaces = *scene_.paint.surfaces;
        Bounds bounds;
        for (const std::uint32_t v : std::span(vertices_, 3))
            bounds.add({surfaces.uvs[v][0], surfaces.uvs[v][1],
                        surfaces.tints[v].opacity * surface_->factor.opacity});
        const auto [least, most] =
            texture_ == nullptr
                ? std::array{1.0F, 1.0F}
                : texture_->opacity_range({bounds.min.x, bounds.min.y}, {bounds.max.x, bounds.max.y}, level_);
        return {bounds.min.z * least, bounds.max.z * most};
    }

    std::uint32_t triangle() const { return triangle_; }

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

} // namespace morphkit::shading
