#include "model/rig/edit_targets.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/core/fail.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/vrm.hpp"

namespace morphkit {
namespace {

Attribute& attribute_for(Shape& shape, const Attribute& like) {
    const auto found = std::ranges::find(shape.attributes, like.semantic, &Attribute::semantic);
    if (found != shape.attributes.end()) return *found;
    return shape.attributes.emplace_back(
        Attribute{like.semantic, like.width, std::vector<float>(shape.vertices.size() * like.width)});
}

/// `sum` has an entry for each vertex of `shape`.
void accumulate(Shape& sum, const Shape& shape, float weight) {
    if (!shape.normals.empty()) sum.normals.resize(sum.vertices.size());
    for (std::size_t i = 0, entry = 0; i < shape.vertices.size(); ++i) {
        while (sum.vertices[entry] != shape.vertices[i]) ++entry;
        sum.positions[entry] += shape.positions[i] * weight;
        if (!shape.normals.empty()) sum.normals[entry] += shape.normals[i] * weight;
        for (const Attribute& deltas : shape.attributes) {
            Attribute& total = attribute_for(sum, deltas);
            for (std::size_t k = 0; k < std::min(deltas.width, total.width); ++k)
                total.values[entry * total.width + k] += deltas.values[i * deltas.width + k] * weight;
        }
    }
}

/// Rows of one weight for each old target, as rows for `count` new ones.
std::vector<float> renumbered_rows(std::span<const float> rows, std::span<const int> new_index,
                                   std::size_t count) {
    std::vector<float> sharers(count), result(rows.size() / new_index.size() * count);
    for (const int index : new_index)
        if (index != none) ++sharers[index];
    for (std::size_t i = 0; i < rows.size(); ++i)
        if (const int index = new_index[i % new_index.size()]; index != none)
            result[i / new_index.size() * count + index] += rows[i] / sharers[index];
    return result;
}

void renumber_weights(Asset& asset, int mesh, std::span<const int> new_index, std::size_t count) {
    if (new_index.empty()) return;
    for (Node& node : asset.nodes)
        if (node.mesh == mesh) node.weights = renumbered_rows(node.weights, new_index, count);
    for (Clip& clip : asset.clips) {
        for (Channel& channel : clip.channels) {
            if (channel.property != Property::weights || channel.node == none ||
                asset.nodes[channel.node].mesh != mesh)
                continue;
            channel.values = renumbered_rows(channel.values, new_index, count);
            channel.width = static_cast<std::uint32_t>(count);
        }
        std::erase_if(clip.channels, [](const Channel& channel) { return channel.width == 0; });
    }
}

void refuse_unknown_references(const Asset& asset) {
    for (const std::string& name : used_extensions(asset))
        if (!is_known_extension(name))
            fail("shapes cannot be renumbered, since the unknown extension {} may refer to them by index",
                 name);
    for (const Clip& clip : asset.clips)
        for (const Channel& channel : clip.channels)
            if (channel.property == Property::other && channel.kept.find("/weights") != std::string::npos)
                fail("shapes cannot be renumbered, since {} drives them", khr_animation_pointer);
}

} // namespace

Shape add_shapes(const Shape& a, const Shape& b, float weight) {
    Shape sum;
    std::ranges::set_union(a.vertices, b.vertices, std::back_inserter(sum.vertices));
    sum.positions.resize(sum.vertices.size());
    accumulate(sum, a, 1);
    accumulate(sum, b, weight);
    drop_still_entries(sum);
    return sum;
}

void renumber_targets(Asset& asset, int mesh_index, std::span<const int> new_index) {
    int next = 0;
    if (std::ranges::all_of(new_index, [&](int index) { return index == next++; })) return;
    refuse_unknown_references(asset);

    Mesh& mesh = asset.meshes[mesh_index];
    const std::size_t count = *std::ranges::max_element(new_index) + 1;
    std::vector<Target> targets(count);
    std::vector<float> defaults(new_index.size());
    for (std::size_t t = new_index.size(); t-- > 0;) {
        defaults[t] = mesh.targets[t].default_weight;
        if (new_index[t] == none) continue;
        Target& target = targets[new_index[t]] = mesh.targets[t];
        if (target.in_between_of != none) target.in_between_of = new_index[target.in_between_of];
    }
    defaults = renumbered_rows(defaults, new_index, count);
    for (std::size_t t = 0; t < count; ++t) targets[t].default_weight = defaults[t];
    mesh.targets = std::move(targets);

    for (VertexSet& set : mesh.vertex_sets) {
        std::vector<Shape> shapes(count);
        for (std::size_t t = 0; t < new_index.size(); ++t) {
            if (new_index[t] == none) continue;
            Shape& shape = shapes[new_index[t]];
            shape = shape.vertices.empty() ? std::move(set.shapes[t]) : add_shapes(shape, set.shapes[t]);
        }
        set.shapes = std::move(shapes);
    }
    renumber_weights(asset, mesh_index, new_index, count);
    renumber_vrm_binds(asset, mesh_index, new_index);
}

void remove_targets(Asset& asset, int mesh, const std::vector<bool>& is_removed) {
    std::vector<int> new_index(is_removed.size());
    int next = 0;
    for (std::size_t t = 0; t < is_removed.size(); ++t) new_index[t] = is_removed[t] ? none : next++;
    renumber_targets(asset, mesh, new_index);
}

int add_target(Asset& asset, int mesh_index, Target target) {
    Mesh& mesh = asset.meshes[mesh_index];
    std::vector<int> same_index(mesh.targets.size());
    std::iota(same_index.begin(), same_index.end(), 0);
    mesh.targets.push_back(std::move(target));
    for (VertexSet& set : mesh.vertex_sets) set.shapes.emplace_back();
    renumber_weights(asset, mesh_index, same_index, mesh.targets.size());
    return static_cast<int>(same_index.size());
}

std::vector<float> rest_weights(const Asset& asset, int mesh) {
    const auto user = std::ranges::find(asset.nodes, mesh, &Node::mesh);
    if (user != asset.nodes.end() && !user->weights.empty()) return user->weights;
    std::vector<float> weights;
    for (const Target& target : asset.meshes[mesh].targets) weights.push_back(target.default_weight);
    return weights;
}

void part_instances(Asset& asset, bool parts_all) {
    std::set<int> taken;
    for (const int node : drawn_nodes(asset)) {
        int& mesh = asset.nodes[node].mesh;
        if ((!parts_all && asset.meshes[mesh].targets.empty()) || taken.insert(mesh).second) continue;
        asset.meshes.push_back(Mesh(asset.meshes[mesh]));
        mesh = static_cast<int>(asset.meshes.size()) - 1;
    }
}

void bake_shape(VertexSet& set, const Shape& shape, float weight) {
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
        const std::uint32_t v = shape.vertices[i];
        set.positions[v] += shape.positions[i] * weight;
        if (!shape.normals.empty() && !set.normals.empty())
            set.normals[v] = normalized(set.normals[v] + shape.normals[i] * weight);
        for (Attribute& base : set.attributes)
            if (const Attribute* deltas = find_attribute(shape.attributes, base.semantic))
                for (std::size_t k = 0; k < std::min(base.width, deltas->width); ++k)
                    base.values[v * base.width + k] += deltas->values[i * deltas->width + k] * weight;
    }
}

} // namespace morphkit
