#include "io/predictive/point_graph.hpp"

namespace morphkit::predictive {
namespace {

constexpr float far_away = 3e38F;

float nearest_link(const PointGraph& graph, uint32_t p) {
    float least = far_away;
    for (uint32_t i = 0; i < graph.points[p].link_count; ++i)
        least = lesser(least, graph.squared_distance(p, graph.points[p].links[i]));
    return least;
}

/// The free link of `a`'s mirror that best reflects the link from `a` to `p`.
uint32_t reflected_link(const PointGraph& graph, uint32_t a, uint32_t p, float slack) {
    const Point *points = graph.points, &b = points[points[a].mirror];
    float least = lesser(slack * nearest_link(graph, p), graph.squared_distance(a, p) / 4);
    uint32_t best = absent;
    for (uint32_t i = 0; i < b.link_count; ++i) {
        const Point& q = points[b.links[i]];
        float error = 0;
        for (uint32_t k = 0; k < 3; ++k) {
            const float own = points[p].place[k] - points[a].place[k],
                        off = q.place[k] - b.place[k] - (k == graph.mirror_axis ? -own : own);
            error += off * off;
        }
        if (q.mirror != absent || !(error < least)) continue;
        least = error;
        best = b.links[i];
    }
    return best;
}

/// The nearest points within two links. Those of the second ring count as further off.
uint32_t find_neighbours(PointGraph& graph, uint32_t p, uint32_t* neighbours) {
    constexpr float second_ring = 3;
    Point *points = graph.points, &own = points[p];
    float scores[neighbour_count];
    uint32_t count = 0;
    own.seen_by = p + 1;
    for (uint32_t ring = 0; ring <= own.link_count; ++ring) {
        const Point& centre = ring == 0 ? own : points[own.links[ring - 1]];
        for (uint32_t i = 0; i < centre.link_count; ++i) {
            const uint32_t q = centre.links[i];
            if (points[q].seen_by == p + 1 || q == own.mirror) continue;
            points[q].seen_by = p + 1;
            const float score = graph.squared_distance(p, q) * (ring == 0 ? 1 : second_ring);
            if (count == neighbour_count && !(score < scores[count - 1])) continue;
            count += count < neighbour_count;
            uint32_t at = count - 1;
            for (; at > 0 && score < scores[at - 1]; --at) {
                scores[at] = scores[at - 1];
                neighbours[at] = neighbours[at - 1];
            }
            scores[at] = score;
            neighbours[at] = q;
        }
    }
    return count;
}

/// Ordinary kriging, as a least-squares problem in the differences from the nearest neighbour.
void solve_weights(const PointGraph& graph, uint32_t p, uint32_t count, Node& node) {
    constexpr float nugget = 0.02F, wildest = 4;
    float total = 0, to_first[neighbour_count + 1], system[neighbour_count][neighbour_count + 1];
    for (uint32_t i = 0; i < count; ++i) total += graph.squared_distance(p, node.neighbours[i]);
    const float scale = total > 0 ? static_cast<float>(count) / total : 0;
    const auto variogram = [&](uint32_t i, uint32_t j) {
        const float h =
            scale * graph.squared_distance(node.neighbours[i], j < count ? node.neighbours[j] : p);
        return h + __builtin_sqrtf(h * __builtin_sqrtf(h)) + nugget;
    };
    for (uint32_t j = 1; j <= count; ++j) to_first[j] = variogram(0, j);
    for (uint32_t i = 1; i < count; ++i)
        for (uint32_t j = i; j <= count; ++j)
            system[i][j] = to_first[i] + to_first[j] - (i == j ? 0 : variogram(i, j));
    for (uint32_t i = 1; i < count; ++i)
        for (uint32_t row = i + 1; row < count; ++row) {
            const float factor = system[i][row] / system[i][i];
            for (uint32_t j = row; j <= count; ++j) system[row][j] -= factor * system[i][j];
        }
    node.weights[0] = count > 0 ? 1 << weight_bits : 0;
    for (uint32_t i = count; i-- > 1;) {
        float& weight = system[i][count];
        for (uint32_t j = i + 1; j < count; ++j) weight -= system[i][j] * system[j][count];
        weight /= system[i][i];
        node.weights[i] =
            __builtin_fabsf(weight) < wildest ? static_cast<int32_t>(weight * (1 << weight_bits)) : 0;
        node.weights[0] -= node.weights[i];
    }
}

/// The nearest of the point's links inherits the others.
void unlink(PointGraph& graph, uint32_t p, uint32_t pass) {
    const Point& own = graph.points[p];
    uint32_t heir = absent;
    for (uint32_t i = 0; i < own.link_count; ++i) {
        Point& other = graph.points[own.links[i]];
        uint32_t at = 0;
        while (other.links[at] != p) ++at;
        other.links[at] = other.links[--other.link_count];
        other.rests_in = pass;
        if (heir == absent || graph.squared_distance(p, own.links[i]) < graph.squared_distance(p, heir))
            heir = own.links[i];
    }
    for (uint32_t i = 0; i < own.link_count; ++i) graph.link(heir, own.links[i]);
}

/// Points are numbered along x, so the nearest is mostly among the survivors next to it in the list.
void link_to_nearest(PointGraph& graph, uint32_t at, uint32_t survivors, float reach) {
    constexpr uint32_t window = 64;
    const uint32_t p = graph.work[at];
    uint32_t nearest = absent;
    for (uint32_t i = at - lesser(at, window); i < lesser(at + window + 1, survivors); ++i) {
        const uint32_t q = graph.work[i];
        if (q == p || graph.points[q].node != absent || !(graph.squared_distance(p, q) < reach)) continue;
        reach = graph.squared_distance(p, q);
        nearest = q;
    }
    if (nearest != absent) graph.link(p, nearest);
}

/// A mirrored pair is predicted alike if it can be, so that the second's miss repeats the first's.
void remove_pair(PointGraph& graph, uint32_t p, uint32_t pass, Node* nodes, uint32_t& left) {
    Point* points = graph.points;
    uint32_t count = 0;
    for (const Node* second = nullptr; p != absent && points[p].node == absent; p = points[p].mirror) {
        Node& node = nodes[--left];
        bool is_alike = second != nullptr;
        for (uint32_t i = 0; is_alike && i < count; ++i) {
            node.neighbours[i] = points[second->neighbours[i]].mirror;
            node.weights[i] = second->weights[i];
            is_alike = node.neighbours[i] != absent;
        }
        if (!is_alike) {
            node = {};
            count = find_neighbours(graph, p, node.neighbours);
            solve_weights(graph, p, count, node);
        }
        for (uint32_t i = count; i < neighbour_count; ++i) node.neighbours[i] = absent;
        node.point = p;
        points[p].node = left;
        unlink(graph, p, pass);
        second = &node;
    }
}

} // namespace

void PointGraph::link(uint32_t a, uint32_t b) {
    Point &first = points[a], &second = points[b];
    if (a == b || first.link_count == most_links || second.link_count == most_links) return;
    for (uint32_t i = 0; i < first.link_count; ++i)
        if (first.links[i] == b) return;
    first.links[first.link_count++] = b;
    second.links[second.link_count++] = a;
}

float PointGraph::squared_distance(uint32_t a, uint32_t b) const {
    const float *p = points[a].place, *q = points[b].place, x = p[0] - q[0], y = p[1] - q[1], z = p[2] - q[2];
    return x * x + y * y + z * z;
}

uint32_t PointGraph::spread_mirror(uint32_t a, uint32_t b) {
    uint32_t pairs = 0;
    const auto pair = [&](uint32_t p, uint32_t q) {
        if (q == absent) return;
        points[p].mirror = q;
        points[q].mirror = p;
        work[pairs++] = p;
    };
    pair(a, b);
    // Sure matches come first, so that doubtful ones cannot take their points.
    for (uint32_t round = 0; round < 3; ++round)
        for (uint32_t next = 0; next < pairs; ++next)
            for (uint32_t i = 0; i < points[work[next]].link_count; ++i)
                if (const uint32_t p = points[work[next]].links[i]; points[p].mirror == absent)
                    pair(p, reflected_link(*this, work[next], p, static_cast<float>(1U << 2 * round) / 4));
    return pairs;
}

void PointGraph::decimate(float reach, Node* nodes) {
    constexpr uint32_t patient_passes = 30;
    for (uint32_t p = 0; p < count; ++p) work[p] = p;
    for (uint32_t pass = 1, left = count; left > 0; ++pass) {
        const uint32_t survivors = left;
        for (uint32_t i = 0; i < survivors; ++i) {
            const uint32_t p = work[i];
            if (points[p].node != absent || points[p].rests_in == pass) continue;
            if (points[p].link_count == 0) link_to_nearest(*this, i, survivors, reach);
            if (pass > patient_passes || nearest_link(*this, p) < reach)
                remove_pair(*this, p, pass, nodes, left);
        }
        for (uint32_t i = 0, kept = 0; i < survivors; ++i)
            if (points[work[i]].node == absent) work[kept++] = work[i];
        reach *= 2;
    }
    for (uint32_t n = 0; n < count; ++n) work[n] = absent;
    for (uint32_t n = 0; n < count; ++n) {
        Node& node = nodes[n];
        const Point& point = points[node.point];
        for (uint32_t& neighbour : node.neighbours)
            neighbour = neighbour == absent ? count : points[neighbour].node;
        node.mirror = point.mirror == absent ? count : points[point.mirror].node;
        node.partner = lesser(work[point.first_here], count);
        work[point.first_here] = lesser(work[point.first_here], n);
    }
}

void sort_by_place(uint32_t* vertices, uint32_t count, const float* positions) {
    const auto precedes = [positions](uint32_t a, uint32_t b) {
        for (uint32_t k = 0; k < 3; ++k)
            if (positions[3 * a + k] != positions[3 * b + k])
                return positions[3 * a + k] < positions[3 * b + k];
        return a < b;
    };
    // Heapsort, which no input can slow down.
    for (uint32_t start = count / 2, end = count; end > 1;) {
        const bool is_building = start > 0;
        const uint32_t sinking = vertices[is_building ? --start : --end];
        if (!is_building) vertices[end] = vertices[0];
        uint32_t at = start;
        for (uint32_t child = 2 * at + 1; child < end; at = child, child = 2 * at + 1) {
            child += child + 1 < end && precedes(vertices[child], vertices[child + 1]);
            if (!precedes(sinking, vertices[child])) break;
            vertices[at] = vertices[child];
        }
        vertices[at] = sinking;
    }
}

} // namespace morphkit::predictive
