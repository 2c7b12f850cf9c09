#include "ops/compress/round_shape.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "ops/compress/trellis.hpp"

namespace morphkit {
namespace {

Steps as_steps(Vec3 whole) {
    return {static_cast<std::int32_t>(whole.x), static_cast<std::int32_t>(whole.y),
            static_cast<std::int32_t>(whole.z)};
}

std::vector<Vec3> chosen(std::span<const Allowance> allowances, RoundingSearch search) {
    std::vector<Vec3> values;
    values.reserve(allowances.size());
    for (const Steps s : cheapest_values(allowances, search.passes, search.beam_width))
        values.push_back({float(s.x), float(s.y), float(s.z)});
    return values;
}

/// Whether entry `i` is the same point of the surface as the one before, with the same delta.
bool repeats_previous(const StoredBase& base, const Shape& shape, const std::vector<Vec3>& deltas,
                      std::size_t i) {
    const std::uint32_t v = shape.vertices[i];
    if (i == 0 || shape.vertices[i - 1] + 1 != v || deltas[i] != deltas[i - 1]) return false;
    return base.grid.kind != GridKind::exact && base.snapped.base[v] == base.snapped.base[v - 1] &&
           length(base.source.positions[v] - base.source.positions[v - 1]) <=
               2 * coincidence_tolerance * base.grid.step;
}

double cone_of(const Grid& grid) {
    constexpr double widest_deg = 20;
    return std::min(grid.normal_cone_deg, widest_deg) / degrees_per_radian;
}

Vec3d posed_normal(const StoredBase& base, const Shape& shape, std::size_t i) {
    return to_double(base.source.normals[shape.vertices[i]]) + to_double(shape.normals[i]);
}

void round_normals(const StoredBase& base, const Shape& shape, RoundingSearch search, RoundedShape& rounded) {
    const auto succeeds = [&](double unit, double most_units) {
        const std::vector<Allowance> allowances = normal_allowances(base, shape, unit, most_units);
        if (allowances.empty()) return false;
        rounded.shape.normals = chosen(allowances, search);
        rounded.normal_unit = unit;
        return true;
    };
    if (base.grid.normal_cone_deg > 0) {
        if (!base.grid.floats_only && succeeds(byte_unit, 127)) return;
        constexpr int finest_exponent = -12;
        for (int exponent = std::ilogb(base.grid.normal_cone_deg / degrees_per_radian);
             exponent >= finest_exponent; --exponent)
            if (succeeds(std::exp2(exponent), 1 << 14)) return;
    }
    rounded.shape.normals = shape.normals;
    for (std::size_t i = 0; i < shape.normals.size(); ++i)
        if (shape.normals[i] != Vec3{})
            rounded.shape.normals[i] =
                to_float(posed_normal(base, shape, i) - to_double(base.normals[shape.vertices[i]]));
}

} // namespace

std::vector<Allowance> position_allowances(const StoredBase& base, std::size_t target) {
    const Shape& shape = base.source.shapes[target];
    const double radius = base.grid.radius - 2 * coincidence_tolerance;
    std::vector<Allowance> allowances(shape.vertices.size());
    std::span<const FixedDelta> fixed_deltas = base.snapped.fixed_deltas[target];
    for (std::uint32_t i = 0; i < allowances.size(); ++i) {
        const std::uint32_t v = shape.vertices[i];
        Allowance& allowance = allowances[i];
        if (!fixed_deltas.empty() && fixed_deltas.front().entry == i) {
            allowance = {v, Allowance::Kind::fixed, fixed_deltas.front().steps == Vec3{},
                         as_steps(fixed_deltas.front().steps)};
            fixed_deltas = fixed_deltas.subspan(1);
        } else if (shape.positions[i] == Vec3{}) {
            allowance = {v, Allowance::Kind::fixed, true};
        } else if (repeats_previous(base, shape, shape.positions, i)) {
            allowance = allowances[i - 1];
            allowance.vertex = v;
            allowance.kind = Allowance::Kind::as_previous;
        } else {
            // Aiming from the stored base cancels its error, so the budget is not split between the two.
            const Vec3d wanted =
                (to_double(base.source.positions[v]) + to_double(shape.positions[i])) / base.grid.step -
                to_double(base.snapped.base[v]);
            const Vec3 nearest = plain_rounding(wanted, 0);
            // Single precision is too coarse to search around a very long delta.
            const Allowance::Kind kind =
                length(wanted) < 2000 ? Allowance::Kind::region : Allowance::Kind::fixed;
            allowance = {v,
                         kind,
                         length(wanted) <= radius,
                         as_steps(nearest),
                         to_float(wanted),
                         static_cast<float>(radius * 0.9995)};
        }
    }
    return allowances;
}

double normal_tolerance(const Grid& grid) {
    const double slope = std::tan(cone_of(grid));
    return slope / std::hypot(1, axis_stretch * slope);
}

std::vector<Allowance> normal_allowances(const StoredBase& base, const Shape& shape, double unit,
                                         double most_units) {
    const double cosine = std::cos(cone_of(base.grid)), width = normal_tolerance(base.grid);
    std::vector<Allowance> allowances(shape.vertices.size());
    for (std::size_t i = 0; i < allowances.size(); ++i) {
        const std::uint32_t v = shape.vertices[i];
        Allowance& allowance = allowances[i] = {v, Allowance::Kind::fixed, true};
        if (shape.normals[i] == Vec3{}) continue;
        if (repeats_previous(base, shape, shape.normals, i) &&
            base.source.normals[v] == base.source.normals[v - 1]) {
            allowance = allowances[i - 1];
            allowance.vertex = v;
            allowance.kind = Allowance::Kind::as_previous;
            continue;
        }
        const Vec3d posed = posed_normal(base, shape, i), stored = to_double(base.normals[v]),
                    wanted = (posed - stored) / unit;
        const double size = length(posed), radius = width * size / unit;
        allowance = {v,
                     Allowance::Kind::region,
                     dot(posed, stored) >= cosine * size * length(stored),
                     as_steps(plain_rounding(wanted, 0)),
                     to_float(wanted),
                     static_cast<float>(radius),
                     size > 0 ? to_float(posed / size) : Vec3{}};
        const double longest = std::max({std::abs(wanted.x), std::abs(wanted.y), std::abs(wanted.z)});
        if (!allows(allowance, allowance.fallback)) {
            if (!allowance.allows_zero) return {};
            allowance.fallback = {};
        }
        if (longest > most_units) return {};
        if (longest + axis_stretch * radius > most_units) allowance.kind = Allowance::Kind::fixed;
    }
    return allowances;
}

RoundedShape round_shape(const StoredBase& base, std::size_t target, RoundingSearch search) {
    const Shape& shape = base.source.shapes[target];
    RoundedShape rounded{{.vertices = shape.vertices, .attributes = shape.attributes}};
    rounded.shape.positions = base.grid.kind == GridKind::exact
                                  ? shape.positions
                                  : chosen(position_allowances(base, target), search);
    if (!shape.normals.empty() && !base.source.normals.empty()) round_normals(base, shape, search, rounded);
    return rounded;
}

} // namespace morphkit
