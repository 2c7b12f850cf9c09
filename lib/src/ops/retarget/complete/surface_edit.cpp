#include "ops/retarget/complete/surface_edit.hpp"

#include <set>
#include <utility>

#include "base/geometry/disjoint_sets.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/vertex_blend.hpp"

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

/// Returns each vertex's new index.
std::vector<std::uint32_t> drop_unused_vertices(Mesh& mesh, std::uint32_t vertex_set) {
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
    return new_index;
}

} // namespace

SurfaceEdit::SurfaceEdit(Asset& asset, const FlatRig& rig, const Anatomy& face)
    : asset_(&asset), rig_(&rig), face_(&face), world_from_node_(world_matrices(asset, neutral_pose(asset))),
      places_(face.at) {
    int next_source = 0;
    for (std::uint32_t part = 0; part < rig.parts.size(); ++part) {
        for (std::uint32_t v = 0; v < rig.parts[part].vertex_count; ++v)
            vertices_.push_back({part, v, face.mesh.same_as[rig.parts[part].first_vertex + v]});
        take_triangles(part, next_source);
    }
}

VertexSet& SurfaceEdit::set_of(std::uint32_t part) const {
    return asset_->meshes[rig_->parts[part].mesh].vertex_sets[rig_->parts[part].vertex_set];
}

void SurfaceEdit::take_triangles(std::uint32_t part, int& next_source) {
    const FlatPart& flat = rig_->parts[part];
    std::vector<Primitive>& primitives = asset_->meshes[flat.mesh].primitives;
    const std::size_t first = triangles_.size();
    float outward = 0;
    for (int p = 0; p < std::ssize(primitives); ++p) {
        if (primitives[p].vertex_set != flat.vertex_set || primitives[p].topology != Topology::triangles)
            continue;
        const std::vector<std::uint32_t> indices = std::exchange(primitives[p].indices, {});
        for (std::size_t i = 0; i < indices.size(); i += 3, ++next_source) {
            const std::array corners{flat.first_vertex + indices[i], flat.first_vertex + indices[i + 1],
                                     flat.first_vertex + indices[i + 2]};
            if (face_->mesh.island_of[corners[0]] != face_->skin_island ||
                !overlap(bounds_of(places_, corners), edited_region)) {
                primitives[p].indices.insert(primitives[p].indices.end(), &indices[i], &indices[i] + 3);
                continue;
            }
            triangles_.push_back({corners, p, next_source});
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

std::uint32_t SurfaceEdit::add_blend(std::uint32_t from, std::uint32_t to, float share, Point point) {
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
            new_vertices[{from, to}] = add_blend(from, to, *share, new_points[{a, b}]);
        return new_vertices[{from, to}];
    };
    std::vector<Triangle> pieces;
    for (const Triangle& triangle : triangles_) {
        std::array<std::uint32_t, 3> at = triangle.corners;
        std::array middles{middle_of(at[0], at[1]), middle_of(at[1], at[2]), middle_of(at[2], at[0])};
        const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
            pieces.push_back({{a, b, c}, triangle.primitive, triangle.source});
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

SurfaceEdit::Removed SurfaceEdit::remove_above_zero(std::vector<float> values) {
    // A point this near to the crossing stands for it, and no sliver is made.
    constexpr float least_share = 0.06F;
    split_edges([&](Point a, Point b) {
        const float share = values[a] / (values[a] - values[b]);
        return share > least_share && share < 1 - least_share ? std::optional(share) : std::nullopt;
    });
    values.resize(places_.size());
    std::set<std::pair<Point, Point>> bared;
    std::set<std::uint32_t> sources;
    std::vector<bool> is_touched(places_.size());
    std::erase_if(triangles_, [&](const Triangle& triangle) {
        float sum = 0;
        for (const std::uint32_t v : triangle.corners) sum += values[point_of(v)];
        if (!(sum > 0)) return false;
        for (std::size_t k = 0; k < 3; ++k) {
            bared.emplace(point_of(triangle.corners[(k + 1) % 3]), point_of(triangle.corners[k]));
            is_touched[point_of(triangle.corners[k])] = true;
        }
        if (triangle.source != none) sources.insert(triangle.source);
        return true;
    });
    Removed removed{.sources = {sources.begin(), sources.end()}};
    for (const auto& [corners, primitive, source] : triangles_)
        for (std::size_t k = 0; k < 3; ++k)
            if (const Edge edge{corners[k], corners[(k + 1) % 3], primitive};
                is_touched[point_of(edge.from)] && bared.erase({point_of(edge.from), point_of(edge.to)}) > 0)
                removed.edges.push_back(edge);
    return removed;
}

void SurfaceEdit::remove_pieces(std::span<const Edge> loose, std::span<const Edge> held) {
    DisjointSets pieces(places_.size());
    for (const Triangle& triangle : triangles_)
        for (const std::uint32_t v : triangle.corners)
            pieces.join(point_of(triangle.corners[0]), point_of(v));
    std::set<std::uint32_t> doomed;
    for (const Edge& edge : loose) doomed.insert(pieces.find(point_of(edge.from)));
    for (const Edge& edge : held) doomed.erase(pieces.find(point_of(edge.from)));
    std::erase_if(triangles_, [&](const Triangle& triangle) {
        return doomed.contains(pieces.find(point_of(triangle.corners[0])));
    });
}

SurfaceEdit::Loop SurfaceEdit::hole_within(const Bounds& box) const {
    std::map<std::pair<Point, Point>, Edge> open;
    for (const auto& [corners, primitive, source] : triangles_)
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

int SurfaceEdit::primitive_for(std::uint32_t vertex, int material) {
    const FlatPart& part = rig_->parts[vertices_[vertex].part];
    std::vector<Primitive>& primitives = asset_->meshes[part.mesh].primitives;
    for (int p = 0; p < std::ssize(primitives); ++p)
        if (primitives[p].vertex_set == part.vertex_set && primitives[p].material == material &&
            primitives[p].topology == Topology::triangles)
            return p;
    primitives.push_back({.vertex_set = part.vertex_set, .material = material});
    return static_cast<int>(primitives.size() - 1);
}

Mat4 SurfaceEdit::world_from_mesh(std::uint32_t vertex) const {
    const auto [part, index, point] = vertices_[vertex];
    return VertexMatrices(*asset_, world_from_node_, rig_->parts[part].node, set_of(part))[index];
}

void SurfaceEdit::move_to_point(std::uint32_t vertex) {
    const auto [part, index, point] = vertices_[vertex];
    set_of(part).positions[index] =
        transform_point(inverse(world_from_mesh(vertex)), face_->frame.to_world(places_[point]));
}

void SurfaceEdit::set_normal(std::uint32_t vertex, Vec3 normal) {
    std::vector<Vec3>& normals = set_of(vertices_[vertex].part).normals;
    if (normals.empty() || normal == Vec3{}) return;
    normals[vertices_[vertex].index] = normalized(transform_vector(
        normal_matrix(inverse(world_from_mesh(vertex))), face_->frame.vector_to_world(normalized(normal))));
}

std::uint32_t SurfaceEdit::add_vertex(std::uint32_t host, const SurfacePoint& like, Vec3 place, Vec3 normal) {
    const Point point = add_point(place);
    const auto [a, b, c] = like.vertices;
    const float first_two = like.weights.x + like.weights.y;
    const std::uint32_t vertex =
        vertices_[a].part == vertices_[host].part
            ? add_blend(add_blend(a, b, first_two > 0 ? like.weights.y / first_two : 0, point), c,
                        like.weights.z, point)
            : add_blend(host, host, 0, point);
    move_to_point(vertex);
    set_normal(vertex, normal);
    if (normal == Vec3{}) unshaded_.push_back(vertex);
    return vertex;
}

std::uint32_t SurfaceEdit::add_twin(std::uint32_t host, std::uint32_t vertex) {
    if (vertices_[vertex].part == vertices_[host].part) return add_blend(vertex, vertex, 0, point_of(vertex));
    const std::uint32_t twin = add_blend(host, host, 0, point_of(vertex));
    const VertexSet& from = set_of(vertices_[vertex].part);
    VertexSet& to = set_of(vertices_[twin].part);
    // Not by way of face space, so that parts which stand alike meet to the last bit.
    const Mat4 to_from = inverse(world_from_mesh(twin)) * world_from_mesh(vertex);
    to.positions.back() = transform_point(to_from, from.positions[vertices_[vertex].index]);
    if (!from.normals.empty() && !to.normals.empty())
        to.normals.back() =
            normalized(transform_vector(normal_matrix(to_from), from.normals[vertices_[vertex].index]));
    return twin;
}

int SurfaceEdit::add_triangle(const std::array<std::uint32_t, 3>& corners, int material) {
    return triangles_.emplace_back(Triangle{corners, primitive_for(corners[0], material)}).primitive;
}

std::span<float> SurfaceEdit::attribute(std::uint32_t vertex, std::string_view semantic) const {
    for (Attribute& stream : set_of(vertices_[vertex].part).attributes)
        if (stream.semantic == semantic)
            return std::span(stream.values)
                .subspan(std::size_t{vertices_[vertex].index} * stream.width, stream.width);
    return {};
}

void SurfaceEdit::set_upright_uv(std::uint32_t vertex, std::array<float, 2> uv) {
    if (const std::span values = attribute(vertex, "TEXCOORD_0"); values.size() == uv.size())
        std::ranges::copy(uv, values.begin());
    const std::span tangent = attribute(vertex, "TANGENT");
    const std::vector<Vec3>& normals = set_of(vertices_[vertex].part).normals;
    if (tangent.size() != 4 || normals.empty()) return;
    const Mat4 mesh_from_world = inverse(world_from_mesh(vertex));
    const Vec3 along = normalized(
        cross(transform_vector(mesh_from_world, face_->frame.up), normals[vertices_[vertex].index]));
    const float handedness = determinant(mesh_from_world) < 0 ? -1 : 1;
    if (along != Vec3{})
        std::ranges::copy(
            std::array{along.x * handedness, along.y * handedness, along.z * handedness, handedness},
            tangent.begin());
}

SurfaceEdit::Loop SurfaceEdit::extrude(const Loop& loop, std::span<const Vec3> places, int material) {
    std::vector<Point> points;
    for (std::size_t k = 0; k < loop.size(); ++k)
        points.push_back(k > 0 && places[k] == places[k - 1] ? points.back() : add_point(places[k]));
    std::map<std::pair<std::uint32_t, Point>, std::uint32_t> made;
    const auto moved_copy = [&](std::uint32_t from, Point point) {
        if (made.contains({from, point})) return made[{from, point}];
        const std::uint32_t vertex = made[{from, point}] = add_blend(from, from, 0, point);
        move_to_point(vertex);
        unshaded_.push_back(vertex);
        return vertex;
    };
    Loop far_side;
    for (std::size_t k = 0; k < loop.size(); ++k) {
        const Edge near = loop[k];
        const Point start = points[k], end = points[(k + 1) % points.size()];
        const std::uint32_t from = moved_copy(near.from, start);
        const Edge far{from, start == end ? from : moved_copy(near.to, end),
                       material == none ? near.primitive : primitive_for(from, material)};
        triangles_.push_back({{near.to, near.from, far.from}, far.primitive});
        if (start != end) triangles_.push_back({{near.to, far.from, far.to}, far.primitive});
        far_side.push_back(far);
    }
    return far_side;
}

void SurfaceEdit::set_new_normals() {
    const std::vector<Vec3> areas = vertex_areas(places_, triangles());
    for (const std::uint32_t v : unshaded_) set_normal(v, areas[point_of(v)]);
}

void SurfaceEdit::commit() {
    set_new_normals();
    for (auto [corners, primitive, source] : triangles_) {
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
        const std::vector<std::uint32_t> new_index = drop_unused_vertices(mesh, rig_->parts[part].vertex_set);
        for (Vertex& vertex : vertices_)
            if (vertex.part == part) vertex.index = new_index[vertex.index];
    }
}

std::pair<const FlatPart*, std::uint32_t> SurfaceEdit::committed(std::uint32_t vertex) const {
    return {&rig_->parts[vertices_[vertex].part], vertices_[vertex].index};
}

} // namespace morphkit
