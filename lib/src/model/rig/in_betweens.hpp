#pragma once

#include <string>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

struct DroppedInBetween {
    std::string mesh;
    std::string name;
    /// The furthest that a vertex now passes from where the in-between had it.
    double error_mm = 0;
};

/// Removes every in-between, so that each slider is one target again. Weights and curves follow.
std::vector<DroppedInBetween> drop_in_betweens(Asset& asset);

} // namespace morphkit
