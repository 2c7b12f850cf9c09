#include "io/gltf/read_mesh.hpp"

#include <numeric>

#include "io/gltf/accessors.hpp"
#include "io/gltf/read_vertices.hpp"

namespace morphkit::gltf {
namespace {

constexpr std::uint64_t triangle_list = 4, triangle_strip = 5, triangle_fan = 6;

std::vector<std::uint32_t> as_triangle_list(const std::vector<std::uint32_t>& run, bool is_fan) {
    std::vector<std::uint32_t> corners;
    for (std::size_t i = 0; i + 2 < run.size(); ++i) {
        const std::uint32_t a = run[is_fan ? 0 : i], b = run[i + 1], c = run[i + 2];
        if (a == b || b == c || a == c) continue;
        const bool is_flipped = !is_fan && i % 2 == 1;
        corners.insert(corners.end(), {a, is_flipped ? c : b, is_flipped ? b : c});
    }
    return corners;
}

/// Removes `key` from the object's member `holder`, and the holder too once it is empty.
Json take_nested(Json& object, const char* holder, const char* key) {
    if (!member(object, holder).contains(key)) return {};
    Json value = std::move(object[holder][key]);
    object[holder].erase(key);
    if (object[holder].empty()) object.erase(holder);
    return value;
}

void read_indices(const Document& document, const Json& json, std::size_t vertex_count,
                  Primitive& primitive) {
    const std::uint64_t mode = size_member(json, "mode", triangle_list);
    if (mode > triangle_fan) fail("the mode {} is unknown", mode);
    if (const int accessor = document.optional_index(member(json, "indices"), "accessors");
        accessor != none) {
        primitive.indices = read_integers(document, accessor);
    } else {
        primitive.indices.resize(vertex_count);
        std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
    }
    if (mode > triangle_list) primitive.indices = as_triangle_list(primitive.indices, mode != triangle_strip);
    primitive.topology = static_cast<Topology>(std::min(mode, triangle_list));
    if (mode == triangle_list) primitive.indices.resize(primitive.indices.size() / 3 * 3);
}

Primitive read_primitive(const Document& document, Json json, std::map<std::string, std::uint32_t>& set_of,
                         Mesh& mesh) {
    const Json& draco_json = member(member(json, "extensions"), khr_draco);
    std::optional<DracoMesh> draco;
    if (!draco_json.is_null())
        draco = draco_decode(
            document.views()[document.index(member(draco_json, "bufferView"), "bufferViews")].bytes);

    const std::string key = dump_json(member(json, "attributes")) + dump_json(member(json, "targets")) +
                            dump_json(draco_json) +
                            dump_json(member(member(json, "extensions"), morphkit_predictive));
    const auto [entry, is_new] = set_of.try_emplace(key, mesh.vertex_sets.size());
    if (is_new) mesh.vertex_sets.push_back(read_vertex_set(document, json, draco ? &*draco : nullptr));
    const std::size_t vertex_count = mesh.vertex_sets[entry->second].positions.size();

    Primitive primitive{.vertex_set = entry->second,
                        .material = document.optional_index(member(json, "material"), "materials")};
    if (draco)
        primitive.indices = std::move(draco->triangles);
    else
        read_indices(document, json, vertex_count, primitive);
    for (const std::uint32_t index : primitive.indices)
        if (index >= vertex_count) fail("the index {} is past its {} vertices", index, vertex_count);

    take_nested(json, "extensions", khr_draco);
    take_nested(json, "extensions", morphkit_predictive);
    take_nested(json, "extras", "targetNames");
    primitive.kept = kept_without(json, {"attributes", "targets", "indices", "material", "mode"});
    return primitive;
}

/// Names are in the mesh's extras, in a primitive's (VRM 0.x) or on the accessors (FBX2glTF).
Json target_names(const Document& document, const Json& mesh) {
    const auto in_extras = [](const Json& object) -> const Json& {
        return member(member(object, "extras"), "targetNames");
    };
    if (in_extras(mesh).is_array() && !in_extras(mesh).empty()) return in_extras(mesh);
    for (const Json& primitive : mesh["primitives"])
        if (in_extras(primitive).is_array() && !in_extras(primitive).empty()) return in_extras(primitive);
    Json names = Json::array();
    for (const Json& target : array_member(mesh["primitives"][0], "targets")) {
        const int accessor = document.optional_index(member(target, "POSITION"), "accessors");
        names.push_back(accessor == none ? "" : name_of(document.list("accessors")[accessor]));
    }
    return names;
}

void read_in_betweens(const Json& list, std::vector<Target>& targets) {
    for (const Json& entry : list) {
        const std::uint64_t target = size_member(entry, "target"), main = size_member(entry, "of");
        // Another tool may have removed targets and left the extras.
        if (target >= targets.size() || main >= targets.size() || target == main) continue;
        targets[target].in_between_of = static_cast<int>(main);
        targets[target].in_between_at = entry.at("at").get<float>();
    }
}

} // namespace

Mesh read_mesh(const Document& document, const Json& mesh_json) {
    Mesh mesh{.name = name_of(mesh_json)};
    std::map<std::string, std::uint32_t> set_of;
    for (const Json& primitive : array_member(mesh_json, "primitives"))
        mesh.primitives.push_back(within("primitive", mesh.primitives.size(),
                                         [&] { return read_primitive(document, primitive, set_of, mesh); }));
    if (mesh.primitives.empty()) fail("it has no primitives");

    for (const VertexSet& set : mesh.vertex_sets)
        mesh.targets.resize(std::max(mesh.targets.size(), set.shapes.size()));
    for (VertexSet& set : mesh.vertex_sets) set.shapes.resize(mesh.targets.size());
    const Json names = target_names(document, mesh_json);
    const Json& weights = array_member(mesh_json, "weights");
    for (std::size_t t = 0; t < mesh.targets.size(); ++t) {
        if (t < names.size() && names[t].is_string()) mesh.targets[t].name = names[t];
        if (t < weights.size()) mesh.targets[t].default_weight = weights[t];
        if (!std::isfinite(mesh.targets[t].default_weight)) fail("weight {} is not finite", t);
    }

    Json rest = parse_kept(kept_without(mesh_json, {"name", "primitives", "weights"}));
    take_nested(rest, "extras", "targetNames");
    read_in_betweens(take_nested(rest, "extras", "targetInBetweens"), mesh.targets);
    mesh.kept = dump_kept(rest);
    return mesh;
}

} // namespace morphkit::gltf
