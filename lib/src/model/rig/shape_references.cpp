#include "model/rig/shape_references.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/shape_poses.hpp"

namespace morphkit {
namespace {

/// Adds what `other` does between its two keys to the last key of `sum`.
void add_pose_channel(Channel& sum, const Channel& other) {
    if (sum.values.size() != 2 * sum.width || other.values.size() != sum.values.size())
        fail("two poses cannot be merged, since one has more than its two keys");
    float* posed = &sum.values[sum.width];
    const float *from = other.values.data(), *to = &other.values[other.width];
    if (sum.property != Property::rotation) {
        for (std::size_t k = 0; k < sum.width; ++k) posed[k] += to[k] - from[k];
        return;
    }
    const auto rotation = [](const float* q) { return Quat{q[0], q[1], q[2], q[3]}; };
    const Quat both = normalized(rotation(posed) * conjugate(rotation(from)) * rotation(to));
    std::ranges::copy(std::array{float(both.x), float(both.y), float(both.z), float(both.w)}, posed);
}

void add_pose(Clip& sum, const Clip& other) {
    for (const Channel& channel : other.channels) {
        const auto same = std::ranges::find_if(sum.channels, [&](const Channel& own) {
            return own.node == channel.node && own.property == channel.property;
        });
        if (same == sum.channels.end())
            sum.channels.push_back(channel);
        else
            add_pose_channel(*same, channel);
    }
}

} // namespace

NewNames with_derived_names(const Asset& asset, NewNames new_names) {
    const auto follow = [&](const std::string& in_between, const std::string& main) {
        if (new_names.contains(main) && in_between.starts_with(main + "@"))
            new_names.try_emplace(in_between, new_names[main] + in_between.substr(main.size()));
    };
    for (const Mesh& mesh : asset.meshes)
        for (const Target& target : mesh.targets)
            if (target.in_between_of != none) follow(target.name, mesh.targets[target.in_between_of].name);
    for (const ShapePose& pose : shape_poses(asset)) follow(pose.name, pose.in_between_of);
    for (const Clip& clip : asset.clips) {
        std::vector<std::string> factors = factors_of(clip);
        for (std::string& factor : factors)
            if (new_names.contains(factor)) factor = new_names[factor];
        if (!factors.empty()) new_names.try_emplace(clip.name, joined(factors, "*"));
    }
    return new_names;
}

void rename_shape_references(Asset& asset, const NewNames& new_names) {
    const NewNames names = with_derived_names(asset, new_names);
    std::vector<Clip> clips;
    std::map<std::string, std::size_t> clip_of_pose;
    for (Clip& clip : asset.clips) {
        if (is_pose_clip(clip)) {
            rename_in_mark(clip, names);
            if (names.contains(clip.name)) clip.name = names.at(clip.name);
            if (const auto [first, is_new] = clip_of_pose.emplace(clip.name, clips.size()); !is_new) {
                add_pose(clips[first->second], clip);
                continue;
            }
        }
        clips.push_back(std::move(clip));
    }
    asset.clips = std::move(clips);
}

void drop_shape_poses(Asset& asset, std::span<const std::string> names) {
    std::set<std::string> dropped;
    for (const ShapePose& pose : shape_poses(asset))
        for (const std::string& name : names)
            if (name == pose.name || (!name.empty() && name == pose.in_between_of)) dropped.insert(pose.name);
    for (const Clip& clip : asset.clips)
        for (const std::string& factor : factors_of(clip))
            if (dropped.contains(factor)) dropped.insert(clip.name);
    std::erase_if(asset.clips,
                  [&](const Clip& clip) { return is_pose_clip(clip) && dropped.contains(clip.name); });
    for (int mesh = 0; mesh < std::ssize(asset.meshes); ++mesh) {
        std::vector<bool> is_removed;
        for (const Target& target : asset.meshes[mesh].targets)
            is_removed.push_back(dropped.contains(target.name));
        remove_targets(asset, mesh, is_removed);
    }
}

} // namespace morphkit
