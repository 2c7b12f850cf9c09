#include <algorithm>
#include <limits>
#include <map>

#include <assimp/scene.h>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/weld.hpp"
#include "io/assimp/parts.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/skin_binding.hpp"

namespace morphkit::imported {
namespace {

using NodeIndex = std::map<std::string, int>;

Vec3 scaled(const aiVector3D& v, double unit) {
    if (!std::isfinite(v.x + v.y + v.z)) fail("a position is not a finite number");
    return to_float(Vec3d{v.x, v.y, v.z} * unit);
}

Mat4 matrix_of(const aiMatrix4x4& m, double unit) {
    const auto column_of = [&](unsigned c, double factor) {
        return to_double(scaled({m[0][c], m[1][c], m[2][c]}, factor));
    };
    return from_columns(column_of(0, 1), column_of(1, 1), column_of(2, 1), column_of(3, unit));
}

/// A node's meshes end to end, as Assimp gives them: mostly a vertex for each corner.
struct Soup {
    std::vector<Vec3> positions;
    std::vector<Target> targets;
    std::vector<Shape> shapes;
    Skin skin;
    std::vector<Influence> influences;
};

std::vector<Vec3> positions_of(const aiScene& scene, const aiNode& node, double unit) {
    std::vector<Vec3> positions;
    for (const unsigned part : std::span(node.mMeshes, node.mNumMeshes))
        for (const aiVector3D& position :
             std::span(scene.mMeshes[part]->mVertices, scene.mMeshes[part]->mNumVertices))
            positions.push_back(scaled(position, unit));
    return positions;
}

void take_deltas(const aiScene& scene, const Morph& morph, double unit, Soup& soup) {
    soup.targets = morph.targets;
    for (const std::string& id : morph.geometry_ids) {
        const aiNode* node = scene.mRootNode->FindNode((std::string(target_node_prefix) + id).c_str());
        std::vector<Vec3> deltas = node == nullptr ? std::vector<Vec3>() : positions_of(scene, *node, unit);
        if (deltas.size() != soup.positions.size())
            fail("the shape \"{}\" has {} corners, but its mesh has {}", printable(id), deltas.size(),
                 soup.positions.size());
        for (std::size_t v = 0; v < deltas.size() && !morph.holds_deltas; ++v) deltas[v] -= soup.positions[v];
        soup.shapes.push_back(sparse_shape(deltas));
    }
}

void append_bones(const aiMesh& mesh, std::uint32_t first, double unit, const NodeIndex& nodes, Soup& soup) {
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const auto node = nodes.find(text_of(bone->mName));
        if (node == nodes.end()) fail("the joint \"{}\" has no node", printable(text_of(bone->mName)));
        const std::size_t joint =
            std::ranges::find(soup.skin.joints, node->second) - soup.skin.joints.begin();
        check_limit(joint + 1, std::numeric_limits<std::uint16_t>::max() - 1, "joints");
        if (joint == soup.skin.joints.size()) {
            soup.skin.joints.push_back(node->second);
            soup.skin.inverse_binds.push_back(matrix_of(bone->mOffsetMatrix, unit));
        }
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
            if (weight.mWeight > 0 && std::isfinite(weight.mWeight) && weight.mVertexId < mesh.mNumVertices)
                soup.influences.push_back(
                    {first + weight.mVertexId, static_cast<std::uint16_t>(joint), weight.mWeight});
    }
}

/// Closed lips share positions, and only a shape or a joint tells them apart.
Welding weld(const Soup& soup) {
    Welding welding = weld_by_position(soup.positions);
    for (const Shape& shape : soup.shapes) part_by_motion(welding, shape.vertices, shape.positions);
    std::vector<Shape> pulls(soup.skin.joints.size());
    for (const Influence& influence : soup.influences) {
        pulls[influence.joint].vertices.push_back(influence.point);
        pulls[influence.joint].positions.push_back({static_cast<float>(influence.weight), 0, 0});
    }
    for (const Shape& pull : pulls) part_by_motion(welding, pull.vertices, pull.positions);
    return welding;
}

void add_mesh(const aiScene& scene, const aiNode& source, int node, double unit, const NodeIndex& nodes,
              const Morphs& morphs, Asset& asset) {
    const std::span<const unsigned> parts(source.mMeshes, source.mNumMeshes);
    if (parts.empty()) return;
    Soup soup{positions_of(scene, source, unit)};
    if (const auto morph = morphs.find(scene.mMeshes[parts[0]]->mName.C_Str()); morph != morphs.end())
        take_deltas(scene, morph->second, unit, soup);
    std::uint32_t first = 0;
    for (const unsigned part : parts) {
        append_bones(*scene.mMeshes[part], first, unit, nodes, soup);
        first += scene.mMeshes[part]->mNumVertices;
    }
    // Each point goes by the number of its first vertex, where the shapes and weights already have it.
    const Welding welding = weld(soup);
    const Buckets vertices_of(welding.point_of, welding.point_count);
    std::vector<std::uint32_t> point_of;
    for (const std::uint32_t point : welding.point_of) point_of.push_back(vertices_of[point][0]);

    PolygonMesh polygons{std::move(soup.positions)};
    first = 0;
    for (const unsigned part : parts) {
        append_polygons(*scene.mMeshes[part],
                        std::span(point_of).subspan(first, scene.mMeshes[part]->mNumVertices), polygons);
        first += scene.mMeshes[part]->mNumVertices;
    }
    Mesh mesh = mesh_from_polygons(polygons);
    if (mesh.primitives.empty()) return;
    mesh.name = text_of(source.mName);
    mesh.targets = std::move(soup.targets);
    set_point_shapes(mesh, soup.shapes);
    recompute_normal_deltas(mesh);
    if (!soup.influences.empty()) {
        if (set_point_influences(mesh, std::move(soup.influences),
                                 static_cast<std::uint16_t>(soup.skin.joints.size()))) {
            soup.skin.joints.push_back(none);
            soup.skin.inverse_binds.emplace_back();
        }
        bind_skin(asset, node, std::move(soup.skin));
    }
    for (VertexSet& set : mesh.vertex_sets) set.source_points = {}; // They are not the file's.
    asset.nodes[node].mesh = static_cast<int>(asset.meshes.size());
    asset.meshes.push_back(std::move(mesh));
}

template <typename AiKey, typename ValueOf>
void add_channel(Clip& clip, int node, Property property, std::span<AiKey> keys, double ticks_per_second,
                 ValueOf value_of) {
    Channel channel{.node = node, .property = property};
    for (const AiKey& key : keys) {
        const auto seconds = static_cast<float>(key.mTime / ticks_per_second);
        if (!(seconds >= 0) || (!channel.times.empty() && seconds <= channel.times.back())) continue;
        const std::vector<float> value = value_of(key);
        channel.times.push_back(seconds);
        channel.width = static_cast<std::uint32_t>(value.size());
        channel.values.insert(channel.values.end(), value.begin(), value.end());
    }
    const auto is_same_target = [&](const Channel& other) {
        return other.node == node && other.property == property;
    };
    if (channel.width > 0 && std::ranges::none_of(clip.channels, is_same_target))
        clip.channels.push_back(std::move(channel));
}

Clip clip_of(const aiAnimation& animation, double unit, const NodeIndex& nodes) {
    constexpr double assimp_default_rate = 25;
    const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : assimp_default_rate;
    const auto vectors = [](double factor) {
        return [factor](const aiVectorKey& key) {
            const Vec3 v = scaled(key.mValue, factor);
            return std::vector{v.x, v.y, v.z};
        };
    };
    Clip clip{text_of(animation.mName)};
    for (const aiNodeAnim* track : std::span(animation.mChannels, animation.mNumChannels)) {
        const auto node = nodes.find(text_of(track->mNodeName));
        if (node == nodes.end()) continue;
        add_channel(clip, node->second, Property::translation,
                    std::span(track->mPositionKeys, track->mNumPositionKeys), rate, vectors(unit));
        add_channel(clip, node->second, Property::scale,
                    std::span(track->mScalingKeys, track->mNumScalingKeys), rate, vectors(1));
        add_channel(
            clip, node->second, Property::rotation, std::span(track->mRotationKeys, track->mNumRotationKeys),
            rate, [](const aiQuatKey& key) {
                const Quat q = normalized(Quat{key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
                return std::vector{float(q.x), float(q.y), float(q.z), float(q.w)};
            });
    }
    return clip;
}

} // namespace

void add_scene(const aiScene& scene, const Morphs& morphs, double unit, Loaded& loaded) {
    Asset& asset = loaded.asset;
    const auto is_target_node = [](const aiNode* node) {
        return node->mParent != nullptr && node->mNumChildren == 0 &&
               text_of(node->mName).starts_with(target_node_prefix);
    };
    std::vector<const aiNode*> sources = nodes_of(scene);
    std::erase_if(sources, is_target_node);
    NodeIndex nodes;
    int next_child = 1;
    for (const aiNode* source : sources) {
        nodes.emplace(text_of(source->mName), static_cast<int>(asset.nodes.size()));
        Node& node =
            asset.nodes.emplace_back(Node{.name = text_of(source->mName),
                                          .transform = decompose(matrix_of(source->mTransformation, unit))});
        for (const aiNode* child : std::span(source->mChildren, source->mNumChildren))
            if (!is_target_node(child)) node.children.push_back(next_child++);
    }
    asset.scenes.push_back({.roots = {0}});
    for (std::size_t n = 0; n < sources.size(); ++n)
        add_mesh(scene, *sources[n], static_cast<int>(n), unit, nodes, morphs, asset);
    for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
        Clip clip = clip_of(*animation, unit, nodes);
        if (!clip.channels.empty()) asset.clips.push_back(std::move(clip));
    }
    if (scene.HasCameras() || scene.HasLights())
        loaded.notes.push_back(
            {Note::Kind::loss, "import/camera-or-light", "cameras and lights became plain nodes"});
}

} // namespace morphkit::imported
