#include "ops/compress/trellis.hpp"

#include <algorithm>

#include "io/gltf/meshopt_codec.hpp"

namespace morphkit {
namespace {

constexpr std::size_t widest_beam = 8;

Vec3 as_vector(Steps s) {
    return {float(s.x), float(s.y), float(s.z)};
}

int nearest(float value) {
    return static_cast<int>(value + (value < 0 ? -0.5F : 0.5F));
}

Steps nearest(Vec3 v) {
    return {nearest(v.x), nearest(v.y), nearest(v.z)};
}

/// What a difference of each size costs in one channel of one group, in bytes.
using Prices = std::array<float, 10>;
constexpr int largest_priced = 9;

/// The arguments price a difference that does not fit in no bits (0), two (up to 1) and four (up to 7).
Prices prices_for(float over_none, float over_two_bits, float over_four_bits) {
    Prices prices{};
    for (int size = 1; size <= largest_priced; ++size) {
        // Smaller differences also help the next pass reach a narrower width, and help Brotli.
        const float entropy = 0.1F * std::log2(1 + float(size));
        prices[size] = entropy + over_none + (size > 1 ? over_two_bits : 0) + (size > 7 ? over_four_bits : 0);
    }
    return prices;
}

/// Which limit is worth keeping to in a group, judging by the last pass.
enum Aim : std::uint8_t { undecided, no_bits, two_bits, four_bits, whole_bytes };

const Prices& prices_of(Aim aim) {
    static const std::array<Prices, 5> table{prices_for(0.15F, 0.4F, 0.7F), prices_for(1.5F, 1, 0.1F),
                                             prices_for(0.05F, 1, 0.1F), prices_for(0.05F, 0.05F, 1),
                                             prices_for(0.05F, 0.02F, 0.05F)};
    return table[aim];
}

using Aims = std::vector<std::array<Aim, 3>>;

Aims aims_after(std::span<const Allowance> allowances, std::span<const Steps> values) {
    std::vector<std::array<std::array<int, 3>, 3>> counts(
        allowances.back().vertex / gltf::meshopt_group_rows + 2);
    const auto tally = [&](std::uint32_t vertex, Steps difference) {
        for (std::size_t k = 0; k < 3; ++k) {
            std::array<int, 3>& count = counts[vertex / gltf::meshopt_group_rows][k];
            const int size = std::abs(difference[k]);
            count = {count[0] + (size > 0), count[1] + (size > 1), count[2] + (size > 7)};
        }
    };
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::uint32_t vertex = allowances[i].vertex;
        tally(vertex,
              i > 0 && allowances[i - 1].vertex + 1 == vertex ? values[i] - values[i - 1] : values[i]);
        if (i + 1 == values.size() || allowances[i + 1].vertex != vertex + 1) tally(vertex + 1, values[i]);
    }
    Aims aims(counts.size());
    for (std::size_t g = 0; g < counts.size(); ++g) {
        for (std::size_t k = 0; k < 3; ++k) {
            const auto [nonzero, over_two, over_four] = counts[g][k];
            // Each threshold is a little past the point where the narrower width starts to win.
            aims[g][k] = nonzero <= 2 && over_two == 0                ? no_bits
                         : over_two <= over_four + 5 && over_two < 13 ? two_bits
                         : over_four <= 9                             ? four_bits
                                                                      : whole_bytes;
        }
    }
    return aims;
}

struct Candidates {
    std::array<Steps, 64> values;
    std::size_t count = 0;

    void add(Steps value) {
        if (count < values.size() &&
            std::find(values.begin(), values.begin() + count, value) == values.begin() + count)
            values[count++] = value;
    }
    void offer(const Allowance& allowance, Steps value) {
        if (allows(allowance, value)) add(value);
    }
};

/// In a region of many values, those that change little from `from`, or change few of its numbers.
void offer_moves(const Allowance& allowance, Steps from, Candidates& candidates) {
    if (allows(allowance, from)) return candidates.add(from);
    const Steps to = allowance.fallback;
    for (const int reach : {1, 7}) {
        const auto toward = [&](int a, int b) { return a + std::clamp(b - a, -reach, reach); };
        candidates.offer(allowance, {toward(from.x, to.x), toward(from.y, to.y), toward(from.z, to.z)});
    }
    for (int kept = 1; kept < 7; ++kept) {
        // The numbers that change slide along the axis to suit those that do not.
        const Vec3 mask{float(kept & 1), float(kept >> 1 & 1), float(kept >> 2)},
            off = as_vector(from) - allowance.centre;
        const Vec3 held{mask.x * allowance.axis.x, mask.y * allowance.axis.y, mask.z * allowance.axis.z};
        constexpr float resistance = 1 / (axis_stretch * axis_stretch - 1);
        const Steps rest =
            nearest(allowance.centre + allowance.axis * (dot(held, off) / (dot(held, held) + resistance)));
        candidates.offer(
            allowance, {kept & 1 ? from.x : rest.x, kept & 2 ? from.y : rest.y, kept & 4 ? from.z : rest.z});
    }
}

struct Path {
    Steps value;
    float cost = 0;
    std::uint8_t parent = 0;
};

struct Beam {
    std::array<Path, widest_beam> paths{};
    std::size_t count = 1;
};

Candidates candidates_for(const Allowance& allowance, const Beam& beam) {
    Candidates candidates;
    candidates.add(allowance.fallback);
    if (allowance.kind == Allowance::Kind::fixed) return candidates;
    if (allowance.allows_zero) candidates.add({});
    if (allowance.radius > 1) {
        for (std::size_t p = 0; p < beam.count; ++p) offer_moves(allowance, beam.paths[p].value, candidates);
        return candidates;
    }
    const Steps low = nearest(allowance.centre - Vec3{0.5F, 0.5F, 0.5F});
    for (int corner = 0; corner < 8; ++corner)
        candidates.offer(allowance, low + Steps{corner & 1, corner >> 1 & 1, corner >> 2});
    return candidates;
}

Beam advance(const Beam& beam, const Allowance& allowance, const std::array<Aim, 3>& aims,
             std::size_t width) {
    Beam next = beam;
    if (allowance.kind == Allowance::Kind::as_previous) {
        for (std::size_t p = 0; p < next.count; ++p) next.paths[p].parent = static_cast<std::uint8_t>(p);
        return next;
    }
    const Prices &x = prices_of(aims[0]), &y = prices_of(aims[1]), &z = prices_of(aims[2]);
    const auto size = [](int difference) { return std::min(std::abs(difference), largest_priced); };
    const Candidates candidates = candidates_for(allowance, beam);
    next.count = 0;
    for (const Steps value : std::span(candidates.values.data(), candidates.count)) {
        Path best{value, std::numeric_limits<float>::max()};
        // A little for each moving vertex, so that the dead zone wins a tie.
        const float own = (value == Steps{} ? 0 : 0.02F) - beam.paths[0].cost;
        for (std::size_t p = 0; p < beam.count; ++p) {
            const Steps d = value - beam.paths[p].value;
            const float cost = beam.paths[p].cost + own + x[size(d.x)] + y[size(d.y)] + z[size(d.z)];
            if (cost < best.cost) best = {value, cost, static_cast<std::uint8_t>(p)};
        }
        if (next.count == width && best.cost >= next.paths[width - 1].cost) continue;
        std::size_t place = next.count < width ? next.count++ : width - 1;
        for (; place > 0 && next.paths[place - 1].cost > best.cost; --place)
            next.paths[place] = next.paths[place - 1];
        next.paths[place] = best;
    }
    return next;
}

/// Searches one run of consecutive vertices, which has zeros on both sides.
void search_run(std::span<const Allowance> run, const Aims& aims, std::size_t width, std::vector<Beam>& beams,
                std::span<Steps> values) {
    beams.assign(1, Beam{});
    for (const Allowance& allowance : run)
        beams.push_back(
            advance(beams.back(), allowance, aims[allowance.vertex / gltf::meshopt_group_rows], width));
    const Beam end = advance(beams.back(), {.kind = Allowance::Kind::fixed},
                             aims[(run.back().vertex + 1) / gltf::meshopt_group_rows], width);
    for (std::size_t i = run.size(), path = end.paths[0].parent; i > 0; --i) {
        values[i - 1] = beams[i].paths[path].value;
        path = beams[i].paths[path].parent;
    }
}

} // namespace

bool allows(const Allowance& allowance, Steps value) {
    if (allowance.allows_zero && value == Steps{}) return true;
    const Vec3 off = as_vector(value) - allowance.centre;
    const float along = dot(off, allowance.axis);
    return dot(off, off) - along * along * (1 - 1 / (axis_stretch * axis_stretch)) <=
           allowance.radius * allowance.radius;
}

std::vector<Steps> cheapest_values(std::span<const Allowance> allowances, int passes,
                                   std::size_t beam_width) {
    std::vector<Steps> values;
    values.reserve(allowances.size());
    for (const Allowance& allowance : allowances)
        values.push_back(allowance.allows_zero ? Steps{} : allowance.fallback);
    std::vector<Beam> beams;
    for (int pass = 0; pass < passes && !allowances.empty(); ++pass) {
        const Aims aims = pass == 0 ? Aims(allowances.back().vertex / gltf::meshopt_group_rows + 2)
                                    : aims_after(allowances, values);
        for (std::size_t first = 0, end = 1; first < allowances.size(); first = end++) {
            while (end < allowances.size() && allowances[end].vertex == allowances[end - 1].vertex + 1) ++end;
            const std::span run = allowances.subspan(first, end - first);
            if (std::ranges::all_of(run, &Allowance::allows_zero)) continue;
            search_run(run, aims, std::min(beam_width, widest_beam), beams,
                       std::span(values).subspan(first, run.size()));
        }
    }
    return values;
}

} // namespace morphkit
