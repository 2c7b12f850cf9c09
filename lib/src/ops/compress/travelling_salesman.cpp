// Orders vertices so that each one's bytes differ little from those before it: a travelling salesman problem.
// 1. Find each row's nearest neighbours by NN-descent (Dong, Charikar and Li, "Efficient K-Nearest Neighbor
// Graph
//    Construction for Generic Similarity Measures", 2011).
// 2. Join the cheapest edges into a path, and shorten it by 2-opt and Or-opt moves (Johnson and McGeoch, "The
//    Traveling Salesman Problem: A Case Study in Local Optimization", 1997).
#include "ops/compress/travelling_salesman.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/core/parallel.hpp"
#include "base/geometry/disjoint_sets.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t no_point = ~0U;
constexpr std::size_t neighbour_count = 8;

/// These bound the work for each row, which keeps the whole about linear.
constexpr std::size_t widest_search = 1024, longest_move = 20'000;

/// Estimates meshopt's bits for one row after the other. A byte's cost rises steeply with its difference at
/// first, and not at all past 16.
int cost_between(const ByteRows& rows, std::uint32_t a, std::uint32_t b) {
    if (a == no_point || b == no_point) return 0;
    const std::uint8_t *p = &rows.bytes[a * rows.width], *q = &rows.bytes[b * rows.width];
    constexpr std::array<std::uint8_t, 3> knees{1, 4, 16};
    int total = 0;
    for (std::size_t at = 0; at < rows.width; at += ByteRows::block) {
        // Written for the vectoriser: bytes throughout, and a sum of absolute differences.
        for (std::size_t k = 0; k < ByteRows::block; ++k) {
            const std::uint8_t up = p[at + k] - q[at + k], down = q[at + k] - p[at + k],
                               size = std::min(up, down);
            const std::uint8_t small = std::min(size, knees[0]) + std::min(size, knees[1]);
            const std::uint8_t cost = small + small + std::min(size, knees[2]);
            total += cost;
        }
    }
    return total;
}

struct Neighbour {
    int cost = std::numeric_limits<int>::max();
    std::uint32_t row = no_point;
    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the implied comparison with 0 for a pointer.
    friend auto operator<=>(const Neighbour&, const Neighbour&) = default;
};
using NearRows = std::array<Neighbour, neighbour_count>;

void offer(NearRows& list, Neighbour candidate) {
    if (!(candidate < list.back()) || std::ranges::find(list, candidate) != list.end()) return;
    const auto place = std::ranges::upper_bound(list, candidate);
    std::move_backward(place, list.end() - 1, list.end());
    *place = candidate;
}

/// Rows in the order of a random projection, which puts like rows near each other wherever they are.
std::vector<std::uint32_t> projected_order(const ByteRows& rows, std::uint32_t seed) {
    std::vector<int> signs(rows.width);
    for (int& sign : signs) sign = ((seed = seed * 1664525 + 1013904223) >> 31) != 0 ? 1 : -1;
    std::vector<std::pair<int, std::uint32_t>> keyed(rows.count());
    for (std::uint32_t r = 0; r < keyed.size(); ++r) {
        int key = 0;
        for (std::size_t k = 0; k < rows.width; ++k)
            key += signs[k] * static_cast<std::int8_t>(rows.bytes[r * rows.width + k]);
        keyed[r] = {key, r};
    }
    std::ranges::sort(keyed);
    std::vector<std::uint32_t> order;
    order.reserve(keyed.size());
    for (const auto& entry : keyed) order.push_back(entry.second);
    return order;
}

std::vector<NearRows> near_neighbours(const ByteRows& rows,
                                      std::span<const std::pair<std::uint32_t, std::uint32_t>> hints,
                                      int rounds) {
    std::vector<NearRows> lists(rows.count());
    const auto compare = [&](std::uint32_t a, std::uint32_t b) {
        const int cost = cost_between(rows, a, b);
        offer(lists[a], {cost, b});
        offer(lists[b], {cost, a});
    };
    for (const auto& [a, b] : hints) compare(a, b);
    for (int round = 0; round < rounds; ++round) {
        const std::vector<std::uint32_t> order = projected_order(rows, round);
        for (std::size_t i = 0; i < order.size(); ++i)
            for (std::size_t j = i + 1; j < std::min(i + 4, order.size()); ++j) compare(order[i], order[j]);

        const std::vector<NearRows> known = lists;
        constexpr std::size_t chunk = 512;
        parallel_for((lists.size() + chunk - 1) / chunk, [&](std::size_t c) {
            std::vector<std::uint32_t> second;
            for (std::uint32_t r = c * chunk; r < std::min((c + 1) * chunk, lists.size()); ++r) {
                second.clear();
                for (const Neighbour& first : known[r])
                    for (std::size_t k = 0; first.row != no_point && k < neighbour_count; ++k)
                        second.push_back(known[first.row][k].row);
                std::ranges::sort(second);
                second.erase(std::unique(second.begin(), second.end()), second.end());
                for (const std::uint32_t other : second)
                    if (other != r && other != no_point)
                        offer(lists[r], {cost_between(rows, r, other), other});
            }
        });
    }
    return lists;
}

using Links = std::vector<std::array<std::uint32_t, 2>>;

Links greedy_links(const std::vector<NearRows>& lists) {
    std::vector<std::pair<Neighbour, std::uint32_t>> edges;
    for (std::uint32_t r = 0; r < lists.size(); ++r)
        for (const Neighbour& neighbour : lists[r])
            if (neighbour.row != no_point) edges.emplace_back(neighbour, r);
    std::ranges::sort(edges);
    Links links(lists.size(), {no_point, no_point});
    DisjointSets fragments(lists.size());
    for (const auto& [neighbour, a] : edges) {
        const std::uint32_t b = neighbour.row;
        if (links[a][1] != no_point || links[b][1] != no_point || !fragments.join(a, b)) continue;
        links[a][links[a][0] == no_point ? 0 : 1] = b;
        links[b][links[b][0] == no_point ? 0 : 1] = a;
    }
    return links;
}

/// Joins the partial paths into one: from the end of each, it goes to the nearest end of one not yet visited.
std::vector<std::uint32_t> joined_fragments(const ByteRows& rows, const Links& links) {
    std::vector<std::uint32_t> ends, path;
    for (std::uint32_t r = 0; r < links.size(); ++r)
        if (links[r][1] == no_point) ends.push_back(r);
    std::vector<bool> is_visited(links.size());
    while (path.size() < links.size()) {
        Neighbour best;
        for (std::size_t i = ends.size(), seen = 0; i-- > 0 && seen < widest_search;) {
            if (is_visited[ends[i]]) {
                ends.erase(ends.begin() + static_cast<std::ptrdiff_t>(i));
                continue;
            }
            best =
                std::min(best, {cost_between(rows, path.empty() ? no_point : path.back(), ends[i]), ends[i]});
            ++seen;
        }
        for (std::uint32_t at = best.row, from = no_point; at != no_point;) {
            path.push_back(at);
            is_visited[at] = true;
            from = std::exchange(at, links[at][links[at][0] == from ? 1 : 0]);
        }
    }
    return path;
}

class LocalSearch {
public:
    LocalSearch(const ByteRows& rows, std::vector<std::uint32_t>& path)
        : rows_(rows), path_(path), place_(path.size()), is_queued_(path.size()) {
        renumber(0, std::ssize(path));
        for (const std::uint32_t row : path) enqueue(row);
    }

    void run(const std::vector<NearRows>& lists) {
        for (std::size_t next = 0; next < queue_.size(); ++next) {
            const std::uint32_t row = queue_[next];
            is_queued_[row] = false;
            for (const Place direction : {1, -1}) {
                const int old_cost = cost(row, at(place_[row] + direction));
                for (const Neighbour& neighbour : lists[row]) {
                    if (neighbour.cost >= old_cost) break;
                    if (std::abs(place_[row] - place_[neighbour.row]) > Place(longest_move)) continue;
                    const int gain = old_cost - neighbour.cost;
                    if (try_two_opt(row, neighbour.row, direction, gain) ||
                        try_or_opt(row, neighbour.row, direction, gain))
                        break;
                }
            }
        }
    }

private:
    using Place = std::ptrdiff_t;

    std::uint32_t at(Place place) const {
        return place < 0 || place >= std::ssize(path_) ? no_point : path_[place];
    }
    int cost(std::uint32_t a, std::uint32_t b) const { return cost_between(rows_, a, b); }

    void enqueue(std::uint32_t row) {
        if (row == no_point || is_queued_[row]) return;
        is_queued_[row] = true;
        queue_.push_back(row);
    }

    void renumber(Place first, Place end) {
        for (Place p = first; p < end; ++p) place_[path_[p]] = p;
    }

    /// Reverses the part of the path between a and c, so that they become neighbours.
    bool try_two_opt(std::uint32_t a, std::uint32_t c, Place direction, int gain) {
        const std::uint32_t b = at(place_[a] + direction), d = at(place_[c] + direction);
        if (d == a || gain + cost(c, d) - cost(b, d) <= 0) return false;
        const Place shift = direction > 0 ? 1 : 0, first = std::min(place_[a], place_[c]) + shift,
                    end = std::max(place_[a], place_[c]) + shift;
        std::reverse(path_.begin() + first, path_.begin() + end);
        renumber(first, end);
        for (const std::uint32_t row : {a, b, c, d}) enqueue(row);
        return true;
    }

    /// Moves up to three rows that end at a to lie beside c.
    bool try_or_opt(std::uint32_t a, std::uint32_t c, Place direction, int gain) {
        const std::uint32_t b = at(place_[a] + direction);
        for (Place length = 1; length <= 3; ++length) {
            const Place far = place_[a] - direction * (length - 1), first = std::min(far, place_[a]);
            const std::uint32_t tail = at(far), behind = at(far - direction);
            if (tail == no_point || tail == c) return false;
            const int freed = gain + cost(tail, behind) - cost(behind, b);
            for (const Place side : {1, -1}) {
                const Place beside = place_[c] + side;
                const std::uint32_t d = at(beside);
                if (freed <= 0 || (beside >= first && beside < first + length) ||
                    freed + cost(c, d) - cost(tail, d) <= 0)
                    continue;
                const Place gap = std::max(beside, place_[c]), start = gap > first ? gap - length : gap;
                const auto p = path_.begin();
                if (gap > first)
                    std::rotate(p + first, p + first + length, p + gap);
                else
                    std::rotate(p + gap, p + first, p + first + length);
                if ((path_[start] == a) != (side > 0)) std::reverse(p + start, p + start + length);
                renumber(std::min(first, gap), std::max(first + length, gap));
                for (const std::uint32_t row : {a, b, c, d, tail, behind}) enqueue(row);
                return true;
            }
        }
        return false;
    }

    const ByteRows& rows_;
    std::vector<std::uint32_t>& path_;
    std::vector<Place> place_;
    std::vector<bool> is_queued_;
    std::vector<std::uint32_t> queue_;
};

} // namespace

std::vector<std::uint32_t> shortest_path_order(const ByteRows& rows,
                                               std::span<const std::pair<std::uint32_t, std::uint32_t>> hints,
                                               int rounds) {
    const std::vector<NearRows> lists = near_neighbours(rows, hints, rounds);
    std::vector<std::uint32_t> path = joined_fragments(rows, greedy_links(lists));
    LocalSearch(rows, path).run(lists);
    return path;
}

} // namespace morphkit
