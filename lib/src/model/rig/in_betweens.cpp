#include "model/rig/in_betweens.hpp"

#include <algorithm>
#include <set>

#include "base/geometry/transform.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

double error_mm(const Asset& asset, std::span<const Mat4> world, int node, std::size_t in_between) {
    const Mesh& mesh = asset.meshes[asset.nodes[node].mesh];
    const Target& target = mesh.targets[in_between];
    double worst = 0;
    for (const VertexSet& set : mesh.vertex_sets) {
        const Shape &own = set.shapes[in_between], &main = set.shapes[target.in_between_of];
        const std::vector<Vec3> before = dense_deltas(own, own.positions, set.positions.size());
        const std::vector<Vec3> full = dense_deltas(main, main.positions, set.positions.size());
        const VertexMatrices world_from_mesh(asset, world, node, set);
        for (std::size_t v = 0; v < before.size(); ++v)
            worst = std::max<double>(
                worst,
                length(transform_vector(world_from_mesh[v], full[v] * target.in_between_at - before[v])));
    }
    return worst * mm_per_metre;
}

void drop_from(Asset& asset, int mesh_index) {
    Mesh& mesh = asset.meshes[mesh_index];
    const std::vector<Target> targets = mesh.targets;
    // What the slider cannot show of an in-between that is on at rest goes into the mesh.
    const std::vector<float> rest = rest_weights(asset, mesh_index);
    for (VertexSet& set : mesh.vertex_sets)
        for (std::size_t t = 0; t < targets.size(); ++t)
            if (const int main = targets[t].in_between_of; main != none && rest[t] != 0)
                bake_shape(set, add_shapes(set.shapes[t], set.shapes[main], -targets[t].in_between_at),
                           rest[t]);
    for (Node& node : asset.nodes)
        if (node.mesh == mesh_index) to_sliders(node.weights, targets);
    for (const Target& target : targets)
        if (target.in_between_of != none)
            mesh.targets[target.in_between_of].default_weight += target.default_weight * target.in_between_at;
    for (Clip& clip : asset.clips)
        for (Channel& channel : clip.channels)
            if (channel.property == Property::weights && channel.node != none &&
                asset.nodes[channel.node].mesh == mesh_index)
                to_sliders(channel.values, targets);
    std::vector<bool> is_in_between(targets.size());
    for (std::size_t t = 0; t < targets.size(); ++t) is_in_between[t] = targets[t].in_between_of != none;
    remove_targets(asset, mesh_index, is_in_between);
}

/// The part's target for the shape that in-between `s` belongs to, if the part lacks that in-between.
int main_without(const FlatPart& part, std::span<const Target> flat, int s) {
    const auto main = std::ranges::find(part.shapes, flat[s].in_between_of);
    return main == part.shapes.end() || std::ranges::count(part.shapes, s) > 0
               ? none
               : static_cast<int>(main - part.shapes.begin());
}

std::vector<float> weights_at(const Mesh& mesh, int main, float slider) {
    std::vector<float> weights(mesh.targets.size());
    weights[main] = slider;
    apply_in_betweens(mesh.targets, weights);
    return weights;
}

} // namespace

void set_shape(Mesh& mesh, std::size_t vertex_set, std::size_t target, Shape shape) {
    VertexSet& set = mesh.vertex_sets[vertex_set];
    const auto dense = [&](const Shape& of) { return dense_deltas(of, of.positions, set.positions.size()); };
    for (std::size_t t = 0; t < mesh.targets.size(); ++t) {
        if (mesh.targets[t].in_between_of != static_cast<int>(target)) continue;
        if (shape.vertices.empty()) {
            set.shapes[t] = {};
            continue;
        }
        const float at = mesh.targets[t].in_between_at;
        const std::vector<Vec3> before = dense(set.shapes[target]), after = dense(shape);
        std::vector<Vec3> changes = dense(set.shapes[t]);
        for (std::size_t v = 0; v < changes.size(); ++v) {
            const Vec3 departure = changes[v] - before[v] * at, edit = after[v] - before[v];
            const float size = std::max({length(before[v]), length(after[v]), length(departure)});
            changes[v] = size > 0 ? edit * at - departure * std::min(1.0F, length(edit) / size) : Vec3{};
        }
        set.shapes[t] = add_shapes(set.shapes[t], sparse_shape(changes));
    }
    set.shapes[target] = std::move(shape);
}

std::vector<std::size_t> with_in_betweens(const Mesh& mesh, std::span<const std::size_t> targets) {
    std::vector<std::size_t> all(targets.begin(), targets.end());
    for (std::size_t t = 0; t < mesh.targets.size(); ++t)
        if (const int main = mesh.targets[t].in_between_of;
            main != none && std::ranges::count(targets, std::size_t(main)) > 0 &&
            std::ranges::count(targets, t) == 0)
            all.push_back(t);
    return all;
}

std::vector<Target> passing_targets(std::vector<Target> targets, std::vector<bool> is_set) {
    for (std::size_t t = 0; t < targets.size(); ++t)
        if (targets[t].in_between_of != none && is_set[t]) is_set[targets[t].in_between_of] = false;
    for (Target& target : targets)
        if (target.in_between_of != none && !is_set[target.in_between_of]) target.in_between_of = none;
    return targets;
}

Channel through_in_betweens(Channel sliders, const std::vector<Target>& targets) {
    if (std::ranges::count(targets, none, &Target::in_between_of) == std::ssize(targets)) return sliders;
    std::set<float> times(sliders.times.begin(), sliders.times.end());
    for (const Target& target : targets)
        for (std::size_t key = 1; target.in_between_of != none && key < sliders.times.size(); ++key) {
            const float *to = &sliders.values[key * sliders.width + target.in_between_of],
                        from = *(to - sliders.width), at = target.in_between_at;
            if ((from - at) * (*to - at) < 0)
                times.insert(
                    std::lerp(sliders.times[key - 1], sliders.times[key], (at - from) / (*to - from)));
        }
    Channel channel{.node = sliders.node, .times = {times.begin(), times.end()}, .width = sliders.width};
    for (const float seconds : times) {
        std::vector<float> weights = sample_channel(sliders, seconds);
        apply_in_betweens(targets, weights);
        channel.values.insert(channel.values.end(), weights.begin(), weights.end());
    }
    return channel;
}

std::vector<Target> flat_targets(const Asset& asset, const FlatRig& rig) {
    std::vector<Target> flat(rig.shapes.size());
    for (const FlatPart& part : rig.parts)
        for (std::size_t t = 0; t < part.shapes.size(); ++t)
            if (const Target& own = asset.meshes[part.mesh].targets[t]; own.in_between_of != none)
                flat[part.shapes[t]] = {own.name, 0, part.shapes[own.in_between_of], own.in_between_at};
    return flat;
}

std::vector<float> part_weights(const Asset& asset, const FlatPart& part, std::span<const Target> flat,
                                std::span<const float> flat_weights) {
    std::vector<float> weights(part.shapes.size());
    for (std::size_t t = 0; t < weights.size(); ++t) weights[t] = flat_weights[part.shapes[t]];
    for (int s = 0; s < std::ssize(flat); ++s) {
        const int main = flat_weights[s] == 0 ? none : main_without(part, flat, s);
        if (main == none) continue;
        const std::vector<float> there = weights_at(asset.meshes[part.mesh], main, flat[s].in_between_at);
        for (std::size_t t = 0; t < weights.size(); ++t) weights[t] += flat_weights[s] * there[t];
    }
    return weights;
}

void complete_in_betweens(const Asset& asset, FlatRig& rig) {
    const std::vector<Target> flat = flat_targets(asset, rig);
    for (int s = 0; s < std::ssize(flat); ++s)
        for (const FlatPart& part : rig.parts) {
            const int main = flat[s].in_between_of == none ? none : main_without(part, flat, s);
            if (main == none) continue;
            const std::vector<float> there = weights_at(asset.meshes[part.mesh], main, flat[s].in_between_at);
            for (std::size_t t = 0; t < there.size(); ++t)
                if (there[t] != 0)
                    rig.shapes[s].deltas =
                        add_shapes(rig.shapes[s].deltas,
                                   entries_between(rig.shapes[part.shapes[t]].deltas, part.first_vertex,
                                                   part.first_vertex + part.vertex_count),
                                   there[t]);
        }
}

std::vector<float> flat_weights(const Asset& asset, const FlatRig& rig, const Pose& pose) {
    const std::vector<Target> flat = flat_targets(asset, rig);
    std::vector<float> weights = shape_weights(rig, pose), sliders(flat.size());
    // Where the meshes differ in their in-betweens, they agree only on the slider.
    std::vector<bool> do_meshes_differ(flat.size());
    for (const FlatPart& part : rig.parts) {
        std::vector<float> own = pose.weights[part.node];
        to_sliders(own, asset.meshes[part.mesh].targets);
        for (std::size_t t = 0; t < own.size(); ++t)
            if (own[t] != 0) sliders[part.shapes[t]] = own[t];
        for (int s = 0; s < std::ssize(flat); ++s)
            if (flat[s].in_between_of != none && main_without(part, flat, s) != none)
                do_meshes_differ[flat[s].in_between_of] = true;
    }
    apply_in_betweens(flat, sliders);
    for (std::size_t s = 0; s < flat.size(); ++s)
        if (do_meshes_differ[flat[s].in_between_of == none ? s : flat[s].in_between_of])
            weights[s] = sliders[s];
    return weights;
}

std::vector<DroppedInBetween> drop_in_betweens(Asset& asset) {
    const std::vector<Mat4> world = world_matrices(asset, default_pose(asset));
    std::vector<DroppedInBetween> dropped;
    for (int m = 0; m < static_cast<int>(asset.meshes.size()); ++m) {
        const Mesh& mesh = asset.meshes[m];
        const std::size_t before = dropped.size();
        for (std::size_t t = 0; t < mesh.targets.size(); ++t) {
            if (mesh.targets[t].in_between_of == none) continue;
            DroppedInBetween& entry = dropped.emplace_back(DroppedInBetween{mesh.name, mesh.targets[t].name});
            for (int node = 0; node < static_cast<int>(asset.nodes.size()); ++node)
                if (asset.nodes[node].mesh == m)
                    entry.error_mm = std::max(entry.error_mm, error_mm(asset, world, node, t));
        }
        if (dropped.size() > before) drop_from(asset, m);
    }
    return dropped;
}

void to_sliders(std::vector<float>& weights, std::span<const Target> targets) {
    for (std::size_t i = 0; i < weights.size(); ++i)
        if (const Target& target = targets[i % targets.size()]; target.in_between_of != none)
            weights[i - i % targets.size() + target.in_between_of] += weights[i] * target.in_between_at;
}

} // namespace morphkit
