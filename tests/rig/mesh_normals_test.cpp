#include <doctest/doctest.h>

#include "base/geometry/triangulate.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/surface.hpp"

using namespace morphkit;

namespace {

/// Two triangles in two sets that meet along the x axis. The shape moves the far corner of the first, or
/// opens the join.
Mesh hinge(bool opens, Vec3 far_corner = {0, -1, 0}) {
    Mesh mesh{
        .primitives = {{.vertex_set = 0, .indices = {0, 1, 2}}, {.vertex_set = 1, .indices = {1, 0, 2}}},
        .targets = {{"shape"}}};
    const Shape shape = opens ? Shape{{0, 1}, {{0, 0, 1}, {0, 0, 1}}} : Shape{{2}, {{0, 0, 1}}};
    mesh.vertex_sets = {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .shapes = {shape}},
                        {.positions = {{0, 0, 0}, {1, 0, 0}, far_corner}, .shapes = {{}}}};
    return mesh;
}

Vec3 delta_at_join(const Mesh& mesh, std::size_t set) {
    const Shape& shape = mesh.vertex_sets[set].shapes[0];
    return shape.normals.empty() ? Vec3{} : dense_deltas(shape, shape.normals, 3)[0];
}

} // namespace

TEST_CASE("both sides of a seam get the same normal delta") {
    Mesh mesh = hinge(false);
    CHECK(surface_of(mesh).welding.point_count == 4);
    add_missing_normals(mesh);
    CHECK(add_missing_normal_deltas(mesh) == 1);
    CHECK(delta_at_join(mesh, 0) == delta_at_join(mesh, 1));
    CHECK(length(Vec3{0, 0, 1} + delta_at_join(mesh, 1) - normalized(Vec3{0, -1, 2})) < 1e-6);
    CHECK(add_missing_normal_deltas(mesh) == 0);
    remove_normal_deltas(mesh);
    CHECK(mesh.vertex_sets[1].shapes[0].vertices.empty());
}

TEST_CASE("lips that part, and hard edges, do not share normal deltas") {
    Mesh lips = hinge(true);
    CHECK(surface_of(lips).welding.point_count == 6);
    add_missing_normals(lips);
    Mesh box = hinge(false, {0, 0, -1});
    box.vertex_sets[0].normals.assign(3, {0, 0, 1});
    box.vertex_sets[1].normals.assign(3, {0, -1, 0});
    for (Mesh* mesh : {&lips, &box}) {
        recompute_normal_deltas(*mesh);
        CHECK(length(delta_at_join(*mesh, 0)) > 0.5);
        CHECK(delta_at_join(*mesh, 1) == Vec3{});
    }
}

TEST_CASE("concave polygons are covered exactly once") {
    const std::vector<Vec3> dart{{0, 0, 0}, {2, 1, 0}, {4, 0, 0}, {2, 3, 0}};
    const std::vector<Vec3> arch{{0, 0, 0}, {1, 0, 0}, {1, 2, 0}, {2, 2, 0},
                                 {2, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}};
    for (const auto& [outline, area] : {std::pair{dart, 4.0F}, {arch, 7.0F}}) {
        std::vector<std::uint32_t> corners;
        triangulate(outline, corners);
        CHECK(corners.size() == 3 * (outline.size() - 2));
        float covered = 0;
        for (std::size_t i = 0; i < corners.size(); i += 3)
            covered += length(cross(outline[corners[i + 1]] - outline[corners[i]],
                                    outline[corners[i + 2]] - outline[corners[i]])) /
                       2;
        CHECK(covered == area);
    }
}
