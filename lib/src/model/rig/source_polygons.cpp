#include "model/rig/source_polygons.hpp"

#include <algorithm>
#include <array>

#include "base/geometry/triangulate.hpp"

namespace morphkit {
namespace {

using PointTriple = std::array<std::uint32_t, 3>;

/// The triangles that no polygon has taken yet, by their points.
class LooseTriangles {
public:
    LooseTriangles(std::span<const std::uint32_t> triangles, std::span<const std::uint32_t> point_of_vertex)
        : is_taken(triangles.size() / 3) {
        for (std::size_t i = 0; i < triangles.size(); i += 3) {
            PointTriple points{point_of_vertex[triangles[i]], point_of_vertex[triangles[i + 1]],
                               point_of_vertex[triangles[i + 2]]};
            std::ranges::sort(points);
            sorted_.emplace_back(points, i / 3);
        }
        std::ranges::sort(sorted_);
    }

    std::optional<std::size_t> take(PointTriple points) {
        std::ranges::sort(points);
        constexpr auto points_in = &std::pair<PointTriple, std::size_t>::first;
        const auto first = std::ranges::lower_bound(sorted_, points, {}, points_in),
                   end = std::ranges::upper_bound(sorted_, points, {}, points_in);
        const auto found =
            std::partition_point(first, end, [&](const auto& entry) { return is_taken[entry.second]; });
        if (found == end) return std::nullopt;
        is_taken[found->second] = true;
        return found->second;
    }

    std::vector<bool> is_taken;

private:
    std::vector<std::pair<PointTriple, std::size_t>> sorted_;
};

} // namespace

Polygons polygons_of(const SourceMesh* source, std::span<const std::uint32_t> triangles,
                     std::span<const std::uint32_t> point_of_vertex) {
    Polygons polygons;
    LooseTriangles loose(source != nullptr ? triangles : triangles.first(0), point_of_vertex);
    std::vector<Vec3> outline;
    std::vector<std::uint32_t> pieces, vertices;
    std::vector<std::size_t> found;
    for (std::size_t p = 0, first = 0; source != nullptr && p < source->polygon_ends.size();
         first = source->polygon_ends[p++]) {
        const std::span points(source->corners.data() + first, source->polygon_ends[p] - first);
        if (points.size() < 3) continue;
        outline.clear();
        pieces.clear();
        found.clear();
        vertices.resize(points.size());
        for (const std::uint32_t point : points) outline.push_back(source->points[point]);
        triangulate(outline, pieces);
        bool is_reversed = false;
        for (std::size_t i = 0; i < pieces.size(); i += 3) {
            const auto triangle =
                loose.take({points[pieces[i]], points[pieces[i + 1]], points[pieces[i + 2]]});
            if (!triangle) break;
            found.push_back(*triangle);
            const std::span corners = triangles.subspan(3 * *triangle, 3);
            const auto place_of = [&](std::size_t k) {
                return std::ranges::find(corners, points[pieces[i + k]],
                                         [&](std::uint32_t v) { return point_of_vertex[v]; }) -
                       corners.begin();
            };
            for (std::size_t k = 0; k < 3; ++k) vertices[pieces[i + k]] = corners[place_of(k)];
            is_reversed =
                is_reversed || ((place_of(1) + 1) % 3 == place_of(0) && (place_of(2) + 1) % 3 == place_of(1));
        }
        if (3 * found.size() < pieces.size()) {
            for (const std::size_t triangle : found) loose.is_taken[triangle] = false;
            continue;
        }
        if (is_reversed) std::reverse(vertices.begin() + 1, vertices.end());
        polygons.corners.insert(polygons.corners.end(), vertices.begin(), vertices.end());
        polygons.ends.push_back(static_cast<std::uint32_t>(polygons.corners.size()));
        polygons.triangles.push_back(found[0]);
    }
    for (std::size_t t = 0; t < triangles.size() / 3; ++t) {
        if (source != nullptr && loose.is_taken[t]) continue;
        polygons.corners.insert(polygons.corners.end(), &triangles[3 * t], &triangles[3 * t] + 3);
        polygons.ends.push_back(static_cast<std::uint32_t>(polygons.corners.size()));
        polygons.triangles.push_back(t);
    }
    return polygons;
}

const SourceMesh* source_of(const Asset& asset, const Mesh& mesh) {
    const bool knows_points = std::ranges::all_of(mesh.vertex_sets, [](const VertexSet& set) {
        return set.source_points.size() == set.positions.size();
    });
    return knows_points && mesh.source != none && mesh.source < std::ssize(asset.source.meshes)
               ? &asset.source.meshes[mesh.source]
               : nullptr;
}

} // namespace morphkit
