// Turns the modelled parts and their expressions into an asset.
#include "model/generator/head.hpp"

#include <fmt/format.h>

#include "base/geometry/transform.hpp"
#include "model/generator/blend.hpp"
#include "model/generator/expressions.hpp"
#include "model/generator/parts.hpp"
#include "model/generator/proportions.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit::sample {
namespace {

/// The asset's origin is under the neck, so the head stands on the ground.
constexpr Vec3d origin{0, -172, 0};
constexpr Vec3d neck_joint{0, -150, -22};
constexpr Vec3d head_joint{0, -45, -12};
/// The far tail of a brush is dropped, which keeps the shapes sparse.
constexpr double least_offset_mm = 0.005;

struct Look {
    std::string_view name;
    Vec3d colour;
    double roughness;
};

/// In the order of `Finish`.
constexpr Look looks[] = {{"Skin", {0.66, 0.39, 0.27}, 0.6},    {"Lips", {0.52, 0.19, 0.16}, 0.45},
                          {"Mouth", {0.16, 0.03, 0.03}, 0.6},   {"Hair", {0.075, 0.04, 0.025}, 0.7},
                          {"Lashes", {0.02, 0.012, 0.01}, 0.8}, {"Sclera", {0.9, 0.88, 0.85}, 0.15},
                          {"Iris", {0.07, 0.19, 0.2}, 0.15},    {"Pupil", {0.008, 0.01, 0.012}, 0.15},
                          {"Teeth", {0.92, 0.89, 0.8}, 0.25},   {"Gums", {0.55, 0.14, 0.15}, 0.35},
                          {"Tongue", {0.62, 0.15, 0.18}, 0.35}};

Material material_with(const Look& look) {
    return {std::string(look.name),
            fmt::format(R"({{{}"pbrMetallicRoughness":{{"baseColorFactor":[{},{},{},1],)"
                        R"("metallicFactor":0,"roughnessFactor":{}}}}})",
                        look.name == "Lashes" ? R"("doubleSided":true,)" : "", look.colour.x, look.colour.y,
                        look.colour.z, look.roughness)};
}

/// Rounded to about a micrometre, so that points that should coincide, as on a seam, do so exactly.
Vec3 in_metres(Vec3d mm) {
    constexpr double steps_per_metre = 1 << 20;
    const Vec3d steps = mm * (steps_per_metre / mm_per_metre);
    return to_float(Vec3d{std::round(steps.x), std::round(steps.y), std::round(steps.z)} / steps_per_metre);
}

Shape shape_of(const Part& part, const Expression& expression, const HeadParameters& parameters) {
    std::vector<Vec3> deltas(part.vertices.size());
    for (std::size_t i = 0; i < deltas.size(); ++i) {
        const Vertex& vertex = part.vertices[i];
        const Vec3d offset = expression.offset(vertex);
        if (dot(offset, offset) < least_offset_mm * least_offset_mm) continue;
        const double on_chin = vertex.tissue == Tissue::skin
                                   ? std::max(ramp(vertex.at.y, -75, -110), ramp(vertex.at.z, 60, 30))
                                   : 0;
        deltas[i] =
            in_metres(expression.moves_jaw ? offset * mix(1.0, parameters.chin_travel, on_chin)
                                           : proportioned(vertex.at + offset, parameters) - vertex.fitted);
    }
    return sparse_shape(deltas);
}

Mesh mesh_of(Part part, const HeadParameters& parameters) {
    Mesh mesh{.name = part.name};
    VertexSet& set = mesh.vertex_sets.emplace_back();
    set.influences = 4;
    std::vector<float>& uvs = set.attributes.emplace_back(Attribute{"TEXCOORD_0", 2}).values;
    for (Vertex& vertex : part.vertices) {
        vertex.fitted = proportioned(vertex.at, parameters);
        set.positions.push_back(in_metres(vertex.fitted - origin));
        uvs.insert(uvs.end(), {static_cast<float>(vertex.u), static_cast<float>(vertex.v)});
        // Joint 0 is the neck, which is also what glTF wants in a slot that has no weight.
        const auto head = static_cast<float>(vertex.head);
        set.joints.insert(set.joints.end(), {static_cast<std::uint16_t>(head > 0 ? 1 : 0), 0, 0, 0});
        set.weights.insert(set.weights.end(), {head > 0 ? head : 1, head > 0 ? 1 - head : 0, 0, 0});
    }
    for (const auto& [finish, corners] : part.triangles)
        mesh.primitives.push_back({.indices = corners, .material = static_cast<int>(finish)});
    for (const Expression& expression : expressions()) {
        Shape shape = shape_of(part, expression, parameters);
        if (shape.vertices.empty()) continue;
        mesh.targets.push_back({.name = expression.name});
        set.shapes.push_back(std::move(shape));
    }
    add_missing_normals(mesh);
    recompute_normal_deltas(mesh);
    return mesh;
}

void add_skeleton(Asset& asset, const HeadParameters& parameters) {
    const auto place = [&](Vec3d joint) {
        return to_double(in_metres(proportioned(joint, parameters) - origin));
    };
    const Vec3d neck = place(neck_joint), head = place(head_joint);
    asset.nodes.push_back({.name = "NeckJoint", .children = {1}, .transform = {.translation = neck}});
    asset.nodes.push_back({.name = "HeadJoint", .transform = {.translation = head - neck}});
    asset.skins.push_back({"Skeleton", {0, 1}, {translation_matrix(-neck), translation_matrix(-head)}});
    asset.scenes.push_back({"Sample", {0}});
}

} // namespace

Asset make_head(const HeadParameters& parameters) {
    Asset asset;
    for (const Look& look : looks) asset.materials.push_back(material_with(look));
    add_skeleton(asset, parameters);
    const SkinParts skin = make_skin(parameters.resolution);
    for (const Part& part : {skin.head, make_eyes(), skin.lashes, make_brows(), make_hair(),
                             make_teeth(false), make_teeth(true), make_tongue()}) {
        asset.scenes[0].roots.push_back(static_cast<int>(asset.nodes.size()));
        asset.nodes.push_back({.name = part.name, .mesh = static_cast<int>(asset.meshes.size()), .skin = 0});
        asset.meshes.push_back(mesh_of(part, parameters));
    }
    return asset;
}

} // namespace morphkit::sample
