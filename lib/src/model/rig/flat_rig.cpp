#include "model/rig/flat_rig.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/in_betweens.hpp"

namespace morphkit {
namespace {

/// Keyed by a name and by how often it came before in its own mesh.
using ShapeSlots = std::map<std::pair<std::string, int>, int>;

std::vector<int> shape_slots(const Mesh& mesh, ShapeSlots& known, FlatRig& rig) {
    std::vector<int> slots;
    std::map<std::string, int> repeats;
    for (const Target& target : mesh.targets) {
        const auto [entry, is_new] =
            known.try_emplace({target.name, repeats[target.name]++}, rig.shapes.size());
        if (is_new) rig.shapes.push_back({.name = target.name});
        slots.push_back(entry->second);
    }
    return slots;
}

void add_triangles(const Mesh& mesh, const FlatPart& part, bool is_mirrored, FlatRig& rig) {
    for (const Primitive& primitive : mesh.primitives) {
        if (primitive.vertex_set != part.vertex_set || primitive.topology != Topology::triangles) continue;
        for (std::size_t i = 0; i + 2 < primitive.indices.size(); i += 3) {
            for (const int corner : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2})
                rig.triangles.push_back(part.first_vertex + primitive.indices[i + corner]);
            rig.triangle_materials.push_back(primitive.material);
        }
    }
}

/// Returns whether the node, or most of the skin, mirrors them.
bool add_vertices(const VertexSet& set, const VertexMatrices& world_from_mesh, const FlatPart& part,
                  FlatRig& rig) {
    std::size_t mirrored = 0;
    struct Frame {
        Mat4 for_positions, for_normals;
    };
    std::vector<Frame> frames(set.shapes.empty() ? 0 : part.vertex_count);
    for (std::size_t v = 0; v < part.vertex_count; ++v) {
        const Mat4 matrix = world_from_mesh[v];
        mirrored += determinant(matrix) < 0 ? 1 : 0;
        Mat4 for_normals = normal_matrix(matrix);
        const Vec3d normal =
            set.normals.empty() ? Vec3d{} : transform_vector(for_normals, to_double(set.normals[v]));
        rig.positions.push_back(transform_point(matrix, set.positions[v]));
        rig.normals.push_back(to_float(normalized(normal)));
        if (frames.empty()) continue;
        // Deltas shrink with the base normal, so that their sum keeps its direction.
        if (const double size = length(normal); size > 0)
            for (double& value : for_normals.values) value /= size;
        frames[v] = {matrix, for_normals};
    }
    parallel_for(set.shapes.size(), [&](std::size_t t) {
        const Shape& shape = set.shapes[t];
        Shape& flat = rig.shapes[part.shapes[t]].deltas;
        if (!shape.normals.empty()) flat.normals.resize(flat.vertices.size());
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
            const Frame& frame = frames[shape.vertices[i]];
            flat.vertices.push_back(part.first_vertex + shape.vertices[i]);
            flat.positions.push_back(transform_vector(frame.for_positions, shape.positions[i]));
            if (!shape.normals.empty())
                flat.normals.push_back(transform_vector(frame.for_normals, shape.normals[i]));
        }
        if (!flat.normals.empty()) flat.normals.resize(flat.vertices.size());
    });
    return 2 * mirrored > part.vertex_count;
}

} // namespace

FlatRig flatten(const Asset& asset, const Pose& pose) {
    FlatRig rig;
    ShapeSlots known;
    const std::vector<Mat4> world = world_matrices(asset, pose);
    for (const int n : drawn_nodes(asset)) {
        const Node& node = asset.nodes[n];
        const Mesh& mesh = asset.meshes[node.mesh];
        std::string name = node.name.empty() ? mesh.name : node.name;
        if (name.empty()) name = "mesh " + std::to_string(node.mesh);
        const std::vector<int> slots = shape_slots(mesh, known, rig);
        for (std::uint32_t s = 0; s < mesh.vertex_sets.size(); ++s) {
            const VertexSet& set = mesh.vertex_sets[s];
            const FlatPart part{n,
                                node.mesh,
                                s,
                                static_cast<std::uint32_t>(rig.positions.size()),
                                static_cast<std::uint32_t>(set.positions.size()),
                                name,
                                slots};
            const bool is_mirrored = add_vertices(set, {asset, world, n, set}, part, rig);
            add_triangles(mesh, part, is_mirrored, rig);
            rig.parts.push_back(part);
        }
    }
    complete_in_betweens(asset, rig);
    return rig;
}

FlatRig flatten(const Asset& asset) {
    return flatten(asset, neutral_pose(asset));
}

const FlatPart& part_of(const FlatRig& rig, std::uint32_t vertex) {
    return *std::prev(std::ranges::upper_bound(rig.parts, vertex, {}, &FlatPart::first_vertex));
}

std::vector<int> drawn_meshes(const FlatRig& rig) {
    std::set<int> meshes;
    for (const FlatPart& part : rig.parts) meshes.insert(part.mesh);
    return {meshes.begin(), meshes.end()};
}

namespace {

std::vector<Vec3> with_deltas(std::vector<Vec3> values, const FlatRig& rig, std::vector<Vec3> Shape::*deltas,
                              std::span<const float> weights) {
    for (std::size_t s = 0; s < weights.size(); ++s) {
        const Shape& shape = rig.shapes[s].deltas;
        for (std::size_t i = 0; weights[s] != 0 && i < (shape.*deltas).size(); ++i)
            values[shape.vertices[i]] += (shape.*deltas)[i] * weights[s];
    }
    return values;
}

} // namespace

std::vector<Vec3> morphed_positions(const FlatRig& rig, std::span<const float> weights) {
    return with_deltas(rig.positions, rig, &Shape::positions, weights);
}

std::vector<Vec3> morphed_normals(const FlatRig& rig, std::span<const float> weights) {
    return with_deltas(rig.normals, rig, &Shape::normals, weights);
}

std::vector<float> shape_weights(const FlatRig& rig, const Pose& pose) {
    std::vector<float> weights(rig.shapes.size());
    for (const FlatPart& part : rig.parts)
        for (std::size_t t = 0; t < part.shapes.size(); ++t)
            if (pose.weights[part.node][t] != 0) weights[part.shapes[t]] = pose.weights[part.node][t];
    return weights;
}

} // namespace morphkit
