#pragma once

#include <functional>
#include <map>

#include "face/trace/skin.hpp"

namespace morphkit {

/// Changes the skin of a face in its asset. It works on points, each of which stands for all the vertices
/// that a seam doubles, so UVs, weights and shapes carry on across every cut. Places are in face space.
class SurfaceEdit {
public:
    using Point = std::uint32_t;

    /// An open edge, running as it does in its triangle, which is counter-clockwise from outside.
    struct Edge {
        std::uint32_t from = 0, to = 0; ///< Vertices.
        int primitive = none;
    };
    using Loop = std::vector<Edge>;

    struct Removed {
        std::vector<Edge> edges;            ///< Those that were laid open, in no order.
        std::vector<std::uint32_t> sources; ///< The rig's triangles that lost some area, ascending.
    };

    /// Takes the face's triangles out of the asset, until `commit`. The arguments must outlive this.
    SurfaceEdit(Asset& asset, const FlatRig& rig, const Anatomy& face);

    /// One for each point. The first are the rig's vertices.
    const std::vector<Vec3>& places() const { return places_; }
    Point point_of(std::uint32_t vertex) const { return vertices_[vertex].point; }
    Vec3 place_of(std::uint32_t vertex) const { return places_[point_of(vertex)]; }

    /// The points of each triangle.
    std::vector<Point> triangles() const;

    /// Halves the edges that come within `reach` of `line` until none is longer than `longest`.
    void refine_near(std::span<const Vec3> line, float reach, float longest);

    /// Removes the skin on which a value, one for each point, is above zero. NaN is no value.
    Removed remove_above_zero(std::vector<float> values);

    /// Removes the pieces that hang together with one of `loose` but with none of `held`.
    void remove_pieces(std::span<const Edge> loose, std::span<const Edge> held);

    /// The widest ring of open edges inside a box. Empty if there is none.
    Loop hole_within(const Bounds& box) const;

    /// Adds a band of quads from the loop to these places, one for each edge's start, and returns its far
    /// side. With `none` as the material, it keeps the skin's, and so the colour of the loop.
    Loop extrude(const Loop& loop, std::span<const Vec3> places, int material = none);

    /// A vertex of the same part as `host`, at a new point. It has the weights, shapes and attributes of
    /// `like`, or the host's if that is on another part. `normal` is zero where the new triangles give it.
    std::uint32_t add_vertex(std::uint32_t host, const SurfacePoint& like, Vec3 place, Vec3 normal);

    /// A copy of `vertex`, at its point, in the same part as `host`.
    std::uint32_t add_twin(std::uint32_t host, std::uint32_t vertex);

    /// The corners are of one part. Returns the triangle's primitive.
    int add_triangle(const std::array<std::uint32_t, 3>& corners, int material);

    /// Empty if the vertex has no such attribute. Adding a vertex invalidates it.
    std::span<float> attribute(std::uint32_t vertex, std::string_view semantic) const;

    /// For a vertex whose U runs toward +X, and whose V runs down.
    void set_upright_uv(std::uint32_t vertex, std::array<float, 2> uv);

    void commit();

    /// After `commit`, a vertex's part of the rig and its index there.
    std::pair<const FlatPart*, std::uint32_t> committed(std::uint32_t vertex) const;

private:
    struct Vertex {
        std::uint32_t part = 0, index = 0;
        Point point = 0;
    };
    struct Triangle {
        std::array<std::uint32_t, 3> corners;
        int primitive = none;
        int source = none; ///< In the rig.
    };

    VertexSet& set_of(std::uint32_t part) const;
    Point add_point(Vec3 place);
    std::uint32_t add_blend(std::uint32_t from, std::uint32_t to, float share, Point point);
    Mat4 world_from_mesh(std::uint32_t vertex) const;
    void move_to_point(std::uint32_t vertex);
    void set_normal(std::uint32_t vertex, Vec3 normal);
    /// `share_of(a, b)`, for a below b, says where to split that edge, if at all. Returns whether any was.
    bool split_edges(const std::function<std::optional<float>(Point, Point)>& share_of);
    void take_triangles(std::uint32_t part, int& next_source);
    int primitive_for(std::uint32_t vertex, int material);
    void set_new_normals();

    Asset* asset_;
    const FlatRig* rig_;
    const Anatomy* face_;
    std::vector<Mat4> world_from_node_;
    std::vector<Vec3> places_;
    std::vector<Vertex> vertices_;
    std::vector<Triangle> triangles_;
    std::map<std::uint32_t, bool>
        is_reversed_;                     ///< For each part that gave triangles: whether they run clockwise.
    std::vector<std::uint32_t> unshaded_; ///< New vertices that take their normals from their triangles.
};

} // namespace morphkit
