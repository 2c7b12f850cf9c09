#pragma once

#include <span>

#include "morphkit/asset.hpp"

namespace morphkit::bones {

struct JointWeight {
    std::uint32_t joint = 0;
    float weight = 0;
};

/// Makes them sum to one, and gives the set more influences if they need that.
void set_weights(VertexSet& set, std::size_t vertex, std::vector<JointWeight> weights);

/// The number of the skin's joints if `node` is none of them.
std::uint32_t index_in(const Skin& skin, int node);

/// Hands the weights of these joints back to the joints that they hang from, and removes those of them that
/// come last in their lists, so that no index changes.
void detach(Asset& asset, std::span<const int> joints);

} // namespace morphkit::bones
