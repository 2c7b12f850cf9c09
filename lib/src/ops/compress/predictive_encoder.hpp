#pragma once

#include <functional>

#include "io/predictive/basics.hpp"
#include "morphkit/asset.hpp"
#include "ops/compress/trellis.hpp"

namespace morphkit {

/// One kind of delta of a vertex set, for the predictive codec.
struct PredictiveInput {
    predictive::Surface surface;
    double step = 1;   ///< Of the surface's grid, in the terms of its positions.
    float unit = 1;    ///< Of the deltas, which are counted in it below.
    double radius = 0; ///< The error that most allowances have.
    /// For each target, by ascending vertex. Those that are left out stay still.
    std::vector<std::vector<Allowance>> allowances;
};

/// Each delta is within its allowance. Vertices at one place that have the same allowance get the same delta.
Bytes encode_predictive(const PredictiveInput& input);

} // namespace morphkit
