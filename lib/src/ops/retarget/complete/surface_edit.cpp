#include "ops/retarget/complete/surface_edit.hpp"

#include <set>

#include "base/geometry/transform.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/vertex_blend.hpp"
#include <utility>

namespace morphkit {
namespace {

/// Every triangle that reaches into this is taken. No edit comes near its sides.
constexpr Bounds edited_region{{-1.6F, -3, -2}, {1.6F, 1.1F, 4}};

bool overlap(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && a.min.y <= b.max.y && a.min.z <= b.max.z && b.min.x <= a.max.x &&
           b.min.y <= a.max.y && b.min.z <= a.max.z;
}

float distance_to_segment(Vec3 place, Vec3 from, Vec3 to) {
    const Vec3 along = to - from;
    return length(from + along * std::clamp(dot(place - from, along) / dot(along, along), 0.0F, 1.0F) -
                  place);
}

void drop_unused_vertices(Mesh& mesh, std::uint32_t vertex_set) {
    VertexSet& set = mesh.vertex_sets[vertex_set];
    std::vector<std::uint32_t> used, new_index(set.positions.size());
    for (const Primitive& primitive : mesh.primitives)
        if (primitive.vertex_set == vertex_set)
            for (const std::uint32_t v : primitive.indices) new_index[v] = 1;
    for (std::uint32_t v = 0; v < new_index.size(); ++v)
        if (std::exchange(new_index[v], static_cast<std::uint32_t>(used.size())) == 1) used.push_back(v);
    set = select_vertices(set, used);
    for (Primitive& primitive : mesh.primitives)
        if (primitive.vertex_set == vertex_set)
            for (std::uint32_t& v : primitive.indices) v = new_index[v];
}

} // namespace

SurfaceEdit::SurfaceEdit(Asset& asset, const FlatRig& rig, const Anatomy& face)
    : asset_(&asset), rig_(&rig), face_(&face), world_from_node_(world_matrices(asset, neutral_pose(asset))),
      places_(face.at) {
    for (std::uint32_t part = 0; part < rig.parts.size(); ++part) {
        for (std::uint32_t v = 0; v < rig.parts[part].vertex_count; ++v)
            vertices_.push_back({part, v, face.mesh.same_as[rig.parts[part].first_vertex + v]});
        take_triangles(part);
    }
}

VertexSet& SurfaceEdit::set_of(std::uint32_t part) const {
    return asset_->meshes[rig_->parts[part].mesh].vertex_sets[rig_->parts[part].vertex_set];
}

void SurfaceEdit::take_triangles(std::uint32_t part) {
    const FlatPart& flat = rig_->parts[part];
    std::vector<Primitive>& primitives = asset_->meshes[flat.mesh].primitives;
    const std::size_t first = triangles_.size();
    float outward = 0;
    for (int p = 0; p < std::ssize(primitives); ++p) {
        if (primitives[p].vertex_set != flat.vertex_set || primitives[p].topology != Topology::triangles)
            continue;
        const std::vector<std::uint32_t> indices = std::exchange(primitives[p].indices, {});
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            const std::array corners{flat.first_vertex + indices[i], flat.first_vertex + indices[i + 1],
                                     flat.first_vertex + indices[i + 2]};
            if (face_->mesh.island_of[corners[0]] != face_->skin_island ||
                !overlap(bounds_of(places_, corners), edited_region)) {
                primitives[p].indices.insert(primitives[p].indices.end(), &indices[i], &indices[i] + 3);
                continue;
            }
            triangles_.push_back({corners, p});
            const Vec3 corner = places_[corners[0]];
            outward += dot(cross(places_[corners[1]] - corner, places_[corners[2]] - corner),
                           face_->normals[vertices_[corners[0]].point]);
        }
    }
    if (triangles_.size() == first) return;
    is_reversed_[part] = outward < 0;
    for (std::size_t t = first; outward < 0 && t < triangles_.size(); ++t)
        std::swap(triangles_[t].corners[0], triangles_[t].corners[1]);
}

std::vector<SurfaceEdit::Point> SurfaceEdit::triangles() const {
    std::vector<Point> points;
    for (const Triangle& triangle : triangles_)
        for (const std::uint32_t v : triangle.corners) points.push_back(vertices_[v].point);
    return points;
}

SurfaceEdit::Point SurfaceEdit::add_point(Vec3 place) {
    places_.push_back(place);
    return static_cast<Point>(places_.size() - 1);
}

std::uint32_t SurfaceEdit::add_vertex(std::uint32_t from, std::uint32_t to, float share, Point point) {
    const std::uint32_t part = vertices_[from].part;
    vertices_.push_back(
        {part, append_blend(set_of(part), vertices_[from].index, vertices_[to].index, share), point});
    return static_cast<std::uint32_t>(vertices_.size() - 1);
}

bool SurfaceEdit::split_edges(const std::function<std::optional<float>(Point, Point)>& share_of) {
    constexpr std::uint32_t whole = ~0U;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> new_points, new_vertices;
    const auto middle_of = [&](std::uint32_t from, std::uint32_t to) {
        // Both sides of a seam blend in one direction, and so get the same position to the last bit.
        if (vertices_[from].point > vertices_[to].point) std::swap(from, to);
        const Point a = vertices_[from].point, b = vertices_[to].point;
        const std::optional<float> share = a == b ? std::nullopt : share_of(a, b);
        if (!share) return whole;
        if (!new_points.contains({a, b}))
            new_points[{a, b}] = add_point(places_[a] + (places_[b] - places_[a]) * *share);
        if (!new_vertices.contains({from, to}))
            new_vertices[{from, to}] = add_vertex(from, to, *share, new_points[{a, b}]);
        return new_vertices[{from, to}];
    };
    std::vector<Triangle> pieces;
    for (const Triangle& triangle : triangles_) {
        std::array<std::uint32_t, 3> at = triangle.corners;
        std::array middles{middle_of(at[0], at[1]), middle_of(at[1], at[2]), middle_of(at[2], at[0])};
        const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
            pieces.push_back({{a, b, c}, triangle.primitive});
        };
        const auto count = 3 - std::ranges::count(middles, whole);
        while (count % 3 != 0 && (middles[0] == whole || middles[2] != whole)) {
            std::rotate(at.begin(), at.begin() + 1, at.end());
            std::rotate(middles.begin(), middles.begin() + 1, middles.end());
        }
        if (count == 0) add(at[0], at[1], at[2]);
        if (count == 1) add(at[0], middles[0], at[2]);
        if (count == 1) add(middles[0], at[1], at[2]);
        if (count >= 2) add(middles[0], at[1], middles[1]);
        if (count == 2) {
            const bool is_from_first = length(place_of(at[0]) - place_of(middles[1])) <
                                       length(place_of(at[2]) - place_of(middles[0]));
            add(at[0], middles[0], is_from_first ? middles[1] : at[2]);
            add(is_from_first ? at[0] : middles[0], middles[1], at[2]);
        }
        if (count == 3) {
            add(at[0], middles[0], middles[2]);
            add(middles[2], middles[1], at[2]);
            add(middles[0], middles[1], middles[2]);
        }
    }
    triangles_ = std::move(pieces);
    return !new_points.empty();
}

void SurfaceEdit::refine_near(std::span<const Vec3> line, float reach, float longest) {
    constexpr int most_rounds = 10;
    const auto halves = [&](Point a, Point b) -> std::optional<float> {
        const float size = length(places_[a] - places_[b]);
        const bool is_split = size > longest && std::ranges::any_of(line, [&](Vec3 place) {
                                  // Edges may grow with their distance, so that the fine part joins the rest
                                  // without slivers.
                                  const float distance = distance_to_segment(place, places_[a], places_[b]);
                                  return distance < reach && size > longest * (1 + distance / reach);
                              });
        return is_split ? std::optional(0.5F) : std::nullopt;
    };
    for (int round = 0; round < most_rounds; ++round)
        if (!split_edges(halves)) return;
}

void SurfaceEdit::split_at_zero(std::vector<float>& values) {
    // A point this near to the crossing stands for it, and no sliver is made.
    constexpr float least_share = 0.06F;
    split_edges([&](Point a, Point b) {
        const float share = values[a] / (values[a] - values[b]);
        return share > least_share && share < 1 - least_share ? std::optional(share) : std::nullopt;
    });
    values.resize(places_.size());
}

void SurfaceEdit::remove_above_zero(std::vector<float> values) {
    split_at_zero(values);
    std::erase_if(triangles_, [&](const Triangle& triangle) {
        float sum = 0;
        for (const std::uint32_t v : triangle.corners) sum += values[vertices_[v].point];
        return sum > 0;
    });
}

void SurfaceEdit::slit(std::span<const Point> path) {
    const std::set<Point> on_path(path.begin(), path.end());
    // For a point and a neighbour, the corner at that point of the triangle that has the edge to the
    // neighbour.
    std::map<std::pair<Point, Point>, std::pair<std::uint32_t*, Point>> fans;
    for (Triangle& triangle : triangles_)
        for (std::size_t k = 0; k < 3; ++k) {
            const auto point = [&](std::size_t turn) {
                return vertices_[triangle.corners[(k + turn) % 3]].point;
            };
            if (on_path.contains(point(0))) fans[{point(0), point(1)}] = {&triangle.corners[k], point(2)};
        }
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
        const Point twin = add_point(places_[path[i]]);
        std::map<std::uint32_t, std::uint32_t> copies;
        for (Point next = path[i + 1]; next != path[i - 1];) {
            const auto entry = fans.extract({path[i], next});
            if (entry.empty()) break;
            std::uint32_t& corner = *entry.mapped().first;
            if (!copies.contains(corner)) copies[corner] = add_vertex(corner, corner, 0, twin);
            corner = copies[corner];
            next = entry.mapped().second;
        }
    }
}

SurfaceEdit::Loop SurfaceEdit::hole_within(const Bounds& box) const {
    std::map<std::pair<Point, Point>, Edge> open;
    for (const auto& [corners, primitive] : triangles_)
        for (std::size_t k = 0; k < 3; ++k) {
            const Edge edge{corners[k], corners[(k + 1) % 3], primitive};
            const Point from = vertices_[edge.from].point, to = vertices_[edge.to].point;
            if (from != to && box.contains(places_[from]) && box.contains(places_[to]) &&
                open.erase({to, from}) == 0)
                open[{from, to}] = edge;
        }
    Loop widest;
    float greatest_width = 0;
    while (!open.empty()) {
        Loop loop;
        Bounds bounds;
        Point end = open.begin()->first.first;
        for (auto next = open.begin(); next != open.end() && next->first.first == end;
             next = open.lower_bound({end, 0})) {
            loop.push_back(next->second);
            end = next->first.second;
            bounds.add(places_[end]);
            open.erase(next);
        }
        if (end != vertices_[loop[0].from].point || bounds.size().x <= greatest_width) continue;
        greatest_width = bounds.size().x;
        widest = std::move(loop);
    }
    return widest;
}

int SurfaceEdit::primitive_for(const Edge& edge, int material) {
    if (material == none) return edge.primitive;
    const FlatPart& part = rig_->parts[vertices_[edge.from].part];
    std::vector<Primitive>& primitives = asset_->meshes[part.mesh].primitives;
    for (int p = 0; p < std::ssize(primitives); ++p)
        if (primitives[p].vertex_set == part.vertex_set && primitives[p].material == material) return p;
    primitives.push_back({.vertex_set = part.vertex_set, .material = material});
    return static_cast<int>(primitives.size() - 1);
}

SurfaceEdit::Loop SurfaceEdit::extrude(const Loop& loop, std::span<const Vec3> places, int material) {
    std::vector<Point> points;
    for (std::size_t k = 0; k < loop.size(); ++k)
        points.push_back(k > 0 && places[k] == places[k - 1] ? points.back() : add_point(places[k]));
    std::map<std::pair<std::uint32_t, Point>, std::uint32_t> made;
    const auto moved_copy = [&](std::uint32_t from, Point point) {
        if (made.contains({from, point})) return made[{from, point}];
        const std::uint32_t vertex = made[{from, point}] = add_vertex(from, from, 0, point);
        const auto [part, index, same_point] = vertices_[vertex];
        const VertexMatrices world_from_mesh(*asset_, world_from_node_, rig_->parts[part].node, set_of(part));
        set_of(part).positions[index] =
            transform_point(inverse(world_from_mesh[index]), face_->frame.to_world(places_[point]));
        extruded_.push_back(vertex);
        return vertex;
    };
    Loop far_side;
    for (std::size_t k = 0; k < loop.size(); ++k) {
        const Edge near = loop[k];
        const Point start = points[k], end = points[(k + 1) % points.size()];
        const std::uint32_t from = moved_copy(near.from, start);
        const Edge far{from, start == end ? from : moved_copy(near.to, end), primitive_for(near, material)};
        triangles_.push_back({{near.to, near.from, far.from}, far.primitive});
        if (start != end) triangles_.push_back({{near.to, far.from, far.to}, far.primitive});
        far_side.push_back(far);
    }
    return far_side;
}

void SurfaceEdit::set_new_normals() {
    const std::vector<Vec3> areas = vertex_areas(places_, triangles());
    for (const std::uint32_t v : extruded_) {
        const auto [part, index, point] = vertices_[v];
        VertexSet& set = set_of(part);
        if (set.normals.empty() || areas[point] == Vec3{}) continue;
        const VertexMatrices world_from_mesh(*asset_, world_from_node_, rig_->parts[part].node, set);
        set.normals[index] =
            normalized(transform_vector(normal_matrix(inverse(world_from_mesh[index])),
                                        face_->frame.vector_to_world(normalized(areas[point]))));
    }
}

void SurfaceEdit::commit() {
    set_new_normals();
    for (auto [corners, primitive] : triangles_) {
        const std::uint32_t part = vertices_[corners[0]].part;
        if (is_reversed_.at(part)) std::swap(corners[0], corners[1]);
        for (const std::uint32_t v : corners)
            asset_->meshes[rig_->parts[part].mesh].primitives[primitive].indices.push_back(
                vertices_[v].index);
    }
    // New points are numbered on from all of the source's.
    std::uint32_t first_new = 0;
    for (const SourceMesh& source : asset_->source.meshes)
        first_new = std::max(first_new, static_cast<std::uint32_t>(source.points.size()));
    for (const auto& [part, is_reversed] : is_reversed_)
        for (const std::uint32_t point : set_of(part).source_points)
            first_new = std::max(first_new, point + 1);
    for (const Vertex& vertex : std::span(vertices_).subspan(rig_->positions.size()))
        if (std::vector<std::uint32_t>& points = set_of(vertex.part).source_points; !points.empty())
            points.push_back(first_new + vertex.point - static_cast<std::uint32_t>(rig_->positions.size()));
    for (const auto& [part, is_reversed] : is_reversed_) {
        Mesh& mesh = asset_->meshes[rig_->parts[part].mesh];
        std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
        drop_unused_vertices(mesh, rig_->parts[part].vertex_set);
    }
}

} // namespace morphkit
