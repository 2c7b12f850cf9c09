#pragma once

#include <string>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

/// What is left of a node's name without its rig's prefix: "Bip01 L Finger21" is left, "finger" and "21".
struct JointName {
    std::string side; ///< "left", "right" or empty.
    std::string words;
    std::string digits;
};

/// One for each node.
std::vector<JointName> joint_names(const Asset& asset);

} // namespace morphkit
