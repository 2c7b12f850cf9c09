#pragma once

#include <optional>

#include "morphkit/compress.hpp"

// How far `result` is from `reference`. Both have the same nodes, targets and vertices in the same order.
namespace morphkit {

/// Over every node that has a mesh, whether a scene shows it or not.
Deviation deviation_of(const Asset& result, const Asset& reference);

/// The worst distance over the frames of the clips, of which long ones are sampled. Absent without clips.
std::optional<double> clip_deviation_mm(const Asset& result, const Asset& reference);

/// The worst distance over `typical_expressions`. Absent without ARKit shapes.
std::optional<double> expression_deviation_mm(const Asset& result, const Asset& reference,
                                              const FaceHints& hints = {});

} // namespace morphkit
