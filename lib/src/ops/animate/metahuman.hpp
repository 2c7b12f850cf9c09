#pragma once

#include "morphkit/take.hpp"

namespace morphkit {

struct MetaHumanShape {
    std::string shape;
    std::string controls; ///< Without "CTRL_expressions_", and separated by spaces.
};

std::vector<MetaHumanShape> metahuman_shapes();

/// Puts ARKit curves in place of those of MetaHuman's "CTRL_expressions_" controls that have a counterpart,
/// unless the take has that curve already.
void map_metahuman_controls(Take& take);

} // namespace morphkit
