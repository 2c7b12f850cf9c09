#pragma once

#include "face/trace/traced_face.hpp"
#include "morphkit/hints.hpp"

namespace morphkit {

/// Why a retargeted head must not be handed back, or nothing. It finds the face anew, from how the shapes
/// move, and holds that against `searched`. Only the `judged` shapes count.
std::string find_ruin(const Asset& rigged, const FaceHints& hints, const TracedFace& searched,
                      std::span<const std::string> judged, const Asset& donor, const FaceHints& donor_hints);

} // namespace morphkit
