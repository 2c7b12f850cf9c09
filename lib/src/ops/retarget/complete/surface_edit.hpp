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

    /// Takes the face's triangles out of the asset, until `commit`. The arguments must outlive this.
    SurfaceEdit(Asset& asset, const FlatRig& rig, const Anatomy& face);

    /// One for each point. The first are the rig's vertices.
    const std::vector<Vec3>& places() const { return places_; }
    Vec3 place_of(std::uint32_t vertex) const { return places_[vertices_[vertex].point]; }

    /// The points of each triangle.
    std::vector<Point> triangles() const;

    /// Halves the edges that come within `reach` of `line` until none is longer than `longest`.
    void refine_near(std::span<const Vec3> line, float reach, float longest);

    /// Adds points and edges where a value, one for each point, passes through zero. NaN is no value.
    void split_at_zero(std::vector<float>& values);

    /// Removes the triangles on which such values are above zero.
    void remove_above_zero(std::vector<float> values);

    /// Parts the surface along a path of edges, whose ends stay joined.
    void slit(std::span<const Point> path);

    /// The widest ring of open edges inside a box. Empty if there is none.
    Loop hole_within(const Bounds& box) const;

    /// Adds a band of quads from the loop to these places, one for each edge's start, and returns its far
    /// side. With `none` as the material, it keeps the skin's, and so the colour of the loop.
    Loop extrude(const Loop& loop, std::span<const Vec3> places, int material = none);

    void commit();

private:
    struct Vertex {
        std::uint32_t part = 0, index = 0;
        Point point = 0;
    };
    struct Triangle {
        std::array<std::uint32_t, 3> corners;
        int primitive = none;
    };

    VertexSet& set_of(std::uint32_t part) const;
    Point add_point(Vec3 place);
    std::uint32_t add_vertex(std::uint32_t from, std::uint32_t to, float share, Point point);
    /// `share_of(a, b)`, for a below b, says where to split that edge, if at all. Returns whether any was.
    bool split_edges(const std::function<std::optional<float>(Point, Point)>& share_of);
    void take_triangles(std::uint32_t part);
    int primitive_for(const Edge& edge, int material);
    void set_new_normals();

    Asset* asset_;
    const FlatRig* rig_;
    const Anatomy* face_;
    std::vector<Mat4> world_from_node_;
    std::vector<Vec3> places_;
    std::vector<Vertex> vertices_;
    std::vector<Triangle> triangles_;
    std::map<std::uint32_t, bool>
        is_reversed_; ///< For each part that gave triangles: whether they run clockwise.
    std::vector<std::uint32_t> extruded_;
};

} // namespace morphkit
