#include "ops/compress/merge/atlas.hpp"

#include <algorithm>
#include <numeric>

#define STB_RECT_PACK_IMPLEMENTATION
#define STBRP_STATIC
#include <stb_rect_pack.h>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/bounds.hpp"
#include "io/images/image_info.hpp"
#include "model/rig/shapes.hpp"
#include "ops/compress/merge/surface_maps.hpp"
#include "ops/compress/textures/readings.hpp"

namespace morphkit::merging {
namespace {

/// Texels around each tile, which keep its neighbours out of the first three mipmaps.
constexpr int gutter = 8;
/// Tiles lie on the codecs' blocks.
constexpr int tile_step = 16;

/// Of the piece's UVs, as its maps read them.
Bounds uv_bounds(const Piece& piece, const TextureUse& use) {
    Bounds box;
    const Attribute& uvs = *find_attribute(piece.vertices.attributes, "TEXCOORD_0");
    for (std::size_t at = 0; at < uvs.values.size(); at += uvs.width) {
        const auto [u, v] = use.transformed(uvs.values[at], uvs.values[at + 1]);
        box.add({float(u), float(v), 0});
    }
    return box;
}

/// A shell that is turned inside out draws an outline, and would hide all if its other side were drawn.
bool is_inside_out(const Piece& piece) {
    const std::vector<Vec3>& at = piece.vertices.positions;
    const Vec3 centre = bounds_of(at).centre();
    double volume = 0, unsigned_volume = 0;
    for (std::size_t i = 0; i < piece.indices.size(); i += 3) {
        const float part = dot(at[piece.indices[i]] - centre,
                               cross(at[piece.indices[i + 1]] - centre, at[piece.indices[i + 2]] - centre));
        volume += part;
        unsigned_volume += std::abs(part);
    }
    return volume < -0.7 * unsigned_volume;
}

/// The part of one material's maps that its pieces use.
struct Tile {
    SurfaceMaps maps;
    Bounds uvs;
    bool is_on_face = false;
    std::array<int, 2> texels{}, first{}, size{},
        place{}; ///< In one unit of UV; its first texel and size there; its place in the atlas.

    void set_scale(double scale) {
        for (std::size_t k = 0; k < 2; ++k) {
            texels[k] = std::max(1, static_cast<int>(std::lround(maps.resolution()[k] * scale)));
            first[k] = static_cast<int>(std::floor(uvs.min[k] * float(texels[k]))) - gutter;
            const int end = static_cast<int>(std::ceil(uvs.max[k] * float(texels[k]))) + gutter;
            size[k] = (end - first[k] + tile_step - 1) / tile_step * tile_step;
        }
    }
};

/// The smallest rectangle that the tiles fit, or zeros. Sets their places.
std::array<int, 2> place_tiles(std::map<int, Tile>& tiles, int largest_side) {
    std::array<int, 2> best{};
    for (int width = largest_side / tile_step; width > 0; --width) {
        std::vector<stbrp_rect> rectangles;
        rectangles.reserve(tiles.size());
        for (const auto& [material, tile] : tiles)
            rectangles.push_back(
                {.id = material, .w = tile.size[0] / tile_step, .h = tile.size[1] / tile_step});
        std::vector<stbrp_node> nodes(width);
        stbrp_context packer;
        stbrp_init_target(&packer, width, largest_side / tile_step, nodes.data(), width);
        if (stbrp_pack_rects(&packer, rectangles.data(), static_cast<int>(rectangles.size())) == 0) continue;
        std::array<int, 2> size{};
        for (const stbrp_rect& each : rectangles)
            size = {std::max(size[0], tile_step * (each.x + each.w)),
                    std::max(size[1], tile_step * (each.y + each.h))};
        if (best[0] > 0 && size[0] * size[1] > best[0] * best[1]) continue;
        best = size;
        for (const stbrp_rect& each : rectangles)
            tiles.at(each.id).place = {tile_step * each.x, tile_step * each.y};
    }
    return best;
}

std::array<int, 2> fit_tiles(std::map<int, Tile>& tiles, int largest_side, std::vector<Note>& notes) {
    constexpr double step = 0.95, least_beside_face = 0.35, least_scale = 0.01;
    for (double face = 1, body = 1; face > least_scale;
         body *= step, face = std::min(1.0, body / least_beside_face)) {
        for (auto& [material, tile] : tiles) tile.set_scale(tile.is_on_face ? face : body);
        const std::array<int, 2> size = place_tiles(tiles, largest_side);
        if (size[0] == 0) continue;
        if (body < 1)
            notes.push_back({Note::Kind::info, "merge/shrunk",
                             fmt::format("to fit an atlas of {} texels, the face's textures keep {:.0f}% of "
                                         "their width, and the others {:.0f}%",
                                         largest_side, 100 * face, 100 * body)});
        return size;
    }
    fail(ErrorCode::invalid_options, "its {} materials do not fit an atlas of {} texels", tiles.size(),
         largest_side);
}

/// Adds the image and a texture of it, and returns a reference to that.
Json add_atlas_image(Asset& asset, Json& root, const std::map<int, Tile>& tiles, std::array<int, 2> size,
                     Map map) {
    Bitmap atlas{std::uint32_t(size[0]), std::uint32_t(size[1]),
                 Bytes(std::size_t{4} * size[0] * size[1], 255)};
    std::vector<const Tile*> all;
    all.reserve(tiles.size());
    for (const auto& entry : tiles) all.push_back(&entry.second);
    parallel_for(all.size(), [&](std::size_t t) {
        const Tile& tile = *all[t];
        const Bitmap part = tile.maps.baked(asset, map, tile.texels, tile.first, tile.size);
        for (std::size_t y = 0; y < part.height; ++y)
            std::copy_n(&part.rgba[4 * y * part.width], 4 * part.width,
                        &atlas.rgba[4 * ((tile.place[1] + y) * atlas.width + tile.place[0])]);
    });
    constexpr std::array names{"colour", "roughness", "normal", "emissive"};
    constexpr int trilinear = 9987;
    root["samplers"].push_back(
        {{"minFilter", trilinear}, {"wrapS", int(Wrap::clamp)}, {"wrapT", int(Wrap::clamp)}});
    root["textures"].push_back({{"source", asset.images.size()}, {"sampler", root["samplers"].size() - 1}});
    asset.images.push_back({fmt::format("atlas_{}_{}", asset.materials.size(), names[std::size_t(map)]),
                            "image/png", encode_png(atlas)});
    return {{"index", root["textures"].size() - 1}};
}

/// A map in which all tiles are one and the same colour stays a factor.
Json atlas_material(Asset& asset, const std::map<int, Tile>& tiles, std::array<int, 2> size) {
    Json root = parse_kept(asset.kept);
    const SurfaceMaps& model = tiles.begin()->second.maps;
    Json material = Json::object();
    if (model.json().contains("extensions")) material["extensions"] = model.json()["extensions"];
    Json& pbr = material["pbrMetallicRoughness"] = Json::object();
    const auto any = [&](const auto& holds) {
        return std::ranges::any_of(tiles, [&](const auto& entry) { return holds(entry.second.maps); });
    };
    const auto varies = [&](Map map) {
        return any([&](const SurfaceMaps& maps) {
            return maps.has_image(map) || maps.factors(map) != model.factors(map);
        });
    };
    const auto image = [&](Map map) { return add_atlas_image(asset, root, tiles, size, map); };
    if (varies(Map::colour) || any([](const SurfaceMaps& maps) { return maps.alpha_mode() == "MASK"; }))
        pbr["baseColorTexture"] = image(Map::colour);
    else
        pbr["baseColorFactor"] = model.factors(Map::colour);
    if (varies(Map::roughness))
        pbr["metallicRoughnessTexture"] = image(Map::roughness);
    else
        pbr.update({{"roughnessFactor", model.factors(Map::roughness)[1]},
                    {"metallicFactor", model.factors(Map::roughness)[2]}});
    if (any([](const SurfaceMaps& maps) { return maps.json().contains("occlusionTexture"); }))
        material["occlusionTexture"] = pbr["metallicRoughnessTexture"];
    if (any([](const SurfaceMaps& maps) { return maps.has_image(Map::normal); }))
        material["normalTexture"] = image(Map::normal);
    if (varies(Map::emissive))
        material.update({{"emissiveTexture", image(Map::emissive)}, {"emissiveFactor", {1, 1, 1}}});
    else if (model.json().contains("emissiveFactor"))
        material["emissiveFactor"] = model.json()["emissiveFactor"];
    asset.kept = dump_kept(root);
    return material;
}

void point_at_tile(Piece& piece, const Tile& tile, std::array<int, 2> size) {
    const Attribute* old = find_attribute(piece.vertices.attributes, "TEXCOORD_0");
    Attribute uvs{"TEXCOORD_0", 2};
    for (std::size_t v = 0; v < piece.vertices.positions.size(); ++v) {
        const std::array<double, 2> at =
            tile.maps.uses().empty() ? std::array<double, 2>{}
                                     : tile.maps.uses()[0].transformed(old->values[old->width * v],
                                                                       old->values[old->width * v + 1]);
        for (std::size_t k = 0; k < 2; ++k)
            uvs.values.push_back(
                static_cast<float>((at[k] * tile.texels[k] - tile.first[k] + tile.place[k]) / size[k]));
    }
    std::erase_if(piece.vertices.attributes,
                  [](const Attribute& attribute) { return attribute.semantic == "TEXCOORD_0"; });
    piece.vertices.attributes.push_back(std::move(uvs));
}

} // namespace

AtlasKind atlas_kind(const Asset& asset, const Piece& piece) {
    constexpr float widest_uvs = 1.5F;
    const SurfaceMaps maps(asset, piece.material);
    const auto alone = [&](std::string obstacle) {
        return AtlasKind{"material " + std::to_string(piece.material), std::move(obstacle)};
    };
    if (!has_plain_materials(asset)) return alone("VRM, or another extension, refers to its material");
    for (const TextureUse& use : maps.uses()) {
        const TextureUse& first = maps.uses()[0];
        const std::optional<ImageInfo> info = image_info(asset.images[use.image].bytes);
        if (use.slot.starts_with("/extensions"))
            return alone("its material has maps that an atlas does not hold");
        if (!info || info->mime_type == "image/ktx2") return alone("a texture of it cannot be decoded");
        if (use.uv_set != 0 || find_attribute(piece.vertices.attributes, "TEXCOORD_0") == nullptr ||
            use.rotation != 0 || use.offset != first.offset || use.scale != first.scale ||
            use.scale[0] <= 0 || use.scale[1] <= 0)
            return alone("its maps do not share one set of upright UVs");
        if (const Vec3 span = uv_bounds(piece, use).size(); !(span.x <= widest_uvs && span.y <= widest_uvs))
            return alone("its texture is tiled");
    }
    const bool is_outline =
        member(maps.json(), "doubleSided") != true && is_inside_out(piece) && !piece.is_on_face;
    return {fmt::format("{} {} {}", maps.alpha_mode() == "BLEND", is_outline,
                        dump_json(member(maps.json(), "extensions")))};
}

void pack_atlas(Asset& asset, std::span<const std::vector<Piece*>> draws, std::uint32_t largest_side,
                std::vector<Note>& notes) {
    std::map<int, Tile> tiles;
    for (const std::vector<Piece*>& draw : draws)
        for (const Piece* piece : draw) {
            Tile& tile = tiles.try_emplace(piece->material, Tile{{asset, piece->material}}).first->second;
            const Bounds own =
                tile.maps.uses().empty() ? Bounds{{}, {}} : uv_bounds(*piece, tile.maps.uses()[0]);
            tile.uvs.add(own.min);
            tile.uvs.add(own.max);
            tile.is_on_face = tile.is_on_face || piece->is_on_face;
        }
    const std::array<int, 2> size = fit_tiles(tiles, static_cast<int>(largest_side), notes);
    const Json shared = atlas_material(asset, tiles, size);
    for (const std::vector<Piece*>& draw : draws) {
        Json material = shared;
        for (Piece* piece : draw) {
            const Tile& tile = tiles.at(piece->material);
            if (tile.maps.alpha_mode() != "OPAQUE") material["alphaMode"] = tile.maps.alpha_mode();
            if (member(tile.maps.json(), "doubleSided") == true) material["doubleSided"] = true;
            point_at_tile(*piece, tile, size);
            piece->material = static_cast<int>(asset.materials.size());
        }
        asset.materials.push_back({"merged_" + draw[0]->name, dump_kept(material)});
    }
}

} // namespace morphkit::merging
