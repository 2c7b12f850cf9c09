#include "io/fbx/shapes.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx/geometry.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/polygons.hpp"

namespace morphkit::fbx {
namespace {

constexpr double full_percent = 100;
/// FullWeights pass through single precision in some exporters.
constexpr double same_percent = 1e-3;

struct BlendChannel {
    std::string name, full_name;
    Slider slider;
    std::vector<const Record*> shapes;
    std::vector<double> full_weights;
};

/// A shape, and where on its slider it is whole.
struct Stop {
    double percent = 0;
    Shape shape;
};

std::string without_deformer(const std::string& name, const Object& deformer,
                             std::span<const Object* const> shapes) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
        const std::string prefix = name.substr(0, dot);
        std::string rest = name.substr(dot + 1);
        if (std::ranges::all_of(rest, is_digit)) break; // Blender's "Key.001" is a whole name.
        if (prefix == deformer.name || prefix == rest ||
            std::ranges::find(shapes, rest, &Object::name) != shapes.end())
            return rest;
    }
    return name;
}

std::vector<BlendChannel> find_channels(const Document& document, const Object& geometry) {
    std::vector<BlendChannel> channels;
    for (const Object* deformer : geometry.members_of("Deformer", "BlendShape"))
        for (const Object* object : deformer->members_of("Deformer", "BlendShapeChannel")) {
            const std::vector<const Object*> shapes = object->members_of("Geometry", "Shape");
            const double stored = (*object)["DeformPercent"].real();
            const double percent =
                object->own_property("DeformPercent").exists() ? object->number("DeformPercent") : stored;
            BlendChannel channel{without_deformer(object->name, *deformer, shapes),
                                 object->name,
                                 {object, "DeformPercent", std::isfinite(percent) ? percent : 0}};
            if (channel.name.empty() && !shapes.empty())
                channel.full_name = channel.name = shapes.back()->name;
            for (const Object* shape : shapes) channel.shapes.push_back(shape->record);
            channel.full_weights = document.array<double>((*object)["FullWeights"]);
            channels.push_back(std::move(channel));
            check_limit(channels.size(), document.budget().limits().targets, "shapes", "targets");
        }
    // Version 7100 nests shapes in the geometry, whose properties drive them.
    for (const Record& shape : geometry.record->children)
        if (shape.name == "Shape") {
            const std::string name = document.decoded(shape.text());
            channels.push_back(
                {name, name, {&geometry, shape.text(), geometry.number(shape.text())}, {&shape}});
        }
    // Two deformers may each have a "smile". The later one keeps its prefix, so that both can be driven.
    std::map<std::string, int> uses;
    for (BlendChannel& channel : channels)
        if (uses[channel.name]++ > 0) channel.name = channel.full_name;
    return channels;
}

/// Sorts the entries by point, and sums those of one point.
Shape in_point_order(Shape shape) {
    if (std::ranges::adjacent_find(shape.vertices, std::greater_equal()) == shape.vertices.end())
        return shape;
    std::vector<std::uint32_t> order(shape.vertices.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t entry) { return shape.vertices[entry]; });
    Shape sorted;
    for (const std::uint32_t entry : order) {
        if (sorted.vertices.empty() || sorted.vertices.back() != shape.vertices[entry]) {
            sorted.vertices.push_back(shape.vertices[entry]);
            sorted.positions.emplace_back();
            sorted.normals.emplace_back();
        }
        sorted.positions.back() += shape.positions[entry];
        sorted.normals.back() += shape.normals[entry];
    }
    return sorted;
}

/// The result has normal deltas, zero if the file has none. `mask` is in per cent, or empty.
Shape read_shape(const Document& document, const Record& record, std::span<const double> mask,
                 const Mat4& mesh_from_file, std::size_t point_count) {
    const auto points = document.array<std::int32_t>(record["Indexes"]);
    const Vectors deltas(document, record["Vertices"]), normals(document, record["Normals"]);
    if (deltas.size() != points.size()) fail("it has {} deltas for {} points", deltas.size(), points.size());
    const Mat4 for_normals = normal_matrix(mesh_from_file);
    const double normal_stretch = std::cbrt(std::abs(determinant(for_normals)));
    const bool has_normals = normals.size() == points.size();
    Shape shape;
    for (std::size_t i = 0; i < points.size(); ++i) {
        // Some exporters list every point.
        const bool turns = has_normals && normals[i] != Vec3d{};
        if (deltas[i] == Vec3d{} && !turns) continue;
        const double share = mask.empty() ? 1 : mask[i] / full_percent;
        const Vec3 delta = to_float(transform_vector(mesh_from_file, deltas[i] * share));
        Vec3 turn;
        if (has_normals)
            turn = to_float(transform_vector(for_normals, normals[i] * (share / normal_stretch)));
        if (!std::isfinite(dot(turn, turn))) turn = {};
        if (delta == Vec3{} && turn == Vec3{}) continue;
        if (static_cast<std::size_t>(points[i]) >= point_count)
            fail("it moves point {} of {}", points[i], point_count);
        if (!std::isfinite(dot(delta, delta)))
            fail("the delta of point {} is not a finite number", points[i]);
        shape.vertices.push_back(points[i]);
        shape.positions.push_back(delta);
        shape.normals.push_back(turn);
    }
    return in_point_order(std::move(shape));
}

Shape blend(const Stop& from, const Stop& to, double percent) {
    const auto share = static_cast<float>((percent - from.percent) / (to.percent - from.percent));
    return add_shapes(add_shapes({}, from.shape, 1 - share), to.shape, share);
}

/// Returns the shape at 100%, and leaves the in-betweens in `stops`. If the file has none there, it is made
/// from the stops around it, so that the slider plays as before.
Shape take_main_shape(std::vector<Stop>& stops) {
    if (stops.empty()) return {};
    stops.push_back({}); // The neutral, at 0%.
    std::ranges::sort(stops, {}, &Stop::percent);
    auto upper = std::ranges::lower_bound(stops, full_percent - same_percent, {}, &Stop::percent);
    if (upper == stops.end()) --upper;
    Shape main = std::abs(upper->percent - full_percent) <= same_percent
                     ? std::move(upper->shape)
                     : blend(upper[-1], *upper, full_percent);
    if (upper->percent <= full_percent + same_percent) stops.erase(upper);
    std::erase_if(stops, [](const Stop& stop) { return stop.percent == 0; });
    return main;
}

std::vector<Stop> read_stops(const Document& document, const BlendChannel& channel,
                             const Mat4& mesh_from_file, std::size_t point_count) {
    const std::vector<double>& weights = channel.full_weights;
    if (channel.shapes.size() == 1 && (weights.size() > 1 || document.is_from("Blender"))) {
        // Blender stores a vertex group here: one weight for each of the shape's points.
        const bool is_mask =
            document.array<std::int32_t>((*channel.shapes[0])["Indexes"]).size() == weights.size();
        return {{full_percent, read_shape(document, *channel.shapes[0],
                                          is_mask ? std::span(weights) : std::span<const double>(),
                                          mesh_from_file, point_count)}};
    }
    std::vector<Stop> stops;
    for (std::size_t i = 0; i < channel.shapes.size(); ++i) {
        const double even =
            full_percent * static_cast<double>(i + 1) / static_cast<double>(channel.shapes.size());
        const bool is_given =
            i < weights.size() && std::isfinite(weights[i]) && (weights[i] != 0 || channel.shapes.size() > 1);
        const double percent = is_given ? weights[i] : even;
        const auto is_here = [&](const Stop& stop) {
            return std::abs(stop.percent - percent) <= 2 * same_percent;
        };
        if (!is_here({}) && std::ranges::none_of(stops, is_here))
            stops.push_back(
                {percent, read_shape(document, *channel.shapes[i], {}, mesh_from_file, point_count)});
    }
    return stops;
}

} // namespace

std::vector<Slider> read_shapes(const Document& document, const Object& geometry, const Mat4& mesh_from_file,
                                std::size_t point_count, Mesh& mesh, std::vector<Note>& notes) {
    const std::vector<BlendChannel> channels = find_channels(document, geometry);
    std::size_t shape_count = 0;
    for (const BlendChannel& channel : channels)
        shape_count += std::max<std::size_t>(channel.shapes.size(), 1);
    check_limit(shape_count, document.budget().limits().targets, "shapes", "targets");

    std::vector<Shape> shapes(channels.size());
    std::vector<std::vector<Stop>> in_betweens(channels.size());
    std::vector<std::size_t> unused(channels.size());
    parallel_for(channels.size(), [&](std::size_t c) {
        try {
            in_betweens[c] = read_stops(document, channels[c], mesh_from_file, point_count);
        } catch (const Error& error) {
            fail(error.code(), "shape \"{}\": {}", printable(channels[c].name), error.what());
        }
        unused[c] = channels[c].shapes.size() - in_betweens[c].size();
        shapes[c] = take_main_shape(in_betweens[c]);
    });

    std::vector<Slider> sliders;
    std::vector<float> weights;
    for (const BlendChannel& channel : channels) {
        sliders.push_back(channel.slider);
        mesh.targets.push_back({channel.name});
        weights.push_back(static_cast<float>(channel.slider.rest_percent / full_percent));
    }
    for (std::size_t c = 0; c < channels.size(); ++c) {
        for (Stop& stop : in_betweens[c]) {
            mesh.targets.push_back({.name = fmt::format("{}@{:g}", channels[c].name, stop.percent),
                                    .in_between_of = static_cast<int>(c),
                                    .in_between_at = static_cast<float>(stop.percent / full_percent)});
            shapes.push_back(std::move(stop.shape));
        }
        if (unused[c] > 0)
            notes.push_back({Note::Kind::loss, "fbx/in-between",
                             fmt::format("{} of \"{}\" left out, being at 0% or at the place of another",
                                         counted(unused[c], "in-between"), printable(channels[c].name))});
    }
    weights.resize(mesh.targets.size());
    apply_in_betweens(mesh.targets, weights);
    for (std::size_t t = 0; t < weights.size(); ++t) mesh.targets[t].default_weight = weights[t];
    set_point_shapes(mesh, shapes);
    shapes = {};
    add_missing_normal_deltas(mesh);
    return sliders;
}

} // namespace morphkit::fbx
