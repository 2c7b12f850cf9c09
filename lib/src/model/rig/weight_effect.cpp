#include "model/rig/weight_effect.hpp"

#include <algorithm>

#include "model/rig/thinning.hpp"

namespace morphkit {

WeightEffect::WeightEffect(const Mesh& mesh) : peaks_(mesh.targets.size()) {
    // A region is the vertices that one target moves most. Brow and jaw errors then never add up.
    constexpr std::size_t most_regions = 64;
    regions_.assign(std::min(peaks_.size(), most_regions), peaks_);
    for (const VertexSet& set : mesh.vertex_sets) {
        std::vector<std::pair<float, std::size_t>> strongest(set.positions.size());
        const auto for_each_delta = [&](auto visit) {
            for (std::size_t t = 0; t < set.shapes.size(); ++t)
                for (std::size_t i = 0; i < set.shapes[t].vertices.size(); ++i)
                    visit(t, set.shapes[t].vertices[i], length(set.shapes[t].positions[i]));
        };
        for_each_delta([&](std::size_t t, std::size_t v, float size) {
            strongest[v] = std::max(strongest[v], {size, t});
        });
        for_each_delta([&](std::size_t t, std::size_t v, float size) {
            float& peak = regions_[strongest[v].second % most_regions][t];
            peak = std::max(peak, size);
            peaks_[t] = std::max(peaks_[t], size);
        });
    }
    std::erase(regions_, std::vector<float>(peaks_.size()));
}

double WeightEffect::of(std::span<const double> weight_changes) const {
    double worst = 0;
    for (const std::vector<float>& region : regions_) {
        double sum = 0;
        for (std::size_t t = 0; t < region.size(); ++t) sum += std::abs(weight_changes[t]) * region[t];
        worst = std::max(worst, sum);
    }
    return worst;
}

double WeightEffect::crowding() const {
    std::vector<double> per_unit_distance;
    per_unit_distance.reserve(peaks_.size());
    for (const float peak : peaks_) per_unit_distance.push_back(peak > 0 ? 1 / peak : 0);
    return std::max(1.0, of(per_unit_distance));
}

void thin_weight_keys(Channel& channel, const WeightEffect& effect, double tolerance) {
    // However little a weight moves the mesh, its curve keeps its form: apps read it too.
    constexpr double loosest_weight = 0.02;
    std::vector<double> changes(channel.width);
    thin_keys(channel, tolerance,
              [&](std::span<const float> from, std::span<const float> to, double share,
                  std::span<const float> value) {
                  for (std::size_t t = 0; t < changes.size(); ++t)
                      changes[t] = from[t] + share * (double(to[t]) - from[t]) - value[t];
                  return std::max(effect.of(changes), key_error(Property::weights, from, to, share, value) *
                                                          tolerance / loosest_weight);
              });
}

} // namespace morphkit
