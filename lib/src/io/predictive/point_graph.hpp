#pragma once

#include "io/predictive/basics.hpp"

namespace morphkit::predictive {

inline constexpr uint32_t most_links = 15, neighbour_count = 10, weight_bits = 12;

/// A vertex that moves, with its twins.
struct Point {
    const float* place;
    uint32_t vertex;
    uint32_t first_here; ///< The first point at this place.
    uint32_t mirror;
    uint32_t link_count;
    uint32_t links[most_links];
    uint32_t node;     ///< `absent` until it is removed.
    uint32_t seen_by;  ///< One more than the last point whose neighbours it was weighed for.
    uint32_t rests_in; ///< The pass that it sits out.
};

/// A point in the order of coding. Its neighbours come before it; the node past the last stands for none.
struct Node {
    uint32_t neighbours[neighbour_count]; ///< The nearest first.
    int32_t weights[neighbour_count];
    uint32_t mirror;
    uint32_t partner; ///< The first node at this place, if that is another.
    uint32_t point;
};

struct PointGraph {
    Point* points;
    uint32_t count;
    uint32_t mirror_axis;
    uint32_t* work; ///< Room for an index of each point.

    void link(uint32_t a, uint32_t b);
    float squared_distance(uint32_t a, uint32_t b) const;

    /// Pairs `a` with `b`, and then the points around them, outward while the links match in a mirror.
    /// Returns how many pairs it made, and leaves one point of each in `work`.
    uint32_t spread_mirror(uint32_t a, uint32_t b);

    /// Removes the points, the most crowded first, and fills `count` nodes in the opposite order.
    /// `reach` is the squared length of a link that counts as crowded in the first pass.
    void decimate(float reach, Node* nodes);
};

/// By x, then y, then z, then index.
void sort_by_place(uint32_t* vertices, uint32_t count, const float* positions);

} // namespace morphkit::predictive
