#include "model/rig/shapes.hpp"

#include <algorithm>
#include <numeric>

namespace morphkit {
namespace {

template <typename T>
std::vector<T> select_rows(const std::vector<T>& values, std::span<const std::uint32_t> rows,
                           std::size_t width = 1) {
    if (values.empty()) return {};
    std::vector<T> selected(rows.size() * width);
    for (std::size_t i = 0; i < rows.size(); ++i)
        for (std::size_t k = 0; k < width; ++k) selected[i * width + k] = values[rows[i] * width + k];
    return selected;
}

std::vector<Attribute> select_rows(const std::vector<Attribute>& attributes,
                                   std::span<const std::uint32_t> rows) {
    std::vector<Attribute> selected;
    selected.reserve(attributes.size());
    for (const Attribute& a : attributes)
        selected.push_back(
            {a.semantic, a.width, select_rows(a.values, rows, a.width), a.stored_as, a.normalized});
    return selected;
}

bool is_still(const Shape& shape, std::size_t entry) {
    if (shape.positions[entry] != Vec3{} || (!shape.normals.empty() && shape.normals[entry] != Vec3{}))
        return false;
    for (const Attribute& attribute : shape.attributes)
        for (std::size_t k = 0; k < attribute.width; ++k)
            if (attribute.values[entry * attribute.width + k] != 0) return false;
    return true;
}

} // namespace

Shape sparse_shape(std::span<const Vec3> positions, std::span<const Vec3> normals) {
    Shape shape;
    for (std::uint32_t v = 0; v < positions.size(); ++v) {
        if (positions[v] == Vec3{} && (normals.empty() || normals[v] == Vec3{})) continue;
        shape.vertices.push_back(v);
        shape.positions.push_back(positions[v]);
        if (!normals.empty()) shape.normals.push_back(normals[v]);
    }
    return shape;
}

std::vector<Vec3> dense_deltas(const Shape& shape, const std::vector<Vec3>& stream,
                               std::size_t vertex_count) {
    std::vector<Vec3> deltas(vertex_count);
    for (std::size_t i = 0; i < stream.size(); ++i) deltas[shape.vertices[i]] = stream[i];
    return deltas;
}

Shape select_entries(const Shape& shape, std::span<const std::uint32_t> entries,
                     std::vector<std::uint32_t> vertices) {
    return {std::move(vertices), select_rows(shape.positions, entries), select_rows(shape.normals, entries),
            select_rows(shape.attributes, entries)};
}

Shape entries_between(const Shape& shape, std::uint32_t first, std::uint32_t end) {
    const auto from = std::ranges::lower_bound(shape.vertices, first) - shape.vertices.begin();
    const auto to = std::ranges::lower_bound(shape.vertices, end) - shape.vertices.begin();
    Shape part{{shape.vertices.begin() + from, shape.vertices.begin() + to},
               {shape.positions.begin() + from, shape.positions.begin() + to}};
    if (!shape.normals.empty()) part.normals.assign(shape.normals.begin() + from, shape.normals.begin() + to);
    return part;
}

void drop_still_entries(Shape& shape) {
    std::vector<std::uint32_t> entries;
    for (std::uint32_t i = 0; i < shape.vertices.size(); ++i)
        if (!is_still(shape, i)) entries.push_back(i);
    if (entries.size() < shape.vertices.size())
        shape = select_entries(shape, entries, select_rows(shape.vertices, entries));
}

float largest_delta(const Shape& shape) {
    float squared = 0;
    for (const Vec3 delta : shape.positions) squared = std::max(squared, dot(delta, delta));
    return std::sqrt(squared);
}

VertexSet select_vertices(const VertexSet& set, std::span<const std::uint32_t> order) {
    VertexSet selected{.positions = select_rows(set.positions, order),
                       .normals = select_rows(set.normals, order),
                       .attributes = select_rows(set.attributes, order),
                       .influences = set.influences,
                       .joints = select_rows(set.joints, order, set.influences),
                       .weights = select_rows(set.weights, order, set.influences),
                       .source_points = select_rows(set.source_points, order)};
    constexpr std::uint32_t absent = ~0U;
    std::vector<std::uint32_t> entry_of(set.shapes.empty() ? 0 : set.positions.size(), absent), entries;
    for (const Shape& shape : set.shapes) {
        for (std::uint32_t i = 0; i < shape.vertices.size(); ++i) entry_of[shape.vertices[i]] = i;
        std::vector<std::uint32_t> vertices;
        entries.clear();
        for (std::uint32_t v = 0; v < order.size() && !shape.vertices.empty(); ++v) {
            if (entry_of[order[v]] == absent) continue;
            vertices.push_back(v);
            entries.push_back(entry_of[order[v]]);
        }
        selected.shapes.push_back(select_entries(shape, entries, std::move(vertices)));
        for (const std::uint32_t v : shape.vertices) entry_of[v] = absent;
    }
    return selected;
}

void unshare_vertex_sets(Mesh& mesh) {
    std::vector<VertexSet> sets;
    for (Primitive& primitive : mesh.primitives) {
        std::vector<std::uint32_t> drawn = primitive.indices;
        if (drawn.empty()) drawn.push_back(0);
        std::ranges::sort(drawn);
        drawn.erase(std::unique(drawn.begin(), drawn.end()), drawn.end());
        for (std::uint32_t& index : primitive.indices)
            index = std::ranges::lower_bound(drawn, index) - drawn.begin();
        sets.push_back(select_vertices(mesh.vertex_sets[primitive.vertex_set], drawn));
        primitive.vertex_set = static_cast<std::uint32_t>(sets.size() - 1);
    }
    mesh.vertex_sets = std::move(sets);
}

const Attribute* find_attribute(const std::vector<Attribute>& attributes, std::string_view semantic) {
    const auto found = std::ranges::find(attributes, semantic, &Attribute::semantic);
    return found == attributes.end() ? nullptr : &*found;
}

std::vector<std::uint32_t> triangles_of(const Mesh& mesh, std::size_t vertex_set) {
    std::vector<std::uint32_t> corners;
    for (const Primitive& primitive : mesh.primitives)
        if (primitive.vertex_set == vertex_set && primitive.topology == Topology::triangles)
            corners.insert(corners.end(), primitive.indices.begin(), primitive.indices.end());
    return corners;
}

} // namespace morphkit
