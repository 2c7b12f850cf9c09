#pragma once

#include "morphkit/asset.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

/// What a default length that suits a life-size head is multiplied by for this rig. Quick: it goes by the
/// blinks. Without them it goes by the rig's bounds, which can only show that a head is small, so it is then
/// at most 1.
double life_scale(const Asset& asset, const FaceHints& hints);

/// How far a lossy step may move a vertex of a life-size head, unless the user says.
inline constexpr double life_size_error_mm = 0.1;

} // namespace morphkit
