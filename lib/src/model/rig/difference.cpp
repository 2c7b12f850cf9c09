#include "model/rig/difference.hpp"

#include <algorithm>
#include <map>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/point_tree.hpp"
#include "base/geometry/transform.hpp"
#include "model/names/spelling.hpp"
#include "model/rig/distance.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// One rig, with its deltas listed by vertex.
struct Motion {
    const FlatRig& rig;
    std::vector<std::uint32_t> drawn;
    std::vector<std::vector<std::pair<int, Vec3>>> deltas; ///< By ascending number of the pair of shapes.
    std::vector<std::uint32_t> counterpart;
};

std::vector<std::uint32_t> drawn_vertices(const FlatRig& rig) {
    std::vector<bool> is_drawn(rig.positions.size(), rig.triangles.empty());
    for (const std::uint32_t v : rig.triangles) is_drawn[v] = true;
    std::vector<std::uint32_t> drawn;
    for (std::uint32_t v = 0; v < is_drawn.size(); ++v)
        if (is_drawn[v]) drawn.push_back(v);
    return drawn;
}

Motion motion_of(const FlatRig& rig, const std::vector<ShapeDifference>& pairs, int ShapeDifference::*side) {
    Motion motion{rig, drawn_vertices(rig), decltype(Motion::deltas)(rig.positions.size())};
    for (int p = 0; p < std::ssize(pairs); ++p) {
        if (pairs[p].before == none || pairs[p].after == none) continue;
        const Shape& shape = rig.shapes[pairs[p].*side].deltas;
        for (std::size_t i = 0; i < shape.vertices.size(); ++i)
            if (shape.positions[i] != Vec3{})
                motion.deltas[shape.vertices[i]].emplace_back(p, shape.positions[i]);
    }
    return motion;
}

/// Less is a better match. A vertex that stays within `doubt` in every pose beats any that does not.
/// Among the others distances are summed over the poses, so that one changed shape is outvoted.
std::pair<bool, float> mismatch(const Motion& a, std::uint32_t u, const Motion& b, std::uint32_t v,
                                std::size_t pose_count, float doubt) {
    const Vec3 apart = a.rig.positions[u] - b.rig.positions[v];
    const auto &ours = a.deltas[u], &theirs = b.deltas[v];
    float sum = 0, most = length(apart);
    for (std::size_t i = 0, j = 0; i < ours.size() || j < theirs.size(); --pose_count) {
        const bool in_ours = j == theirs.size() || (i < ours.size() && ours[i].first <= theirs[j].first);
        const bool in_theirs = i == ours.size() || (j < theirs.size() && theirs[j].first <= ours[i].first);
        const float distance =
            length(apart + (in_ours ? ours[i].second : Vec3{}) - (in_theirs ? theirs[j].second : Vec3{}));
        sum += distance;
        most = std::max(most, distance);
        i += in_ours;
        j += in_theirs;
    }
    if (most <= doubt) return {false, most};
    return {true, sum + static_cast<float>(pose_count) * length(apart)};
}

void find_counterparts(Motion& from, const Motion& to, std::size_t pose_count) {
    const PointTree tree(to.rig.positions, to.drawn);
    from.counterpart.assign(from.rig.positions.size(), to.drawn.front());
    std::vector<float> distances;
    for (const std::uint32_t v : from.drawn) {
        from.counterpart[v] = tree.nearest(from.rig.positions[v]);
        distances.push_back(length(from.rig.positions[v] - to.rig.positions[from.counterpart[v]]));
    }
    // Rounding may bring a stranger nearer than the true counterpart, as on closed lips.
    std::vector<float> sorted = distances;
    std::ranges::sort(sorted);
    constexpr float float_noise_m = 1e-6F;
    constexpr std::size_t most_candidates = 64, chunk = 1024;
    const float doubt = 2 * sorted[sorted.size() * 9 / 10] + float_noise_m;
    parallel_for((from.drawn.size() + chunk - 1) / chunk, [&](std::size_t c) {
        for (std::size_t i = c * chunk; i < std::min((c + 1) * chunk, from.drawn.size()); ++i) {
            const std::uint32_t v = from.drawn[i];
            const std::vector<std::uint32_t> candidates =
                tree.within(from.rig.positions[v], distances[i] + doubt, most_candidates);
            if (candidates.size() < 2) continue;
            std::pair best{mismatch(from, v, to, from.counterpart[v], pose_count, doubt),
                           from.counterpart[v]};
            for (const std::uint32_t other : candidates)
                best = std::min(best, {mismatch(from, v, to, other, pose_count, doubt), other});
            from.counterpart[v] = best.second;
        }
    });
}

std::vector<Vec3> deltas_of(const FlatRig& rig, int shape) {
    return dense_deltas(rig.shapes[shape].deltas, rig.shapes[shape].deltas.positions, rig.positions.size());
}

ShapeDifference measure(const Motion& a, const Motion& b, int before, int after) {
    Distance poses, deltas;
    if (before == none || after == none) {
        for (const Vec3 delta : (after == none ? a.rig.shapes[before] : b.rig.shapes[after]).deltas.positions)
            if (delta != Vec3{}) poses.add(delta);
        return {before, after, {poses.max_mm(), poses.mean_mm()}, poses.max_mm()};
    }
    const auto one_way = [&](const Motion& from, const std::vector<Vec3>& ours, const Motion& to,
                             const std::vector<Vec3>& theirs) {
        for (const std::uint32_t u : from.drawn) {
            const std::uint32_t v = from.counterpart[u];
            if (ours[u] == Vec3{} && theirs[v] == Vec3{}) continue;
            poses.add(from.rig.positions[u] - to.rig.positions[v] + (ours[u] - theirs[v]));
            deltas.add(ours[u] - theirs[v]);
        }
    };
    const std::vector<Vec3> of_a = deltas_of(a.rig, before), of_b = deltas_of(b.rig, after);
    one_way(a, of_a, b, of_b);
    one_way(b, of_b, a, of_a);
    return {before, after, {poses.max_mm(), poses.mean_mm()}, std::min(poses.max_mm(), deltas.max_mm())};
}

/// Pairs the shapes still single for which `key` gives the same text. An empty one pairs with nothing.
template <typename Key>
void pair_by(const FlatRig& before, const FlatRig& after, std::vector<ShapeDifference>& pairs,
             std::vector<bool>& is_taken, Key key) {
    std::multimap<std::string, int> waiting;
    for (int s = 0; s < std::ssize(after.shapes); ++s)
        if (!is_taken[s]) waiting.emplace(key(after.shapes[s].name), s);
    waiting.erase("");
    for (ShapeDifference& pair : pairs) {
        const std::string wanted = key(before.shapes[pair.before].name);
        const auto found = waiting.lower_bound(wanted);
        if (pair.after != none || found == waiting.end() || found->first != wanted) continue;
        pair.after = found->second;
        is_taken[pair.after] = true;
        waiting.erase(found);
    }
}

void pair_by_motion(const Motion& a, const Motion& b, double tolerance_mm,
                    std::vector<ShapeDifference>& pairs, std::vector<bool>& is_taken) {
    std::vector<double> peaks_mm;
    for (const FlatShape& shape : b.rig.shapes)
        peaks_mm.push_back(mm_per_metre * largest_delta(shape.deltas));
    for (ShapeDifference& pair : pairs) {
        const double peak_mm = mm_per_metre * largest_delta(a.rig.shapes[pair.before].deltas);
        for (int s = 0; pair.after == none && peak_mm > tolerance_mm && s < std::ssize(is_taken); ++s) {
            if (is_taken[s] || std::abs(peaks_mm[s] - peak_mm) > 2 * tolerance_mm ||
                measure(a, b, pair.before, s).change_mm > tolerance_mm)
                continue;
            pair.after = s;
            is_taken[s] = true;
        }
    }
}

} // namespace

Difference difference_of(const FlatRig& before, const FlatRig& after, double tolerance_mm,
                         const Aliases& aliases) {
    Difference difference;
    // Two files of clips alone have nothing that could be apart.
    if (before.positions.empty() && after.positions.empty()) return difference;
    if (before.positions.empty() || after.positions.empty())
        fail("only one of the two files has geometry, so there is no distance between them");
    std::vector<ShapeDifference>& pairs = difference.shapes;
    for (int s = 0; s < std::ssize(before.shapes); ++s) pairs.push_back({.before = s});
    std::vector<bool> is_taken(after.shapes.size());
    pair_by(before, after, pairs, is_taken, [](const std::string& name) { return "=" + name; });
    pair_by(before, after, pairs, is_taken, [&](const std::string& name) {
        const NameMatch match = match_name(aliased(name, aliases));
        return match.spelling <= Spelling::synonym ? std::string(match.shape->name) : "";
    });

    Motion a = motion_of(before, pairs, &ShapeDifference::before),
           b = motion_of(after, pairs, &ShapeDifference::after);
    find_counterparts(a, b, pairs.size() + 1);
    find_counterparts(b, a, pairs.size() + 1);
    Distance neutral;
    for (const std::uint32_t v : a.drawn)
        neutral.add(before.positions[v] - after.positions[a.counterpart[v]]);
    for (const std::uint32_t v : b.drawn)
        neutral.add(after.positions[v] - before.positions[b.counterpart[v]]);
    difference.neutral = {neutral.max_mm(), neutral.mean_mm()};

    pair_by_motion(a, b, tolerance_mm, pairs, is_taken);
    for (int s = 0; s < std::ssize(is_taken); ++s)
        if (!is_taken[s]) pairs.push_back({.after = s});
    parallel_for(pairs.size(),
                 [&](std::size_t p) { pairs[p] = measure(a, b, pairs[p].before, pairs[p].after); });
    difference.max_mm = neutral.max_mm();
    for (const ShapeDifference& pair : pairs)
        if (pair.before != none && pair.after != none)
            difference.max_mm = std::max(difference.max_mm, pair.distances.max_mm);
    difference.vertex_before = std::move(b.counterpart);
    return difference;
}

} // namespace morphkit
