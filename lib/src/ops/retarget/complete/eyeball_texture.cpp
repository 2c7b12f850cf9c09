// A painted eye gives its iris. What the lids hid of that is filled in from the same distance from the pupil,
// and the white is made anew, so that no skin or lash turns with the ball.
#include <numbers>

#include "base/geometry/statistics.hpp"
#include "io/images/srgb.hpp"
#include "ops/retarget/complete/stages.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t texture_px = 256;
/// In widths of the eye.
constexpr float usual_iris = 0.21F;
/// The paint this near to a lid is its lashes and their shadow.
constexpr float lash_margin = 0.012F;

struct Iris {
    Vec3 centre;
    float radius = 0;
};

Iris usual_iris_of(const Edges& edges) {
    // The upper lid hides more of an iris than the lower.
    return {{edges.centre().x, edges.centre().y + edges.gap() / 10, 0}, usual_iris * edges.width()};
}

/// The colours on a circle, where the lids leave it clear.
std::vector<Vec3> colours_around(const Albedo& painted, const Edges& edges, Vec3 centre, float radius) {
    constexpr int steps = 32;
    std::vector<Vec3> colours;
    for (int step = 0; step < steps; ++step) {
        const float turn = 2 * std::numbers::pi_v<float> * static_cast<float>(step) / steps;
        const Vec3 at = centre + Vec3{std::cos(turn), std::sin(turn), 0} * radius;
        if (is_between(edges, at, lash_margin)) colours.push_back(painted.at(at.x, at.y));
    }
    return colours;
}

/// The circle across which the paint lightens most (Daugman 1993, "High confidence visual recognition of
/// persons by a test of statistical independence").
Iris find_iris(const Albedo& painted, const Edges& edges) {
    const Iris usual = usual_iris_of(edges);
    constexpr int steps = 12;
    constexpr float blur = 0.016F, caution = 0.15F;
    std::pair<float, Iris> best{0, usual};
    for (const float size : {0.85F, 0.92F, 1.0F, 1.08F, 1.16F, 1.25F})
        for (int right = -steps; right <= steps; ++right)
            for (int up = -steps / 3; up <= steps / 3; ++up) {
                const Vec3 shift = Vec3{static_cast<float>(right), static_cast<float>(up), 0} / steps;
                const Iris iris{usual.centre + shift * usual.radius, size * usual.radius};
                float score = 0;
                for (const float turn : {-1.2F, -0.9F, -0.6F, -0.3F, 0.0F, 0.3F})
                    for (const float side : {-1.0F, 1.0F}) {
                        const Vec3 way{side * std::cos(turn), std::sin(turn), 0};
                        const Vec3 in = iris.centre + way * (iris.radius - blur),
                                   out = iris.centre + way * (iris.radius + blur);
                        if (is_between(edges, out))
                            score += brightness_of(painted.at(out.x, out.y)) -
                                     brightness_of(painted.at(in.x, in.y));
                    }
                score *= 1 - caution * (length(shift) + std::abs(size - 1));
                if (score > best.first) best = {score, iris};
            }
    return best.second;
}

/// The lighter part of what shows beside the iris, with some of the skin's cast taken out.
Vec3 white_of(const Albedo& painted, const Edges& edges, const Iris& iris) {
    constexpr float cleaning = 0.35F;
    std::vector<Vec3> colours;
    for (const float radii : {1.15F, 1.3F, 1.45F, 1.6F, 1.75F})
        std::ranges::copy(colours_around(painted, edges, iris.centre, radii * iris.radius),
                          std::back_inserter(colours));
    if (colours.empty()) return {0.8F, 0.78F, 0.76F};
    std::ranges::sort(colours, std::greater{}, [](Vec3 colour) { return colour.y + colour.z; });
    const Vec3 white = median(std::span(colours).first(colours.size() / 2 + 1));
    return white + (Vec3{1, 1, 1} * std::max({white.x, white.y, white.z}) - white) * cleaning;
}

/// Toward the corners an eye is dimmer and warmer. `radii` is from the pupil, in those of the iris.
Vec3 shaded_white(Vec3 white, float radii) {
    return white - Vec3{0.1F * white.x, 0.22F * white.y, 0.24F * white.z} * ramp(radii, 1.3F, 2.8F);
}

Bitmap picture_of(const Sphere& ball, const std::function<Vec3(Vec3)>& srgb_at) {
    Bitmap picture{texture_px, texture_px, Bytes(std::size_t{4} * texture_px * texture_px, 255)};
    for (std::size_t i = 0; i < std::size_t{texture_px} * texture_px; ++i) {
        const auto offset = [&](std::size_t index) {
            return ball.radius * ((2 * static_cast<float>(index) + 1) / texture_px - 1);
        };
        const Vec3 colour =
            srgb_at({ball.centre.x + offset(i % texture_px), ball.centre.y - offset(i / texture_px), 0});
        for (std::size_t k = 0; k < 3; ++k)
            picture.rgba[4 * i + k] =
                static_cast<std::uint8_t>(std::lround(255 * std::clamp(colour[k], 0.0F, 1.0F)));
    }
    return picture;
}

} // namespace

void lower_lid_to_iris(const Albedo& painted, Edges& edges) {
    constexpr float step = 0.004F, clearly_redder = 0.2F, clearly_lighter = 0.05F, most_share = 0.3F;
    const Iris iris = find_iris(painted, edges);
    const auto row_at = [&](float y) {
        return (painted.at(iris.centre.x - 0.6F * iris.radius, y) +
                painted.at(iris.centre.x + 0.6F * iris.radius, y)) /
               2;
    };
    const float top = line_at(edges.upper, iris.centre.x).y,
                gap = top - line_at(edges.lower, iris.centre.x).y;
    const Vec3 own = row_at(top - 0.65F * gap);
    float excess = 0;
    for (; excess < most_share * gap; excess += step)
        if (const Vec3 row = row_at(top - excess - lash_margin / 2);
            redness_of(row) < redness_of(own) + clearly_redder || row.x < own.x + clearly_lighter)
            break;
    for (std::size_t i = 0; i < edges.upper.size(); ++i)
        edges.upper[i].y -= (edges.upper[i].y - edges.lower[i].y) * excess / gap;
}

Bitmap eyeball_texture(const Palette& palette, const std::optional<Albedo>& painted, const Edges& edges,
                       const Sphere& ball) {
    const Iris iris = painted ? find_iris(*painted, edges) : usual_iris_of(edges);
    if (!painted)
        return picture_of(ball, [&](Vec3 at) {
            constexpr Vec3 white{0.72F, 0.68F, 0.64F}, limbus{0.02F, 0.015F, 0.012F},
                brown{0.13F, 0.065F, 0.03F};
            const float radii = length(at - iris.centre) / iris.radius;
            const Vec3 inside =
                (brown + (limbus - brown) * ramp(radii, 0.7F, 1)) * (0.03F + ramp(radii, 0.33F, 0.42F));
            const Vec3 colour = palette.in_style(inside + (white - inside) * ramp(radii, 0.96F, 1.06F));
            return Vec3{srgb_of_linear(colour.x), srgb_of_linear(colour.y), srgb_of_linear(colour.z)};
        });
    const Vec3 white = white_of(*painted, edges, iris);
    constexpr std::size_t rings = 24;
    constexpr float end_of_iris = 1.15F; // In its radii.
    std::vector<Vec3> profile;
    for (std::size_t ring = 0; ring <= rings; ++ring) {
        const std::vector<Vec3> colours = colours_around(
            *painted, edges, iris.centre, end_of_iris * iris.radius * static_cast<float>(ring) / rings);
        profile.push_back(!colours.empty() ? median(colours) : profile.empty() ? Vec3{} : profile.back());
    }
    return picture_of(ball, [&](Vec3 at) {
        const float radii = length(at - iris.centre) / iris.radius;
        const Vec3 filled =
            profile[std::min(static_cast<std::size_t>(std::lround(radii / end_of_iris * rings)), rings)];
        const float clearness =
            ramp(std::min(line_at(edges.upper, at.x).y - at.y, at.y - line_at(edges.lower, at.x).y),
                 lash_margin / 2, 2 * lash_margin);
        const Vec3 inside = filled + (painted->at(at.x, at.y) - filled) * clearness;
        return inside + (shaded_white(white, radii) - inside) * ramp(radii, 1, end_of_iris);
    });
}

} // namespace morphkit
