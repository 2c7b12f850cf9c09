#include "render/renderer.hpp"

#include <algorithm>
#include <array>

#include "geometry/normals.hpp"
#include "render/ambient_occlusion.hpp"
#include "render/raster.hpp"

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
    std::span<const std::uint32_t> corners;
    const Paint* paint = nullptr;
    std::vector<Vec3> points;
    std::vector<Vec3> normals;
};

Vec3 shade(const Projected& scene, std::uint32_t triangle, Vec3 at) {
    const std::uint32_t* corners = &scene.corners[3 * triangle];
    const Vec3 a = scene.points[corners[0]], b = scene.points[corners[1]], c = scene.points[corners[2]];
    const float area = facing_area(a, b, c);
    const Vec3 shares = Vec3{facing_area(at, b, c), facing_area(a, at, c), facing_area(a, b, at)} / area;
    const auto blend = [&](const std::vector<Vec3>& values) {
        return values[corners[0]] * shares.x + values[corners[1]] * shares.y + values[corners[2]] * shares.z;
    };
    const Vec3 normal = normalized(blend(scene.normals));
    const Paint& paint = *scene.paint;
    const auto is_on_ball = [&](std::uint32_t v) { return paint.ball_directions[v] != Vec3{}; };
    const bool is_ball = !paint.ball_directions.empty() && std::all_of(corners, corners + 3, is_on_ball);
    return lit(!paint.vertices.empty() ? blend(paint.vertices)
               : is_ball               ? eyeball_colour(blend(paint.ball_directions))
                                       : paint.triangles[triangle].rgb,
               area < 0 ? -normal : normal);
}

Vec3 pixel_colour(const Projected& scene, const Coverage& solid, const Coverage& shells, std::uint32_t column,
                  std::uint32_t row, float light) {
    Vec3 sum, solid_colour, shell_colour;
    std::uint32_t last_solid = no_triangle, last_shell = no_triangle;
    for (std::uint32_t y = row * step; y < (row + 1) * step; ++y) {
        for (std::uint32_t x = column * step; x < (column + 1) * step; ++x) {
            const std::size_t sample = std::size_t{y} * solid.side + x;
            const Vec3 at{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0};
            Vec3 colour = backdrop;
            if (const std::uint32_t triangle = solid.triangles[sample]; triangle != no_triangle) {
                if (triangle != last_solid) solid_colour = shade(scene, triangle, at) * light;
                last_solid = triangle;
                colour = solid_colour;
            }
            if (shells.side > 0 && shells.depths[sample] > solid.depths[sample]) {
                const std::uint32_t triangle = shells.triangles[sample];
                if (triangle != last_shell) shell_colour = shade(scene, triangle, at);
                last_shell = triangle;
                colour += (shell_colour - colour) * scene.paint->triangles[triangle].opacity;
            }
            sum += colour;
        }
    }
    return sum / (step * step);
}

} // namespace

Renderer::Renderer(const FlatRig& rig) : rig_(&rig), welding_(weld_by_position(rig.positions)) {
    for (const FlatShape& shape : rig.shapes)
        part_by_motion(welding_, shape.deltas.vertices, shape.deltas.positions);
    part_at_creases(welding_, rig.normals);
}

Bitmap Renderer::draw(std::span<const Vec3> positions, const Paint& paint, const Camera& camera,
                      std::uint32_t side_px) const {
    const auto turned = [&](Vec3 v) {
        return Vec3{dot(v, camera.right), dot(v, camera.up), dot(v, camera.toward_viewer)};
    };
    Projected scene{.corners = rig_->triangles, .paint = &paint};
    const auto samples = static_cast<float>(side_px * step);
    for (const Vec3 position : positions) {
        const Vec3 seen = turned(position - camera.centre) * (samples / camera.extent);
        scene.points.push_back({samples / 2 + seen.x, samples / 2 - seen.y, seen.z});
    }
    scene.normals = smooth_normals(positions, rig_->triangles, welding_);
    for (Vec3& normal : scene.normals) normal = turned(normal);

    std::vector<std::uint32_t> solid_triangles, shell_triangles;
    for (std::uint32_t t = 0; t < paint.triangles.size(); ++t)
        (paint.triangles[t].opacity < 1 ? shell_triangles : solid_triangles).push_back(t);
    Coverage solid(side_px * step), shells(shell_triangles.empty() ? 0 : side_px * step);
    rasterise(scene.points, scene.corners, solid_triangles, solid);
    rasterise(scene.points, scene.corners, shell_triangles, shells);

    const std::vector<float> light = ambient_occlusion(solid, step);
    Bitmap picture{side_px, side_px, Bytes(4 * light.size(), 255)};
    for (std::uint32_t pixel = 0; pixel < light.size(); ++pixel) {
        const Vec3 colour =
            pixel_colour(scene, solid, shells, pixel % side_px, pixel / side_px, light[pixel]);
        for (std::size_t c = 0; c < 3; ++c) picture.rgba[4 * pixel + c] = to_srgb(colour[c]);
    }
    return picture;
}

} // namespace morphkit
