#include "ops/retarget/complete/graft.hpp"

#include <numbers>
#include <set>

#include "base/geometry/statistics.hpp"

namespace morphkit {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;
/// The seam is a superellipse, which clears the corners of an opening better than an ellipse does.
constexpr float squareness = 2.5F;
/// Beside the seam the skin bends, and needs edges no longer than this.
constexpr float fine_reach = 0.2F, fine_edge = 0.045F;
/// A graft takes no skin that lies further than this before or behind its opening.
constexpr float graft_depth = 0.6F;

} // namespace

Edges edges_of_ring(std::span<const GraftVertex> ring) {
    Edges edges;
    for (std::size_t k = 0; k <= ring.size() / 2; ++k) {
        edges.upper.push_back(ring[k].at);
        edges.lower.push_back(ring[(ring.size() - k) % ring.size()].at);
    }
    return edges;
}

Graft::Station Graft::station_of(std::size_t k) {
    const float progress = static_cast<float>(k <= columns ? k : 2 * columns - k) / columns;
    // Closer together at the corners, where an opening curves most.
    return {std::lerp(2 * progress - 1, -std::cos(half_turn * progress), 0.6F), k % columns == 0 ? 0.0F
                                                                                : k < columns    ? 1.0F
                                                                                                 : -1.0F};
}

Graft::Graft(Workpiece& work, Edges opening, float aside, float above, float below, const Bounds& cell)
    : work_(&work), opening_(std::move(opening)), cell_(cell) {
    for (const Vec3 place : opening_.upper) region_.add(place + Vec3{aside, above, 0});
    for (const Vec3 place : opening_.lower) region_.add(place - Vec3{aside, below, 0});
    std::vector<Vec3> around = opening_.upper;
    for (std::size_t k = 0; k < columns; ++k) {
        Vec3& place = around.emplace_back(seam_at(2 * half_turn * static_cast<float>(k) / columns));
        const float depth = line_at(opening_.lower, place.x).z;
        const auto seen = work.outer_skin.look(place.x, place.y, depth + graft_depth / 2);
        place.z = seen ? seen->z : depth;
    }
    work.skin.refine_near(around, fine_reach, fine_edge);

    const SurfaceEdit::Removed removed = work.skin.remove_above_zero(old_skin_levels());
    old_triangles = removed.sources;
    std::vector<std::uint32_t> corners;
    for (const std::uint32_t t : old_triangles) {
        const std::uint32_t* three = &work.rig.triangles[std::size_t{3} * t];
        corners.insert(corners.end(), three, three + 3);
        triangle_at_[{three[0], three[1], three[2]}] = t;
    }
    if (corners.empty()) return;
    old_skin_.emplace(work.face.at, corners);
    find_seam(removed.edges);
}

float Graft::level_of(Vec3 place) const {
    const Vec3 arm = place - region_.centre(), radii = region_.size() / 2;
    return std::pow(std::pow(std::abs(arm.x / radii.x), squareness) +
                        std::pow(std::abs(arm.y / radii.y), squareness),
                    1 / squareness);
}

float Graft::bearing_of(Vec3 place) const {
    const Vec3 arm = place - region_.centre();
    return half_turn - std::atan2(arm.y / region_.size().y, arm.x / region_.size().x);
}

Vec3 Graft::seam_at(float bearing) const {
    const Vec3 arm{-std::cos(bearing) * region_.size().x, std::sin(bearing) * region_.size().y, 0};
    return region_.centre() + arm / level_of(region_.centre() + arm);
}

/// Above zero inside the seam. Glasses, hair or the tip of the nose may show there too, but do not hang
/// together with the opening there, and get no value.
std::vector<float> Graft::old_skin_levels() const {
    const std::vector<Vec3>& places = work_->skin.places();
    std::vector<float> levels(places.size(), NAN);
    for (std::size_t p = 0; p < places.size(); ++p)
        if (std::abs(places[p].z - region_.centre().z) < graft_depth) levels[p] = 1 - level_of(places[p]);
    const std::vector<std::uint32_t> inside =
        triangles_where(work_->skin.triangles(), [&](std::uint32_t p) { return levels[p] > 0; });
    const std::vector<std::uint32_t> piece_of = find_islands(inside, unwelded(places.size())).point_of;
    std::set<std::uint32_t> pieces;
    for (const auto* edge : {&opening_.upper, &opening_.lower})
        for (const Vec3 place : inside.empty() ? std::span<const Vec3>() : *edge)
            pieces.insert(piece_of[*std::ranges::min_element(
                inside, {}, [&](std::uint32_t p) { return dot(places[p] - place, places[p] - place); })]);
    std::vector<bool> is_taken(places.size());
    const std::vector<std::uint32_t> all = work_->skin.triangles();
    // With their neighbours, which are inside but in no triangle that is wholly so.
    for (std::size_t i = 0; i < all.size(); i += 3)
        if (std::any_of(&all[i], &all[i] + 3,
                        [&](std::uint32_t p) { return levels[p] > 0 && pieces.contains(piece_of[p]); }))
            for (std::size_t k = 0; k < 3; ++k) is_taken[all[i + k]] = true;
    for (std::size_t p = 0; p < places.size(); ++p)
        if (levels[p] > 0 && !is_taken[p]) levels[p] = NAN;
    return levels;
}

/// The edges that were laid open may be several runs: the skin's, broken by its holes, and those of a pocket
/// or a socket behind it.
void Graft::find_seam(std::span<const SurfaceEdit::Edge> edges) {
    constexpr float hidden_by = 0.04F;
    SurfaceEdit& skin = work_->skin;
    std::multimap<SurfaceEdit::Point, SurfaceEdit::Edge> leaving;
    std::set<SurfaceEdit::Point> reached;
    for (const SurfaceEdit::Edge& edge : edges) {
        leaving.emplace(skin.point_of(edge.from), edge);
        reached.insert(skin.point_of(edge.to));
    }
    std::multimap<float, SurfaceEdit::Loop> runs;
    SurfaceEdit::Loop held, loose;
    while (!leaving.empty()) {
        auto next =
            std::ranges::find_if(leaving, [&](const auto& entry) { return !reached.contains(entry.first); });
        if (next == leaving.end()) next = leaving.begin();
        SurfaceEdit::Loop run;
        std::vector<float> depths;
        float turn = 0;
        for (; next != leaving.end(); next = leaving.find(skin.point_of(run.back().to))) {
            const SurfaceEdit::Edge edge = run.emplace_back(leaving.extract(next).mapped());
            const Vec3 from = skin.place_of(edge.from);
            depths.push_back(depth_at(region_.centre() + (from - region_.centre()) * 0.98F) - from.z);
            turn += std::remainder(bearing_of(skin.place_of(edge.to)) - bearing_of(from), 2 * half_turn);
        }
        const bool is_skin = turn > 0 && median(depths) < hidden_by;
        std::ranges::copy(run, std::back_inserter(is_skin ? held : loose));
        if (is_skin) runs.emplace(bearing_of(skin.place_of(run[0].from)), std::move(run));
    }
    skin.remove_pieces(loose, held);
    for (const auto& [bearing, run] : runs) {
        for (const SurfaceEdit::Edge& edge : run) seam_.push_back(edge.from);
        if (skin.point_of(run.back().to) != skin.point_of(run[0].from)) seam_.push_back(run.back().to);
    }
    const auto first =
        std::ranges::min_element(seam_, {}, [&](std::uint32_t v) { return bearing_of(skin.place_of(v)); });
    std::rotate(seam_.begin(), first, seam_.end());
}

SurfaceHit Graft::under(Vec3 place) const {
    const float front = region_.centre().z + graft_depth;
    const auto hit = old_skin_->tree().cast({place.x, place.y, front}, {0, 0, -1}, 1.5F * graft_depth);
    return hit ? *hit
               : old_skin_->tree().closest({place.x, place.y, line_at(opening_.lower, place.x).z}).value();
}

Vec3 Graft::place_of(Station station, float spread) const {
    const float x =
        (opening_.upper.front().x + opening_.upper.back().x + station.across * opening_.width()) / 2;
    const Vec3 above = line_at(opening_.upper, x), below = line_at(opening_.lower, x);
    const Vec3 edge = station.side > 0 ? above : station.side < 0 ? below : (above + below) / 2;
    // Spokes that fan out as the seam's own bearings do would lean across the opening.
    const float bearing = std::lerp(std::acos(-station.across), half_turn * (1 + station.across) / 2, 0.25F);
    Vec3 place = edge + (seam_at(station.side < 0 ? -bearing : bearing) - edge) * spread;
    place.z = depth_at(place);
    return place;
}

std::array<float, 2> Graft::uv_of(const GraftVertex& vertex) const {
    constexpr float used_share = 0.94F; // The rest keeps filtering from reaching another cell.
    const Vec3 arm = (vertex.layout - region_.centre()) * used_share;
    return {cell_.centre().x + cell_.size().x * arm.x / region_.size().x,
            cell_.centre().y - cell_.size().y * arm.y / region_.size().y};
}

/// Walks round the seam and the outer ring together, on the one that lags unless that would fold a triangle
/// over.
void Graft::stitch(std::size_t ring_size) {
    constexpr float greatest_lag = 0.4F;
    const std::size_t first = vertices.size() - seam_.size();
    const auto bearings_from = [&](std::size_t start, std::size_t count, float before) {
        std::vector<float> bearings;
        for (std::size_t k = 0; k <= count; ++k)
            bearings.push_back(
                before += std::remainder(bearing_of(vertices[start + k % count].at) - before, 2 * half_turn));
        return bearings;
    };
    const std::vector<float> outer = bearings_from(first, seam_.size(), 0),
                             inner = bearings_from(0, ring_size, 0);
    for (std::size_t o = 0, i = 0; o < seam_.size() || i < ring_size;) {
        const auto on_seam = static_cast<std::uint32_t>(first + o % seam_.size()),
                   on_ring = static_cast<std::uint32_t>(i % ring_size);
        const auto faces_front = [&](std::size_t third) {
            return cross(vertices[on_ring].at - vertices[on_seam].at,
                         vertices[third].at - vertices[on_seam].at)
                       .z > 0;
        };
        const bool may_pass_seam = faces_front(first + (o + 1) % seam_.size()),
                   may_pass_ring = faces_front((i + 1) % ring_size);
        const bool is_seam_behind =
            i == ring_size || (o < seam_.size() &&
                               (may_pass_seam != may_pass_ring && std::abs(outer[o] - inner[i]) < greatest_lag
                                    ? may_pass_seam
                                    : outer[o] + outer[o + 1] < inner[i] + inner[i + 1]));
        const std::size_t next = is_seam_behind ? first + ++o % seam_.size() : ++i % ring_size;
        triangles.insert(triangles.end(), {on_seam, on_ring, static_cast<std::uint32_t>(next)});
    }
}

SurfaceEdit::Loop Graft::sew(const GraftRings& rings, const std::function<int(int)>& new_material_of) {
    constexpr float lender_radius = 0.015F;
    SurfaceEdit& skin = work_->skin;
    const FlatRig& rig = work_->rig;
    const std::uint32_t host = under(opening_.centre()).point.nearest_vertex();
    const auto ring_size = static_cast<std::uint32_t>(2 * columns);
    for (const std::vector<GraftVertex>& ring : rings)
        vertices.insert(vertices.end(), ring.begin(), ring.end());
    for (const GraftVertex& vertex : vertices) {
        const SurfacePoint like = under(vertex.origin).point;
        const Vec3 normal = vertex.is_reshaped
                                ? Vec3{}
                                : work_->face.frame.vector_to_face(under(vertex.at).point.in(rig.normals));
        const std::uint32_t made = skin_vertices.emplace_back(skin.add_vertex(host, like, vertex.at, normal));
        const std::span colour = skin.attribute(made, "COLOR_0");
        std::ranges::fill(colour, 0);
        const auto add_colour = [&](const SurfacePoint& point, float share) {
            for (std::size_t k = 0; k < 3; ++k)
                for (std::size_t c = 0; c < colour.size(); ++c) {
                    const std::span from = skin.attribute(point.vertices[k], "COLOR_0");
                    colour[c] += share * point.weights[k] * (c < from.size() ? from[c] : 1);
                }
        };
        add_colour(like, 1 - vertex.borrowed);
        for (const float x : {-lender_radius, lender_radius})
            add_colour(under(vertex.lender + Vec3{x, 0, 0}).point, vertex.borrowed / 2);
        for (float& level : colour) level = std::clamp(level, 0.0F, 1.0F);
    }
    for (std::uint32_t outer = 0; outer + ring_size < vertices.size(); ++outer) {
        const std::uint32_t k = outer % ring_size, next = outer - k + (k + 1) % ring_size;
        // The diagonals are mirrored at the midline.
        if (k % columns < columns / 2)
            triangles.insert(triangles.end(),
                             {next, outer, outer + ring_size, next, outer + ring_size, next + ring_size});
        else
            triangles.insert(triangles.end(),
                             {next, outer, next + ring_size, outer, outer + ring_size, next + ring_size});
    }
    const auto last_ring = static_cast<std::uint32_t>(vertices.size() - ring_size);
    for (const std::uint32_t vertex : seam_) {
        const Vec3 place = skin.place_of(vertex);
        vertices.push_back({place, place, place});
        skin_vertices.push_back(skin.add_twin(host, vertex));
    }
    stitch(ring_size);

    std::vector<int> primitives(vertices.size());
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        const std::span corners(&triangles[i], 3);
        const Vec3 middle =
            (vertices[corners[0]].origin + vertices[corners[1]].origin + vertices[corners[2]].origin) / 3;
        const int old_material = rig.triangle_materials[triangle_of(under(middle))],
                  material = new_material_of(old_material);
        const int primitive = skin.add_triangle(
            {skin_vertices[corners[0]], skin_vertices[corners[1]], skin_vertices[corners[2]]}, material);
        for (const std::uint32_t v : corners) {
            primitives[v] = primitive;
            if (material != old_material) skin.set_upright_uv(skin_vertices[v], uv_of(vertices[v]));
        }
    }
    SurfaceEdit::Loop hole;
    for (std::uint32_t k = 0; k < ring_size; ++k)
        hole.push_back({skin_vertices[last_ring + k], skin_vertices[last_ring + (k + 1) % ring_size],
                        primitives[last_ring + k]});
    return hole;
}

} // namespace morphkit
