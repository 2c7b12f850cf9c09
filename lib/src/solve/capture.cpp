#include "solve/capture.hpp"

#include <algorithm>
#include <numeric>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "geometry/transform.hpp"
#include "rig/point_layout.hpp"

namespace morphkit {
namespace {

constexpr double default_fps = 30;

/// Empty if no count fits. `counts` then has those of the meshes.
std::vector<std::uint32_t> matching_vertices(const Asset& asset, const FlatRig& rig, std::size_t count,
                                             std::vector<std::string>& counts) {
    std::vector<std::uint32_t> points = point_layout(asset, rig).vertex_of_point;
    if (count == points.size()) return points;
    std::vector<std::uint32_t> all(rig.positions.size());
    std::iota(all.begin(), all.end(), 0);
    if (count == all.size()) return all;
    for (auto first = points.begin(); first != points.end();) {
        const FlatPart& part = part_of(rig, *first);
        const auto end = std::find_if(first, points.end(),
                                      [&](std::uint32_t v) { return part_of(rig, v).node != part.node; });
        if (static_cast<std::size_t>(end - first) == count && !part.shapes.empty()) return {first, end};
        if (!part.shapes.empty()) counts.push_back(fmt::format("\"{}\" has {}", part.name, end - first));
        first = end;
    }
    return {};
}

double spread_of(std::span<const Vec3> points) {
    Vec3d centre;
    for (const Vec3 point : points) centre += to_double(point) / static_cast<double>(points.size());
    double squares = 0;
    for (const Vec3 point : points) squares += std::pow(length(to_double(point) - centre), 2);
    return std::sqrt(squares);
}

double guess_unit(const FlatRig& rig, const Capture& capture, const PointCache& cache,
                  std::vector<Note>& notes) {
    std::vector<Vec3> rest;
    rest.reserve(capture.vertices.size());
    for (const std::uint32_t vertex : capture.vertices) rest.push_back(rig.positions[vertex]);
    const double ratio = spread_of(rest) / spread_of(cache.frame(0));
    // No expression changes the size of a head by a fifth.
    for (const double unit : {1.0, 0.1, 0.01, 0.001, 0.0254, 0.3048}) {
        if (!(std::abs(ratio / unit - 1) < 0.2)) continue;
        if (unit != 1)
            notes.push_back(
                {Note::Kind::info, "units/guessed",
                 fmt::format("its unit is taken as {} m, by its size (--cache-unit overrides)", unit)});
        return unit;
    }
    fail("it is {:.3g} times the size of the rig, which is no usual unit; give --cache-unit", 1 / ratio);
}

} // namespace

Capture capture_of(const Asset& asset, const FlatRig& rig, const PointCache& cache, std::optional<double> fps,
                   std::optional<double> metres_per_unit, std::vector<Note>& notes) {
    std::vector<std::string> counts;
    Capture capture{matching_vertices(asset, rig, cache.point_count(), counts),
                    fps ? std::vector<double>() : cache.times()};
    if (capture.vertices.empty())
        fail("it has {} points, but the rig has {}{}; a cache on another topology needs its own mesh, as "
             "solve's --cache-mesh or retarget's --from",
             cache.point_count(), point_layout(asset, rig).vertex_of_point.size(),
             counts.empty() ? "" : " (" + joined(counts) + ")");
    if (capture.times.empty() && !fps)
        notes.push_back(
            {Note::Kind::info, "cache/rate",
             fmt::format("it states no rate; taken as {} frames a second (--fps overrides)", default_fps)});
    for (std::size_t f = capture.times.size(); f < cache.frame_count(); ++f)
        capture.times.push_back(static_cast<double>(f) * cache.frames_a_sample() / fps.value_or(default_fps));
    const auto unit =
        static_cast<float>(metres_per_unit ? *metres_per_unit : guess_unit(rig, capture, cache, notes));
    capture.frame = [&cache, unit](std::size_t index) {
        std::vector<Vec3> points = cache.frame(index);
        for (Vec3& point : points) point *= unit;
        return points;
    };
    return capture;
}

bool fits_rig(const Asset& asset, const FlatRig& rig, const PointCache& cache) {
    std::vector<std::string> unused;
    return !matching_vertices(asset, rig, cache.point_count(), unused).empty();
}

std::vector<std::uint32_t> jaw_vertices(const FlatRig& rig, const Anatomy& anatomy, const Capture& capture) {
    const std::vector<std::uint32_t> patch = chin_patch(anatomy, rig.positions);
    std::vector<std::uint32_t> teeth, chin;
    for (const std::uint32_t v : capture.vertices) {
        if (anatomy.tissues[v] == Tissue::lower_teeth) teeth.push_back(v);
        if (std::ranges::binary_search(patch, v)) chin.push_back(v);
    }
    return teeth.size() >= 3 ? teeth : chin;
}

} // namespace morphkit
