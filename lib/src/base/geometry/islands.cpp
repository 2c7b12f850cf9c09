#include "base/geometry/islands.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <numeric>
#include <queue>

#include "base/geometry/disjoint_sets.hpp"

namespace morphkit {
namespace {

/// More edges than this on one line are a heap of copies, whose pairs would be too many to list.
constexpr std::size_t most_edges_on_a_line = 8;

std::size_t next_corner(std::size_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

Welding numbered(DisjointSets& sets, std::size_t count) {
    Welding welding{std::vector<std::uint32_t>(count)};
    for (std::uint32_t item = 0; item < count; ++item) {
        const std::uint32_t first = sets.find(item);
        welding.point_of[item] = first == item ? welding.point_count++ : welding.point_of[first];
    }
    return welding;
}

struct Edge {
    std::pair<std::uint32_t, std::uint32_t> line; ///< The two places, the lower first.
    std::array<std::uint32_t, 2> vertices;        ///< In the order of `line`.
    bool is_reversed;
    std::uint32_t apex; ///< The third corner of its triangle.
};

/// Where two solids touch along a line, as flat-shaded lips do, each of the four faces goes on into the one
/// across its own solid. Returns false for any other four, such as those of a double-sided card.
bool add_touching_seams(std::span<const Vec3> positions, std::span<const Edge> four,
                        std::vector<Seam>& seams) {
    constexpr float least_angle = 0.02F;
    const Vec3 start = positions[four[0].vertices[0]],
               axis = normalized(positions[four[0].vertices[1]] - start);
    const auto wing = [&](const Edge& edge) { return cross(axis, positions[edge.apex] - start); };
    std::vector<std::pair<float, const Edge*>> around;
    for (const Edge& edge : four)
        around.emplace_back(
            std::atan2(dot(cross(wing(four[0]), wing(edge)), axis), dot(wing(four[0]), wing(edge))), &edge);
    std::ranges::sort(around);
    for (std::size_t k = 0; k < 4; ++k) {
        const auto& [angle, edge] = around[k];
        const auto& [next_angle, next] = around[(k + 1) % 4];
        if (edge->is_reversed == next->is_reversed ||
            std::abs(std::remainder(next_angle - angle, 2 * std::numbers::pi_v<float>)) < least_angle)
            return false;
    }
    for (std::size_t k = 0; k < 4; ++k)
        if (const Edge* here = around[k].second, *there = around[(k + 3) % 4].second;
            !here->is_reversed && here->vertices != there->vertices)
            seams.push_back({here->vertices, there->vertices});
    return true;
}

void add_seams(std::span<const Vec3> positions, std::span<const Edge> on_one_line, std::vector<Seam>& seams) {
    const auto is_open = [&](const Edge& edge) {
        return std::ranges::count(on_one_line, edge.vertices, &Edge::vertices) == 1;
    };
    if (on_one_line.size() == 4 && std::ranges::all_of(on_one_line, is_open) &&
        add_touching_seams(positions, on_one_line, seams))
        return;
    for (const Edge& here : on_one_line)
        for (const Edge& there : on_one_line)
            if (!here.is_reversed && there.is_reversed && is_open(here) && is_open(there))
                seams.push_back({here.vertices, there.vertices});
}

} // namespace

std::vector<Seam> find_seams(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles) {
    const Welding places = weld_by_position(positions);
    std::vector<std::uint32_t> sharers(places.point_count);
    for (const std::uint32_t place : places.point_of) ++sharers[place];
    std::vector<Edge> edges;
    for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
        const std::uint32_t a = triangles[corner], b = triangles[next_corner(corner)];
        const std::uint32_t from = places.point_of[a], to = places.point_of[b];
        if (from == to || sharers[from] + sharers[to] == 2) continue;
        const std::uint32_t apex = triangles[next_corner(next_corner(corner))];
        edges.push_back(from < to ? Edge{{from, to}, {a, b}, false, apex}
                                  : Edge{{to, from}, {b, a}, true, apex});
    }
    std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair(edge.line, edge.vertices); });
    std::vector<Seam> seams;
    for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
        while (end < edges.size() && edges[end].line == edges[first].line) ++end;
        if (end - first <= most_edges_on_a_line) add_seams(positions, {&edges[first], end - first}, seams);
    }
    return seams;
}

Welding weld_seams(std::span<const Seam> seams, std::size_t vertex_count) {
    DisjointSets sets(vertex_count);
    for (const Seam& seam : seams)
        for (const std::size_t end : {0, 1}) sets.join(seam.here[end], seam.there[end]);
    return numbered(sets, vertex_count);
}

Welding find_islands(std::span<const std::uint32_t> triangles, const Welding& welding) {
    DisjointSets sets(welding.point_count);
    for (std::size_t corner = 0; corner < triangles.size(); ++corner)
        if (corner % 3 != 0)
            sets.join(welding.point_of[triangles[corner - 1]], welding.point_of[triangles[corner]]);
    const Welding of_points = numbered(sets, welding.point_count);
    Welding islands{welding.point_of, of_points.point_count};
    for (std::uint32_t& island : islands.point_of) island = of_points.point_of[island];
    return islands;
}

Neighbours::Neighbours(std::span<const std::uint32_t> triangles, const Welding& welding)
    : starts_(welding.point_count + 1), vertices_(2 * triangles.size()) {
    for (const std::uint32_t vertex : triangles) starts_[welding.point_of[vertex]] += 2;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
        std::uint32_t& start = starts_[welding.point_of[triangles[corner]]];
        vertices_[--start] = triangles[next_corner(corner)];
        vertices_[--start] = triangles[next_corner(next_corner(corner))];
    }
}

std::vector<PathEnd> shortest_paths(std::span<const Vec3> positions, const Welding& welding,
                                    const Neighbours& neighbours, std::span<const std::uint32_t> seeds) {
    std::vector<PathEnd> ends(welding.point_count, {std::numeric_limits<float>::infinity(), 0});
    using Step = std::pair<float, std::uint32_t>;
    std::priority_queue<Step, std::vector<Step>, std::greater<>> waiting;
    for (const std::uint32_t seed : seeds) {
        ends[welding.point_of[seed]] = {0, seed};
        waiting.emplace(0, seed);
    }
    while (!waiting.empty()) {
        const auto [distance, vertex] = waiting.top();
        waiting.pop();
        const PathEnd here = ends[welding.point_of[vertex]];
        if (distance > here.distance) continue;
        for (const std::uint32_t next : neighbours[welding.point_of[vertex]]) {
            const float further = distance + length(positions[next] - positions[vertex]);
            if (!(further < ends[welding.point_of[next]].distance)) continue;
            ends[welding.point_of[next]] = {further, here.seed};
            waiting.emplace(further, next);
        }
    }
    return ends;
}

std::vector<Vec3> vertex_areas(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles) {
    std::vector<Vec3> areas(positions.size());
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const Vec3 first = positions[triangles[i]];
        const Vec3 share =
            cross(positions[triangles[i + 1]] - first, positions[triangles[i + 2]] - first) / 6;
        for (std::size_t corner = i; corner < i + 3; ++corner) areas[triangles[corner]] += share;
    }
    return areas;
}

} // namespace morphkit
