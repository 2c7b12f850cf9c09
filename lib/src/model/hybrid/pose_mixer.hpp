#pragma once

#include <map>
#include <span>

#include "model/hybrid/turns.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shape_poses.hpp"

// Builds and plays the clips that stand in for shapes.
namespace morphkit::bones {

Channel two_keys(int node, Property property, std::vector<float> neutral, std::span<const float> posed);

/// The channels that play a world-space motion on a joint that stands unturned on its pivot.
std::vector<Channel> motion_channels(const Asset& asset, int joint, const Mat4& world_from_joint,
                                     const Motion& motion);

/// Adds poses to the neutral as an engine's additive layers do: shifts and target weights add up, and turns
/// follow one another.
class PoseMixer {
public:
    PoseMixer(const Asset& asset, std::span<const ShapePose> poses);

    /// The nodes that the poses move, ascending.
    std::vector<int> joints() const;
    /// The nodes whose meshes have correctives, ascending.
    std::vector<int> corrected_nodes() const;

    /// Poses past the end of `weights` are at zero.
    Pose operator()(std::span<const float> weights) const;
    Transform transform_of(int joint, std::span<const float> weights) const;
    /// Leaves the node's other targets alone.
    void set_correctives(int node, std::span<const float> weights, std::span<float> targets) const;

    /// One pose at full weight.
    Pose only(std::size_t pose) const;

private:
    struct Offset {
        std::size_t pose = 0;
        Vec3d shift, turn;
    };
    struct Raise {
        std::vector<std::size_t> factors; ///< The poses whose weights multiply.
        std::size_t target = 0;
        float weight = 0;
    };

    void add_raises(const Clip& clip, const std::vector<std::size_t>& factors);

    Pose neutral_;
    std::map<int, std::vector<Offset>> offsets_;
    std::map<int, std::vector<Raise>> raises_;
};

} // namespace morphkit::bones
