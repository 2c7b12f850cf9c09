#pragma once

#include <span>
#include <vector>

#include "morphkit/asset.hpp"

namespace morphkit {

/// Bounds how far a change of a mesh's weights moves any vertex, in mesh space, without visiting them all.
class WeightEffect {
public:
    explicit WeightEffect(const Mesh& mesh);

    /// Never less than the true distance.
    double of(std::span<const double> weight_changes) const;

    float largest_delta(std::size_t target) const { return peaks_[target]; }

    /// The most that the largest deltas' shares add up to at any one place: how many targets act together.
    double crowding() const;

private:
    std::vector<float> peaks_;
    std::vector<std::vector<float>>
        regions_; ///< For each region of the mesh, each target's largest delta in it.
};

/// Drops keys of a linear weight curve while no vertex of `mesh` strays more than `tolerance`, in mesh space.
void thin_weight_keys(Channel& channel, const WeightEffect& effect, double tolerance);

} // namespace morphkit
