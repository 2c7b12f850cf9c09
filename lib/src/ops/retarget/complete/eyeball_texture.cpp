// What the lids hid of a painted eye is filled in from what showed at the same distance from the pupil.
#include "ops/retarget/complete/workpiece.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t texture_px = 128;
/// In widths of the eye.
constexpr float iris_radius = 0.21F;
/// The paint this near to a lid is its lashes and their shadow, which must not turn with the ball.
constexpr float lash_margin = 0.012F;

struct Texel {
    Vec3 at, colour;
    float clearness = 0; ///< From 0 under the lids to 1 well between them.
};

/// The middle of the darkest patch of the iris's size.
Vec3 find_pupil(std::span<const Texel> texels, const Edges& edges) {
    constexpr int steps = 12;
    constexpr float furthest = 0.2F;
    std::pair<float, float> darkest{Bounds::far, 0};
    for (int step = -steps; step <= steps; ++step) {
        const float x = edges.centre().x + furthest * edges.width() * static_cast<float>(step) / steps;
        float sum = 0, count = 0;
        for (const Texel& texel : texels)
            if (std::abs(texel.at.x - x) < iris_radius * edges.width()) {
                sum += length(texel.colour) * texel.clearness;
                count += texel.clearness;
            }
        if (count > 0) darkest = std::min(darkest, {sum / count, x});
    }
    // The upper lid hides more of an iris than the lower.
    return {darkest.second, edges.centre().y + edges.gap() / 8, 0};
}

void fill_under_lids(std::vector<Texel>& texels, const Edges& edges, float texel_size) {
    constexpr float white_from = 1.45F, white_to = 1.9F; // In radii of the iris.
    const Vec3 pupil = find_pupil(texels, edges);
    const float iris = iris_radius * edges.width();
    const auto ring_of = [&](const Texel& texel) {
        return static_cast<std::size_t>(std::min(length(texel.at - pupil), white_from * iris) / texel_size);
    };
    std::vector<std::pair<Vec3, float>> rings(static_cast<std::size_t>(white_from * iris / texel_size) + 1);
    for (const Texel& texel : texels)
        if (length(texel.at - pupil) < white_to * iris) {
            rings[ring_of(texel)].first += texel.colour * texel.clearness;
            rings[ring_of(texel)].second += texel.clearness;
        }
    for (std::size_t ring = rings.size() - 1; ring > 0; --ring)
        if (rings[ring - 1].second == 0) rings[ring - 1] = rings[ring];
    for (Texel& texel : texels) {
        // The corners of the eye are no part of the ball either.
        const float kept =
            texel.clearness * ramp(length(texel.at - pupil), white_to * iris, white_from * iris);
        if (const auto& [sum, count] = rings[ring_of(texel)]; count > 0)
            texel.colour += (sum / count - texel.colour) * (1 - kept);
    }
}

} // namespace

Bitmap eyeball_texture(const Workpiece& work, const Edges& edges, const Sphere& ball) {
    const std::optional<Bitmap> painted =
        edges.upper.empty() ? std::nullopt : work.albedo(ball.centre, 2 * ball.radius, texture_px);
    const float texel_size = 2 * ball.radius / texture_px;
    std::vector<Texel> texels;
    for (std::size_t i = 0; i < std::size_t{texture_px} * texture_px; ++i) {
        const auto offset = [&](std::size_t index) {
            return (static_cast<float>(index) + 0.5F) * texel_size - ball.radius;
        };
        const Vec3 arm{offset(i % texture_px), -offset(i / texture_px), 0};
        Texel& texel = texels.emplace_back(Texel{Vec3{ball.centre.x, ball.centre.y, 0} + arm});
        if (!painted) {
            // A real iris has this radius, in eye distances, whatever the size of the ball.
            constexpr float real_iris = 0.092F, iris_slope = 0.54F, gamma = 1 / 2.2F;
            const Vec3 linear = eyeball_colour(arm + Vec3{0, 0, real_iris / iris_slope});
            for (std::size_t k = 0; k < 3; ++k) texel.colour[k] = 255 * std::pow(linear[k], gamma);
            continue;
        }
        for (std::size_t k = 0; k < 3; ++k) texel.colour[k] = painted->rgba[4 * i + k];
        texel.clearness = ramp(std::min(line_at(edges.upper, texel.at.x).y - texel.at.y - lash_margin / 2,
                                        texel.at.y - line_at(edges.lower, texel.at.x).y),
                               lash_margin / 2, 2 * lash_margin);
    }
    if (painted) fill_under_lids(texels, edges, texel_size);
    Bitmap texture{texture_px, texture_px, Bytes(4 * texels.size(), 255)};
    for (std::size_t i = 0; i < texels.size(); ++i)
        for (std::size_t k = 0; k < 3; ++k)
            texture.rgba[4 * i + k] = static_cast<std::uint8_t>(std::lround(texels[i].colour[k]));
    return texture;
}

} // namespace morphkit
