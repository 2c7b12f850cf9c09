#include "draw/renderer.hpp"

#include <algorithm>
#include <array>

#include "base/core/parallel.hpp"
#include "base/geometry/normals.hpp"
#include "draw/visible.hpp"

namespace morphkit {
namespace {

using namespace shading;

constexpr Vec3 backdrop{0.80F, 0.82F, 0.85F};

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

/// Neighbouring pixels mostly show the same triangle.
class PixelShader {
public:
    explicit PixelShader(const Projected& scene) : scene_(scene) {}

    Vec3 colour(const Visible& visible, std::uint32_t column, std::uint32_t row, float light) {
        const std::uint32_t left = column * step, top = row * step;
        Vec3 sum;
        const MixedPixel* mixed = visible.mixed_at(column, row);
        if (mixed == nullptr) {
            const std::uint32_t triangle = visible.triangles[std::size_t{row} * visible.side_px + column];
            const Vec3 colour = triangle == no_triangle
                                    ? backdrop
                                    : of(triangle).shade(left + step / 2, top + step / 2, light).rgb;
            for (std::uint32_t sample = 0; sample < step * step; ++sample) sum += colour;
            return sum / (step * step);
        }
        constexpr std::uint32_t middle = step * step / 2;
        const auto shade = [&](std::uint32_t triangle, std::uint32_t at_middle, std::uint32_t sample,
                               float share) {
            // At the pixel's centre if it covers that, so that textures stay sharp and seams do not bleed.
            if (triangle == at_middle) sample = middle;
            return of(triangle).shade(left + sample % step, top + sample / step, share);
        };
        Vec3 solid_colour, middle_colour;
        Colour shell_colour;
        if (mixed->solid[middle] != no_triangle)
            middle_colour = shade(mixed->solid[middle], no_triangle, middle, light).rgb;
        std::uint32_t last_solid = no_triangle, last_shell = no_triangle;
        for (std::uint32_t sample = 0; sample < step * step; ++sample) {
            Vec3 colour = backdrop;
            if (const std::uint32_t triangle = mixed->solid[sample]; triangle != no_triangle) {
                if (triangle != last_solid)
                    solid_colour = triangle == mixed->solid[middle]
                                       ? middle_colour
                                       : shade(triangle, no_triangle, sample, light).rgb;
                last_solid = triangle;
                colour = solid_colour;
            }
            if (const std::uint32_t triangle = mixed->shell[sample]; triangle != no_triangle) {
                if (triangle != last_shell) shell_colour = shade(triangle, mixed->middle_shell, sample, 1);
                last_shell = triangle;
                colour += (shell_colour.rgb - colour) * shell_colour.opacity;
            }
            sum += colour;
        }
        return sum / (step * step);
    }

private:
    const TriangleShader& of(std::uint32_t triangle) {
        std::optional<TriangleShader>& shader = shaders_[triangle % shaders_.size()];
        return shader && shader->triangle() == triangle ? *shader : shader.emplace(scene_, triangle);
    }

    const Projected& scene_;
    std::array<std::optional<TriangleShader>, 128> shaders_;
};

/// As engines do it: over the finished sRGB picture, and with no depth of its own.
void blend_over(const Projected& scene, std::uint32_t triangle, std::span<const float> depths, Window pixels,
                Bitmap& picture) {
    const TriangleShader shader(scene, triangle);
    const auto in_pixels = [](Vec3 point) { return Vec3{point.x / step, point.y / step, point.z}; };
    const auto [a, b, c] = scene.corners_of(triangle);
    for_each_sample(
        in_pixels(a), in_pixels(b), in_pixels(c), picture.width, pixels,
        [&](std::uint32_t column, std::uint32_t row, float depth) {
            const std::size_t at = std::size_t{row} * picture.width + column;
            if (!(depth > depths[at])) return;
            const Colour colour = shader.shade(column * step + step / 2, row * step + step / 2, 1);
            std::uint8_t* pixel = &picture.rgba[4 * at];
            for (std::size_t k = 0; k < 3 && colour.opacity > 0; ++k)
                pixel[k] = static_cast<std::uint8_t>(std::lround(std::lerp(
                    float(pixel[k]), float(to_srgb(colour.rgb[k])), std::min(colour.opacity, 1.0F))));
        });
}

Window band_window(std::size_t band, std::uint32_t side_px) {
    const int first_row = static_cast<int>(band * band_px), side = static_cast<int>(side_px);
    return {first_row, std::min(first_row + int{band_px}, side), 0, side};
}

/// For each band, the pixels that may show something else than before.
std::vector<Window> changed_pixels(const Projected& before, const Projected& now, std::uint32_t side_px) {
    // Exporters leave noise on every vertex. This much shows nowhere.
    constexpr float least_samples = 0.02F, least_turn = 1e-3F;
    std::vector<bool> is_changed(now.points.size());
    for (std::size_t v = 0; v < is_changed.size(); ++v)
        is_changed[v] = !(length(now.points[v] - before.points[v]) < least_samples &&
                          length(now.normals[v] - before.normals[v]) < least_turn);
    std::vector<Window> changed;
    for (std::size_t band = 0; band * band_px < side_px; ++band) {
        Window& window = changed.emplace_back(band_window(band, side_px));
        std::swap(window.first_column, window.end_column);
    }
    for (std::uint32_t t = 0; t < now.paint.triangles.size(); ++t) {
        const std::uint32_t* corners = &now.rig.triangles[3 * t];
        if (!is_changed[corners[0]] && !is_changed[corners[1]] && !is_changed[corners[2]]) continue;
        for (const Window pixels : {before.pixels_under(t, side_px), now.pixels_under(t, side_px)})
            for (int row = pixels.first_row / int{band_px} * int{band_px}; row < pixels.end_row;
                 row += band_px) {
                Window& window = changed[row / band_px];
                window.first_column = std::min(window.first_column, pixels.first_column);
                window.end_column = std::max(window.end_column, pixels.end_column);
            }
    }
    return changed;
}

} // namespace

Renderer::Renderer(const FlatRig& rig) : rig_(&rig), welding_(weld_by_position(rig.positions)) {
    for (const FlatShape& shape : rig.shapes)
        part_by_motion(welding_, shape.deltas.vertices, shape.deltas.positions);
    part_at_creases(welding_, rig.normals);
}

/// A picture before its blended triangles, with what went into it.
struct Renderer::Drawing {
    Projected scene;
    std::vector<Passes> passes;
    Visible visible;
    std::vector<float> light;
    Bitmap picture;
};

std::shared_ptr<Renderer::Drawing> Renderer::underlay(std::span<const Vec3> positions, const Paint& paint,
                                                      const Camera& camera, std::uint32_t side_px,
                                                      std::span<const Vec3> normals,
                                                      const Drawing* earlier) const {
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

    std::vector<Passes> passes = passes_of(scene, side_px);
    std::vector<Window> changed;
    if (earlier != nullptr) changed = changed_pixels(earlier->scene, scene, side_px);
    while (changed.size() < passes.size()) changed.push_back(band_window(changed.size(), side_px));
    Visible visible = earlier != nullptr ? earlier->visible : Visible(side_px);
    parallel_for(passes.size(), [&](std::size_t band) {
        if (changed[band].first_column < changed[band].end_column)
            visible.find(scene, passes[band], changed[band]);
    });

    std::vector<float> light = ambient_occlusion(visible.depths, side_px, step);
    Bitmap picture =
        earlier != nullptr ? earlier->picture : Bitmap{side_px, side_px, Bytes(4 * light.size(), 255)};
    parallel_for(passes.size(), [&](std::size_t band) {
        const Window window = changed[band];
        PixelShader shader(scene);
        for (int row = window.first_row; row < window.end_row; ++row)
            for (int column = 0; column < int(side_px); ++column) {
                constexpr float least_light_change = 1e-4F;
                const std::size_t pixel = std::size_t(row) * side_px + column;
                if (earlier != nullptr && (column < window.first_column || column >= window.end_column) &&
                    std::abs(light[pixel] - earlier->light[pixel]) < least_light_change)
                    continue;
                const Vec3 colour = shader.colour(visible, column, row, light[pixel]);
                for (std::size_t c = 0; c < 3; ++c) picture.rgba[4 * pixel + c] = to_srgb(colour[c]);
            }
    });
    return std::make_shared<Drawing>(Drawing{std::move(scene), std::move(passes), std::move(visible),
                                             std::move(light), std::move(picture)});
}

Bitmap Renderer::draw(std::span<const Vec3> positions, const Paint& paint, const Camera& camera,
                      std::uint32_t side_px, std::span<const Vec3> normals, const Drawing* earlier) const {
    const std::shared_ptr<Drawing> made = underlay(positions, paint, camera, side_px, normals, earlier);
    parallel_for(made->passes.size(), [&](std::size_t band) {
        for (const std::uint32_t triangle : made->passes[band].blended)
            blend_over(made->scene, triangle, made->visible.middle_depths, band_window(band, side_px),
                       made->picture);
    });
    return std::move(made->picture);
}

} // namespace morphkit
