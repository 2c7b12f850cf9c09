#include "io/capture.hpp"

#include <algorithm>
#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"
#include "base/geometry/fits.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/point_layout.hpp"

namespace morphkit {
namespace {

constexpr double default_fps = 30;

/// Which vertex each point of a cache is, and where in a frame it stands.
struct CacheOrder {
    std::vector<std::uint32_t> vertices;
    std::vector<std::size_t> places;
};

/// Empty if no count fits. `counts` then has those of the meshes.
CacheOrder matching_vertices(const Asset& asset, const FlatRig& rig, std::size_t count,
                             std::vector<std::string>& counts) {
    const PointLayout layout = point_layout(asset, rig);
    // With the source's unused points if they are listed from `first_point`, or else without them.
    const auto order_of = [&](const auto& is_wanted, std::optional<std::size_t> first_point) {
        CacheOrder order;
        for (std::size_t p = 0; p < layout.vertex_of_point.size(); ++p) {
            if (!is_wanted(p)) continue;
            order.places.push_back(first_point ? layout.in_file(p) - *first_point : order.places.size());
            order.vertices.push_back(layout.vertex_of_point[p]);
        }
        return order;
    };
    const auto any = [](std::size_t) { return true; };
    if (count == layout.file_count()) return order_of(any, 0);
    if (count == layout.vertex_of_point.size()) return order_of(any, std::nullopt);
    if (count == rig.positions.size()) {
        CacheOrder all{std::vector<std::uint32_t>(count), std::vector<std::size_t>(count)};
        std::iota(all.vertices.begin(), all.vertices.end(), 0);
        std::iota(all.places.begin(), all.places.end(), 0);
        return all;
    }
    for (const PointLayout::Run& run : layout.runs)
        for (std::size_t p = run.first_part; p < run.end_part; ++p) {
            const FlatPart& part = rig.parts[p];
            if (part.shapes.empty() || (p > 0 && rig.parts[p - 1].node == part.node)) continue;
            if (run.end_point - run.first_point == count)
                return order_of(
                    [&](std::size_t point) { return layout.in_file(point) - run.first_point < count; },
                    run.first_point);
            CacheOrder own = order_of(
                [&](std::size_t point) {
                    return part_of(rig, layout.vertex_of_point[point]).node == part.node;
                },
                std::nullopt);
            if (own.vertices.size() == count) return own;
            counts.push_back(fmt::format("\"{}\" has {}", part.name, own.vertices.size()));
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

/// No expression or pose leaves the points this far from the rig's, whatever their unit and axes.
void check_order(std::span<const Vec3> rest, std::vector<Vec3> frame) {
    constexpr double most_misfit = 0.7; // Of their spread. Shuffled points are off by 1.4.
    const double spread = spread_of(rest), scale = spread / spread_of(frame);
    for (Vec3& point : frame) point *= static_cast<float>(scale);
    const Mat4 to_rest = fit_rigid(frame, rest, std::vector<float>(rest.size(), 1));
    for (std::size_t p = 0; p < frame.size(); ++p) frame[p] = transform_point(to_rest, frame[p]) - rest[p];
    if (spread_of(frame) > most_misfit * spread)
        fail("it has as many points as the rig, but they are in another order, or mirrored; give the cache's "
             "own mesh");
}

double guess_unit(std::span<const Vec3> rest, std::span<const Vec3> frame, std::vector<Note>& notes) {
    const double ratio = spread_of(rest) / spread_of(frame);
    // No expression changes the size of a head by a fifth.
    for (const double unit : {1.0, 0.1, 0.01, 0.001, 0.0254, 0.3048}) {
        if (!(std::abs(ratio / unit - 1) < 0.2)) continue;
        if (unit != 1)
            notes.push_back({Note::Kind::info, "units/guessed",
                             fmt::format("its unit is taken as {} m, by its size", unit)});
        return unit;
    }
    fail("it is {} times the size of the rig, which is no usual unit; give the cache's unit",
         plain_number(1 / ratio));
}

} // namespace

Capture capture_of(const Asset& asset, const FlatRig& rig, const PointCache& cache, std::optional<double> fps,
                   std::optional<double> metres_per_unit, std::vector<Note>& notes) {
    std::vector<std::string> counts;
    const CacheOrder order = matching_vertices(asset, rig, cache.point_count(), counts);
    const auto read = [&cache, places = order.places](std::size_t index) {
        const std::vector<Vec3> stored = cache.frame(index);
        std::vector<Vec3> points;
        points.reserve(places.size());
        for (const std::size_t place : places) points.push_back(stored[place]);
        return points;
    };
    Capture capture{order.vertices, fps ? std::vector<double>() : cache.times()};
    if (capture.vertices.empty())
        fail("it has {} points, but the rig has {}{}; a cache on another topology needs its own mesh",
             cache.point_count(), point_layout(asset, rig).file_count(),
             counts.empty() ? "" : " (" + joined(counts) + ")");
    if (capture.times.empty() && !fps)
        notes.push_back({Note::Kind::info, "cache/rate",
                         fmt::format("it states no rate; taken as {} frames a second, since no fps is given",
                                     default_fps)});
    for (std::size_t f = capture.times.size(); f < cache.frame_count(); ++f)
        capture.times.push_back(static_cast<double>(f) * cache.frames_a_sample() / fps.value_or(default_fps));
    std::vector<Vec3> rest;
    rest.reserve(capture.vertices.size());
    for (const std::uint32_t vertex : capture.vertices) rest.push_back(rig.positions[vertex]);
    const std::vector<Vec3> first = read(0);
    const auto unit = static_cast<float>(metres_per_unit ? *metres_per_unit : guess_unit(rest, first, notes));
    check_order(rest, first);
    capture.frame = [read, unit](std::size_t index) {
        std::vector<Vec3> points = read(index);
        for (Vec3& point : points) point *= unit;
        return points;
    };
    return capture;
}

bool fits_rig(const Asset& asset, const FlatRig& rig, const PointCache& cache) {
    std::vector<std::string> unused;
    return !matching_vertices(asset, rig, cache.point_count(), unused).vertices.empty();
}

} // namespace morphkit
