#include "ops/preview/page_geometry.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/core/parallel.hpp"
#include "io/images/encode.hpp"
#include "io/images/srgb.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

Json colour_json(Colour colour) {
    return {short_number(colour.rgb.x), short_number(colour.rgb.y), short_number(colour.rgb.z),
            short_number(colour.opacity)};
}

/// One for each part, material and plain colour. A vertex may lie between several, so it holds none of them.
void add_draws(const Portrait& portrait, Pack& pack, Json& data) {
    const FlatRig& rig = portrait.rig;
    const Paint& paint = portrait.paint;
    const auto is_eyeball = [&](std::size_t t) {
        return !paint.ball_directions.empty() &&
               std::ranges::all_of(std::span(&rig.triangles[3 * t], 3),
                                   [&](std::uint32_t v) { return paint.ball_directions[v] != Vec3{}; });
    };
    using Plain = std::optional<std::array<float, 3>>;
    std::map<std::tuple<const FlatPart*, int, Plain>, std::vector<std::size_t>> groups;
    for (std::size_t t = 0; t < rig.triangle_materials.size(); ++t) {
        const Vec3 rgb = paint.triangles[t].rgb;
        groups[{&part_of(rig, rig.triangles[3 * t]), rig.triangle_materials[t],
                is_eyeball(t) ? Plain() : Plain({rgb.x, rgb.y, rgb.z})}]
            .push_back(t);
    }
    std::vector<std::uint32_t> corners;
    for (const auto& [key, triangles] : groups) {
        const auto& [part, material, plain] = key;
        Json& draw = data["draws"].emplace_back(Json{{"mesh", part->name},
                                                     {"material", material},
                                                     {"first", corners.size()},
                                                     {"count", 3 * triangles.size()},
                                                     {"colour", colour_json(paint.triangles[triangles[0]])},
                                                     {"isEyeball", !plain},
                                                     {"surface", nullptr}});
        if (const SurfaceLook* surface = paint.surfaces ? paint.surfaces->at(rig, triangles[0]) : nullptr)
            draw["surface"] = {{"factor", colour_json(surface->factor)},
                               {"image", surface->image},
                               {"wrap", surface->wrap},
                               {"isBlended", surface->mode == AlphaMode::blend},
                               {"cutoff", surface->mode == AlphaMode::mask ? surface->cutoff : 0},
                               {"isDoubleSided", surface->is_double_sided},
                               {"isUnlit", surface->is_unlit}};
        for (const std::size_t t : triangles)
            corners.insert(corners.end(), &rig.triangles[3 * t], &rig.triangles[3 * t] + 3);
    }
    std::vector<Vec3> directions = paint.ball_directions;
    directions.resize(rig.positions.size());
    data.update(
        {{"triangles", pack.add<std::uint32_t>(corners)}, {"ballDirections", pack.add<float>(directions)}});
}

/// A file that a browser reads, and that is small enough to send.
Bytes page_image(const Image& image, const Bitmap& bitmap) {
    constexpr std::size_t most_bytes = 1'000'000;
    constexpr double longest_side = 2048;
    constexpr int quality = 85;
    const double scale = std::min(1.0, longest_side / std::max(bitmap.width, bitmap.height));
    if (scale == 1 && image.bytes.size() <= most_bytes && !image.mime_type.empty()) return image.bytes;
    const auto side = [&](std::uint32_t size) {
        return std::max(1U, static_cast<std::uint32_t>(size * scale));
    };
    return encode_lossy_webp(
        to_yuv(scale == 1 ? bitmap : resized(bitmap, side(bitmap.width), side(bitmap.height))), quality);
}

void add_surfaces(const Asset& asset, const Portrait& portrait, Pack& pack, Json& data) {
    const Surfaces absent, &surfaces = portrait.paint.surfaces ? *portrait.paint.surfaces : absent;
    std::vector<Bytes> files(surfaces.textures.size());
    parallel_for(files.size(), [&](std::size_t i) {
        if (const std::optional<Texture>& texture = surfaces.textures[i])
            files[i] = page_image(asset.images[i], texture->image());
    });
    data["images"] = Json::array();
    for (const Bytes& file : files) data["images"].push_back(pack.add<std::uint8_t>(file));
    std::vector<std::uint8_t> tints(4 * portrait.rig.positions.size());
    for (std::size_t i = 0; i < 4 * surfaces.tints.size(); ++i) {
        const Colour& tint = surfaces.tints[i / 4];
        tints[i] = static_cast<std::uint8_t>(
            std::lround(255 * (i % 4 < 3 ? srgb_of_linear(tint.rgb[i % 4]) : tint.opacity)));
    }
    std::vector<Uv> uvs = surfaces.uvs;
    uvs.resize(portrait.rig.positions.size());
    data.update({{"tints", pack.add<std::uint8_t>(tints)}, {"uvs", pack.add<float>(uvs)}});
}

} // namespace

void add_geometry(const Asset& asset, const Portrait& portrait, Pack& pack, Json& data) {
    const FlatRig& rig = portrait.rig;
    add_draws(portrait, pack, data);
    add_surfaces(asset, portrait, pack, data);
    Welding welding = portrait.anatomy ? portrait.anatomy->welding : weld_by_position(rig.positions);
    part_at_creases(welding, rig.normals);
    std::vector<std::uint8_t> is_skin(rig.positions.size(), 1);
    for (std::size_t v = 0; portrait.anatomy && v < is_skin.size(); ++v)
        is_skin[v] = portrait.anatomy->tissues[v] == Tissue::skin ? 1 : 0;
    const Framing& framing = portrait.framing;
    data.update({{"positions", pack.add<float>(rig.positions)},
                 {"normals", pack.add<float>(rig.normals)},
                 {"isSkin", pack.add<std::uint8_t>(is_skin)},
                 {"points", pack.add<std::uint32_t>(welding.point_of)},
                 {"framing",
                  {{"centre", vector_json(framing.centre)},
                   {"extent", framing.extent},
                   {"up", vector_json(framing.up)},
                   {"forward", vector_json(framing.forward)}}}});
}

Json deltas_json(const Shape& shape, Pack& pack) {
    const float scale = largest_delta(shape) / 32767;
    std::vector<std::uint32_t> steps;
    std::vector<std::int16_t> deltas;
    std::vector<std::int8_t> turns;
    for (std::uint32_t i = 0, last = 0; i < shape.vertices.size() && scale > 0; ++i) {
        steps.push_back(shape.vertices[i] - std::exchange(last, shape.vertices[i]));
        for (std::size_t k = 0; k < 3; ++k) {
            deltas.push_back(static_cast<std::int16_t>(std::lround(shape.positions[i][k] / scale)));
            if (!shape.normals.empty())
                turns.push_back(
                    static_cast<std::int8_t>(std::lround(std::clamp(shape.normals[i][k], -2.0F, 2.0F) * 63)));
        }
    }
    return {{"scale", scale},
            {"steps", pack.add<std::uint32_t>(steps)},
            {"deltas", pack.add<std::int16_t>(deltas)},
            {"turns", pack.add<std::int8_t>(turns)}};
}

} // namespace morphkit
