#include "ops/pose/still.hpp"

#include <set>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "draw/tension_map.hpp"
#include "io/write_mesh.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/skinning.hpp"

namespace morphkit {

std::size_t frame_count(double seconds, double fps) {
    // Key times are floats, so a clip of exactly N frames may measure a hair less.
    constexpr double slack_frames = 0.01, most_frames = 1e7;
    const double last = std::floor(seconds * fps + slack_frames);
    if (last >= most_frames) fail("{:.0f} frames are over the limit of {:.0f}", last, most_frames);
    return static_cast<std::size_t>(last) + 1;
}

Pose shape_pose(const Asset& asset, const FlatRig& rig, int shape) {
    Pose pose = neutral_pose(asset);
    const std::vector<Target> flat = flat_targets(asset, rig);
    std::vector<float> weights(flat.size());
    if (shape != none) weights[shape] = 1;
    for (const FlatPart& part : rig.parts) pose.weights[part.node] = part_weights(asset, part, flat, weights);
    return pose;
}

Asset frozen(Asset asset, const Pose& pose) {
    asset.clips.clear();
    const std::vector<Mesh> unposed = asset.meshes;
    std::vector<bool> is_posed(unposed.size());
    for (std::size_t n = 0; n < asset.nodes.size(); ++n) {
        Node& node = asset.nodes[n];
        node.transform = pose.transforms[n];
        if (node.mesh == none || unposed[node.mesh].targets.empty()) continue;
        // Each instance may have weights of its own.
        if (is_posed[node.mesh]) {
            asset.meshes.push_back(unposed[node.mesh]);
            node.mesh = static_cast<int>(asset.meshes.size()) - 1;
        } else {
            is_posed[node.mesh] = true;
        }
        for (VertexSet& set : asset.meshes[node.mesh].vertex_sets) {
            Shape sum;
            for (std::size_t t = 0; t < set.shapes.size(); ++t)
                if (pose.weights[n][t] != 0) sum = add_shapes(sum, set.shapes[t], pose.weights[n][t]);
            bake_shape(set, sum, 1);
        }
    }
    for (int m = 0; m < std::ssize(asset.meshes); ++m)
        remove_targets(asset, m, std::vector(asset.meshes[m].targets.size(), true));
    return asset;
}

void imitate_dual_quaternions(Asset& frozen) {
    part_instances(frozen, true);
    const std::vector<Mat4> world = world_matrices(frozen, neutral_pose(frozen));
    for (const int node : drawn_nodes(frozen))
        for (VertexSet& set : frozen.meshes[frozen.nodes[node].mesh].vertex_sets)
            bake_shape(set, sparse_shape(dual_quaternion_deltas(frozen, world, node, set)), 1);
}

std::vector<fs::path> shape_folder_files(const fs::path& folder, const FlatRig& rig,
                                         const std::string& extension) {
    std::vector<fs::path> files{folder / ("neutral" + extension)};
    // Some file systems ignore letter case.
    std::set<std::string> taken{"neutral"};
    for (const FlatShape& shape : rig.shapes) {
        std::string name =
            shape.name.empty() ? fmt::format("shape_{}", files.size() - 1) : safe_file_name(shape.name);
        while (!taken.insert(lower_case(name)).second) name += '_';
        files.push_back(folder / (name + extension));
    }
    return files;
}

void paint_vertices(Asset& frozen, const FlatRig& rig, std::span<const Vec3> colours) {
    for (const FlatPart& part : rig.parts) {
        std::vector<Attribute>& attributes =
            frozen.meshes[frozen.nodes[part.node].mesh].vertex_sets[part.vertex_set].attributes;
        std::erase_if(attributes, [](const Attribute& attribute) { return attribute.semantic == "COLOR_0"; });
        std::vector<float>& values = attributes.emplace_back(Attribute{"COLOR_0", 3}).values;
        for (const Vec3 colour : colours.subspan(part.first_vertex, part.vertex_count))
            values.insert(values.end(), {colour.x, colour.y, colour.z});
    }
}

void write_meshes(FileSet& written, const Asset& asset, const FlatRig& rig, std::span<const fs::path> files,
                  const std::function<std::vector<Vec3>(std::size_t)>& positions_of,
                  const std::optional<TensionOptions>& tension) {
    const PointLayout layout = point_layout(asset, rig);
    const MeshWriter writer(asset, rig, layout);
    const std::optional<TensionPainter> painter =
        tension ? std::optional(TensionPainter(asset, rig, tension->range)) : std::nullopt;
    parallel_for(files.size(), [&](std::size_t i) {
        const std::vector<Vec3> positions = positions_of(i);
        if (painter && extension_of(files[i]) == ".png")
            written.add(files[i], encode_png(painter->texture(positions, tension->map_px)));
        else
            writer.write(written, files[i], positions,
                         painter ? painter->vertex_colours(positions) : std::vector<Vec3>());
    });
}

std::vector<Vec3> tension_colours(const Asset& asset, const FlatRig& rig, std::span<const Vec3> positions,
                                  const TensionOptions& options) {
    return TensionPainter(asset, rig, options.range).vertex_colours(positions);
}

} // namespace morphkit
