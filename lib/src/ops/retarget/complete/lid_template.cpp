#include "ops/retarget/complete/templates.hpp"

namespace morphkit {
namespace {

struct LidRing {
    float spread;     ///< From the lid's edge, 0, to the seam, 1: on the lower lid and at the corners.
    float folded;     ///< The same on the upper lid, where four bands lie folded into a hair's width.
    float closing;    ///< Its share of the upper edge's way down.
    float unseen = 0; ///< How much of its colour the open eye hid.
};

constexpr LidRing lid_ring_table[] = {{0.86F, 0.86F, 0},
                                      {0.78F, 0.73F, 0.03F},
                                      {0.7F, 0.6F, 0.08F},
                                      {0.62F, 0.47F, 0.15F},
                                      {0.53F, 0.35F, 0.22F},
                                      {0.45F, 0.24F, 0.29F},
                                      {0.38F, 0.15F, 0.36F, 0.2F},
                                      {0.31F, 0.138F, 0.52F, 0.7F},
                                      {0.24F, 0.128F, 0.68F, 0.85F},
                                      {0.18F, 0.118F, 0.84F, 0.7F},
                                      {0.12F, 0.108F, 0.98F},
                                      {0.06F, 0.05F, 1},
                                      {0, 0, 1}};
constexpr std::size_t top_of_fold = 6, lid_edge = std::size(lid_ring_table) - 1;
/// Between the ball and the skin that covers it.
constexpr float lid_thickness = 0.016F;
/// A shut upper lid lies this far over the lower, and this far before it.
constexpr Vec3 lid_overlap{0, -0.014F, 0.004F};
/// Paint this near to a lid's edge may be the white of the eye, which must not travel with the lid.
constexpr float doubtful_spread = 0.07F;

/// The depth of a lid that lies on the ball at a place. Far behind, beside the ball.
float shell_depth(const Sphere& ball, Vec3 place) {
    const float outer = ball.radius + lid_thickness,
                off = std::hypot(place.x - ball.centre.x, place.y - ball.centre.y);
    return off < outer ? ball.centre.z + std::sqrt(outer * outer - off * off) : -Bounds::far;
}

/// The thickness of a lid ends inside the ball: straight back where it can, so that the opening keeps its
/// size.
Vec3 rim_inside(const Sphere& ball, Vec3 edge) {
    constexpr float inside_ball = 0.95F, recess = 0.016F;
    const Vec3 arm = edge - ball.centre;
    const float radius = inside_ball * ball.radius, off = std::hypot(arm.x, arm.y),
                kept = std::min(1.0F, 0.93F * radius / off);
    return ball.centre + Vec3{arm.x * kept, arm.y * kept,
                              std::min(arm.z - recess, std::sqrt(radius * radius - off * off * kept * kept))};
}

/// The lightest skin over the eye is that of its lid: the rest is lashes, the crease's shadow or the brow.
float spread_of_bare_lid(const Workpiece& work, const Graft& graft, const Edges& edges) {
    constexpr std::uint32_t side_px = 64;
    const std::optional<Albedo> albedo = work.albedo(edges.centre(), 2 * edges.width(), side_px);
    return std::ranges::max(std::array{0.3F, 0.45F, 0.6F, 0.75F, 0.9F, -0.5F}, {}, [&](float spread) {
        constexpr float lower_lid_handicap = 0.55F;
        float sum = 0;
        for (const float across : {-0.5F, -0.25F, 0.0F, 0.25F, 0.5F}) {
            const Vec3 place = graft.place_of({across, std::copysign(1.0F, spread)}, std::abs(spread));
            sum += albedo ? brightness_of(albedo->at(place.x, place.y)) : 0;
        }
        return spread < 0 ? lower_lid_handicap * sum : sum;
    });
}

/// One column of the upper lid when it is shut: a single bow over the ball, in which no groove is left.
std::vector<Vec3> shut_column(const GraftRings& rings, std::size_t k, const Sphere& ball) {
    constexpr float least_bulge = 0.012F;
    const Vec3 edge = rings[lid_edge][k].at;
    const float arch = Graft::station_of(k).arch();
    const Vec3 way = rings[lid_edge][2 * Graft::columns - k].at + lid_overlap * ramp(arch, 0, 0.3F) - edge;
    std::vector<Vec3> shut;
    for (std::size_t r = 0; r <= lid_edge; ++r) {
        Vec3& place = shut.emplace_back(rings[r][k].at + way * lid_ring_table[r].closing);
        place.z = std::max(r < lid_edge ? rings[r][k].at.z : place.z, shell_depth(ball, place));
    }
    const Vec3 top = shut[top_of_fold], bottom = shut.back();
    const auto share_of = [&](Vec3 place) {
        return std::clamp((top.y - place.y) / std::max(top.y - bottom.y, 1e-4F), 0.0F, 1.0F);
    };
    float bulge = least_bulge * arch;
    const std::span drawn_out = std::span(shut).subspan(top_of_fold + 1);
    for (const Vec3 place : drawn_out)
        if (const float t = share_of(place); t > 0.1F && t < 0.9F)
            bulge = std::max(bulge,
                             (shell_depth(ball, place) - std::lerp(top.z, bottom.z, t)) / (4 * t * (1 - t)));
    for (Vec3& place : drawn_out) {
        const float t = share_of(place);
        place.z = std::lerp(top.z, bottom.z, t) + 4 * t * (1 - t) * bulge;
    }
    return shut;
}

/// The loops that lie on the old skin.
GraftRings outer_lid_rings(const Graft& graft, float bare_spread) {
    constexpr float layout_closure = 0.6F, edge_rounding = 0.004F;
    GraftRings rings(std::size(lid_ring_table));
    for (std::size_t k = 0; k < 2 * Graft::columns; ++k) {
        const Graft::Station station = Graft::station_of(k);
        const float folding = station.side > 0 ? ramp(station.arch(), 0, 0.4F) : 0;
        const Vec3 way = graft.place_of({station.across, -1}, 0) - graft.place_of(station, 0);
        const Vec3 lender =
            graft.place_of({0.7F * station.across, std::copysign(1.0F, bare_spread)}, std::abs(bare_spread));
        for (std::size_t r = 0; r < rings.size(); ++r) {
            const LidRing& ring = lid_ring_table[r];
            const float spread = std::lerp(ring.spread, ring.folded, folding);
            const Vec3 origin = graft.place_of(station, std::max(spread, doubtful_spread));
            Vec3 place = graft.place_of(station, spread);
            place.z = std::max(place.z, origin.z - edge_rounding);
            rings[r].push_back({place, place + way * (layout_closure * ring.closing), origin,
                                folding * ring.unseen, lender,
                                r == lid_edge || (folding > 0 && r >= top_of_fold)});
        }
    }
    for (std::size_t r = 1; r < rings.size(); ++r) smooth_depths(rings[r], r < top_of_fold ? 2 : 5);
    return rings;
}

} // namespace

Sphere ball_behind(const Workpiece& work, const Edges& edges, std::vector<Vec3> cover) {
    constexpr int samples = 12;
    constexpr std::array radii{0.46F, 0.52F, 0.6F, 0.7F};
    constexpr std::array shifts{-0.08F, -0.04F, 0.0F, 0.04F, 0.08F};
    const Vec3 middle = edges.centre();
    std::vector<Vec3> rim = edges.upper;
    rim.insert(rim.end(), edges.lower.begin(), edges.lower.end());
    cover.insert(cover.end(), rim.begin(), rim.end());
    for (int row = -samples; row <= samples; ++row)
        for (int column = -samples; column <= samples; ++column) {
            const Vec3 at = middle + Vec3{static_cast<float>(column), static_cast<float>(row), 0} *
                                         (radii.back() * edges.width() / samples);
            const auto seen = work.outer_skin.look(at.x, at.y);
            if (seen && seen->z > middle.z - edges.width() && !is_between(edges, at, -lid_thickness))
                cover.push_back({at.x, at.y, seen->z});
        }
    Sphere best{.error = Bounds::far};
    for (const float radius : radii)
        for (const float aside : shifts)
            for (const float rise : shifts) {
                Sphere ball{{middle.x + aside * edges.width(), middle.y + rise * edges.width(), 0},
                            radius * edges.width()};
                float depth = Bounds::far;
                for (const Vec3 at : cover)
                    if (const float shell = shell_depth(ball, at); shell >= 0)
                        depth = std::min(depth, at.z - shell);
                ball.centre.z = depth;
                for (const Vec3 at : rim) ball.error += length(at - ball.centre) - ball.radius;
                if (ball.error < best.error) best = ball;
            }
    return best;
}

FittedLids lid_rings(const Workpiece& work, const Graft& graft, const Edges& edges, bool were_shut) {
    FittedLids lids{outer_lid_rings(graft, spread_of_bare_lid(work, graft, edges))};
    GraftRings& rings = lids.rings;
    const std::size_t ring_size = rings[0].size();
    std::vector<Vec3> cover;
    for (const std::vector<GraftVertex>& ring : rings)
        for (const GraftVertex& vertex : ring) cover.push_back(vertex.at);
    const Edges fitted = edges_of_ring(rings[lid_edge]);
    const Sphere ball = lids.ball = ball_behind(work, fitted, std::move(cover));

    rings.resize(lid_edge + 3, rings.back());
    lids.motions.resize(rings.size() * ring_size);
    for (std::size_t k = 0; k < ring_size; ++k) {
        constexpr float usual_lift = 0.3F, rim_step = 0.008F, layout_rim = 0.08F;
        const Graft::Station station = Graft::station_of(k);
        const std::size_t column = std::min(k, ring_size - k);
        const Vec3 gap = fitted.upper[column] - fitted.lower[column];
        const std::vector<Vec3> shut = station.side > 0 ? shut_column(rings, k, ball) : std::vector<Vec3>();
        const auto motion = [&](std::size_t r) -> LidMotion& { return lids.motions[r * ring_size + k]; };
        for (std::size_t r = 0; r <= lid_edge; ++r) {
            GraftVertex& vertex = rings[r][k];
            const float spread = station.side > 0 ? lid_ring_table[r].folded : lid_ring_table[r].spread;
            const float rise = gap.y * ramp(spread, 0.95F, 0.1F);
            const float push =
                std::max(shell_depth(ball, vertex.at + Vec3{0, usual_lift * rise, 0}), vertex.at.z) -
                vertex.at.z;
            motion(r) = {.closing = shut.empty() ? Vec3{} : shut[r] - vertex.at,
                         .lifting = {0, rise, push / usual_lift},
                         .freedom = ramp(spread, 0.15F, 0.95F),
                         .is_upper = station.side > 0};
            if (!were_shut) continue;
            vertex.origin = vertex.at + motion(r).closing;
            vertex.borrowed = 0;
        }
        const Vec3 edge = rings[lid_edge][k].at;
        for (const std::size_t r : {lid_edge + 1, lid_edge + 2}) {
            GraftVertex& rim = rings[r][k];
            const auto behind = [&](Vec3 place) {
                return r == lid_edge + 1 ? place - Vec3{0, 0, rim_step} : rim_inside(ball, place);
            };
            rim.at = behind(edge);
            rim.layout.y -= station.side * gap.y * layout_rim * static_cast<float>(r - lid_edge);
            rim.origin = rings[lid_edge][k].origin;
            motion(r) = motion(lid_edge);
            motion(r).closing = behind(edge + motion(lid_edge).closing) - rim.at;
        }
    }
    return lids;
}

} // namespace morphkit
