#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "morphkit/asset.hpp"

// The bones of a human figure, by the names of VRM 1.0, such as "leftUpperArm".
namespace morphkit {

struct HumanBone {
    std::string name;
    std::string parent; ///< Empty for the hips.
    bool is_required = false;
};

/// Parents first.
std::span<const HumanBone> human_bones();

/// Null for a name that is none of them.
const HumanBone* find_human_bone(std::string_view name);

/// The node of each bone that a rig has.
using Humanoid = std::map<std::string, int>;

/// `none` for a bone that it lacks.
int node_of(const Humanoid& humanoid, const std::string& bone);

/// The nearest bone above this one that the humanoid has, or an empty name.
std::string bone_above(const Humanoid& humanoid, const std::string& bone);

/// Those of the 15 required bones that it lacks.
std::vector<std::string> missing_bones(const Humanoid& humanoid);

struct FoundHumanoid {
    Humanoid bones;
    std::vector<std::string> by_shape; ///< The required bones that no name showed.
};

/// Finds as many bones as the joints' names and the skeleton's shape show. `given` has the name of a bone's
/// node, or an empty one to leave the bone out. Throws `Error` if it names no bone or no node.
FoundHumanoid find_humanoid(const Asset& asset, const std::map<std::string, std::string>& given = {});

} // namespace morphkit
