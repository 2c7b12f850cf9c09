#include "base/geometry/point_tree.hpp"

#include <array>
#include <nanoflann.hpp>

namespace morphkit {

/// The member functions are those that nanoflann asks of a point cloud.
struct PointTree::Index {
    std::vector<Vec3> points;
    std::vector<std::uint32_t> numbers;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Index>, Index, 3> tree;

    Index(std::vector<Vec3> chosen_points, std::span<const std::uint32_t> chosen)
        : points(std::move(chosen_points)), numbers(chosen.begin(), chosen.end()), tree(3, *this) {}

    std::size_t kdtree_get_point_count() const { return points.size(); }
    float kdtree_get_pt(std::size_t i, std::size_t axis) const { return points[i][axis]; }
    template <typename Box>
    bool kdtree_get_bbox(Box& /*unused*/) const {
        return false;
    }
};

namespace {

/// A nanoflann result set that ends the search once it is full, so that a heap of copies costs no more.
struct FirstWithin {
    using DistanceType = float;
    float radius_squared;
    std::size_t most;
    std::vector<std::uint32_t> found;

    // NOLINTBEGIN(readability-identifier-naming)
    bool addPoint(float /*distance*/, std::uint32_t i) {
        found.push_back(i);
        return !full();
    }
    float worstDist() const { return radius_squared; }
    // NOLINTEND(readability-identifier-naming)
    bool full() const { return found.size() >= most; }
    void sort() {}
};

} // namespace

PointTree::PointTree(std::span<const Vec3> points, std::span<const std::uint32_t> chosen) {
    std::vector<Vec3> chosen_points;
    chosen_points.reserve(chosen.size());
    for (const std::uint32_t index : chosen) chosen_points.push_back(points[index]);
    index_ = std::make_shared<Index>(std::move(chosen_points), chosen);
}

std::uint32_t PointTree::nearest(Vec3 to) const {
    const std::array query{to.x, to.y, to.z};
    std::uint32_t found = 0;
    float distance_squared = 0;
    index_->tree.knnSearch(query.data(), 1, &found, &distance_squared);
    return index_->numbers[found];
}

std::vector<std::uint32_t> PointTree::within(Vec3 centre, float radius, std::size_t most) const {
    const std::array query{centre.x, centre.y, centre.z};
    FirstWithin result{radius * radius, most};
    index_->tree.findNeighbors(result, query.data(), {});
    for (std::uint32_t& i : result.found) i = index_->numbers[i];
    return std::move(result.found);
}

} // namespace morphkit
