#include "io/gltf/read_vertices.hpp"

#include "base/core/parallel.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/predicted_targets.hpp"

namespace morphkit::gltf {
namespace {

void check_width(std::string_view semantic, std::uint32_t width) {
    const bool is_vector = semantic == "POSITION" || semantic == "NORMAL";
    const bool fits = is_vector                                                             ? width == 3
                      : semantic.starts_with("JOINTS_") || semantic.starts_with("WEIGHTS_") ? width == 4
                      : semantic.starts_with("TEXCOORD_")                                   ? width == 2
                      : semantic == "TANGENT" || semantic.starts_with("COLOR_") ? width == 3 || width == 4
                                                                                : true;
    if (!fits) fail("{} cannot have {} numbers a vertex", semantic, width);
}

Attribute read_attribute(const Document& document, const Json& primitive, const std::string& semantic,
                         const DracoMesh* draco) {
    const int accessor = document.index(member(member(primitive, "attributes"), semantic), "accessors");
    const auto [format, count] = read_header(document, accessor);
    check_limit(count, document.options().limits.vertices, "vertices", "vertices");
    check_width(semantic, format.width);
    Attribute attribute{semantic, format.width, {}, format.type, format.normalized};
    const Json& id =
        member(member(member(member(primitive, "extensions"), khr_draco), "attributes"), semantic);
    if (draco == nullptr || id.is_null()) {
        attribute.values = read_floats(document, accessor);
        return attribute;
    }
    const auto found = draco->attributes.find(id.get<std::int64_t>());
    if (found == draco->attributes.end() || found->second.width != format.width)
        fail("the Draco data lacks {}", semantic);
    attribute.values = found->second.numbers;
    for (float& value : attribute.values) {
        if (!std::isfinite(value)) fail("a value of {} is not finite (NaN or infinity)", semantic);
        if (format.normalized) value = std::max(value / unit_of(format.type), -1.0F);
    }
    return attribute;
}

std::optional<Attribute> take(std::vector<Attribute>& attributes, const std::string& semantic) {
    const auto found = std::ranges::find(attributes, semantic, &Attribute::semantic);
    if (found == attributes.end()) return std::nullopt;
    Attribute taken = std::move(*found);
    attributes.erase(found);
    return taken;
}

void take_influences(VertexSet& set) {
    std::vector<std::pair<Attribute, Attribute>> pairs;
    while (std::optional<Attribute> joints = take(set.attributes, fmt::format("JOINTS_{}", pairs.size()))) {
        std::optional<Attribute> weights = take(set.attributes, fmt::format("WEIGHTS_{}", pairs.size()));
        if (!weights) fail("{} has no weights", joints->semantic);
        pairs.emplace_back(std::move(*joints), std::move(*weights));
    }
    set.influences = static_cast<std::uint32_t>(4 * pairs.size());
    for (std::size_t v = 0; v < set.positions.size(); ++v) {
        for (const auto& [joints, weights] : pairs) {
            for (std::size_t slot = 4 * v; slot < 4 * v + 4; ++slot) {
                const float joint = joints.values[slot];
                // Exporters leave anything in the slots that have no weight.
                const bool is_valid = joint >= 0 && joint <= 0xFFFF;
                if (!is_valid && weights.values[slot] != 0)
                    fail("vertex {} has the joint index {}", v, joint);
                set.joints.push_back(is_valid ? static_cast<std::uint16_t>(joint) : 0);
                set.weights.push_back(weights.values[slot]);
            }
        }
    }
}

/// The values of `stream` with a row for each of `vertices`, which include its own rows.
std::vector<float> spread(SparseRows&& stream, std::size_t width,
                          const std::vector<std::uint32_t>& vertices) {
    if (stream.rows.size() == vertices.size()) return std::move(stream.values);
    std::vector<float> values(vertices.size() * width);
    for (std::size_t i = 0, entry = 0; i < stream.rows.size(); ++i) {
        while (vertices[entry] != stream.rows[i]) ++entry;
        std::copy_n(&stream.values[i * width], width, &values[entry * width]);
    }
    return values;
}

Shape read_shape(const Document& document, const Json& target, std::size_t vertex_count,
                 PredictedTargets& predicted, std::size_t index) {
    if (!target.is_object()) fail("it must be a JSON object");
    Shape shape;
    std::vector<SparseRows> streams;
    for (const auto& item : target.items()) {
        if (item.key() == "extras" || item.value() == -1) continue;
        const int accessor = document.index(item.value(), "accessors");
        const auto [format, count] = read_header(document, accessor);
        if (count != vertex_count)
            fail("it has {} {} deltas for {} vertices", count, item.key(), vertex_count);
        check_width(item.key(), format.width);
        const auto coded = predicted.find(item.key());
        SparseRows stream = coded != predicted.end() ? std::move(coded->second[index])
                                                     : read_nonzero_rows(document, accessor);
        if (stream.rows.empty()) continue;
        std::vector<std::uint32_t> either;
        std::ranges::set_union(shape.vertices, stream.rows, std::back_inserter(either));
        shape.vertices = std::move(either);
        shape.attributes.push_back({.semantic = item.key(), .width = format.width});
        streams.push_back(std::move(stream));
    }
    for (std::size_t i = 0; i < streams.size(); ++i)
        shape.attributes[i].values = spread(std::move(streams[i]), shape.attributes[i].width, shape.vertices);
    if (const auto positions = take(shape.attributes, "POSITION"))
        shape.positions = vectors_of(positions->values);
    if (const auto normals = take(shape.attributes, "NORMAL")) shape.normals = vectors_of(normals->values);
    shape.positions.resize(shape.vertices.size());
    return shape;
}

} // namespace

VertexSet read_vertex_set(const Document& document, const Json& primitive, const DracoMesh* draco) {
    const Json& attributes = member(primitive, "attributes");
    if (!attributes.contains("POSITION")) fail("it has no POSITION attribute");
    VertexSet set{.positions = vectors_of(read_attribute(document, primitive, "POSITION", draco).values)};
    for (const auto& item : attributes.items()) {
        if (item.key() == "POSITION" || item.value() == -1) continue;
        const Attribute& read =
            set.attributes.emplace_back(read_attribute(document, primitive, item.key(), draco));
        if (read.values.size() != set.positions.size() * read.width)
            fail("it has {} of {} for {} vertices", read.values.size() / read.width, read.semantic,
                 set.positions.size());
    }
    if (const auto normals = take(set.attributes, "NORMAL")) set.normals = vectors_of(normals->values);
    take_influences(set);

    const Json& targets = array_member(primitive, "targets");
    check_limit(targets.size(), document.options().limits.targets, "targets", "targets");
    set.shapes.resize(targets.size());
    PredictedTargets predicted = read_predicted_targets(document, primitive, set.positions);
    parallel_for(targets.size(), [&](std::size_t t) {
        set.shapes[t] = within("target", t, [&] {
            return read_shape(document, targets[t], set.positions.size(), predicted, t);
        });
    });
    return set;
}

} // namespace morphkit::gltf
