#include "io/gltf/node_pointers.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/gltf/properties.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/pose.hpp"

namespace morphkit::gltf {
namespace {

/// Curves that drive a node's weights from `first` on.
struct WeightCurves {
    std::size_t first = 0;
    Channel channel;
};

std::size_t index_in_pointer(std::string_view digits, std::size_t count, const std::string& pointer) {
    std::size_t index = count;
    std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (index >= count) fail("a clip animates {}, which does not exist", printable(pointer));
    return index;
}

/// Times at which linear keys follow all the curves: their own, one before each step, and more along a
/// spline.
std::vector<float> shared_times(const std::vector<WeightCurves>& parts) {
    constexpr float step_seconds = 0.001F;
    constexpr int samples_a_spline = 16;
    std::set<float> times;
    for (const auto& [first, channel] : parts) {
        times.insert(channel.times.begin(), channel.times.end());
        for (std::size_t key = 1; key < channel.times.size(); ++key) {
            const float from = channel.times[key - 1], to = channel.times[key];
            if (channel.interpolation == Interpolation::step) times.insert(std::max(from, to - step_seconds));
            for (int i = 1; channel.interpolation == Interpolation::cubic && i < samples_a_spline; ++i)
                times.insert(from + (to - from) * static_cast<float>(i) / samples_a_spline);
        }
    }
    return {times.begin(), times.end()};
}

/// One channel for all of a node's weights. It is exact if the parts have the same keys, or are all linear.
Channel joined_weights(const std::vector<WeightCurves>& parts, int node, const std::vector<float>& rest) {
    const Channel& model = parts[0].channel;
    const bool are_alike = std::ranges::all_of(parts, [&](const WeightCurves& part) {
        return part.channel.times == model.times && part.channel.interpolation == model.interpolation;
    });
    Channel joined{node, Property::weights, are_alike ? model.interpolation : Interpolation::linear,
                   are_alike ? model.times : shared_times(parts), static_cast<std::uint32_t>(rest.size())};
    const std::size_t rows_a_key = joined.interpolation == Interpolation::cubic ? 3 : 1;
    for (std::size_t row = 0; row < rows_a_key * joined.times.size(); ++row) {
        const bool is_tangent = rows_a_key == 3 && row % 3 != 1;
        std::vector<float> values = is_tangent ? std::vector<float>(rest.size()) : rest;
        for (const auto& [first, channel] : parts) {
            if (are_alike)
                std::copy_n(&channel.values[row * channel.width], channel.width, &values[first]);
            else
                std::ranges::copy(sample_channel(channel, joined.times[row]), &values[first]);
        }
        joined.values.insert(joined.values.end(), values.begin(), values.end());
    }
    return joined;
}

/// False for a pointer to anything else. Channels of weights go to `weights`, and the others to `core`.
bool resolve_pointer(const Channel& channel, Asset& asset, std::map<int, std::vector<WeightCurves>>& weights,
                     std::vector<Channel>& core) {
    const Json kept = parse_kept(channel.kept);
    const Json& given =
        member(member(member(member(kept, "target"), "extensions"), khr_animation_pointer), "pointer");
    const std::string pointer = given.is_string() ? given.get<std::string>() : "";
    const std::vector<std::string_view> path = split(pointer, '/');
    if (path.size() < 4 || (path[1] != "nodes" && path[1] != "meshes")) return false;
    const Property property = property_named(path[3]);
    if (property != Property::weights &&
        (property == Property::other || path[1] != "nodes" || path.size() > 4))
        return false;

    const bool is_mesh = path[1] == "meshes";
    const int owner = static_cast<int>(
        index_in_pointer(path[2], is_mesh ? asset.meshes.size() : asset.nodes.size(), pointer));
    const int mesh = is_mesh ? owner : asset.nodes[owner].mesh;
    const std::size_t targets = mesh == none ? 0 : asset.meshes[mesh].targets.size();
    const std::size_t width = property == Property::rotation  ? 4
                              : property != Property::weights ? 3
                              : path.size() > 4               ? 1
                                                              : targets;
    if (channel.width != width)
        fail("a clip gives {} numbers a key to {}, which has {}", channel.width, printable(pointer), width);

    if (property != Property::weights) {
        core.push_back(
            {owner, property, channel.interpolation, channel.times, channel.width, channel.values});
        Node& node = asset.nodes[owner];
        if (node.matrix) node.transform = decompose(*node.matrix);
        node.matrix.reset();
        return true;
    }
    const std::size_t first = path.size() > 4 ? index_in_pointer(path[4], targets, pointer) : 0;
    for (int n = 0; n < std::ssize(asset.nodes); ++n)
        if (is_mesh ? asset.nodes[n].mesh == mesh && asset.nodes[n].weights.empty() : n == owner)
            weights[n].push_back({first, channel});
    return true;
}

} // namespace

void resolve_node_pointers(Asset& asset) {
    bool has_resolved = false, has_others = false;
    for (Clip& clip : asset.clips) {
        std::map<int, std::vector<WeightCurves>> weights;
        std::vector<Channel> channels;
        for (Channel& channel : clip.channels) {
            if (channel.property == Property::other && resolve_pointer(channel, asset, weights, channels)) {
                has_resolved = true;
                continue;
            }
            has_others |= channel.property == Property::other;
            channels.push_back(std::move(channel));
        }
        for (auto& [node, parts] : weights) {
            const auto own = std::ranges::find_if(channels, [n = node](const Channel& channel) {
                return channel.node == n && channel.property == Property::weights;
            });
            if (own != channels.end()) {
                parts.insert(parts.begin(), {0, std::move(*own)});
                channels.erase(own);
            }
            channels.push_back(joined_weights(parts, node, default_pose(asset).weights[node]));
        }
        clip.channels = std::move(channels);
    }
    if (has_resolved && !has_others) declare_extension(asset, khr_animation_pointer, ExtensionUse::unused);
}

} // namespace morphkit::gltf
