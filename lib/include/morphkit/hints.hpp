#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "morphkit/math.hpp"

namespace morphkit {

/// Overrides what would be found from geometry and motion.
struct AnatomyHints {
    /// In world space, on the surface. Give all three or none.
    std::optional<Vec3> left_eye, right_eye, mouth;
    /// For a role ("skin", "eyes", "upper-teeth", "lower-teeth", "tongue", "attachments" or "other"),
    /// globs over the names of nodes, meshes and materials.
    std::map<std::string, std::vector<std::string>> parts;
};

/// World-space places by name, such as "chin".
using Landmarks = std::map<std::string, Vec3>;

/// What the user says about a rig's face. Every operation's options take it as `hints`.
struct FaceHints {
    /// The standard name for a delivered one.
    std::map<std::string, std::string> aliases;
    AnatomyHints anatomy;
    Landmarks landmarks; ///< They override the places that are found.
};

} // namespace morphkit
