#include "ops/compress/predictive_targets.hpp"

#include <algorithm>

#include "base/core/parallel.hpp"
#include "base/geometry/bounds.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/weld.hpp"
#include "ops/compress/predictive_encoder.hpp"
#include <unordered_map>

namespace morphkit {
namespace {

constexpr int units_a_step = 1 << predictive::step_bits;

/// Vertices that the shape keeps together must ask for the very same delta, though their places differ by
/// noise.
void unite_duplicates(const StoredBase& base, const Shape& shape, std::span<const std::uint32_t> point_of,
                      std::vector<Allowance>& allowances) {
    std::unordered_multimap<std::uint32_t, std::size_t> entries_at;
    for (std::size_t i = 0; i < allowances.size(); ++i) {
        if (allowances[i].kind == Allowance::Kind::fixed) continue;
        const std::uint32_t v = shape.vertices[i];
        const auto [first, end] = entries_at.equal_range(point_of[v]);
        const auto twin = std::find_if(first, end, [&](const auto& entry) {
            return shape.positions[entry.second] == shape.positions[i] &&
                   length(base.source.positions[shape.vertices[entry.second]] - base.source.positions[v]) <=
                       2 * coincidence_tolerance * base.grid.step;
        });
        if (twin == end)
            entries_at.emplace(point_of[v], i);
        else
            (allowances[i] = allowances[twin->second]).vertex = v;
    }
}

void spell_out_repeats(std::vector<Allowance>& allowances) {
    for (std::size_t i = 1; i < allowances.size(); ++i)
        if (allowances[i].kind == Allowance::Kind::as_previous) allowances[i].kind = allowances[i - 1].kind;
}

PredictiveInput position_input(const StoredBase& base, PredictiveInput input) {
    const Welding welding = weld_by_position(base.snapped.base);
    input.unit = static_cast<float>(input.step / units_a_step);
    input.radius = (base.grid.radius - 2 * coincidence_tolerance) * units_a_step;
    for (std::size_t t = 0; t < base.source.shapes.size(); ++t) {
        std::vector<Allowance>& allowances = input.allowances.emplace_back(position_allowances(base, t));
        spell_out_repeats(allowances);
        unite_duplicates(base, base.source.shapes[t], welding.point_of, allowances);
        for (Allowance& allowance : allowances) {
            allowance.fallback = allowance.fallback * units_a_step;
            const Steps fixed = allowance.fallback;
            allowance.centre = allowance.kind == Allowance::Kind::fixed
                                   ? Vec3{float(fixed.x), float(fixed.y), float(fixed.z)}
                                   : allowance.centre * float{units_a_step};
            allowance.radius *= units_a_step;
        }
    }
    return input;
}

/// With no allowances if some normal cannot be held to its cone.
PredictiveInput normal_input(const StoredBase& base, PredictiveInput input) {
    constexpr double narrowest_deg = 0.01, most_units = 1 << 22;
    if (base.source.normals.empty() || base.grid.normal_cone_deg < narrowest_deg) return input;
    input.radius = 0.87 * units_a_step;
    input.unit = static_cast<float>(normal_tolerance(base.grid) / input.radius);
    for (const Shape& shape : base.source.shapes) {
        std::vector<Allowance>& allowances = input.allowances.emplace_back();
        if (shape.normals.empty()) continue;
        allowances = normal_allowances(base, shape, input.unit, most_units);
        if (allowances.empty()) return {};
        spell_out_repeats(allowances);
    }
    return input;
}

/// An accessor with no data, whose bounds hold every target's deltas.
gltf::Stream placeholder(const PredictiveInput& input) {
    Bounds bounds;
    for (const std::vector<Allowance>& allowances : input.allowances)
        for (const Allowance& allowance : allowances)
            for (const float side : {-allowance.radius, allowance.radius})
                if (!allowance.allows_zero)
                    bounds.add((allowance.centre + Vec3{side, side, side}) * input.unit);
    if (bounds.min.x > bounds.max.x) return {};
    bounds.add({});
    gltf::Stream stream = gltf::pack(gltf::floats_of(std::array{bounds.min, bounds.max}), {.width = 3});
    stream.count = input.surface.vertex_count;
    stream.storage = gltf::Storage::elsewhere;
    return stream;
}

} // namespace

void predict_targets(const StoredBase& base, std::span<const std::uint32_t> triangles, gltf::SetPlan& plan) {
    const std::vector<float> positions = gltf::unpack(plan.base.at("POSITION"));
    if (base.grid.kind == GridKind::exact || positions.size() / 3 > predictive::most_vertices) return;
    const PredictiveInput shared{{positions.data(), static_cast<std::uint32_t>(positions.size() / 3),
                                  triangles.data(), static_cast<std::uint32_t>(triangles.size())},
                                 base.grid.kind == GridKind::rescaled ? 1 : base.grid.step};
    constexpr std::array semantics{"POSITION", "NORMAL"};
    std::array<gltf::Stream, 2> placeholders;
    std::array<Bytes, 2> streams;
    parallel_for(2, [&](std::size_t i) {
        const PredictiveInput input = i == 0 ? position_input(base, shared) : normal_input(base, shared);
        placeholders[i] = placeholder(input);
        if (placeholders[i].count > 0) streams[i] = encode_predictive(input);
    });
    for (std::size_t i = 0; i < 2; ++i) {
        if (streams[i].empty()) continue;
        plan.predicted[semantics[i]] = std::move(streams[i]);
        for (gltf::Streams& target : plan.targets) target[semantics[i]] = placeholders[i];
    }
}

} // namespace morphkit
