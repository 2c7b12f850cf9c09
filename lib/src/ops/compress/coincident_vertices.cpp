#include "ops/compress/coincident_vertices.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t no_entry = ~0U;

/// Several times quicker than std::floor on processors that a portable build must allow for.
double nearest_whole(double value) {
    const double raised = value + 0.5;
    const auto towards_zero = static_cast<double>(static_cast<std::int64_t>(raised));
    return towards_zero - static_cast<double>(towards_zero > raised);
}

Vec3d rounded(Vec3d v) {
    return {nearest_whole(v.x), nearest_whole(v.y), nearest_whole(v.z)};
}

Vec3d rounded(Vec3d v, int fraction_bits) {
    const double scale = 1 << fraction_bits;
    return rounded(v * scale) / scale;
}

/// Finds an earlier point within the tolerance.
class SpatialHash {
public:
    explicit SpatialHash(std::size_t capacity) : slots_(std::bit_ceil(6 * capacity + 2), no_entry) {
        points_.reserve(capacity);
    }

    /// Points are numbered as they are added.
    void add(Vec3d point) {
        std::size_t slot = home(rounded(point));
        while (slots_[slot] != no_entry) slot = (slot + 1) & (slots_.size() - 1);
        slots_[slot] = static_cast<std::uint32_t>(points_.size());
        points_.push_back(point);
    }

    std::uint32_t find(Vec3d point) const {
        constexpr Vec3d margin{coincidence_tolerance, coincidence_tolerance, coincidence_tolerance};
        const Vec3d cell = rounded(point), off = point - cell;
        if (std::max({std::abs(off.x), std::abs(off.y), std::abs(off.z)}) < 0.5 - coincidence_tolerance)
            return find_in(cell, point);
        const Vec3d low = rounded(point - margin), high = rounded(point + margin);
        std::uint32_t found = no_entry;
        for (int corner = 0; corner < 8; ++corner)
            found = std::min(found, find_in({(corner & 1 ? high : low).x, (corner & 2 ? high : low).y,
                                             (corner & 4 ? high : low).z},
                                            point));
        return found;
    }

private:
    std::size_t home(Vec3d cell) const {
        const auto bits = [](double value) {
            return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
        };
        const std::uint64_t mixed = bits(cell.x) * 0x9E3779B97F4A7C15 + bits(cell.y) * 0xC2B2AE3D27D4EB4F +
                                    bits(cell.z) * 0x165667B19E3779F9;
        return (mixed >> 32) & (slots_.size() - 1);
    }

    std::uint32_t find_in(Vec3d cell, Vec3d point) const {
        for (std::size_t slot = home(cell); slots_[slot] != no_entry; slot = (slot + 1) & (slots_.size() - 1))
            if (const Vec3d apart = points_[slots_[slot]] - point;
                dot(apart, apart) <= coincidence_tolerance * coincidence_tolerance)
                return slots_[slot];
        return no_entry;
    }

    std::vector<std::uint32_t> slots_;
    std::vector<Vec3d> points_;
};

/// The vertices of all sets end to end, in steps. Those at one place share a point.
struct RestPoints {
    std::vector<const VertexSet*> sets;
    std::vector<std::uint32_t> first_vertex;
    std::vector<std::uint32_t> point_of;
    std::vector<Vec3d> points;
    std::vector<std::uint32_t> vertices_at; ///< For each point, how many.
    SpatialHash table;
};

struct MovedVertex {
    std::uint32_t set, target, entry, vertex;
};

/// Vertices that one shape brings to one place.
struct Coincidence {
    std::vector<MovedVertex> moves;
    std::uint32_t still_point = no_entry; ///< Set if a vertex that the shape does not move is there too.
    Vec3d place;
};

RestPoints rest_of(const Asset& asset, const Grid& grid) {
    std::vector<const VertexSet*> sets;
    std::vector<std::uint32_t> first_vertex{0};
    for (const int m : grid.meshes)
        for (const VertexSet& set : asset.meshes[m].vertex_sets)
            first_vertex.push_back(first_vertex.back() + sets.emplace_back(&set)->positions.size());
    RestPoints rest{sets, first_vertex, {}, {}, {}, SpatialHash(first_vertex.back())};
    for (const VertexSet* set : sets) {
        for (const Vec3 position : set->positions) {
            const Vec3d at = to_double(position) / grid.step;
            std::uint32_t point = rest.table.find(at);
            if (point == no_entry) {
                point = static_cast<std::uint32_t>(rest.points.size());
                rest.table.add(rest.points.emplace_back(at));
                rest.vertices_at.push_back(0);
            }
            rest.point_of.push_back(point);
            ++rest.vertices_at[point];
        }
    }
    return rest;
}

/// The (set, target) pairs that act together, which are those of one name.
std::vector<std::vector<std::pair<std::uint32_t, std::uint32_t>>> targets_by_name(const Asset& asset,
                                                                                  const Grid& grid) {
    std::vector<std::vector<std::pair<std::uint32_t, std::uint32_t>>> groups;
    std::map<std::pair<std::string, int>, std::size_t> group_of;
    std::uint32_t first_set = 0;
    for (const int m : grid.meshes) {
        const Mesh& mesh = asset.meshes[m];
        std::map<std::string, int> repeats;
        for (std::uint32_t t = 0; t < mesh.targets.size(); ++t) {
            const std::string& name = mesh.targets[t].name;
            const std::size_t group =
                group_of.try_emplace({name, repeats[name]++}, groups.size()).first->second;
            groups.resize(group_of.size());
            for (std::uint32_t s = 0; s < mesh.vertex_sets.size(); ++s)
                groups[group].emplace_back(first_set + s, t);
        }
        first_set += mesh.vertex_sets.size();
    }
    return groups;
}

/// Whether `round_shape` gives the two the same delta without being told to.
bool are_duplicates(const RestPoints& rest, const MovedVertex& a, const MovedVertex& b,
                    bool rounding_is_ordered) {
    const std::vector<Vec3>& deltas = rest.sets[a.set]->shapes[a.target].positions;
    return a.set == b.set && rest.point_of[a.vertex] == rest.point_of[b.vertex] &&
           deltas[a.entry] == deltas[b.entry] && (!rounding_is_ordered || b.vertex == a.vertex + 1);
}

std::vector<Coincidence> find_coincidences(const RestPoints& rest,
                                           std::span<const std::pair<std::uint32_t, std::uint32_t>> targets,
                                           double step, bool rounding_is_ordered) {
    std::vector<MovedVertex> moves;
    std::vector<std::uint32_t> left(rest.points.size());
    for (const auto& [s, t] : targets) {
        const Shape& shape = rest.sets[s]->shapes[t];
        for (std::uint32_t i = 0; i < shape.vertices.size(); ++i)
            if (shape.positions[i] != Vec3{})
                ++left[rest.point_of
                           [moves.emplace_back(MovedVertex{s, t, i, rest.first_vertex[s] + shape.vertices[i]})
                                .vertex]];
    }
    std::vector<Coincidence> coincidences;
    std::vector<std::uint32_t> first_move, coincidence_at;
    SpatialHash table(moves.size());
    for (std::uint32_t m = 0; m < moves.size(); ++m) {
        const MovedVertex& move = moves[m];
        const VertexSet& set = *rest.sets[move.set];
        const Vec3d place = (to_double(set.positions[move.vertex - rest.first_vertex[move.set]]) +
                             to_double(set.shapes[move.target].positions[move.entry])) /
                            step;
        if (const std::uint32_t still = rest.table.find(place);
            still != no_entry && left[still] < rest.vertices_at[still]) {
            coincidences.push_back({{move}, still, place});
        } else if (const std::uint32_t met = table.find(place); met == no_entry) {
            table.add(place);
            first_move.push_back(m);
            coincidence_at.push_back(no_entry);
        } else {
            if (coincidence_at[met] == no_entry) {
                coincidence_at[met] = static_cast<std::uint32_t>(coincidences.size());
                coincidences.push_back({{moves[first_move[met]]}, no_entry, place});
            }
            coincidences[coincidence_at[met]].moves.push_back(move);
        }
    }
    std::erase_if(coincidences, [&](const Coincidence& coincidence) {
        const auto differ = [&](const MovedVertex& a, const MovedVertex& b) {
            return !are_duplicates(rest, a, b, rounding_is_ordered);
        };
        return coincidence.still_point == no_entry &&
               std::ranges::adjacent_find(coincidence.moves, differ) == coincidence.moves.end();
    });
    return coincidences;
}

/// Each delta makes up for the error of its base, so combined shapes repeat that error. Where many act,
/// a finer base costs under 1% in size and takes about a third off the error of an expression.
int fraction_bits_for(const VertexSet& set, const Grid& grid) {
    std::size_t entries = 0;
    for (const Shape& shape : set.shapes) entries += shape.vertices.size();
    const double shapes_a_vertex = double(entries) / double(std::max<std::size_t>(set.positions.size(), 1));
    constexpr double many_shapes = 12;
    return grid.kind != GridKind::fraction && !grid.is_inputs_own && shapes_a_vertex >= many_shapes ? 2 : 0;
}

} // namespace

Vec3 plain_rounding(Vec3d wanted, double radius) {
    return dot(wanted, wanted) <= radius * radius ? Vec3{} : to_float(rounded(wanted));
}

SnappedSet snap_alone(const VertexSet& set, const Grid& grid) {
    SnappedSet snapped{.fraction_bits = fraction_bits_for(set, grid),
                       .fixed_deltas = std::vector<std::vector<FixedDelta>>(set.shapes.size())};
    for (const Vec3 position : set.positions)
        snapped.base.push_back(to_float(rounded(to_double(position) / grid.step, snapped.fraction_bits)));
    return snapped;
}

std::vector<SnappedSet> snap_together(const Asset& asset, const Grid& grid, bool rounding_is_ordered) {
    const RestPoints rest = rest_of(asset, grid);
    const auto names = targets_by_name(asset, grid);
    std::vector<std::vector<Coincidence>> coincidences(names.size());
    parallel_for(names.size(), [&](std::size_t n) {
        coincidences[n] = find_coincidences(rest, names[n], grid.step, rounding_is_ordered);
    });

    std::vector<SnappedSet> snapped;
    std::vector<int> bits_at(rest.points.size(), std::numeric_limits<int>::max());
    for (std::size_t s = 0; s < rest.sets.size(); ++s) {
        snapped.push_back({fraction_bits_for(*rest.sets[s], grid),
                           {},
                           std::vector<std::vector<FixedDelta>>(rest.sets[s]->shapes.size())});
        for (std::uint32_t v = rest.first_vertex[s]; v < rest.first_vertex[s + 1]; ++v)
            bits_at[rest.point_of[v]] = std::min(bits_at[rest.point_of[v]], snapped[s].fraction_bits);
    }
    // Vertices that come from different places can only meet if they start whole steps apart.
    for (const std::vector<Coincidence>& list : coincidences) {
        for (const Coincidence& coincidence : list) {
            const std::uint32_t anchor = coincidence.still_point != no_entry
                                             ? coincidence.still_point
                                             : rest.point_of[coincidence.moves[0].vertex];
            for (const MovedVertex& move : coincidence.moves)
                if (rest.point_of[move.vertex] != anchor)
                    bits_at[anchor] = bits_at[rest.point_of[move.vertex]] = 0;
        }
    }
    const auto base_at = [&](std::uint32_t point) { return rounded(rest.points[point], bits_at[point]); };
    for (std::size_t s = 0; s < snapped.size(); ++s)
        for (std::uint32_t v = rest.first_vertex[s]; v < rest.first_vertex[s + 1]; ++v)
            snapped[s].base.push_back(to_float(base_at(rest.point_of[v])));

    for (const std::vector<Coincidence>& list : coincidences) {
        for (const Coincidence& coincidence : list) {
            const Vec3d first = base_at(rest.point_of[coincidence.moves[0].vertex]);
            const Vec3d meeting =
                coincidence.still_point != no_entry
                    ? base_at(coincidence.still_point)
                    : first + to_double(plain_rounding(coincidence.place - first,
                                                       grid.radius - 2 * coincidence_tolerance));
            for (const MovedVertex& move : coincidence.moves)
                snapped[move.set].fixed_deltas[move.target].push_back(
                    {move.entry, to_float(meeting - base_at(rest.point_of[move.vertex]))});
        }
    }
    for (SnappedSet& set : snapped)
        for (std::vector<FixedDelta>& fixed_deltas : set.fixed_deltas)
            std::ranges::sort(fixed_deltas, {}, &FixedDelta::entry);
    return snapped;
}

} // namespace morphkit
