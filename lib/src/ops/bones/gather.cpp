#include "ops/bones/gather.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/shapes.hpp"
#include "ops/bones/measure.hpp"

namespace morphkit::bones {
namespace {

/// Shares of the rig's largest delta. The first is noise; the two sides of a seam differ by less than the
/// second, even after compression.
constexpr float still_share = 1e-4F, seam_share = 4e-3F;
/// A vertex with less of its weight on anchors is beyond the joints' reach. A shape with more than
/// `beyond_share` of its squared deltas on such vertices belongs to the body.
constexpr float least_hold = 0.05F;
constexpr double beyond_share = 0.25;
/// Motion beyond their reach is worth a note from this share of the largest delta.
constexpr float noted_share = 0.05F;
/// In eye distances.
constexpr float rim_width = 0.05F, shut_gap = 0.04F;

float largest_delta(const FlatRig& rig) {
    float largest = 0;
    for (const FlatShape& shape : rig.shapes) largest = std::max(largest, largest_delta(shape.deltas));
    return largest;
}

bool is_beyond_reach(const SplitWeights& split) {
    return !split.kept.empty() && (split.shares.empty() || split.shares[0].weight < least_hold);
}

std::vector<int> choose_shapes(const InputRig& input, std::span<const SplitWeights> splits,
                               std::vector<Note>& notes) {
    std::set<int> painting;
    for (const FlatPart& part : input.rig.parts)
        for (std::size_t t = 0; t < part.shapes.size(); ++t)
            for (const Attribute& deltas : input.set_of(part).shapes[t].attributes)
                if (deltas.semantic != "TANGENT") painting.insert(part.shapes[t]);
    std::vector<int> chosen;
    std::vector<std::string> left;
    for (int s = 0; s < std::ssize(input.rig.shapes); ++s) {
        const Shape& shape = input.rig.shapes[s].deltas;
        double total = 0, beyond = 0;
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {

            const double squared = dot(shape.positions[i], shape.positions[i]);
            total += squared;
            if (is_beyond_reach(splits[shape.vertices[i]])) beyond += squared;
        }
        if (beyond > beyond_share * total || painting.contains(s))
            left.push_back(input.rig.shapes[s].name);
        else
            chosen.push_back(s);
    }
    if (!left.empty())
        notes.push_back(
            {Note::Kind::warning, "bones/kept-shapes",
             "these stay shapes, as they act beyond the head or on colours or UVs: " + listed(left)});
    return chosen;
}

void note_unreached(const FlatRig& rig, std::span<const int> shapes, std::span<const SplitWeights> splits,
                    std::vector<Note>& notes) {
    std::pair<float, int> furthest{0, none};
    for (const int s : shapes) {
        const Shape& shape = rig.shapes[s].deltas;
        for (std::size_t i = 0; i < shape.vertices.size(); ++i)
            if (is_beyond_reach(splits[shape.vertices[i]]))
                furthest = std::max(furthest, {length(shape.positions[i]), s});
    }
    if (furthest.first > noted_share * largest_delta(rig))
        notes.push_back(
            {Note::Kind::info, "bones/beyond-head",
             fmt::format("{} moves skin that does not follow the head, by up to {:.1f} mm; only a "
                         "corrective can do that",
                         printable(rig.shapes[furthest.second].name), mm_per_metre * furthest.first)});
}

/// Whether two vertices at one position are one point, which must have one set of weights or its seam opens.
bool is_same_point(const SkinPoint& a, const SkinPoint& b, float tolerance) {
    constexpr float weight_rounding = 1e-5F;
    return a.slots == b.slots &&
           std::ranges::equal(a.shares, b.shares,
                              [](const JointWeight& x, const JointWeight& y) {
                                  return x.joint == y.joint &&
                                         std::abs(x.weight - y.weight) < weight_rounding;
                              }) &&
           std::ranges::equal(a.deltas, b.deltas, [&](Vec3 x, Vec3 y) { return length(x - y) <= tolerance; });
}

void link_neighbours(const FlatRig& rig, Gathered& gathered) {
    for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner) {
        const int from = gathered.point_of[rig.triangles[corner]],
                  to = gathered.point_of[rig.triangles[corner - corner % 3 + (corner + 1) % 3]];
        if (from == none || to == none || from == to) continue;
        gathered.problem.points[from].neighbours.push_back(to);
        gathered.problem.points[to].neighbours.push_back(from);
    }
    for (SkinPoint& point : gathered.problem.points) {
        std::ranges::sort(point.neighbours);
        point.neighbours.erase(std::unique(point.neighbours.begin(), point.neighbours.end()),
                               point.neighbours.end());
    }
}

void stress(const InputRig& input, const Anatomy& anatomy, std::span<const Contact> contacts,
            std::span<const int> also, float emphasis, Gathered& gathered) {
    const std::vector<Vec3>& at = input.rig.positions;
    std::vector<std::size_t> shutting;
    for (std::size_t s = 0; s < gathered.shapes.size() && !contacts.empty(); ++s) {
        const Shape& shape = input.rig.shapes[gathered.shapes[s]].deltas;
        const Contact& middle = contacts[contacts.size() / 2];
        const Vec3 gap = middle.upper.in(at) + delta_at(shape, middle.upper) -
                         middle.lower.in(at)-delta_at(shape, middle.lower);
        if (anatomy.frame.vector_to_face(gap).y < shut_gap ||
            std::ranges::find(also, gathered.shapes[s]) != also.end())
            shutting.push_back(s);
    }
    const float reach = rim_width * anatomy.frame.eye_distance;
    for (std::uint32_t v = 0; v < at.size(); ++v) {
        if (gathered.point_of[v] == none || anatomy.tissues[v] != Tissue::skin) continue;
        const auto is_near = [&](const SurfacePoint& rim) {
            return length(rim.in(at)-at[v]) < reach || std::ranges::count(rim.vertices, v) > 0;
        };
        if (std::ranges::none_of(contacts,
                                 [&](const Contact& c) { return is_near(c.upper) || is_near(c.lower); }))
            continue;
        SkinPoint& point = gathered.problem.points[gathered.point_of[v]];
        point.emphasis.resize(gathered.shapes.size(), 1);
        for (const std::size_t s : shutting) point.emphasis[s] = emphasis;
    }
}

} // namespace

std::vector<bool> moving_vertices(const FlatRig& rig) {
    const float least = still_share * largest_delta(rig);
    std::vector<bool> moves(rig.positions.size());
    for (const FlatShape& shape : rig.shapes)
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i)
            if (length(shape.deltas.positions[i]) > least) moves[shape.deltas.vertices[i]] = true;
    return moves;
}

Gathered gather(const InputRig& input, const Anchors& anchors, const std::vector<bool>& moves,
                std::size_t influences, std::vector<Note>& notes) {
    const FlatRig& rig = input.rig;
    std::vector<SplitWeights> splits(rig.positions.size());
    for (std::uint32_t v = 0; v < splits.size(); ++v)
        if (moves[v]) splits[v] = split_weights(input, anchors, v);
    Gathered gathered{.shapes = choose_shapes(input, splits, notes),
                      .point_of = std::vector(rig.positions.size(), none)};
    gathered.problem = {gathered.shapes.size(), anchors.nodes.size()};

    const Welding places = weld_by_position(rig.positions);
    std::vector<std::vector<int>> points_at(places.point_count);
    std::vector<SkinPoint>& points = gathered.problem.points;
    const float tolerance = seam_share * largest_delta(rig);
    for (std::uint32_t v = 0; v < splits.size(); ++v) {
        const SplitWeights& split = splits[v];
        if (split.shares.empty()) continue;
        SkinPoint point{.position = rig.positions[v], .shares = split.shares};
        point.slots = static_cast<std::uint32_t>(
            std::max(influences - std::min(influences, split.kept.size()), split.shares.size()));
        for (const int shape : gathered.shapes) point.deltas.push_back(delta_at(rig.shapes[shape].deltas, v));
        std::vector<int>& twins = points_at[places.point_of[v]];
        const auto twin = std::ranges::find_if(
            twins, [&](int other) { return is_same_point(points[other], point, tolerance); });
        gathered.point_of[v] = twin == twins.end() ? static_cast<int>(points.size()) : *twin;
        if (twin != twins.end()) continue;
        twins.push_back(gathered.point_of[v]);
        points.push_back(std::move(point));
    }
    if (gathered.shapes.empty() || points.empty())
        fail("no shape moves the head, so there is nothing to fit");
    link_neighbours(rig, gathered);
    note_unreached(rig, gathered.shapes, splits, notes);
    return gathered;
}

void stress_contacts(const InputRig& input, double weight, Gathered& gathered) {
    if (!input.anatomy) return;
    const Anatomy& anatomy = *input.anatomy;
    const auto emphasis = static_cast<float>(1 + weight);
    stress(input, anatomy, anatomy.eyes[0].lids.contacts, flat_shapes_of(input, input.face["eyeBlinkLeft"]),
           emphasis, gathered);
    stress(input, anatomy, anatomy.eyes[1].lids.contacts, flat_shapes_of(input, input.face["eyeBlinkRight"]),
           emphasis, gathered);
    std::vector<int> sealing = flat_shapes_of(input, input.face["jawOpen"]);
    for (const int shape : flat_shapes_of(input, input.face["mouthClose"])) sealing.push_back(shape);
    stress(input, anatomy, anatomy.lips.contacts, sealing, emphasis, gathered);
}

} // namespace morphkit::bones
