#include "geometry/point_tree.hpp"

#include <algorithm>

#include "geometry/bounds.hpp"

namespace morphkit {

PointTree::PointTree(std::span<const Vec3> points, std::span<const std::uint32_t> chosen) {
    entries_.reserve(chosen.size());
    for (const std::uint32_t index : chosen) entries_.push_back({points[index], index, 0});
    build(entries_);
}

void PointTree::build(std::span<Entry> entries) {
    if (entries.size() < 2) return;
    Bounds bounds;
    for (const Entry& entry : entries) bounds.add(entry.point);
    const Vec3 size = bounds.size();
    const std::uint8_t axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t middle = entries.size() / 2;
    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(middle), {},
                             [&](const Entry& entry) { return std::pair(entry.point[axis], entry.index); });
    entries[middle].axis = axis;
    build(entries.first(middle));
    build(entries.subspan(middle + 1));
}

template <typename Visit>
void PointTree::search(std::span<const Entry> entries, Vec3 centre, float& radius, Visit& visit) {
    if (entries.empty()) return;
    const std::size_t middle = entries.size() / 2;
    const Entry& entry = entries[middle];
    if (const float distance = length(entry.point - centre); distance < radius) visit(entry.index, distance);
    const float beyond = centre[entry.axis] - entry.point[entry.axis];
    const std::span low = entries.first(middle), high = entries.subspan(middle + 1);
    search(beyond < 0 ? low : high, centre, radius, visit);
    if (std::abs(beyond) < radius) search(beyond < 0 ? high : low, centre, radius, visit);
}

std::uint32_t PointTree::nearest(Vec3 to) const {
    float radius = std::numeric_limits<float>::infinity();
    std::uint32_t best = entries_.front().index;
    auto visit = [&](std::uint32_t index, float distance) {
        best = index;
        radius = distance;
    };
    search(entries_, to, radius, visit);
    return best;
}

std::vector<std::uint32_t> PointTree::within(Vec3 centre, float radius, std::size_t most) const {
    std::vector<std::uint32_t> found;
    auto visit = [&](std::uint32_t index, float /*distance*/) {
        found.push_back(index);
        if (found.size() == most) radius = 0;
    };
    search(entries_, centre, radius, visit);
    return found;
}

} // namespace morphkit
