#pragma once

#include <functional>

#include "io/predictive/stream.hpp"
#include "ops/compress/trellis.hpp"

// What the predictive codec's encoder looks for and sends, so that the decoder need not search.
namespace morphkit {

struct MirrorPlane {
    std::uint32_t axis = 0;
    float offset = 0;
};

/// Of the planes across the three axes, the one that the points are most nearly symmetric about.
MirrorPlane mirror_plane(std::span<const Vec3> points);

using MirrorSeeds = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// Pairs from which `spread_mirror` reaches what is symmetric. The graph is left as it was.
MirrorSeeds mirror_seeds(predictive::PointGraph& graph, MirrorPlane plane);

struct ReferenceSearch {
    std::span<const predictive::Node> nodes;
    std::span<const Allowance* const> wanted;
    predictive::Header header;
    std::uint32_t target;
    std::function<predictive::Miss(const predictive::Reference&, std::uint32_t)> miss_of;
};

/// For the nodes that follow their mirror, or for the others.
predictive::References choose_references(const ReferenceSearch& search, bool of_seconds);

} // namespace morphkit
