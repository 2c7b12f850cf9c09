#pragma once

#include <map>

#include "io/gltf/accessors.hpp"

namespace morphkit::gltf {

/// For each semantic that a primitive stores under the predictive codec, the deltas of each target.
using PredictedTargets = std::map<std::string, std::vector<SparseRows>>;

/// Empty for a primitive without the extension. Throws `Error`.
PredictedTargets read_predicted_targets(const Document& document, const Json& primitive,
                                        std::span<const Vec3> positions);

} // namespace morphkit::gltf
