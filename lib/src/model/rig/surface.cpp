#include "model/rig/surface.hpp"

#include "model/rig/shapes.hpp"

namespace morphkit {

Surface surface_of(const Mesh& mesh) {
    Surface surface{.first_vertex = {0}};
    std::vector<std::uint32_t> source_points;
    for (std::size_t s = 0; s < mesh.vertex_sets.size(); ++s) {
        const VertexSet& set = mesh.vertex_sets[s];
        for (const std::uint32_t v : triangles_of(mesh, s))
            surface.triangles.push_back(surface.first_vertex[s] + v);
        surface.positions.insert(surface.positions.end(), set.positions.begin(), set.positions.end());
        source_points.insert(source_points.end(), set.source_points.begin(), set.source_points.end());
        surface.first_vertex.push_back(static_cast<std::uint32_t>(surface.positions.size()));
    }
    if (source_points.size() == surface.positions.size()) {
        surface.welding = weld_by_key(source_points);
        return surface;
    }
    surface.welding = weld_by_position(surface.positions);
    for (std::size_t target = 0; target < mesh.targets.size(); ++target) {
        const Shape shape = surface_shape(mesh, surface, target);
        part_by_motion(surface.welding, shape.vertices, shape.positions);
    }
    return surface;
}

Shape surface_shape(const Mesh& mesh, const Surface& surface, std::size_t target) {
    Shape whole;
    for (std::size_t s = 0; s < mesh.vertex_sets.size(); ++s) {
        const Shape& shape = mesh.vertex_sets[s].shapes[target];
        for (const std::uint32_t v : shape.vertices) whole.vertices.push_back(surface.first_vertex[s] + v);
        whole.positions.insert(whole.positions.end(), shape.positions.begin(), shape.positions.end());
    }
    return whole;
}

} // namespace morphkit
