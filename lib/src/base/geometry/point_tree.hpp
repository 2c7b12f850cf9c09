#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "morphkit/math.hpp"
#include <memory>

namespace morphkit {

/// A k-d tree over some of a list of points. It answers with their indices in that list.
class PointTree {
public:
    PointTree(std::span<const Vec3> points, std::span<const std::uint32_t> chosen);

    /// The tree must not be empty.
    std::uint32_t nearest(Vec3 to) const;

    /// Stops at `most` points.
    std::vector<std::uint32_t> within(Vec3 centre, float radius, std::size_t most) const;

private:
    struct Index;
    std::shared_ptr<const Index> index_;
};

} // namespace morphkit
