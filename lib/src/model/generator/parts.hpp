#pragma once

#include "model/generator/surface.hpp"

namespace morphkit::sample {

// An opening fills a hole in the skin's grid. Its border starts in the middle of the hole's -X side, so
// the first half runs over the top, and vertex k lies over vertex (size - k).

/// Returns the vertices of the upper lid's rim, from -X to +X.
std::vector<Vertex> add_eyelids(Part& skin, const Loop& border);
void add_mouth(Part& skin, const Loop& border);
void add_nostril(Part& skin, const Loop& border);
void add_ears(Part& skin);

struct SkinParts {
    Part head;
    Part lashes;
};

SkinParts make_skin(double resolution);
Part make_lashes(const std::vector<Vertex>& left_rim);
Part make_eyes();
Part make_brows();
Part make_hair();
Part make_teeth(bool is_lower);
Part make_tongue();

/// Where vertex k of a border lies along its opening: from -1 to 1, over the top or under the bottom.
struct Station {
    double across;
    bool is_below;
};

inline Station station_of(std::size_t k, std::size_t count) {
    const bool is_below = 2 * k > count;
    const double progress = 2.0 * static_cast<double>(is_below ? count - k : k) / static_cast<double>(count);
    // Closer together at the corners, where an opening curves most.
    return {mix(2 * progress - 1, -std::cos(pi * progress), 0.5), is_below};
}

} // namespace morphkit::sample
