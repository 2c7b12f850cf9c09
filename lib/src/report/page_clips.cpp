#include "report/page_clips.hpp"

#include <algorithm>
#include <map>

#include "geometry/transform.hpp"
#include "rig/curves.hpp"

namespace morphkit {
namespace {

constexpr double frames_a_second = 30;
/// Longer clips get fewer frames a second, so that the page stays quick to open.
constexpr double most_numbers = 2e6;

std::vector<int> moving_nodes(const Asset& asset) {
    std::vector<int> nodes;
    for (const Clip& clip : asset.clips)
        for (const Channel& channel : clip.channels)
            if (channel.node != none && channel.property != Property::weights &&
                channel.property != Property::other)
                nodes.push_back(channel.node);
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    return nodes;
}

/// A node moves as the nearest driver at or above it does.
void bind_vertices(const Asset& asset, const FlatRig& rig, const std::vector<int>& drivers,
                   SampledClips& sampled) {
    const std::vector<int> parents = parents_of(asset);
    std::vector<int> driver_of(asset.nodes.size(), none);
    for (int n = 0; n < std::ssize(asset.nodes); ++n)
        for (int above = n; above != none && driver_of[n] == none; above = parents[above])
            if (std::ranges::binary_search(drivers, above))
                driver_of[n] = static_cast<int>(std::ranges::lower_bound(drivers, above) - drivers.begin());
    for (const FlatPart& part : rig.parts) {
        const VertexSet& set = asset.meshes[part.mesh].vertex_sets[part.vertex_set];
        const int skin = set.influences > 0 ? asset.nodes[part.node].skin : none;
        for (std::size_t v = 0; v < part.vertex_count; ++v) {
            std::map<int, float> shares;
            if (skin == none) shares[driver_of[part.node]] = 1;
            for (std::size_t slot = v * set.influences; skin != none && slot < (v + 1) * set.influences;
                 ++slot)
                if (set.weights[slot] > 0)
                    shares[driver_of[asset.skins[skin].joints[set.joints[slot]]]] += set.weights[slot];
            shares.erase(none);
            std::vector<std::pair<int, float>> strongest(shares.begin(), shares.end());
            std::ranges::stable_sort(strongest, std::greater<>(), &std::pair<int, float>::second);
            strongest.resize(4);
            for (const auto& [driver, share] : strongest) {
                sampled.drivers.push_back(static_cast<std::uint16_t>(driver));
                sampled.shares.push_back(share);
            }
        }
    }
}

} // namespace

SampledClips sample_clips(const Asset& asset, const FlatRig& rig) {
    SampledClips sampled;
    const std::vector<int> drivers = moving_nodes(asset);
    if (!drivers.empty()) bind_vertices(asset, rig, drivers, sampled);
    const std::vector<Mat4> rest = world_matrices(asset, neutral_pose(asset));
    double numbers_at_one_hertz = 0;
    for (const Clip& clip : asset.clips)
        numbers_at_one_hertz +=
            duration(clip) * static_cast<double>(rig.shapes.size() + 12 * drivers.size() + 1);
    const double rate = std::min(frames_a_second, most_numbers / std::max(numbers_at_one_hertz, 1.0));

    for (const Clip& clip : asset.clips) {
        SampledClip& out = sampled.clips.emplace_back(
            SampledClip{static_cast<std::size_t>(std::ceil(duration(clip) * rate)) + 1});
        out.weights.resize(out.frames * rig.shapes.size());
        for (std::size_t frame = 0; frame < out.frames; ++frame) {
            const Pose pose = pose_at(asset, clip,
                                      frame == 0 ? 0
                                                 : duration(clip) * static_cast<double>(frame) /
                                                       static_cast<double>(out.frames - 1));
            for (const FlatPart& part : rig.parts)
                for (std::size_t t = 0; t < part.shapes.size(); ++t)
                    if (pose.weights[part.node][t] != 0)
                        out.weights[frame * rig.shapes.size() + part.shapes[t]] = pose.weights[part.node][t];
            const std::vector<Mat4> world = world_matrices(asset, pose);
            for (const int node : drivers) {
                const Mat4 motion = world[node] * inverse(rest[node]);
                for (std::size_t i = 0; i < 12; ++i)
                    out.matrices.push_back(static_cast<float>(motion(i % 3, i / 3)));
            }
        }
    }
    return sampled;
}

} // namespace morphkit
