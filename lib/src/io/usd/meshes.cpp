// A node's vertex sets become one mesh, with a subset for each material. Its points are glTF's vertices, so
// that normals and UVs lie on points, as the normals of USD's blend shapes must.
#include <algorithm>
#include <numeric>

#include "base/core/text.hpp"
#include "base/geometry/bounds.hpp"
#include "base/geometry/transform.hpp"
#include "io/usd/stage.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit::usd {
namespace {

bool has_normals(const Mesh& mesh) {
    return std::ranges::none_of(mesh.vertex_sets, [](const VertexSet& set) { return set.normals.empty(); });
}

void add_corner_data(Stage& stage, const Mesh& mesh) {
    std::set<std::string> semantics;
    for (const VertexSet& set : mesh.vertex_sets)
        for (const Attribute& attribute : set.attributes) semantics.insert(attribute.semantic);
    for (const std::string& semantic : semantics) {
        const bool is_uv = matches_glob(semantic, "TEXCOORD_?"), is_colour = semantic == "COLOR_0";
        if (is_colour)
            note_loss(stage.notes, "usd/attribute",
                      "vertex colours become displayColor, which no material shows");
        if (!is_uv && !is_colour && semantic != "TANGENT")
            note_loss(stage.notes, "usd/attribute",
                      fmt::format("the attribute {} is left out", printable(semantic)));
        if (!is_uv && !is_colour) continue;
        std::string values;
        for (const VertexSet& set : mesh.vertex_sets) {
            const Attribute* attribute = find_attribute(set.attributes, semantic);
            for (std::size_t v = 0; v < set.positions.size(); ++v) {
                const auto at = [&](std::size_t k) {
                    return attribute != nullptr && k < attribute->width
                               ? attribute->values[v * attribute->width + k]
                               : 1;
                };
                values += values.empty() ? "" : ", ";
                values += is_uv ? fmt::format("({:.6g}, {:.6g})", at(0), 1 - at(1))
                                : text_of(Vec3{at(0), at(1), at(2)});
            }
        }
        stage.layer.line("{} = [{}] (interpolation = \"vertex\")",
                         is_colour ? "color3f[] primvars:displayColor"
                                   : "texCoord2f[] primvars:" + uv_primvar(semantic.back() - '0'),
                         values);
    }
}

void add_influences(Stage& stage, int node, const Mesh& mesh) {
    const std::vector<int>& joints = stage.bindings[node].joints;
    const bool is_skinned = stage.asset.nodes[node].skin != none;
    std::uint32_t width = 1;
    for (const VertexSet& set : mesh.vertex_sets) width = std::max(width, is_skinned ? set.influences : 0);
    std::vector<int> indices;
    std::vector<float> weights;
    for (const VertexSet& set : mesh.vertex_sets)
        for (std::size_t v = 0; v < set.positions.size(); ++v) {
            const std::size_t count = is_skinned ? set.influences : 0, first = v * count,
                              start = weights.size();
            indices.resize(start + width);
            weights.resize(start + width);
            const std::span own = std::span(set.weights).subspan(first, count);
            const float total = std::accumulate(own.begin(), own.end(), 0.0F);
            indices[start] = joints[count > 0 ? std::min<std::size_t>(set.joints[first], joints.size() - 1)
                                              : joints.size() - 1];
            weights[start] = total > 0 ? 0 : 1;
            for (std::size_t k = 0; k < count; ++k) {
                if (own[k] == 0) continue;
                indices[start + k] = joints[set.joints[first + k]];
                weights[start + k] = own[k] / total;
            }
        }
    const std::string layout = fmt::format("(elementSize = {}; interpolation = \"vertex\")", width);
    stage.layer.line("int[] primvars:skel:jointIndices = {} {}", list_of(indices), layout);
    stage.layer.line("float[] primvars:skel:jointWeights = {} {}", list_of(weights), layout);
    stage.layer.line("matrix4d primvars:skel:geomBindTransform = {}", text_of(Mat4{}));
    stage.layer.line("rel skel:skeleton = </Rig/Skeleton>");
}

/// For each target, its slider's value at rest and at each of the clip's times.
std::vector<std::vector<float>> slider_values(const Stage& stage, int node, const Mesh& mesh) {
    const std::vector<float> rest = default_pose(stage.asset).weights[node];
    const Channel* keyed = nullptr;
    for (const Channel& channel : stage.clip != nullptr ? stage.clip->channels : std::span<const Channel>())
        if (channel.node == node && channel.property == Property::weights) keyed = &channel;
    std::vector values(mesh.targets.size(), std::vector<float>(stage.weight_times.size() + 1));
    for (std::size_t i = 0; i <= stage.weight_times.size(); ++i) {
        std::vector<float> weights =
            i > 0 && keyed != nullptr ? sample_channel(*keyed, stage.weight_times[i - 1]) : rest;
        to_sliders(weights, mesh.targets);
        for (std::size_t t = 0; t < weights.size(); ++t) values[t][i] = weights[t];
    }
    return values;
}

/// Meshes share a token where their curves agree, so that an app sets one weight for the head and the teeth.
std::string slider_token(Stage& stage, const std::string& name, std::vector<float> values,
                         std::span<const std::string> on_mesh) {
    constexpr float same_weight = 1e-4F;
    for (const Slider& slider : stage.sliders)
        if (slider.name == name && std::ranges::count(on_mesh, slider.token) == 0 &&
            std::ranges::equal(slider.values, values,
                               [](float a, float b) { return std::abs(a - b) < same_weight; }))
            return slider.token;
    stage.sliders.push_back({name, stage.slider_names.add(name, "shape"), std::move(values)});
    return stage.sliders.back().token;
}

void add_blend_shape(Stage& stage, const Mesh& mesh, int target, const std::string& name) {
    std::vector<int> stops{target};
    for (int t = 0; t < std::ssize(mesh.targets); ++t)
        if (mesh.targets[t].in_between_of == target) stops.push_back(t);
    std::vector<std::uint32_t> points;
    std::vector<std::vector<Vec3>> offsets(stops.size()), normals(stops.size());
    std::uint32_t first = 0;
    for (const VertexSet& set : mesh.vertex_sets) {
        std::set<std::uint32_t> moved;
        for (const int stop : stops)
            moved.insert(set.shapes[stop].vertices.begin(), set.shapes[stop].vertices.end());
        // With no indices, the offsets would have to cover every point.
        if (&set == &mesh.vertex_sets.back() && points.empty() && moved.empty()) moved.insert(0);
        for (std::size_t s = 0; s < stops.size(); ++s) {
            const Shape& shape = set.shapes[stops[s]];
            if (std::ranges::any_of(shape.attributes,
                                    [](const Attribute& each) { return each.semantic != "TANGENT"; }))
                note_loss(
                    stage.notes, "usd/shape-attributes",
                    "USD shapes move only positions and normals, so those of UVs or colours are left out");
            for (const std::uint32_t v : moved) {
                const std::size_t i = std::ranges::lower_bound(shape.vertices, v) - shape.vertices.begin();
                const bool has_it = i < shape.vertices.size() && shape.vertices[i] == v;
                offsets[s].push_back(has_it ? shape.positions[i] : Vec3{});
                normals[s].push_back(has_it && !shape.normals.empty() ? shape.normals[i] : Vec3{});
            }
        }
        for (const std::uint32_t v : moved) points.push_back(first + v);
        first += static_cast<std::uint32_t>(set.positions.size());
    }
    Layer& layer = stage.layer;
    layer.open_prim("BlendShape", name);
    layer.line("uniform int[] pointIndices = {}", list_of(points));
    Names names;
    for (std::size_t s = 0; s < stops.size(); ++s) {
        const Target& stop = mesh.targets[stops[s]];
        const std::string in_between = s == 0 ? "" : "inbetweens:" + names.add(stop.name, "between");
        layer.line("uniform vector3f[] {} = {}{}", s == 0 ? "offsets" : in_between, list_of(offsets[s]),
                   s == 0 ? "" : fmt::format(" (weight = {})", stop.in_between_at));
        if (has_normals(mesh) && std::ranges::count(normals[s], Vec3{}) < std::ssize(points))
            layer.line("uniform vector3f[] {}{}normalOffsets = {}", in_between, s == 0 ? "" : ":",
                       list_of(normals[s]));
    }
    layer.close();
}

void add_blend_shapes(Stage& stage, int node, const Mesh& mesh, const std::string& prim, Names& children) {
    const std::vector<NameMatch> matches = match_targets(mesh);
    std::vector<std::vector<float>> values = slider_values(stage, node, mesh);
    std::vector<std::string> tokens, paths;
    for (int t = 0; t < std::ssize(mesh.targets); ++t) {
        if (mesh.targets[t].in_between_of != none) continue;
        const std::string name = matches[t].spelling <= Spelling::synonym
                                     ? std::string(matches[t].shape->name)
                                     : mesh.targets[t].name;
        tokens.push_back(slider_token(stage, name, std::move(values[t]), tokens));
        const std::string child = children.add(name, "shape");
        paths.push_back(fmt::format("</Rig/{}/{}>", prim, child));
        add_blend_shape(stage, mesh, t, child);
    }
    if (tokens.empty()) return;
    stage.layer.line("uniform token[] skel:blendShapes = {}", list_of(tokens));
    stage.layer.line("rel skel:blendShapeTargets = [{}]", joined(paths));
}

void add_subsets(Stage& stage, const std::map<int, std::vector<std::size_t>>& faces_of_material,
                 Names& children) {
    Layer& layer = stage.layer;
    const bool has_several = faces_of_material.size() > 1;
    if (has_several) layer.line("uniform token subsetFamily:materialBind:familyType = \"partition\"");
    for (const auto& [material, faces] : faces_of_material) {
        if (!stage.materials.contains(material))
            stage.materials[material] = stage.material_names.add(
                material == none ? "" : stage.asset.materials[material].name, "material");
        if (has_several) {
            layer.open_prim("GeomSubset", children.add(stage.materials[material] + "_faces", ""),
                            R"("MaterialBindingAPI")");
            layer.line("uniform token elementType = \"face\"");
            layer.line("uniform token familyName = \"materialBind\"");
            layer.line("int[] indices = {}", list_of(faces));
        }
        layer.line("rel material:binding = </Rig/Materials/{}>", stage.materials[material]);
        if (has_several) layer.close();
    }
}

} // namespace

void add_mesh(Stage& stage, int node) {
    Mesh mesh = stage.asset.meshes[stage.asset.nodes[node].mesh];
    std::vector<Vec3> points, normals;
    std::vector<std::uint32_t> firsts, corners;
    bool is_mirrored = false, is_two_sided = false;
    for (VertexSet& set : mesh.vertex_sets) {
        is_mirrored =
            transform_vertices(set, std::vector(set.positions.size(), stage.bindings[node].bind_from_mesh));
        firsts.push_back(static_cast<std::uint32_t>(points.size()));
        points.insert(points.end(), set.positions.begin(), set.positions.end());
        normals.insert(normals.end(), set.normals.begin(), set.normals.end());
    }
    std::map<int, std::vector<std::size_t>> faces_of_material;
    for (Primitive& primitive : mesh.primitives) {
        if (primitive.topology != Topology::triangles) {
            note_loss(stage.notes, "usd/loose-edges",
                      fmt::format("the points and lines of mesh \"{}\" are left out", printable(mesh.name)));
            continue;
        }
        if (is_mirrored) std::ranges::reverse(primitive.indices);
        is_two_sided = is_two_sided || is_double_sided(stage.asset, primitive.material);
        for (const std::uint32_t index : primitive.indices) {
            if (corners.size() % 3 == 0) faces_of_material[primitive.material].push_back(corners.size() / 3);
            corners.push_back(firsts[primitive.vertex_set] + index);
        }
    }
    if (corners.empty()) return;
    Layer& layer = stage.layer;
    const std::string& own_name = stage.asset.nodes[node].name;
    const std::string prim = stage.prim_names.add(own_name.empty() ? mesh.name : own_name, "mesh");
    Bounds bounds;
    for (const Vec3 point : points) bounds.add(point);
    layer.open_prim("Mesh", prim, R"("SkelBindingAPI", "MaterialBindingAPI")");
    layer.line("uniform token subdivisionScheme = \"none\"");
    if (is_two_sided) layer.line("uniform bool doubleSided = 1");
    layer.line("float3[] extent = {}", list_of(std::vector{bounds.min, bounds.max}));
    layer.line("int[] faceVertexCounts = {}", list_of(std::vector(corners.size() / 3, 3)));
    layer.line("int[] faceVertexIndices = {}", list_of(corners));
    layer.line("point3f[] points = {}", list_of(points));
    if (has_normals(mesh))
        layer.line("normal3f[] normals = {} (interpolation = \"vertex\")", list_of(normals));
    add_corner_data(stage, mesh);
    add_influences(stage, node, mesh);
    Names children;
    add_blend_shapes(stage, node, mesh, prim, children);
    add_subsets(stage, faces_of_material, children);
    layer.close();
}

} // namespace morphkit::usd
