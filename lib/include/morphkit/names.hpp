#pragma once

#include <map>
#include <string>

namespace morphkit {

/// Ways to spell the 52.
enum class Convention {
    arkit,     ///< eyeBlinkLeft
    apple_raw, ///< eyeBlink_L
    unreal,    ///< EyeBlinkLeft
};

/// For each viseme, the weights of the ARKit shapes that make it. A shape may be a glob.
using VisemeRecipe = std::map<std::string, std::map<std::string, float>>;

} // namespace morphkit
