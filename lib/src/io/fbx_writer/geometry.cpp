// Vertices become control points again, and the shapes and the skin go onto those.
#include <fmt/format.h>

#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx_writer/scene.hpp"
#include "io/images/srgb.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/source_polygons.hpp"
#include "model/rig/surface.hpp"
#include <utility>

namespace morphkit::fbx_writer {
namespace {

constexpr std::uint32_t no_vertex = ~0U;

/// The meshes of one geometry as one, with their vertices numbered through.
struct Joined {
    Mesh mesh;
    std::vector<std::pair<int, int>> origins; ///< For each target, the first node and target of its name.
    Surface surface;
    const SourceMesh* source = nullptr;
    std::vector<std::uint32_t> point_of_vertex, vertex_of_point;
    Mat4 file_from_mesh;

    /// The set, and the index in it.
    std::pair<const VertexSet&, std::size_t> find(std::uint32_t vertex) const {
        const auto set =
            std::ranges::upper_bound(surface.first_vertex, vertex) - surface.first_vertex.begin() - 1;
        return {mesh.vertex_sets[set], vertex - surface.first_vertex[set]};
    }
};

void join_meshes(const Asset& asset, std::span<const int> nodes, Joined& joined) {
    Mesh& all = joined.mesh;
    for (const int node : nodes) {
        const Mesh& mesh = asset.meshes[asset.nodes[node].mesh];
        std::vector<std::size_t> places;
        for (int t = 0; t < std::ssize(mesh.targets); ++t) {
            const auto same = node == nodes[0]
                                  ? all.targets.end()
                                  : std::ranges::find(all.targets, mesh.targets[t].name, &Target::name);
            places.push_back(same - all.targets.begin());
            if (same != all.targets.end()) continue;
            all.targets.push_back(mesh.targets[t]);
            joined.origins.emplace_back(node, t);
        }
        for (Primitive primitive : mesh.primitives) {
            primitive.vertex_set += static_cast<std::uint32_t>(all.vertex_sets.size());
            all.primitives.push_back(std::move(primitive));
        }
        for (VertexSet set : mesh.vertex_sets) {
            std::vector<Shape> shapes = std::exchange(set.shapes, std::vector<Shape>(all.targets.size()));
            for (std::size_t t = 0; t < shapes.size(); ++t) set.shapes[places[t]] = std::move(shapes[t]);
            all.vertex_sets.push_back(std::move(set));
        }
    }
    for (VertexSet& set : all.vertex_sets) set.shapes.resize(all.targets.size());
}

/// Points that an edit has added follow the source's. Without a source, vertices that always coincide are one
/// point.
void number_points(Joined& joined) {
    Welding& welding = joined.surface.welding;
    const std::uint32_t count = joined.surface.first_vertex.back();
    std::vector<std::uint32_t> all(count);
    std::vector<Vec3> pulls(count);
    for (std::uint32_t v = 0; v < count && joined.source == nullptr; ++v) {
        const auto [set, index] = joined.find(all[v] = v);
        // Different weights all but surely give different sums.
        for (std::size_t slot = index * set.influences; slot < (index + 1) * set.influences; ++slot)
            pulls[v] += Vec3{std::sin(float(set.joints[slot])), std::cos(float(set.joints[slot])),
                             std::sqrt(float(set.joints[slot]))} *
                        set.weights[slot];
    }
    if (joined.source == nullptr) part_by_motion(welding, all, pulls);
    const std::size_t old_count = joined.source != nullptr ? joined.source->points.size() : 0;
    joined.vertex_of_point.assign(old_count, no_vertex);
    std::vector<std::uint32_t> added(welding.point_count, no_vertex);
    for (std::uint32_t v = 0; v < count; ++v) {
        const auto [set, index] = joined.find(v);
        std::uint32_t point = joined.source != nullptr && set.source_points[index] < old_count
                                  ? set.source_points[index]
                                  : added[welding.point_of[v]];
        if (point == no_vertex) {
            point = added[welding.point_of[v]] = static_cast<std::uint32_t>(joined.vertex_of_point.size());
            joined.vertex_of_point.push_back(v);
        }
        joined.point_of_vertex.push_back(point);
        joined.vertex_of_point[point] = std::min(joined.vertex_of_point[point], v);
    }
}

void append(std::vector<double>& numbers, Vec3d vector) {
    numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
}

/// The elements that each layer lists.
using Layers = std::map<int, std::vector<std::string>>;

Element& add_layer(Element& geometry, Layers& layers, const std::string& type, int index,
                   std::string_view name, std::string_view mapping, std::string_view reference) {
    layers[index].push_back(type);
    Element& layer = geometry.add(type, index);
    layer.add("Version", 101);
    layer.add("Name", name);
    layer.add("MappingInformationType", mapping);
    layer.add("ReferenceInformationType", reference);
    return layer;
}

/// Returns the names of the sets. Corners of one point with one value share it, so that UV shells stay whole.
std::vector<std::string> add_corner_sets(const Joined& joined, const Polygons& polygons, bool is_uv,
                                         Element& geometry, Layers& layers) {
    std::vector<std::string> names;
    for (int index = 0;; ++index) {
        const std::string semantic = fmt::format("{}_{}", is_uv ? "TEXCOORD" : "COLOR", index);
        const auto attribute_of = [&](const VertexSet& set) {
            const Attribute* own = find_attribute(set.attributes, semantic);
            return own != nullptr ? own : find_attribute(set.attributes, "_" + semantic);
        };
        if (std::ranges::none_of(joined.mesh.vertex_sets, attribute_of)) return names;
        std::vector<double> values;
        std::vector<std::int32_t> entries;
        std::map<std::pair<std::uint32_t, std::array<float, 4>>, std::int32_t> known;
        for (const std::uint32_t v : polygons.corners) {
            const auto [set, at] = joined.find(v);
            std::array<float, 4> value{1, 1, 1, 1};
            if (const Attribute* attribute = attribute_of(set))
                std::copy_n(&attribute->values[at * attribute->width], std::min(attribute->width, 4U),
                            value.begin());
            const auto [entry, is_new] = known.try_emplace({joined.point_of_vertex[v], value}, known.size());
            entries.push_back(entry->second);
            if (is_new && is_uv) values.insert(values.end(), {value[0], 1.0 - value[1]});
            if (is_new && !is_uv)
                values.insert(values.end(), {srgb_of_linear(value[0]), srgb_of_linear(value[1]),
                                             srgb_of_linear(value[2]), value[3]});
        }
        const std::vector<std::string>* given = joined.source == nullptr ? nullptr
                                                : is_uv                  ? &joined.source->uv_set_names
                                                                         : &joined.source->colour_set_names;
        names.push_back(given != nullptr && index < std::ssize(*given)
                            ? (*given)[index]
                            : fmt::format("{}{}", is_uv ? "map" : "colorSet", index + 1));
        Element& layer = add_layer(geometry, layers, is_uv ? "LayerElementUV" : "LayerElementColor", index,
                                   names.back(), "ByPolygonVertex", "IndexToDirect");
        layer.add(is_uv ? "UV" : "Colors", values);
        layer.add(is_uv ? "UVIndex" : "ColorIndex", entries);
    }
}

void add_surface(Document& document, const Joined& joined, Id model, Element& geometry) {
    std::vector<int> triangle_materials;
    for (std::uint32_t s = 0; s < joined.mesh.vertex_sets.size(); ++s)
        for (const Primitive& primitive : joined.mesh.primitives)
            if (primitive.vertex_set == s && primitive.topology == Topology::triangles)
                triangle_materials.insert(triangle_materials.end(), primitive.indices.size() / 3,
                                          primitive.material);
    Polygons polygons = polygons_of(joined.source, joined.surface.triangles, joined.point_of_vertex);
    std::vector<double> points, normals;
    for (std::size_t p = 0; p < joined.vertex_of_point.size(); ++p) {
        const std::uint32_t v = joined.vertex_of_point[p];
        append(points,
               transform_point(joined.file_from_mesh, to_double(v != no_vertex ? joined.surface.positions[v]
                                                                               : joined.source->points[p])));
    }
    std::vector<std::int32_t> indices, slots;
    std::vector<int> materials;
    for (std::size_t p = 0, first = 0; p < polygons.ends.size(); first = polygons.ends[p++]) {
        const std::span corners(&polygons.corners[first], polygons.ends[p] - first);
        if (determinant(joined.file_from_mesh) < 0) std::ranges::reverse(corners.subspan(1));
        for (const std::uint32_t v : corners)
            indices.push_back(static_cast<std::int32_t>(joined.point_of_vertex[v]));
        indices.back() = ~indices.back();
        const int material = triangle_materials[polygons.triangles[p]];
        slots.push_back(
            static_cast<std::int32_t>(std::ranges::find(materials, material) - materials.begin()));
        if (slots.back() == std::ssize(materials)) materials.push_back(material);
    }
    geometry.add("GeometryVersion", 124);
    geometry.add("Vertices", points);
    geometry.add("PolygonVertexIndex", indices);
    Layers layers;
    if (std::ranges::none_of(joined.mesh.vertex_sets,
                             [](const VertexSet& set) { return set.normals.empty(); })) {
        const Mat4 for_normals = normal_matrix(joined.file_from_mesh);
        for (const std::uint32_t v : polygons.corners) {
            const auto [set, index] = joined.find(v);
            append(normals, normalized(transform_vector(for_normals, to_double(set.normals[index]))));
        }
        add_layer(geometry, layers, "LayerElementNormal", 0, "", "ByPolygonVertex", "Direct")
            .add("Normals", normals);
    }
    add_corner_sets(joined, polygons, false, geometry, layers);
    const std::vector<std::string> uv_sets = add_corner_sets(joined, polygons, true, geometry, layers);
    if (materials.size() == 1) slots.resize(1);
    add_layer(geometry, layers, "LayerElementMaterial", 0, "",
              materials.size() == 1 ? "AllSame" : "ByPolygon", "IndexToDirect")
        .add("Materials", slots);
    for (const int material : materials) document.connect(material_id(document, material, uv_sets), model);
    for (const auto& [index, types] : layers) {
        Element& layer = geometry.add("Layer", index);
        layer.add("Version", 100);
        for (const std::string& type : types) {
            Element& entry = layer.add("LayerElement");
            entry.add("Type", type);
            entry.add("TypedIndex", index);
        }
    }
}

void add_shape(Document& document, const Joined& joined, int target, const std::string& name, Id channel) {
    const Mat4 for_normals = normal_matrix(joined.file_from_mesh);
    const double normal_stretch = std::cbrt(std::abs(determinant(for_normals)));
    std::map<std::int32_t, std::pair<Vec3, Vec3>> moved;
    for (std::size_t s = 0; s < joined.mesh.vertex_sets.size(); ++s) {
        const Shape& shape = joined.mesh.vertex_sets[s].shapes[target];
        for (std::size_t i = 0; i < shape.vertices.size(); ++i)
            moved.try_emplace(static_cast<std::int32_t>(
                                  joined.point_of_vertex[joined.surface.first_vertex[s] + shape.vertices[i]]),
                              shape.positions[i], shape.normals.empty() ? Vec3{} : shape.normals[i]);
        if (std::ranges::any_of(shape.attributes,
                                [](const Attribute& each) { return each.semantic != "TANGENT"; }))
            note_loss(document.notes, "fbx/shape-attributes",
                      "FBX shapes move only positions and normals, so those of UVs or colours are left out");
    }
    // Importers drop a shape that lists no point, and its name with it.
    if (moved.empty()) moved.try_emplace(0);
    std::vector<std::int32_t> points;
    std::vector<double> deltas, normals;
    for (const auto& [point, motion] : moved) {
        points.push_back(point);
        append(deltas, transform_vector(joined.file_from_mesh, to_double(motion.first)));
        append(normals, transform_vector(for_normals, to_double(motion.second)) / normal_stretch);
    }
    const auto [id, shape] = document.add("Geometry", name, "Geometry", "Shape");
    shape.add("Version", 100);
    shape.add("Indexes", points);
    shape.add("Vertices", deltas);
    shape.add("Normals", normals);
    document.connect(id, channel);
}

void add_shapes(Document& document, const Joined& joined, Id geometry) {
    const std::vector<Target>& targets = joined.mesh.targets;
    if (targets.empty()) return;
    const SourceMesh plain{.deformer = "blendShape"},
        &source = joined.source != nullptr && !joined.source->deformer.empty() ? *joined.source : plain;
    const auto [deformer_id, deformer] = document.add("Deformer", source.deformer, "Deformer", "BlendShape");
    deformer.add("Version", 100);
    document.connect(deformer_id, geometry);
    const bool has_prefixes = std::ranges::any_of(source.channel_names, [&](const auto& names) {
        return names.second == source.deformer + "." + names.first;
    });
    const Pose rest = default_pose(document.asset);
    for (int t = 0; t < std::ssize(targets); ++t) {
        if (targets[t].in_between_of != none) continue;
        const std::string name = targets[t].name.empty() ? fmt::format("shape{}", t) : targets[t].name;
        const auto [node, own_target] = joined.origins[t];
        const double percent = 100 * slider_value(document.asset.meshes[document.asset.nodes[node].mesh],
                                                  own_target, rest.weights[node]);
        std::map<double, int> stops{{100, t}};
        for (int other = 0; other < std::ssize(targets); ++other)
            if (targets[other].in_between_of == t) stops[100.0F * targets[other].in_between_at] = other;
        const auto given = source.channel_names.find(name);
        const auto [id, channel] = document.add("Deformer",
                                                given != source.channel_names.end() ? given->second
                                                : has_prefixes ? source.deformer + "." + name
                                                               : name,
                                                "SubDeformer", "BlendShapeChannel");
        std::vector<double> full_weights;
        for (const auto& [at, target] : stops) {
            full_weights.push_back(at);
            add_shape(document, joined, target, target == t ? name : targets[target].name, id);
        }
        channel.add("Version", 100);
        channel.property("DeformPercent", "Number", "", "A", percent);
        channel.add("DeformPercent", percent);
        channel.add("FullWeights", full_weights);
        document.connect(id, deformer_id);
        document.sliders.push_back({id, node, own_target});
    }
}

/// A joint has one bind pose in FBX, and a skinned mesh stands where its node does. glTF asks neither.
/// Returns what must be baked into the points for both to hold.
Mat4 settle_bind_pose(Document& document, int node) {
    const Asset& asset = document.asset;
    const Skin& skin = asset.skins[asset.nodes[node].skin];
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    const auto known =
        std::ranges::find_if(skin.joints, [&](int joint) { return document.bind_pose.contains(joint); });
    const Mat4 at_bind = known != skin.joints.end()
                             ? document.bind_pose[*known] * skin.inverse_binds[known - skin.joints.begin()]
                         : asset.source.settings.empty() ? world[skin.joints[0]] * skin.inverse_binds[0]
                                                         : world[node];
    for (std::size_t j = 0; j < skin.joints.size(); ++j)
        document.bind_pose.try_emplace(skin.joints[j], at_bind * inverse(skin.inverse_binds[j]));
    document.bind_pose.try_emplace(node, world[node]);
    const Mat4 baked = inverse(world[node]) * at_bind;
    const auto is_near = [](double a, double b) { return std::abs(a - b) < 1e-5; };
    return std::ranges::equal(baked.values, Mat4{}.values, is_near) ? Mat4{} : baked;
}

void add_skin(Document& document, const Joined& joined, int node, const Mat4& baked, Id geometry) {
    const Skin& skin = document.asset.skins[document.asset.nodes[node].skin];
    std::vector<std::map<std::int32_t, double>> weights(skin.joints.size());
    for (std::int32_t point = 0; point < std::ssize(joined.vertex_of_point); ++point) {
        if (joined.vertex_of_point[point] == no_vertex) continue;
        const auto [set, index] = joined.find(joined.vertex_of_point[point]);
        for (std::size_t slot = index * set.influences; slot < (index + 1) * set.influences; ++slot)
            if (set.weights[slot] > 0) weights[set.joints[slot]][point] += set.weights[slot];
    }
    const auto [skin_id, deformer] = document.add("Deformer", skin.name, "Deformer", "Skin");
    deformer.add("Version", 101);
    deformer.add("Link_DeformAcuracy", 50.0);
    document.connect(skin_id, geometry);
    for (std::size_t j = 0; j < skin.joints.size(); ++j) {
        const Mat4 bone_from_mesh = skin.inverse_binds[j] * inverse(baked), unit = document.space.matrix();
        std::vector<std::int32_t> points;
        std::vector<double> shares;
        for (const auto& [point, share] : weights[j]) {
            points.push_back(point);
            shares.push_back(share);
        }
        const auto [id, cluster] =
            document.add("Deformer", document.asset.nodes[skin.joints[j]].name, "SubDeformer", "Cluster");
        cluster.add("Version", 100);
        cluster.add("UserData", "", "");
        if (!points.empty()) cluster.add("Indexes", points);
        if (!points.empty()) cluster.add("Weights", shares);
        cluster.add("Transform", inverse(unit) * bone_from_mesh * unit);
        cluster.add("TransformLink", document.in_file(document.bind_pose[node] * inverse(bone_from_mesh)));
        document.connect(id, skin_id);
        document.connect(document.models[skin.joints[j]], id);
    }
}

} // namespace

double slider_value(const Mesh& mesh, int target, std::span<const float> weights) {
    double value = weights[target];
    for (std::size_t t = 0; t < mesh.targets.size(); ++t)
        if (mesh.targets[t].in_between_of == target) value += weights[t] * mesh.targets[t].in_between_at;
    return value;
}

void add_geometry(Document& document, std::span<const int> nodes) {
    const Node& node = document.asset.nodes[nodes[0]];
    const Mesh& mesh = document.asset.meshes[node.mesh];
    Joined joined{.source = source_of(document.asset, mesh)};
    join_meshes(document.asset, nodes, joined);
    if (std::erase_if(joined.mesh.primitives,
                      [](const Primitive& each) { return each.topology != Topology::triangles; }) > 0)
        note_loss(document.notes, "fbx/loose-edges",
                  fmt::format("the points and lines of mesh \"{}\" are left out", printable(mesh.name)));
    for (const VertexSet& set : joined.mesh.vertex_sets)
        for (const Attribute& attribute : set.attributes)
            if (!matches_glob(attribute.semantic, "*TEXCOORD_*") &&
                !matches_glob(attribute.semantic, "*COLOR_*"))
                note_loss(document.notes, "fbx/attribute",
                          fmt::format("the attribute {} is left out", printable(attribute.semantic)));
    joined.surface = surface_of(joined.mesh);
    if (joined.surface.triangles.empty()) return;
    number_points(joined);
    const bool is_skinned =
        node.skin != none && std::ranges::any_of(mesh.vertex_sets, &VertexSet::influences);
    const Mat4 baked = is_skinned ? settle_bind_pose(document, nodes[0]) : Mat4{};
    joined.file_from_mesh = inverse(document.space.matrix()) * baked;
    const auto [id, geometry] = document.add("Geometry", mesh.name, "Geometry", "Mesh");
    document.connect(id, document.models[nodes[0]]);
    add_surface(document, joined, document.models[nodes[0]], geometry);
    add_shapes(document, joined, id);
    if (is_skinned) add_skin(document, joined, nodes[0], baked, id);
}

} // namespace morphkit::fbx_writer
