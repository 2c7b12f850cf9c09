#include "ops/retarget/complete/workpiece.hpp"

#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "draw/renderer.hpp"
#include "model/generator/parts.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit {
namespace {

/// Beside a skinned mesh, as glTF wants, and otherwise under it.
void add_node_like(Asset& asset, int model, const std::string& name) {
    const auto node = static_cast<int>(asset.nodes.size());
    const int skin = asset.nodes[model].skin;
    const std::vector<int> parents = parents_of(asset);
    asset.nodes.push_back({.name = name, .mesh = static_cast<int>(asset.meshes.size()), .skin = skin});
    const bool is_level = parents[model] != none && is_lod_group(asset.nodes[parents[model]]);
    if (skin == none || is_level) return asset.nodes[model].children.push_back(node);
    if (parents[model] != none) return asset.nodes[parents[model]].children.push_back(node);
    for (Scene& scene : asset.scenes)
        if (std::ranges::count(scene.roots, model) > 0) scene.roots.push_back(node);
}

} // namespace

std::optional<Bitmap> Workpiece::albedo(Vec3 centre, float side, std::uint32_t side_px) const {
    FlatRig bare{.positions = face.at};
    Surfaces unlit = *paint.surfaces;
    Paint flat;
    bool is_painted = false;
    for (std::size_t t = 0; t < rig.triangle_materials.size(); ++t) {
        const std::span corners(&rig.triangles[3 * t], 3);
        const float reach = side + length(bounds_of(face.at, corners).size());
        if (face.mesh.island_of[corners[0]] != face.skin_island ||
            length(face.at[corners[0]] - centre) > reach)
            continue;
        bare.triangles.insert(bare.triangles.end(), corners.begin(), corners.end());
        bare.triangle_materials.push_back(rig.triangle_materials[t]);
        flat.triangles.push_back(paint.triangles[t]);
        is_painted =
            is_painted || unlit.at(rig, t) != nullptr || flat.triangles[0].rgb != paint.triangles[t].rgb;
    }
    if (!is_painted) return std::nullopt;
    for (std::optional<SurfaceLook>& look : unlit.of_material)
        if (look) look->is_unlit = look->is_double_sided = true;
    flat.surfaces = std::make_shared<Surfaces>(std::move(unlit));
    bare.normals.resize(bare.positions.size());
    return Renderer(bare).draw(face.at, flat, {centre, side}, side_px);
}

int Workpiece::material(sample::Finish finish) {
    const Material wanted = sample::material_of(finish);
    if (std::ranges::count(asset.materials, wanted) == 0) asset.materials.push_back(wanted);
    return static_cast<int>(std::ranges::find(asset.materials, wanted) - asset.materials.begin());
}

void Workpiece::add_part(const sample::Part& part, std::uint32_t anchor, int only_material) {
    const FlatPart& host = part_of(rig, anchor);
    const VertexSet& host_set = asset.meshes[host.mesh].vertex_sets[host.vertex_set];
    const std::size_t index = anchor - host.first_vertex;
    const VertexMatrices world_from_mesh(asset, world_matrices(asset, neutral_pose(asset)), host.node,
                                         host_set);
    const Mat4 mesh_from_world = inverse(world_from_mesh[index]);
    Mesh mesh{.name = part.name};
    VertexSet& set = mesh.vertex_sets.emplace_back();
    set.influences = world_from_mesh.is_skinned() ? host_set.influences : 0;
    std::vector<float>& uvs = set.attributes.emplace_back(Attribute{"TEXCOORD_0", 2}).values;
    for (const sample::Vertex& vertex : part.vertices) {
        set.positions.push_back(transform_point(mesh_from_world, face.frame.to_world(to_float(vertex.at))));
        uvs.insert(uvs.end(), {static_cast<float>(vertex.u), static_cast<float>(vertex.v)});
        for (std::size_t slot = index * set.influences; slot < (index + 1) * set.influences; ++slot) {
            set.joints.push_back(host_set.joints[slot]);
            set.weights.push_back(host_set.weights[slot]);
        }
    }
    for (const auto& [finish, corners] : part.triangles) {
        mesh.primitives.push_back(
            {.indices = corners, .material = only_material != none ? only_material : material(finish)});
        if (determinant(mesh_from_world) < 0) std::ranges::reverse(mesh.primitives.back().indices);
    }
    add_missing_normals(mesh);
    // A part keeps to the level of detail that its host's name gives.
    const std::size_t lod = lower_case(host.name).rfind("lod");
    add_node_like(asset, host.node,
                  part.name + (lod == std::string::npos ? "" : "_" + host.name.substr(lod)));
    asset.meshes.push_back(std::move(mesh));
}

std::uint32_t Workpiece::nose_bridge() const {
    return *std::ranges::min_element(face.skin_vertices, {},
                                     [&](std::uint32_t v) { return length(face.at[v]); });
}

Edges Workpiece::edges_of(const Outline& outline) const {
    Edges edges;
    for (const Contact& contact : outline.contacts) {
        edges.upper.push_back(contact.upper.in(face.at));
        edges.lower.push_back(contact.lower.in(face.at));
    }
    return edges;
}

} // namespace morphkit
