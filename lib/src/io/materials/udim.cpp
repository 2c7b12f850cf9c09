#include "io/materials/udim.hpp"

#include <algorithm>
#include <map>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

constexpr int first_tile = 1001, tiles_a_row = 10, most_rows = 100;

/// Where the file's name has its tile, and how many letters stand for it. Zero if it has none.
std::pair<std::size_t, std::size_t> tile_in_name(const std::string& path) {
    const std::string name = lower_case(file_name_of(path));
    const std::size_t start = path.size() - name.size();
    if (const std::size_t at = name.find("<udim>"); at != std::string::npos) return {start + at, 6};
    for (const char* numbered : {".1001.", "_1001."})
        if (const std::size_t at = name.rfind(numbered); at != std::string::npos) return {start + at + 1, 4};
    return {};
}

/// The UV set of the material's tiled maps, or `none`.
int tiled_uv_set(const SourceMaterial& material) {
    for (const MapSlot slot : map_slots)
        if (const std::optional<SourceTexture>& map = material.*slot;
            map && !map->paths.empty() && tile_in_name(map->paths[0]).second > 0)
            return map->uv_set;
    return none;
}

SourceMaterial for_tile(SourceMaterial material, int tile, TextureFiles& files) {
    for (const MapSlot slot : map_slots) {
        std::optional<SourceTexture>& map = material.*slot;
        if (!map) continue;
        SourceTexture tiled = *map;
        bool has_token = false;
        for (std::string& path : tiled.paths)
            if (const auto [at, length] = tile_in_name(path); length > 0) {
                has_token |= path[at] == '<';
                path.replace(at, length, std::to_string(tile));
            }
        // A name may hold 1001 by chance. Then there are no other tiles, and the one image repeats.
        const auto exists = [&](const std::string& path) { return files.find(path).has_value(); };
        if (tiled.paths == map->paths || !(has_token || std::ranges::any_of(tiled.paths, exists))) continue;
        tiled.clamps = {};
        if (tile != first_tile) tiled.embedded = {};
        map = std::move(tiled);
    }
    return material;
}

std::map<int, std::vector<std::uint32_t>> triangles_by_tile(const Primitive& primitive,
                                                            const Attribute* uvs) {
    if (uvs == nullptr) return {{first_tile, primitive.indices}};
    std::map<int, std::vector<std::uint32_t>> tiles;
    for (std::size_t at = 0; at < primitive.indices.size(); at += 3) {
        const std::span corners(&primitive.indices[at], 3);
        double u = 0, v = 0;
        for (const std::size_t corner : corners) {
            u += uvs->values[2 * corner] / 3.0;
            v += (1 - uvs->values[2 * corner + 1]) / 3.0;
        }
        const int tile = first_tile + static_cast<int>(std::clamp<double>(u, 0, tiles_a_row - 1)) +
                         tiles_a_row * static_cast<int>(std::clamp<double>(v, 0, most_rows - 1));
        for (const std::uint32_t corner : corners) tiles[tile].push_back(corner);
    }
    return tiles;
}

} // namespace

void split_udim_tiles(std::vector<SourceMaterial>& materials, TextureFiles& files, Loaded& loaded) {
    const std::vector<SourceMaterial> given = materials;
    std::vector<std::map<int, int>> material_of_tile(given.size());
    const auto material_for = [&](int whole, int tile) {
        std::map<int, int>& tiles = material_of_tile[whole];
        if (tiles.contains(tile)) return tiles[tile];
        const int index = tiles.empty() ? whole : static_cast<int>(materials.size());
        if (index != whole) materials.emplace_back();
        materials[index] = for_tile(given[whole], tile, files);
        if (index != whole) materials[index].name += fmt::format(".{}", tile);
        return tiles[tile] = index;
    };
    for (Mesh& mesh : loaded.asset.meshes) {
        std::vector<Primitive> primitives;
        for (Primitive& primitive : mesh.primitives) {
            const int uv_set = primitive.material == none ? none : tiled_uv_set(given[primitive.material]);
            if (uv_set == none) {
                primitives.push_back(std::move(primitive));
                continue;
            }
            const Attribute* uvs = find_attribute(mesh.vertex_sets[primitive.vertex_set].attributes,
                                                  fmt::format("TEXCOORD_{}", uv_set));
            for (auto& [tile, indices] : triangles_by_tile(primitive, uvs))
                primitives.push_back({primitive.vertex_set, Topology::triangles, std::move(indices),
                                      material_for(primitive.material, tile)});
        }
        const bool is_split = primitives.size() > mesh.primitives.size();
        mesh.primitives = std::move(primitives);
        if (is_split) unshare_vertex_sets(mesh);
    }
    for (std::size_t m = 0; m < given.size(); ++m)
        if (const std::size_t tiles = material_of_tile[m].size(); tiles > 0)
            loaded.notes.push_back(
                {Note::Kind::info, "material/udim",
                 fmt::format("material \"{}\": its triangles use {}, with a material for each",
                             printable(given[m].name), counted(tiles, "UDIM tile"))});
}

} // namespace morphkit
