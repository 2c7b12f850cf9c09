#include "model/rig/polygons.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/triangulate.hpp"
#include "base/geometry/weld.hpp"
#include "model/rig/mesh_normals.hpp"

namespace morphkit {
namespace {

/// About 0.01°. The corners of a smooth point often differ in the last digits of their normals.
constexpr float same_normal_distance = 2e-4F;
/// Keeps merging linear at the pole of a fan with very many different corners.
constexpr std::size_t most_merge_candidates = 64;
constexpr std::uint32_t no_set = ~0U;

Vec3 unit_or_zero(Vec3 normal) {
    const Vec3 unit = to_float(normalized(to_double(normal)));
    return std::isfinite(dot(unit, unit)) ? unit : Vec3{};
}

bool is_vertex_of(const VertexSet& set, std::size_t vertex, const PolygonMesh& polygons, std::size_t corner,
                  Vec3 normal) {
    if (!set.normals.empty() && length(set.normals[vertex] - normal) > same_normal_distance) return false;
    for (std::size_t a = 0; a < set.attributes.size(); ++a) {
        const std::size_t width = set.attributes[a].width;
        const float* values = &set.attributes[a].values[vertex * width];
        if (!std::equal(values, values + width, &polygons.attributes[a].values[corner * width])) return false;
    }
    return true;
}

/// The corner's vertex in `set`, added if it is new. Corners must come in order of their points.
std::uint32_t vertex_for(VertexSet& set, const PolygonMesh& polygons, std::size_t corner) {
    const std::uint32_t point = polygons.corners[corner];
    const Vec3 normal = polygons.normals.empty() ? Vec3{} : unit_or_zero(polygons.normals[corner]);
    const auto count = static_cast<std::uint32_t>(set.positions.size());
    for (std::uint32_t v = count;
         v-- > 0 && set.source_points[v] == point && count - v <= most_merge_candidates;)
        if (is_vertex_of(set, v, polygons, corner, normal)) return v;

    set.positions.push_back(polygons.points[point]);
    set.source_points.push_back(point);
    if (!polygons.normals.empty()) set.normals.push_back(normal);
    for (std::size_t a = 0; a < set.attributes.size(); ++a) {
        Attribute& attribute = set.attributes[a];
        const float* values = &polygons.attributes[a].values[corner * attribute.width];
        attribute.values.insert(attribute.values.end(), values, values + attribute.width);
    }
    return count;
}

/// Calls `work(polygon, first corner, end)` for each polygon that has an area to draw.
template <typename Work>
void for_each_face(const PolygonMesh& polygons, Work&& work) {
    for (std::size_t p = 0; p < polygons.polygon_ends.size(); ++p) {
        const std::uint32_t first = p == 0 ? 0 : polygons.polygon_ends[p - 1];
        if (polygons.polygon_ends[p] - first >= 3) work(p, first, polygons.polygon_ends[p]);
    }
}

Shape shape_on_vertices(const Shape& on_points, const Buckets& vertices_of, std::size_t point_count) {
    const std::span points(on_points.vertices.begin(),
                           std::ranges::lower_bound(on_points.vertices, point_count));
    std::size_t count = 0;
    for (const std::uint32_t point : points) count += vertices_of[point].size();
    Shape shape{std::vector<std::uint32_t>(count), std::vector<Vec3>(count),
                std::vector<Vec3>(on_points.normals.empty() ? 0 : count)};
    for (std::size_t i = 0, entry = 0; i < points.size(); ++i)
        for (const std::uint32_t v : vertices_of[points[i]]) {
            shape.vertices[entry] = v;
            shape.positions[entry] = on_points.positions[i];
            if (!shape.normals.empty()) shape.normals[entry] = on_points.normals[i];
            ++entry;
        }
    return shape;
}

/// Sums the repeats of a joint on a point, and sorts by point and then by falling weight.
void consolidate(std::vector<Influence>& influences) {
    std::ranges::stable_sort(influences, {}, [](const Influence& i) { return std::pair(i.point, i.joint); });
    std::size_t count = 0;
    for (const Influence& next : influences) {
        if (count > 0 && influences[count - 1].point == next.point &&
            influences[count - 1].joint == next.joint)
            influences[count - 1].weight += next.weight;
        else
            influences[count++] = next;
    }
    influences.resize(count);
    std::ranges::sort(influences, {},
                      [](const Influence& i) { return std::tuple(i.point, -i.weight, i.joint); });
}

} // namespace

Mesh mesh_from_polygons(const PolygonMesh& polygons) {
    Mesh mesh;
    std::map<int, std::uint32_t> set_of_material;
    std::vector<std::uint32_t> set_of_corner(polygons.corners.size(), no_set);
    for_each_face(polygons, [&](std::size_t polygon, std::uint32_t first, std::uint32_t end) {
        const int material = polygons.materials[polygon];
        const auto [entry, is_new] = set_of_material.try_emplace(material, mesh.vertex_sets.size());
        if (is_new) {
            mesh.primitives.push_back({.vertex_set = entry->second, .material = material});
            VertexSet& set = mesh.vertex_sets.emplace_back();
            for (const Attribute& from : polygons.attributes)
                set.attributes.push_back({from.semantic, from.width});
        }
        std::fill(set_of_corner.begin() + first, set_of_corner.begin() + end, entry->second);
    });

    std::vector<std::uint32_t> vertex_of_corner(polygons.corners.size());
    const Buckets corners_of(polygons.corners, polygons.points.size());
    for (std::size_t point = 0; point < polygons.points.size(); ++point)
        for (const std::uint32_t corner : corners_of[point])
            if (set_of_corner[corner] != no_set)
                vertex_of_corner[corner] =
                    vertex_for(mesh.vertex_sets[set_of_corner[corner]], polygons, corner);

    std::vector<Vec3> outline;
    std::vector<std::uint32_t> triangles;
    for_each_face(polygons, [&](std::size_t, std::uint32_t first, std::uint32_t end) {
        outline.clear();
        triangles.clear();
        for (std::uint32_t corner = first; corner < end; ++corner)
            outline.push_back(polygons.points[polygons.corners[corner]]);
        triangulate(outline, triangles);
        std::vector<std::uint32_t>& indices = mesh.primitives[set_of_corner[first]].indices;
        for (const std::uint32_t corner : triangles) indices.push_back(vertex_of_corner[first + corner]);
    });
    add_missing_normals(mesh);
    return mesh;
}

int keep_source(PolygonMesh polygons, Asset& asset) {
    asset.source.meshes.push_back(
        {std::move(polygons.points), std::move(polygons.corners), std::move(polygons.polygon_ends)});
    return static_cast<int>(asset.source.meshes.size() - 1);
}

void set_point_shapes(Mesh& mesh, std::span<const Shape> shapes) {
    for (VertexSet& set : mesh.vertex_sets) {
        set.shapes.resize(shapes.size());
        const std::size_t point_count =
            set.source_points.empty() ? 0 : set.source_points.back() + std::size_t{1};
        const Buckets vertices_of(set.source_points, point_count);
        parallel_for(shapes.size(), [&](std::size_t target) {
            set.shapes[target] = shape_on_vertices(shapes[target], vertices_of, point_count);
        });
    }
}

bool set_point_influences(Mesh& mesh, std::vector<Influence> influences, std::uint16_t fallback_joint) {
    consolidate(influences);
    bool uses_fallback = false;
    for (VertexSet& set : mesh.vertex_sets) {
        std::vector<std::span<const Influence>> lists;
        std::size_t most = 1;
        for (const std::uint32_t point : set.source_points) {
            const auto first = std::ranges::lower_bound(influences, point, {}, &Influence::point);
            lists.emplace_back(first, std::find_if(first, influences.end(),
                                                   [&](const Influence& i) { return i.point != point; }));
            most = std::max(most, lists.back().size());
        }
        set.influences = static_cast<std::uint32_t>((most + 3) / 4 * 4);
        set.joints.assign(lists.size() * set.influences, 0);
        set.weights.assign(lists.size() * set.influences, 0);
        for (std::size_t v = 0; v < lists.size(); ++v) {
            std::size_t slot = v * set.influences;
            if (lists[v].empty()) {
                set.joints[slot] = fallback_joint;
                set.weights[slot] = 1;
                uses_fallback = true;
            }
            double total = 0;
            for (const Influence& influence : lists[v]) total += influence.weight;
            for (const Influence& influence : lists[v]) {
                set.weights[slot] = static_cast<float>(influence.weight / total);
                set.joints[slot] = set.weights[slot] > 0 ? influence.joint : 0;
                ++slot;
            }
        }
    }
    return uses_fallback;
}

} // namespace morphkit
