#include "model/hybrid/driver.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/hybrid/bake_curves.hpp"
#include "model/hybrid/poses_to_shapes.hpp"

namespace morphkit::bones {
namespace {

/// A channel for the targets of `from`, as one for those of the same names in `to`.
Channel for_targets(Channel channel, const Mesh& from, const Mesh& to) {
    std::vector<float> values(channel.values.size() / channel.width * to.targets.size());
    for (std::size_t t = 0; t < to.targets.size(); ++t) {
        const std::size_t same =
            std::ranges::find(from.targets, to.targets[t].name, &Target::name) - from.targets.begin();
        for (std::size_t row = 0; same < channel.width && row * channel.width < channel.values.size(); ++row)
            values[row * to.targets.size() + t] = channel.values[row * channel.width + same];
    }
    channel.values = std::move(values);
    channel.width = static_cast<std::uint32_t>(to.targets.size());
    return channel;
}

} // namespace

std::optional<Driver> Driver::of(const Asset& jointed) {
    if (shape_poses(jointed).empty()) return std::nullopt;
    Driver driver;
    driver.jointed_ = jointed;
    driver.jointed_.images.clear();
    std::erase_if(driver.jointed_.clips, [](const Clip& clip) { return !is_pose_clip(clip); });
    driver.poses_ = shape_poses(driver.jointed_);
    driver.shaped_ = with_poses_as_shapes(driver.jointed_, driver.poses_);
    driver.rig_ = flatten(driver.shaped_);
    for (const ShapePose& pose : driver.poses_)
        driver.shapes_.push_back(static_cast<int>(
            std::ranges::find(driver.rig_.shapes, pose.name, &FlatShape::name) - driver.rig_.shapes.begin()));
    return driver;
}

Clip Driver::on_joints(const Clip& clip, double tolerance_m) const {
    if (std::ranges::find(jointed_.clips, clip.name, &Clip::name) != jointed_.clips.end())
        fail("the clip \"{}\" stands for a shape; give the take another name", printable(clip.name));
    Clip baked = clip;
    for (Channel& channel : baked.channels)
        if (const int mesh = jointed_.nodes[channel.node].mesh; channel.property == Property::weights)
            channel = for_targets(channel, shaped_.meshes[mesh], jointed_.meshes[mesh]);
    std::erase_if(baked.channels, [](const Channel& channel) { return channel.width == 0; });
    bake_curves(jointed_, poses_, rig_, shapes_, clip, tolerance_m, baked);
    if (baked.channels.empty()) fail("it drives only shapes that move nothing");
    return baked;
}

Pose Driver::on_joints(const Pose& pose) const {
    Clip still;
    for (int node = 0; node < std::ssize(pose.weights); ++node)
        if (const std::vector<float>& weights = pose.weights[node]; !weights.empty())
            still.channels.push_back(two_keys(node, Property::weights, weights, weights));
    return pose_at(jointed_, on_joints(still, 0), 0);
}

} // namespace morphkit::bones
