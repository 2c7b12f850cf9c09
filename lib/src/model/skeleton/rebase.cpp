#include "model/skeleton/rebase.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "base/geometry/transform.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/thinning.hpp"

namespace morphkit {
namespace {

void turn_tangents(std::vector<Attribute>& attributes, const std::function<Mat4(std::size_t)>& matrix_at) {
    for (Attribute& attribute : attributes)
        for (std::size_t i = 0;
             attribute.semantic == "TANGENT" && i < attribute.values.size() / attribute.width; ++i) {
            const std::span row(&attribute.values[i * attribute.width], attribute.width);
            const Mat4 matrix = matrix_at(i);
            const double stretch = std::max(largest_stretch(matrix), 1e-30);
            const Vec3d turned = transform_vector(matrix, Vec3d{row[0], row[1], row[2]}) / stretch;
            for (std::size_t k = 0; k < 3; ++k) row[k] = static_cast<float>(turned[k]);
            if (row.size() == 4 && determinant(matrix) < 0) row[3] = -row[3];
        }
}

void bake_mesh(Asset& asset, int node, std::span<const Mat4> posed, const Mat4& mesh_from_world) {
    Mesh& mesh = asset.meshes[asset.nodes[node].mesh];
    for (std::uint32_t s = 0; s < mesh.vertex_sets.size(); ++s) {
        const VertexMatrices world_from_mesh(asset, posed, node, mesh.vertex_sets[s]);
        std::vector<Mat4> matrices(mesh.vertex_sets[s].positions.size());
        for (std::size_t v = 0; v < matrices.size(); ++v) matrices[v] = mesh_from_world * world_from_mesh[v];
        if (!transform_vertices(mesh.vertex_sets[s], matrices)) continue;
        for (Primitive& primitive : mesh.primitives)
            if (primitive.vertex_set == s && primitive.topology == Topology::triangles)
                std::ranges::reverse(primitive.indices);
    }
}

void carry_clip(const Asset& asset, const Rebase& rebase, std::span<const Transform> rest, Clip& clip) {
    std::vector<Channel> moving;
    std::ranges::copy_if(clip.channels, std::back_inserter(moving), moves_node);
    if (moving.empty()) return;
    const std::vector<float> times = linear_key_times(moving, 1.0F / 30);
    const Clip motion{.channels = std::move(moving)};
    std::vector<TransformTrack> tracks(rest.size());
    for (const float seconds : times) {
        const std::vector<Mat4> locals =
            rebase.locals(world_matrices(asset, pose_at(asset, motion, seconds)));
        for (std::size_t node = 0; node < tracks.size(); ++node) tracks[node].add(decompose(locals[node]));
    }
    std::erase_if(clip.channels, moves_node);
    for (int node = 0; node < std::ssize(tracks); ++node)
        if (asset.nodes[node].skin == none || !asset.nodes[node].children.empty())
            tracks[node].append_channels(node, rest[node], times, clip.channels);
}

void set_parents(Asset& asset, const std::vector<int>& parents) {
    const std::vector<int> old = parents_of(asset);
    for (int node = 0; node < std::ssize(parents); ++node) {
        if (parents[node] == old[node]) continue;
        if (old[node] != none) std::erase(asset.nodes[old[node]].children, node);
        for (Scene& scene : asset.scenes) std::erase(scene.roots, node);
        if (parents[node] != none)
            asset.nodes[parents[node]].children.push_back(node);
        else if (!asset.scenes.empty())
            asset.scenes[0].roots.push_back(node);
    }
}

} // namespace

std::vector<Mat4> Rebase::locals(std::span<const Mat4> world) const {
    std::vector<Mat4> result(world.size());
    for (std::size_t node = 0; node < world.size(); ++node) {
        const int parent = parents[node];
        result[node] =
            (parent == none ? before : inverse(world[parent] * after[parent])) * world[node] * after[node];
    }
    return result;
}

Mat4 rigid_part(const Mat4& matrix) {
    const Transform parts = decompose(matrix);
    return to_matrix({parts.translation, parts.rotation});
}

bool moves_node(const Channel& channel) {
    return channel.node != none && channel.property <= Property::scale;
}

std::vector<float> linear_key_times(std::span<const Channel> channels, float longest_gap_s) {
    constexpr float cubic_gap_s = 1.0F / 60, step_s = 1e-3F, most_pieces = 1000;
    std::set<float> keys;
    for (const Channel& channel : channels) {
        keys.insert(channel.times.begin(), channel.times.end());
        if (channel.interpolation == Interpolation::cubic)
            longest_gap_s = std::min(longest_gap_s, cubic_gap_s);
        for (std::size_t key = 1; channel.interpolation == Interpolation::step && key < channel.times.size();
             ++key)
            keys.insert(std::max(channel.times[key] - step_s, channel.times[key - 1]));
    }
    std::vector<float> times;
    for (const float seconds : keys) {
        const float from = times.empty() ? seconds : times.back();
        const int pieces =
            static_cast<int>(std::min(std::round((seconds - from) / longest_gap_s), most_pieces));
        for (int piece = 1; piece < pieces; ++piece)
            times.push_back(std::lerp(from, seconds, static_cast<float>(piece) / static_cast<float>(pieces)));
        times.push_back(seconds);
    }
    return times;
}

void TransformTrack::add(const Transform& transform) {
    auto& [translations, rotations, scales] = values_;
    const auto [t, q, s] = transform;
    const float* last = rotations.empty() ? nullptr : &rotations[rotations.size() - 4];
    const double sign = last != nullptr && dot(q, Quat{last[0], last[1], last[2], last[3]}) < 0 ? -1 : 1;
    for (const double value : {t.x, t.y, t.z}) translations.push_back(static_cast<float>(value));
    for (const double value : {q.x, q.y, q.z, q.w}) rotations.push_back(static_cast<float>(sign * value));
    for (const double value : {s.x, s.y, s.z}) scales.push_back(static_cast<float>(value));
}

void TransformTrack::append_channels(int node, const Transform& rest, std::span<const float> times,
                                     std::vector<Channel>& channels) const {
    // In metres, radians or shares: a hundredth of a millimetre at arm's length.
    constexpr double tolerance = 1e-5;
    TransformTrack still;
    still.add(rest);
    for (std::size_t p = 0; p < values_.size(); ++p) {
        const std::vector<float>& resting = still.values_[p];
        Channel channel{node,
                        static_cast<Property>(p),
                        Interpolation::linear,
                        {times.begin(), times.end()},
                        static_cast<std::uint32_t>(resting.size()),
                        values_[p]};
        bool moves = false;
        for (std::size_t at = 0; at < channel.values.size() && !moves; at += channel.width)
            moves = key_error(channel.property, resting, resting, 0, {&channel.values[at], channel.width}) >
                    tolerance;
        if (!moves) continue;
        thin_keys(channel, tolerance);
        channels.push_back(std::move(channel));
    }
}

bool transform_vertices(VertexSet& set, std::span<const Mat4> matrices) {
    std::vector<Mat4> for_normals(set.normals.size());
    std::size_t mirrored = 0;
    for (std::size_t v = 0; v < matrices.size(); ++v) {
        mirrored += determinant(matrices[v]) < 0;
        set.positions[v] = transform_point(matrices[v], set.positions[v]);
        if (set.normals.empty()) continue;
        // The deltas of a normal shrink as it does when it is made of unit length again.
        const Mat4 turn = normal_matrix(matrices[v]);
        const double size = length(transform_vector(turn, to_double(set.normals[v])));
        for_normals[v] = scale_matrix(Vec3d{1, 1, 1} / (size > 0 ? size : 1)) * turn;
        set.normals[v] = transform_vector(for_normals[v], set.normals[v]);
    }
    turn_tangents(set.attributes, [&](std::size_t v) { return matrices[v]; });
    for (Shape& shape : set.shapes) {
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
            shape.positions[i] = transform_vector(matrices[shape.vertices[i]], shape.positions[i]);
            if (!shape.normals.empty() && !set.normals.empty())
                shape.normals[i] = transform_vector(for_normals[shape.vertices[i]], shape.normals[i]);
        }
        turn_tangents(shape.attributes, [&](std::size_t i) { return matrices[shape.vertices[i]]; });
    }
    return 2 * mirrored > matrices.size();
}

void set_rest_pose(Asset& asset, const std::vector<int>& parents, std::span<const Mat4> posed,
                   const Mat4& before) {
    part_instances(asset, true);
    std::vector<Mat4> rest(posed.size());
    Rebase rebase{parents, before};
    for (std::size_t node = 0; node < posed.size(); ++node) {
        if (asset.nodes[node].skin == none) rest[node] = rigid_part(posed[node]);
        rebase.after.push_back(inverse(posed[node]) * rest[node]);
    }
    std::vector<Transform> locals(posed.size());
    for (std::size_t node = 0; node < posed.size(); ++node) {
        locals[node] =
            decompose(parents[node] == none ? rest[node] : inverse(rest[parents[node]]) * rest[node]);
        locals[node].scale = {1, 1, 1};
    }
    for (Clip& clip : asset.clips) carry_clip(asset, rebase, locals, clip);
    // A hidden node may share its mesh with one that is drawn.
    std::vector<int> nodes = drawn_nodes(asset);
    for (int node = 0; node < std::ssize(rest); ++node) nodes.push_back(node);
    std::set<int> baked{none};
    for (const int node : nodes)
        if (baked.insert(asset.nodes[node].mesh).second) bake_mesh(asset, node, posed, inverse(rest[node]));
    for (Skin& skin : asset.skins)
        for (std::size_t j = 0; j < skin.joints.size(); ++j)
            skin.inverse_binds[j] = inverse(rest[skin.joints[j]]);
    for (std::size_t node = 0; node < posed.size(); ++node) {
        asset.nodes[node].transform = locals[node];
        asset.nodes[node].matrix.reset();
    }
    set_parents(asset, parents);
    asset.source = {};
    for (Mesh& mesh : asset.meshes) {
        mesh.source = none;
        for (VertexSet& set : mesh.vertex_sets) set.source_points.clear();
    }
}

} // namespace morphkit
