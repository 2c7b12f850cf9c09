#include "ops/compress/textures/readings.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "base/geometry/transform.hpp"
#include "io/materials/texel_coverage.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/vrm.hpp"
#include <utility>

namespace morphkit {
namespace {

bool has_vertex_alpha(const Asset& asset, int material) {
    for (const Mesh& mesh : asset.meshes)
        for (const Primitive& primitive : mesh.primitives) {
            const Attribute* colours =
                find_attribute(mesh.vertex_sets[primitive.vertex_set].attributes, "COLOR_0");
            if (primitive.material == material && colours != nullptr && colours->width == 4) return true;
        }
    return false;
}

Reading channels_of(const Asset& asset, const TextureUse& use, bool is_plain) {
    const Json material = parse_kept(asset.materials[use.material].kept);
    const auto factor = [&](const char* pointer, double absent = 1) {
        return static_cast<float>(std::abs(number_at(material, pointer, absent)));
    };
    Reading reading{.is_normal = use.role == ImageRole::normal,
                    .is_colour = use.role == ImageRole::base_colour || use.role == ImageRole::emissive ||
                                 use.role == ImageRole::other_colour};
    const Json& mode = member(material, "alphaMode");
    if (use.role == ImageRole::base_colour && mode == "MASK") {
        const float opacity = factor("/pbrMetallicRoughness/baseColorFactor/3");
        const float cutoff = factor("/alphaCutoff", 0.5) / std::max(opacity, 1e-3F);
        reading.needs_exact_alpha =
            !is_plain || has_vertex_alpha(asset, use.material) || !use.slot.starts_with("/pbr");
        if (!reading.needs_exact_alpha)
            reading.least_shown = static_cast<int>(std::ceil(255 * std::min(cutoff, 2.0F)));
    }
    if (!is_plain) return reading;
    if (use.role == ImageRole::base_colour) {
        reading.fades_with_alpha = mode == "BLEND";
        if (mode != "BLEND" && mode != "MASK") reading.gains[3] = 0;
    }
    if (use.role == ImageRole::emissive || use.role == ImageRole::normal) reading.gains[3] = 0;
    if (use.role == ImageRole::occlusion) reading.gains = {1, 0, 0, 0};
    if (use.role == ImageRole::metallic_roughness)
        reading.gains = {0, factor("/pbrMetallicRoughness/roughnessFactor"),
                         factor("/pbrMetallicRoughness/metallicFactor"), 0};
    return reading;
}

std::vector<TexelRun> runs_of(const Bytes& mask, std::uint32_t width) {
    std::vector<TexelRun> runs;
    for (auto row = mask.begin(); row != mask.end(); row += width)
        for (auto from = std::find(row, row + width, 1); from != row + width;) {
            const auto to = std::find(from, row + width, 0);
            runs.push_back(
                {static_cast<std::uint32_t>(from - mask.begin()), static_cast<std::uint32_t>(to - from)});
            from = std::find(to, row + width, 1);
        }
    return runs;
}

/// Each triangle's centre, and a point near each of its corners.
std::vector<std::vector<TexelRun>> spots_of(const Asset& asset, const TextureUse& use, std::uint32_t width,
                                            std::uint32_t height) {
    std::vector<std::vector<TexelRun>> spots;
    const VertexSet* last_set = nullptr;
    for_each_textured_triangle(
        asset, use, width, height, [&](const TexelTriangle& t, const VertexSet& set, const std::uint32_t*) {
            if (std::exchange(last_set, &set) != &set) spots.emplace_back();
            const std::array centre{(t[0][0] + t[1][0] + t[2][0]) / 3, (t[0][1] + t[1][1] + t[2][1]) / 3};
            for (const auto& toward : {centre, t[0], t[1], t[2]}) {
                const auto at = [&](int k) { return std::lerp(centre[k], toward[k], 0.75); };
                spots.back().push_back({wrapped_texel(at(1), height, use.wrap[1]) * width +
                                            wrapped_texel(at(0), width, use.wrap[0]),
                                        1});
            }
        });
    return spots;
}

/// Mean squares, in levels of 255.
struct SquaredError {
    double colour = 0, alpha = 0;
    bool keeps_coverage = true;
    double seen = 0; ///< Texels, each by how well its colour shows.
};

double colour_squares(const Bitmap& source, const Bitmap& result, const Reading& reading, TexelRun run) {
    const std::uint8_t *a = &source.rgba[std::size_t{4} * run.first],
                       *b = &result.rgba[std::size_t{4} * run.first];
    std::int64_t red = 0, green = 0, blue = 0;
    for (const std::uint8_t* end = a + std::size_t{4} * run.count; a != end; a += 4, b += 4) {
        const std::int64_t r = a[0] - b[0], g = a[1] - b[1], bl = a[2] - b[2];
        red += r * r;
        green += g * g;
        blue += bl * bl;
    }
    const Vec3d gains{reading.gains[0], reading.gains[1], reading.gains[2]};
    return dot(gains, Vec3d{gains.x * double(red), gains.y * double(green), gains.z * double(blue)});
}

SquaredError squared_error(const Bitmap& source, const Bitmap& result, const Reading& reading,
                           std::span<const TexelRun> runs) {
    SquaredError sum;
    double seen = 0, texels = 0;
    const bool ignores_alpha = reading.gains[3] == 0 && !reading.fades_with_alpha && !reading.least_shown &&
                               !reading.needs_exact_alpha;
    for (const TexelRun run : runs) {
        texels += double{run.weight} * run.count;
        if (ignores_alpha) {
            sum.colour += run.weight * colour_squares(source, result, reading, run);
            seen = texels;
            continue;
        }
        for (std::size_t texel = run.first; texel < run.first + run.count; ++texel) {
            const std::uint8_t *a = &source.rgba[4 * texel], *b = &result.rgba[4 * texel];
            const auto square = [&](int k) {
                const float off = reading.gains[k] * float(a[k] - b[k]);
                return off * off;
            };
            const float visibility = reading.visibility(a[3]), weight = run.weight * visibility * visibility;
            sum.colour += weight * (square(0) + square(1) + square(2));
            sum.alpha += run.weight * square(3);
            seen += weight;
            if (reading.needs_exact_alpha
                    ? a[3] != b[3]
                    : reading.least_shown && (a[3] < *reading.least_shown) != (b[3] < *reading.least_shown))
                sum.keeps_coverage = false;
        }
    }
    const auto channels =
        std::count_if(reading.gains.begin(), reading.gains.end() - 1, [](float gain) { return gain > 0; });
    return {sum.colour / std::max(seen * double(channels), 1.0), sum.alpha / std::max(texels, 1.0),
            sum.keeps_coverage, seen};
}

double rms_angle_deg(const Bitmap& source, const Bitmap& result, std::span<const TexelRun> runs) {
    // Doubled, so that they are whole numbers. None is zero.
    const auto normal = [](const std::uint8_t* texel) {
        return Vector3<int>{2 * texel[0] - 255, 2 * texel[1] - 255, 2 * texel[2] - 255};
    };
    double chords = 0, texels = 0;
    for (const TexelRun run : runs) {
        double cosines = 0;
        for (std::size_t texel = run.first; texel < run.first + run.count; ++texel) {
            const Vector3<int> a = normal(&source.rgba[4 * texel]), b = normal(&result.rgba[4 * texel]);
            cosines += dot(a, b) / std::sqrt(double(dot(a, a)) * dot(b, b));
        }
        texels += double{run.weight} * run.count;
        chords += 2 * run.weight * std::max(run.count - cosines, 0.0);
    }
    return 2 * degrees_per_radian * std::asin(std::min(1.0, std::sqrt(chords / std::max(texels, 1.0)) / 2));
}

} // namespace

float Reading::visibility(std::uint8_t alpha) const {
    if (least_shown) return alpha >= *least_shown ? 1 : 0;
    return fades_with_alpha ? std::min(1.0F, float(alpha) / 128) : 1;
}

bool has_plain_materials(const Asset& asset) {
    return !is_vrm(asset) && std::ranges::all_of(used_extensions(asset), [](const std::string& name) {
        return is_known_extension(name) && name != khr_animation_pointer &&
               name != "KHR_materials_variants" && !name.starts_with("VRM");
    });
}

std::vector<Reading> readings_of(const Asset& asset, std::span<const TextureUse> uses, std::uint32_t width,
                                 std::uint32_t height) {
    const bool is_plain = has_plain_materials(asset);
    std::vector<Reading> readings;
    for (const TextureUse& use : uses) {
        Reading& reading = readings.emplace_back(channels_of(asset, use, is_plain));
        reading.spots = spots_of(asset, use, width, height);
        // An app may put a material that nothing draws on any mesh.
        const bool is_whole = !is_plain || reading.spots.empty();
        Bytes mask(std::size_t{width} * height, is_whole ? 1 : 0);
        if (!is_whole) mark_used_texels(asset, use, width, 1, mask);
        reading.area = runs_of(mask, width);
    }
    return readings;
}

double block_psnr_db(const Bitmap& source, const Bitmap& result, const Reading& reading,
                     std::span<const TexelRun> block) {
    // A few pixels of a block count for no more than their share of it.
    constexpr double least_pixels = 48;
    const SquaredError squares = squared_error(source, result, reading, block);
    return 10 * std::log10(255 * 255 /
                           std::max(squares.colour * std::min(1.0, squares.seen / least_pixels), 1e-5));
}

TexelError texel_error(const Bitmap& source, const Bitmap& result, std::span<const Reading> readings) {
    TexelError error;
    const auto measure = [&](const Reading& reading, std::span<const TexelRun> runs) {
        if (reading.is_normal) {
            error.normal_deg = std::max(error.normal_deg.value_or(0), rms_angle_deg(source, result, runs));
            return;
        }
        constexpr double exact_db = 99;
        const SquaredError squares = squared_error(source, result, reading, runs);
        error.psnr_db =
            std::min(error.psnr_db.value_or(exact_db),
                     10 * std::log10(255 * 255 / std::max({squares.colour, squares.alpha, 1e-9})));
        error.keeps_coverage &= squares.keeps_coverage;
    };
    for (const Reading& reading : readings) {
        measure(reading, reading.area);
        for (const std::vector<TexelRun>& spots : reading.spots) measure(reading, spots);
        if (reading.face_blocks.empty()) continue;
        std::vector<double> scores;
        scores.reserve(reading.face_blocks.size());
        for (const std::vector<TexelRun>& block : reading.face_blocks)
            scores.push_back(block_psnr_db(source, result, reading, block));
        const auto worst = scores.begin() + std::ssize(scores) / 100;
        std::ranges::nth_element(scores, worst);
        error.face_psnr_db = std::min(error.face_psnr_db.value_or(*worst), *worst);
    }
    return error;
}

} // namespace morphkit
