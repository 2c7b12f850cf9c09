#include "ops/retarget/complete/workpiece.hpp"

#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "draw/renderer.hpp"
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

Vec3 Albedo::at(float x, float y) const {
    const auto pixel = [&](float offset) {
        return static_cast<std::size_t>(std::clamp(0.5F + offset / side, 0.0F, 0.999F) *
                                        static_cast<float>(picture.width));
    };
    const std::uint8_t* rgb = &picture.rgba[4 * (pixel(centre.y - y) * picture.width + pixel(x - centre.x))];
    return Vec3{static_cast<float>(rgb[0]), static_cast<float>(rgb[1]), static_cast<float>(rgb[2])} / 255;
}

std::optional<Albedo> Workpiece::albedo(Vec3 centre, float side, std::uint32_t side_px) const {
    // Only what is near is copied, since a scan may have millions of vertices.
    FlatRig bare;
    Surfaces unlit{paint.surfaces->of_material, paint.surfaces->textures};
    Paint flat;
    bool is_painted = false;
    for (std::size_t t = 0; t < rig.triangle_materials.size(); ++t) {
        const std::span corners(&rig.triangles[3 * t], 3);
        const float reach = 0.75F * side + length(bounds_of(face.at, corners).size());
        if (face.mesh.island_of[corners[0]] != face.skin_island ||
            length(face.at[corners[0]] - centre) > reach)
            continue;
        for (const std::uint32_t v : corners) {
            bare.triangles.push_back(static_cast<std::uint32_t>(bare.positions.size()));
            bare.positions.push_back(face.at[v]);
            unlit.uvs.push_back(paint.surfaces->uvs[v]);
            unlit.tints.push_back(paint.surfaces->tints[v]);
        }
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
    return Albedo{Renderer(bare).draw(bare.positions, flat, {centre, side}, side_px), centre, side};
}

void Workpiece::add_part(const sample::Part& part, std::uint32_t anchor,
                         const std::function<int(sample::Finish)>& material_of) {
    const FlatPart& host = part_of(rig, anchor);
    const VertexSet& host_set = asset.meshes[host.mesh].vertex_sets[host.vertex_set];
    const std::size_t index = anchor - host.first_vertex;
    const VertexMatrices world_from_mesh(asset, world_matrices(asset, neutral_pose(asset)), host.node,
                                         host_set);
    const Mat4 mesh_from_world = inverse(world_from_mesh[index]);
    Mesh mesh{.name = part.name};
    VertexSet& set = mesh.vertex_sets.emplace_back();
    set.influences = world_from_mesh.is_skinned() ? host_set.influences : 0;
    Attribute uvs{"TEXCOORD_0", 2}, shades{"COLOR_0", 3};
    for (const sample::Vertex& vertex : part.vertices) {
        set.positions.push_back(transform_point(mesh_from_world, face.frame.to_world(to_float(vertex.at))));
        uvs.values.insert(uvs.values.end(), {static_cast<float>(vertex.u), static_cast<float>(vertex.v)});
        shades.values.insert(shades.values.end(), shades.width, static_cast<float>(vertex.shade));
        for (std::size_t slot = index * set.influences; slot < (index + 1) * set.influences; ++slot) {
            set.joints.push_back(host_set.joints[slot]);
            set.weights.push_back(host_set.weights[slot]);
        }
    }
    if (std::ranges::min(shades.values) < 1) set.attributes.push_back(std::move(shades));
    set.attributes.push_back(std::move(uvs));
    for (const auto& [finish, corners] : part.triangles) {
        mesh.primitives.push_back({.indices = corners, .material = material_of(finish)});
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

Edges Workpiece::seen_edges_of(const Outline& outline) const {
    Edges own = edges_of(outline), seen = outline.seen;
    for (std::vector<Vec3>* edge : {&seen.upper, &seen.lower}) {
        for (Vec3& place : *edge) place = face.frame.to_face(place);
        std::ranges::sort(*edge, {}, &Vec3::x);
    }
    if (seen.upper.empty()) return own;
    for (const auto edge : {&Edges::upper, &Edges::lower})
        for (std::size_t i = 0; i < Outline::columns; ++i) {
            Vec3 place = line_at(seen.*edge, seen.upper.front().x + seen.width() * static_cast<float>(i) /
                                                                        (Outline::columns - 1));
            if (const auto skin = outer_skin.look(place.x, place.y, place.z + 2 * recess_depth);
                skin && skin->z > place.z - 2 * recess_depth)
                place.z = skin->z;
            (own.*edge)[i] = place;
        }
    return own;
}

Vec3 line_at(std::span<const Vec3> line, float x) {
    const auto next = std::ranges::find_if(line, [&](Vec3 place) { return place.x > x; });
    if (next == line.begin() || next == line.end()) return next == line.end() ? line.back() : line.front();
    const Vec3 last = *(next - 1);
    return last + (*next - last) * ((x - last.x) / (next->x - last.x));
}

bool is_between(const Edges& edges, Vec3 at, float margin) {
    return at.x > edges.upper.front().x && at.x < edges.upper.back().x &&
           at.y < line_at(edges.upper, at.x).y - margin && at.y > line_at(edges.lower, at.x).y + margin;
}

int add_texture(Asset& asset, const std::string& name, const Bitmap& picture, ImageRole role) {
    Json root = parse_kept(asset.kept);
    root["textures"].push_back({{"source", asset.images.size()}});
    asset.images.push_back({name, "image/png", encode_png(picture), "", {role}});
    asset.kept = dump_kept(root);
    return static_cast<int>(root["textures"].size() - 1);
}

} // namespace morphkit
