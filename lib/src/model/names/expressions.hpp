#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace morphkit {

struct Expression {
    std::string_view name;
    /// Globs over ARKit names, each with a weight.
    std::vector<std::pair<std::string_view, float>> weights;
};

/// Strong but ordinary combinations of ARKit shapes, for measuring what happens when shapes add up.
std::span<const Expression> typical_expressions();

} // namespace morphkit
