#pragma once

#include <map>

#include "morphkit/asset.hpp"

// Clips that stand in for shapes on a rig from `bones`. Each has the neutral as its first key and the shape
// as its last, and is marked in its extras. Its correctives are the targets that have its name.
namespace morphkit {

inline constexpr float pose_seconds = 1;

struct ShapePose {
    std::string name;
    int clip = none;
    float default_weight = 0;
    std::string in_between_of; ///< Empty unless the shape was an in-between.
    float in_between_at = 0;
};

/// Throws `Error` for a mark of a later version.
std::vector<ShapePose> shape_poses(const Asset& asset);

/// A mesh without vertices that has a target for each pose, so that poses are named and chosen as targets
/// are.
Mesh poses_as_targets(const Asset& asset);

/// Appends the clip, marked and named for the pose, and sets `pose.clip`.
void add_shape_pose(Asset& asset, ShapePose& pose, std::vector<Channel> channels);

/// Appends a clip without channels yet, whose weight is to be the product of two poses' weights.
void add_product_pose(Asset& asset, const std::string& first, const std::string& second);

/// Of either kind.
bool is_pose_clip(const Clip& clip);

/// The two poses whose product drives the clip. Empty for any other clip.
std::vector<std::string> factors_of(const Clip& clip);

/// Rewrites the names of other poses in the clip's mark.
void rename_in_mark(Clip& clip, const std::map<std::string, std::string>& new_names);

} // namespace morphkit
