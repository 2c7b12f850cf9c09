#pragma once

#include <functional>

#include "model/generator/part.hpp"

namespace morphkit::sample {

struct Expression {
    std::string name;
    std::function<Vec3d(const Vertex&)> offset; ///< In millimetres.
    /// The offset is not stretched to the head's proportions, so that the jaw stays rigid on any head.
    bool moves_jaw = false;
};

/// The 52 ARKit shapes.
std::vector<Expression> expressions();

} // namespace morphkit::sample
