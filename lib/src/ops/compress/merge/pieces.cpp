#include "ops/compress/merge/pieces.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "face/trace/joints.hpp"
#include "model/hybrid/joint_weights.hpp"
#include "model/rig/restructure.hpp"
#include "model/rig/visibility.hpp"
#include "model/skeleton/rebase.hpp"

namespace morphkit::merging {
namespace {

/// Whether the two take the mesh's vertices to the same places, but for rounding.
bool agree_on(const Mesh& mesh, const Mat4& a, const Mat4& b) {
    Bounds box;
    for (const VertexSet& set : mesh.vertex_sets)
        for (const Vec3 position : set.positions) box.add(position);
    const float slack =
        1e-5F * (length(transform_vector(a, box.size())) + length(transform_point(a, box.centre())));
    return std::ranges::all_of(std::array{box.min, box.max, Vec3{box.min.x, box.max.y, box.min.z},
                                          Vec3{box.min.x, box.min.y, box.max.z}},
                               [&](Vec3 corner) {
                                   return length(transform_point(a, corner) - transform_point(b, corner)) <=
                                          slack;
                               });
}

/// How a node's mesh comes into a carrier's space.
struct Mounting {
    std::size_t carrier = 0;
    Mat4 matrix;
    std::vector<std::uint32_t>
        joints; ///< In the carrier's skin: one for each of the node's, or the one that it hangs from.
};

class Mounter {
public:
    Mounter(const Asset& asset, std::vector<Carrier>& carriers)
        : asset_(asset), carriers_(carriers), parents_(parents_of(asset)),
          world_(world_matrices(asset, neutral_pose(asset))) {
        for (const Clip& clip : asset.clips)
            for (const Channel& channel : clip.channels)
                if (channel.property != Property::weights) animated_.insert(channel.node);
    }

    bool is_animated(int node) const { return animated_.contains(node); }

    Mounting skinned(int node) {
        const Skin& own = asset_.skins[asset_.nodes[node].skin];
        const Mesh& mesh = asset_.meshes[asset_.nodes[node].mesh];
        for (std::size_t c = 0; c < carriers_.size(); ++c) {
            const Skin& shared = carriers_[c].skin;
            std::vector<Mat4> offsets;
            for (std::size_t j = 0; j < own.joints.size(); ++j)
                if (const std::uint32_t at = bones::index_in(shared, own.joints[j]);
                    at < shared.joints.size())
                    offsets.push_back(shared.inverse_binds[at] == own.inverse_binds[j]
                                          ? Mat4()
                                          : inverse(shared.inverse_binds[at]) * own.inverse_binds[j]);
            // Skins that were bound in different poses cannot be one.
            if (!offsets.empty() && std::ranges::all_of(offsets, [&](const Mat4& offset) {
                    return agree_on(mesh, offsets[0], offset);
                }))
                return enrolled(c, own, offsets[0]);
        }
        carriers_.push_back({node, {.name = own.name}});
        return enrolled(carriers_.size() - 1, own, {});
    }

    /// Skinned nodes must come first, so that a mesh which hangs from a joint can join its skin.
    Mounting rigid(int node) {
        const int anchor = anchor_of(node);
        for (std::size_t c = 0; c < carriers_.size(); ++c) {
            const Carrier& carrier = carriers_[c];
            if (const std::uint32_t joint = bones::index_in(carrier.skin, anchor);
                joint < carrier.skin.joints.size())
                return {
                    c, inverse(world_[anchor] * carrier.skin.inverse_binds[joint]) * world_[node], {joint}};
            if (carrier.skin.joints.empty() && anchor_of(carrier.node) == anchor)
                return {c, world_[carrier.node] == world_[node]
                               ? Mat4()
                               : inverse(world_[carrier.node]) * world_[node]};
        }
        carriers_.push_back({node});
        return {carriers_.size() - 1};
    }

private:
    /// The nearest node at or above this one that can move.
    int anchor_of(int node) const {
        while (node != none && !is_animated(node) && !is_skin_joint(asset_, node)) node = parents_[node];
        return node;
    }

    Mounting enrolled(std::size_t carrier, const Skin& own, const Mat4& matrix) {
        Mounting mounting{carrier, matrix};
        Skin& shared = carriers_[carrier].skin;
        for (std::size_t j = 0; j < own.joints.size(); ++j)
            if (mounting.joints.emplace_back(bones::index_in(shared, own.joints[j])) ==
                shared.joints.size()) {
                shared.joints.push_back(own.joints[j]);
                shared.inverse_binds.push_back(own.inverse_binds[j] * inverse(matrix));
            }
        return mounting;
    }

    const Asset& asset_;
    std::vector<Carrier>& carriers_;
    std::vector<int> parents_;
    std::vector<Mat4> world_;
    std::set<int> animated_;
};

/// Empty if the node's mesh can be merged.
std::string obstacle_of(const Asset& asset, int n, const Mounter& mounter, const Face& face) {
    const Node& node = asset.nodes[n];
    const Mesh& mesh = asset.meshes[node.mesh];
    const auto has_extensions = [](const std::string& kept) {
        return parse_kept(kept).contains("extensions");
    };
    std::set<std::string> names{""};
    if (std::ranges::count(asset.nodes, node.mesh, &Node::mesh) > 1) return "it is drawn more than once";
    if (node.skin == none && mounter.is_animated(n)) return "a clip moves it alone";
    if (face.anatomy && std::ranges::count(face.anatomy->eyes, n, &Eye::joint) > 0)
        return "its node turns an eye";
    if (has_extensions(node.kept) || has_extensions(mesh.kept) ||
        std::ranges::any_of(mesh.primitives, has_extensions, &Primitive::kept))
        return "an extension refers to it";
    if (!std::ranges::all_of(mesh.targets,
                             [&](const Target& target) { return names.insert(target.name).second; }))
        return "its shapes have no names of their own";
    for (const Primitive& primitive : mesh.primitives) {
        const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
        if (primitive.topology != Topology::triangles) return "it has points or lines";
        if (node.skin != none && set.influences == 0) return "some of it has no skin weights";
        for (const Shape& shape : set.shapes)
            if (!std::ranges::all_of(shape.attributes,
                                     [](const Attribute& deltas) { return deltas.semantic == "TANGENT"; }))
                return "its shapes change UVs or colours";
    }
    return "";
}

Piece piece_of(const Asset& asset, const Face& face, const FlatPart& part, const Mounting& mounting) {
    const Mesh& mesh = asset.meshes[part.mesh];
    const Primitive& primitive = mesh.primitives[part.vertex_set];
    Piece piece{part.name,          part.node,        part.mesh,
                primitive.material, mounting.carrier, mesh.vertex_sets[part.vertex_set],
                primitive.indices};
    VertexSet& set = piece.vertices;
    if (mounting.matrix != Mat4() &&
        transform_vertices(set, std::vector(set.positions.size(), mounting.matrix)))
        for (std::size_t i = 0; i < piece.indices.size(); i += 3)
            std::swap(piece.indices[i + 1], piece.indices[i + 2]);
    if (asset.nodes[part.node].skin == none) {
        set.influences = mounting.joints.empty() ? 0 : 4;
        set.joints.assign(set.influences * set.positions.size(), 0);
        set.weights.assign(set.joints.size(), 0);
        for (std::size_t slot = 0; slot < set.weights.size(); slot += 4) set.weights[slot] = 1;
    }
    for (std::size_t slot = 0; slot < set.joints.size(); ++slot)
        set.joints[slot] =
            set.weights[slot] == 0 ? 0 : static_cast<std::uint16_t>(mounting.joints[set.joints[slot]]);

    const auto main_of = [&](std::size_t t) {
        return mesh.targets[t].in_between_of == none ? static_cast<int>(t) : mesh.targets[t].in_between_of;
    };
    std::set<int> live;
    for (std::size_t t = 0; t < mesh.targets.size(); ++t)
        if (!set.shapes[t].vertices.empty()) live.insert(main_of(t));
    for (std::size_t t = 0; t < mesh.targets.size(); ++t)
        if (live.contains(main_of(t))) piece.targets[mesh.targets[t].name] = static_cast<int>(t);

    const FaceFrame frame = face.anatomy ? face.anatomy->frame : FaceFrame();
    piece.depth = std::numeric_limits<float>::lowest();
    for (std::uint32_t v = part.first_vertex; v < part.first_vertex + part.vertex_count; ++v) {
        constexpr float face_reach = 1.5F;
        const Vec3 at = frame.to_face(face.rig.positions[v]);
        piece.depth = std::max(piece.depth, at.z);
        piece.is_on_face = piece.is_on_face || (face.anatomy && face.anatomy->tissues[v] != Tissue::other &&
                                                length(at) < face_reach);
    }
    return piece;
}

} // namespace

Pieces pieces_of(const Asset& asset, const FaceHints& hints) {
    const Face face = whole_asset_face(asset, hints);
    Pieces pieces;
    Mounter mounter(asset, pieces.carriers);
    const std::vector<Visibility> visibility = node_visibility(asset);
    std::vector<int> nodes = drawn_nodes(asset);
    std::stable_partition(nodes.begin(), nodes.end(),
                          [&](int node) { return asset.nodes[node].skin != none; });
    for (const int node : nodes) {
        const auto first = std::ranges::find(face.rig.parts, node, &FlatPart::node);
        if (first == face.rig.parts.end()) continue;
        const std::string obstacle = visibility[node] != Visibility::shown
                                         ? "it is hidden, or a lower level of detail"
                                     : asset.scenes.size() > 1 ? "the file has several scenes"
                                                               : obstacle_of(asset, node, mounter, face);
        if (!obstacle.empty()) {
            pieces.left.push_back(fmt::format("\"{}\" is left alone, since {}", first->name, obstacle));
            continue;
        }
        const Mounting mounting =
            asset.nodes[node].skin != none ? mounter.skinned(node) : mounter.rigid(node);
        for (const FlatPart& part : face.rig.parts)
            if (part.node == node) pieces.all.push_back(piece_of(asset, face, part, mounting));
    }
    return pieces;
}

} // namespace morphkit::merging
