#include "face/propose/life_scale.hpp"

#include <algorithm>

#include "base/geometry/bounds.hpp"
#include "base/geometry/transform.hpp"
#include "face/proportions.hpp"
#include "face/propose/blink_distance.hpp"
#include "model/rig/pose.hpp"

namespace morphkit {

double life_scale(const Asset& asset, const FaceHints& hints) {
    if (const std::optional<double> eyes = blink_distance(asset, hints)) {
        constexpr double closest_eyes_mm = 52, widest_eyes_mm = 78;
        const double eyes_mm = mm_per_metre * *eyes;
        return eyes_mm >= closest_eyes_mm && eyes_mm <= widest_eyes_mm ? 1 : eyes_mm / life_size_mm;
    }
    // Where some meshes have shapes, the others may be a whole set around the head.
    std::vector<int> nodes = drawn_nodes(asset);
    const auto is_plain = [&](int node) { return asset.meshes[asset.nodes[node].mesh].targets.empty(); };
    if (!std::ranges::all_of(nodes, is_plain)) std::erase_if(nodes, is_plain);
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    Bounds bounds;
    for (const int node : nodes)
        for (const VertexSet& set : asset.meshes[asset.nodes[node].mesh].vertex_sets)
            for (const Vec3 position : posed_positions(set, {}, {asset, world, node, set}))
                bounds.add(position);
    // A head, a bust and a whole figure are all one or two heads thick. A flat card is taken for a figure.
    constexpr double thinnest_head_m = 0.12, heads_in_a_figure = 8;
    const Vec3 size = bounds.size();
    const auto [thickness, height] = std::minmax({size.x, size.y, size.z});
    const double head_m = std::max<double>(thickness, height / heads_in_a_figure);
    return head_m > 0 ? std::min(1.0, head_m / thinnest_head_m) : 1;
}

} // namespace morphkit
