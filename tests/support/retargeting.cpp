#include "support/retargeting.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "base/geometry/point_tree.hpp"
#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "model/rig/shapes.hpp"
#include "support/faces.hpp"

namespace morphkit::test {
namespace {

std::vector<Vec3> dense(const FlatRig& rig, std::string_view name) {
    const auto found = std::ranges::find(rig.shapes, name, &FlatShape::name);
    return found == rig.shapes.end()
               ? std::vector<Vec3>(rig.positions.size())
               : dense_deltas(found->deltas, found->deltas.positions, rig.positions.size());
}

double error_mm(const FlatRig& truth, const std::function<std::vector<Vec3>(const std::string&)>& guess) {
    double squares = 0;
    for (const FlatShape& shape : truth.shapes) {
        const std::vector<Vec3> right = dense(truth, shape.name), guessed = guess(shape.name);
        for (std::size_t v = 0; v < right.size(); ++v)
            squares += dot(right[v] - guessed[v], right[v] - guessed[v]);
    }
    return mm_per_metre *
           std::sqrt(squares / static_cast<double>(truth.shapes.size() * truth.positions.size()));
}

std::vector<std::uint32_t> in_order(std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    return order;
}

} // namespace

sample::HeadParameters other_proportions(double resolution) {
    return {.width = 1.1,
            .height = 0.92,
            .depth = 1.05,
            .eye_distance = 0.95,
            .eye_size = 1.15,
            .nose_length = 1.2,
            .mouth_width = 0.88,
            .jaw_width = 1.12,
            .resolution = resolution};
}

Asset bare(Asset asset) {
    remove_shape(asset, "*");
    for (Mesh& mesh : asset.meshes) mesh.name.clear();
    for (Node& node : asset.nodes) node.name.clear();
    for (Material& material : asset.materials) material.name.clear();
    return asset;
}

Asset without_uvs(Asset asset) {
    for (Mesh& mesh : asset.meshes)
        for (VertexSet& set : mesh.vertex_sets) set.attributes.clear();
    return asset;
}

Asset shuffled(Asset asset) {
    std::mt19937 random(1);
    for (Mesh& mesh : asset.meshes) {
        std::vector<std::uint32_t> order = in_order(mesh.vertex_sets[0].positions.size()), new_index = order;
        std::ranges::shuffle(order, random);
        for (std::uint32_t v = 0; v < order.size(); ++v) new_index[order[v]] = v;
        mesh.vertex_sets[0] = select_vertices(mesh.vertex_sets[0], order);
        for (Primitive& primitive : mesh.primitives) {
            for (std::uint32_t& v : primitive.indices) v = new_index[v];
            std::vector<std::uint32_t>& corners = primitive.indices;
            std::rotate(corners.begin(), corners.begin() + std::ssize(corners) / 6 * 3, corners.end());
        }
    }
    return asset;
}

std::vector<Vec3> deltas_of(const Asset& asset, std::string_view shape) {
    return dense(flatten(asset), shape);
}

double travel_mm(const Asset& asset, std::string_view shape, int mesh) {
    const std::vector<Target>& targets = asset.meshes[mesh].targets;
    const auto found = std::ranges::find(targets, shape, &Target::name);
    return found == targets.end()
               ? 0
               : mm_per_metre *
                     largest_delta(asset.meshes[mesh].vertex_sets[0].shapes[found - targets.begin()]);
}

double shape_error_mm(const Asset& result, const Asset& truth) {
    const FlatRig rig = flatten(result);
    return error_mm(flatten(truth), [&](const std::string& name) { return dense(rig, name); });
}

double nearest_vertex_error_mm(const Asset& donor, const Asset& truth) {
    const FlatRig from = flatten(donor), to = flatten(truth);
    const Anatomy theirs = *whole_asset_face(donor).anatomy, ours = *whole_asset_face(truth).anatomy;
    const PointTree tree(from.positions, in_order(from.positions.size()));
    const float stretch = theirs.mouth.y / ours.mouth.y;
    std::vector<std::uint32_t> nearest;
    for (const Vec3 position : to.positions) {
        const Vec3 at = ours.frame.to_face(position);
        nearest.push_back(tree.nearest(
            theirs.frame.to_world({at.x, at.y * stretch, at.z + theirs.mouth.z - ours.mouth.z})));
    }
    return error_mm(to, [&](const std::string& name) {
        const std::vector<Vec3> deltas = dense(from, name);
        std::vector<Vec3> copied;
        for (const std::uint32_t v : nearest) {
            const Vec3 delta = theirs.frame.vector_to_face(deltas[v]);
            copied.push_back(ours.frame.vector_to_world({delta.x, delta.y / stretch, delta.z}));
        }
        return copied;
    });
}

} // namespace morphkit::test
