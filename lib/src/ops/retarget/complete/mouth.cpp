// Grafts lips onto a sealed mouth, lines the mouth, and fits the generator's teeth and tongue into it.
#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "model/generator/parts.hpp"
#include "ops/retarget/complete/creases.hpp"
#include "ops/retarget/complete/stages.hpp"
#include "ops/retarget/complete/templates.hpp"

namespace morphkit {
namespace {

/// Of the generator's head, in its millimetres: where the lips should meet before the front teeth, and the
/// eye distance.
constexpr Vec3d model_bite{0, -65.6, 83.5};
constexpr double model_eye_distance = 63;
/// Its teeth meet edge to edge. Real lower teeth, and the tongue with them, stand higher.
constexpr Vec3d overbite{0, 2.5, 0};
/// On a usual face: the mouth's width, and its height over the chin.
constexpr float usual_mouth_width = 0.78F, usual_chin_drop = 0.55F;

/// Along the skin from where it last shows: this much of a modelled lip's inside is kept.
constexpr float kept_rim = 0.07F;
/// Lips that are painted further apart than this have something between them, which is cut out.
constexpr float parted_gap = 0.07F;
constexpr float crease_reach = 0.08F;
/// How far a graft reaches beside, above and below the lips.
constexpr Vec3 lip_reach{0.13F, 0.2F, 0.24F};
/// What must lie between anything in the mouth and the outside.
constexpr float flesh_over_lining = 0.04F, flesh_over_teeth = 0.07F;
/// From the line where the lips meet, and from the foremost of them.
constexpr float teeth_behind_parting = 0.16F, teeth_behind_lips = 0.235F;

/// A ring of the lining, from the middle of the lips and in sizes of the mouth.
struct LiningRing {
    float half_width, half_height, middle_z, corner_z;
};
constexpr LiningRing lining_rings[] = {
    {0.47F, 0.24F, -0.14F, -0.38F}, {0.54F, 0.32F, -0.58F, -0.68F}, {0.44F, 0.27F, -0.98F, -0.98F}};
constexpr float throat_z = -1.15F;

struct Mouth {
    Edges lips;
    Vec3 centre;
    float size = 1; ///< Against a usual one.
};

/// The place, or else the last before it on the way from the middle of the mouth that has flesh outside it.
Vec3 kept_inside(const Workpiece& work, const Mouth& mouth, Vec3 place, float flesh) {
    const Vec3 middle = mouth.centre - Vec3{0, 0, 0.6F * mouth.size}, way = normalized(place - middle);
    const auto hit = work.outer_skin.tree().cast(middle, way, length(place - middle) + flesh);
    return hit ? middle + way * std::max(hit->distance - flesh, hit->distance / 2) : place;
}

/// A lip may fall back steeply, as under a moustache. This takes a place of its lining back behind all the
/// skin that shows from there to a little further from the parting.
Vec3 kept_behind_lip(const Workpiece& work, Vec3 place, float side) {
    constexpr float deepest_lip = 0.4F;
    const float limit = place.z - deepest_lip;
    for (const float beyond : {0.0F, 0.03F, 0.06F})
        if (const auto skin = work.outer_skin.look(place.x, place.y + side * beyond); skin && skin->z > limit)
            place.z = std::min(place.z, skin->z - flesh_over_lining / 2);
    return place;
}

/// For each point of a hole, from -1 at its -X corner to 1 at the other, and 1 on the upper lip or -1 on the
/// lower.
std::vector<std::pair<float, float>> stations_of(std::span<const Vec3> hole) {
    const auto [first, last] = std::ranges::minmax_element(hole, {}, &Vec3::x);
    std::vector<std::pair<float, float>> stations(hole.size());
    // Seen from outside, the upper edge of a hole runs toward +X.
    for (const auto& [from, to, side] : {std::tuple(first, last, 1.0F), std::tuple(last, first, -1.0F)}) {
        std::vector<std::pair<std::size_t, float>> walked;
        float total = 0;
        for (std::size_t k = from - hole.begin(); &hole[k] != &*to; k = (k + 1) % hole.size()) {
            walked.emplace_back(k, total);
            total += length(hole[(k + 1) % hole.size()] - hole[k]);
        }
        for (const auto& [k, distance] : walked) stations[k] = {side * (2 * distance / total - 1), side};
    }
    return stations;
}

void add_lining(Workpiece& work, const Mouth& mouth, SurfaceEdit::Loop loop, int material) {
    std::vector<Vec3> hole;
    for (const SurfaceEdit::Edge& edge : loop) hole.push_back(work.skin.place_of(edge.from));
    const std::vector<std::pair<float, float>> stations = stations_of(hole);
    const auto add_ring = [&](int ring_material, const auto& place_of) {
        std::vector<Vec3> ring;
        for (std::size_t k = 0; k < hole.size(); ++k)
            ring.push_back(place_of(hole[k], stations[k].first, stations[k].second));
        loop = work.skin.extrude(loop, ring, ring_material);
    };
    // The inside of the lips keeps their colour, and curls away from the parting.
    for (const Vec3 curl : {Vec3{0.003F, 0.008F, 0.04F}, Vec3{0.015F, 0.055F, 0.07F}})
        add_ring(none, [&](Vec3 at, float across, float side) {
            const float lip_z = line_at(side > 0 ? mouth.lips.upper : mouth.lips.lower, at.x).z;
            return kept_behind_lip(work,
                                   {at.x + curl.x * across,
                                    at.y + curl.y * side * mouth.size * std::sqrt(1 - across * across),
                                    std::min(at.z, lip_z - curl.z * mouth.size)},
                                   side);
        });
    const float widening = std::max(1.0F, mouth.lips.width() / (usual_mouth_width * mouth.size));
    for (const LiningRing& ring : lining_rings)
        add_ring(material, [&](Vec3 at, float across, float side) {
            const float bend = across * across;
            Vec3 place = mouth.centre + Vec3{ring.half_width * across * widening,
                                             side * ring.half_height * std::pow(1 - bend, 0.35F),
                                             std::lerp(ring.middle_z, ring.corner_z, bend)} *
                                            mouth.size;
            place.z = std::min(place.z, at.z - lip_thickness * mouth.size);
            return kept_inside(work, mouth, kept_behind_lip(work, place, side), flesh_over_lining);
        });
    add_ring(material, [&](Vec3, float, float) {
        return kept_inside(work, mouth, mouth.centre + Vec3{0, 0, throat_z * mouth.size}, flesh_over_lining);
    });
}

/// From the generator's head to this one: as far forward and as large as the flesh around the parts allows.
std::optional<Mat4> seat_of(const Workpiece& work, const Mouth& mouth, std::span<const sample::Part> parts) {
    constexpr int most_steps = 40;
    constexpr double retreat = 0.008, shrinkage = 0.01;
    float depth = teeth_behind_parting * mouth.size;
    for (const float rise : {-lip_thickness / 2, lip_thickness / 2})
        if (const auto lip = work.outer_skin.look(off_midline, mouth.centre.y + rise))
            depth = std::max(depth, mouth.centre.z - lip->z + teeth_behind_lips);
    for (int step = 0; step < most_steps; ++step) {
        const double scale = mouth.size * (1 - shrinkage * step) / model_eye_distance;
        const Mat4 seat = translation_matrix(to_double(mouth.centre) - Vec3d{0, 0, depth + retreat * step}) *
                          scale_matrix({scale, scale, scale}) * translation_matrix(-model_bite);
        const auto is_inside = [&](const sample::Vertex& vertex) {
            const Vec3 at = to_float(transform_point(seat, vertex.at));
            return kept_inside(work, mouth, at, flesh_over_teeth * mouth.size) == at;
        };
        if (std::ranges::all_of(parts, [&](const sample::Part& part) {
                return std::ranges::all_of(part.vertices, is_inside);
            }))
            return seat;
    }
    return std::nullopt;
}

/// Anything that stands near the height of the bite, between the back teeth, is taken for one.
bool has_tongue(const Anatomy& face, const Mouth& mouth) {
    constexpr Vec3 over_tongue{off_midline, 0.08F, -0.55F};
    constexpr float lowest_tongue = 0.3F;
    return std::ranges::count(face.tissues, Tissue::tongue) > 0 ||
           TriangleTree(face.at, face.mesh.triangles)
               .cast(mouth.centre + over_tongue * mouth.size, {0, -1, 0}, lowest_tongue * mouth.size);
}

/// Lips that are modelled apart may lead into a pocket with no room for teeth. Returns whether they did.
bool remove_pocket(Workpiece& work, const Mouth& mouth) {
    constexpr float least_width_share = 0.7F;
    const Anatomy& face = work.face;
    std::vector<float> excess(work.skin.places().size(), -kept_rim);
    Bounds pocket;
    for (const std::uint32_t v : face.skin_vertices) {
        if (is_in_mouth(face, v)) excess[v] += face.depths[v];
        if (excess[v] > 0) pocket.add(face.at[v]);
    }
    if (pocket.size().x < least_width_share * mouth.lips.width()) return false;
    work.skin.remove_above_zero(std::move(excess));
    return true;
}

/// Whether the lips that were traced are clearly narrower than those that the landmark model saw.
bool stops_short(const Workpiece& work, const Mouth& mouth) {
    constexpr float nearly_as_wide = 0.85F;
    return mouth.lips.width() < nearly_as_wide * work.seen_edges_of(work.face.lips).width();
}

/// The hole behind the head's own lips, if they have one or lead into a pocket.
SurfaceEdit::Loop hole_behind_lips(Workpiece& work, const Mouth& mouth, bool is_toothless) {
    constexpr Vec3 margin{0.3F, 0.25F, 0.5F};
    constexpr float least_lip_depth = 0.05F;
    const bool had_pocket = is_toothless && remove_pocket(work, mouth);
    if (had_pocket) work.changes.emplace_back("removed the pocket behind the lips");
    const Bounds lips = bounds_of(mouth.lips.lower);
    const SurfaceEdit::Loop hole =
        work.skin.hole_within({lips.min - margin, lips.max + margin + Vec3{0, mouth.lips.gap(), 0}});
    Bounds bounds;
    std::vector<float> depths;
    for (const SurfaceEdit::Edge& edge : hole) {
        const Vec3 at = work.skin.place_of(edge.from);
        bounds.add(at);
        float front = at.z;
        for (const float rise : {-lip_thickness / 3, lip_thickness / 3})
            if (const auto seen = work.outer_skin.look(at.x, at.y + rise)) front = std::max(front, seen->z);
        depths.push_back(front - at.z);
    }
    // A seam of the UV layout that runs along sealed lips is a slit with no thickness, and may stop short.
    const bool is_slit =
        is_toothless && !had_pocket && (median(depths) < least_lip_depth || stops_short(work, mouth));
    return bounds.size().x > mouth.lips.width() / 2 && !is_slit ? hole : SurfaceEdit::Loop{};
}

/// Returns the hole behind the new lips. Empty if they found no skin to join.
SurfaceEdit::Loop graft_lips(Completion& job, Mouth& mouth) {
    constexpr float share_to_nose = 0.75F, least_above = 0.1F;
    Workpiece& work = job.work;
    if (!work.face.lips.is_open || stops_short(work, mouth)) mouth.lips = work.seen_edges_of(work.face.lips);
    if (mouth.lips.gap() < parted_gap) {
        std::vector<Vec3>& line = mouth.lips.upper;
        for (std::size_t i = 0; i < line.size(); ++i) line[i] = (line[i] + mouth.lips.lower[i]) / 2;
        if (!work.face.lips.is_given) snap_to_crease(work, line, crease_reach);
        mouth.lips.lower = line;
    }
    const float below_nose = share_to_nose * (work.face.nose_base.y - bounds_of(mouth.lips.upper).max.y);
    const Graft& graft = job.grafts.emplace_back(work, mouth.lips, lip_reach.x,
                                                 std::clamp(below_nose, least_above, lip_reach.y),
                                                 lip_reach.z * mouth.size, Bounds{{0, 0.5F, 0}, {1, 1, 0}});
    if (!graft.has_seam()) return {};
    const GraftRings rings = lip_rings(graft);
    const std::size_t edge_ring = rings.size() - 2;
    mouth.lips = edges_of_ring(rings[edge_ring]);
    mouth.centre = mouth.lips.centre();
    work.changes.emplace_back("gave the mouth new lips");
    return job.sew(2, rings, edge_ring);
}

/// Ambient occlusion, which engines do not give: little light reaches past the front teeth.
void shade_by_depth(sample::Part& part) {
    constexpr double lit_z = 82, dark_z = 45, darkest = 0.05;
    for (sample::Vertex& vertex : part.vertices) {
        // The tip of the tongue must look right when it is out.
        const double depth = vertex.tissue == sample::Tissue::tongue
                                 ? sample::ramp(vertex.at.z, 76, 35)
                                 : sample::ramp(vertex.at.z, lit_z, dark_z);
        vertex.shade *= std::pow(darkest, depth);
    }
}

} // namespace

// The back of a shallow pocket passes for teeth that are welded to the head, but has no mouth behind it.
bool has_teeth(const Anatomy& face) {
    constexpr float least_span = 0.08F;
    const TriangleTree mouth(
        face.at, triangles_where(face.skin, [&](std::uint32_t v) { return is_in_mouth(face, v); }));
    const auto is_tooth = [&](const SurfacePoint& point) {
        return face.mesh.island_of[point.vertices[0]] != face.skin_island ||
               mouth.cast(point.in(face.at) - Vec3{0, 0, lip_thickness}, {0, 0, -1});
    };
    return std::ranges::any_of(std::array{&face.upper_incisors, &face.lower_incisors}, [&](const auto* row) {
        Bounds front; // A scrap of a scan may lie in the mouth, but does not span it.
        for (const SurfacePoint& point : *row) front.add(point.in(face.at));
        return 2 * std::ranges::count_if(*row, is_tooth) > std::ssize(*row) && front.size().x > least_span;
    });
}

std::string complete_mouth(Completion& job) {
    constexpr float smallest_mouth = 0.45F, largest_mouth = 1.15F;
    Workpiece& work = job.work;
    const Anatomy& face = work.face;
    if (face.lips.is_guessed) return "the lips are one surface, and nothing shows where they meet";
    Mouth mouth{work.edges_of(face.lips), face.mouth};
    const float room_below = (mouth.centre.y - face.chin_tip.y) / usual_chin_drop;
    mouth.size = std::clamp(std::min(std::sqrt(mouth.lips.width() / usual_mouth_width), 1.1F * room_below),
                            smallest_mouth, largest_mouth);
    const bool is_toothless = !has_teeth(face), is_tongueless = is_toothless || !has_tongue(face, mouth);
    SurfaceEdit::Loop hole =
        face.lips.is_open ? hole_behind_lips(work, mouth, is_toothless) : SurfaceEdit::Loop{};
    if (hole.empty() && (is_toothless || !face.lips.is_open)) {
        hole = graft_lips(job, mouth);
        if (hole.empty()) return "there is no skin around the mouth to join new lips to";
    }
    if (!hole.empty()) {
        add_lining(work, mouth, hole, job.palette.material(sample::Finish::mouth));
        work.changes.emplace_back("lined the mouth");
    }

    std::vector<sample::Part> parts{sample::make_teeth(false), sample::make_teeth(true),
                                    sample::make_tongue()};
    for (sample::Part& part : std::span(parts).subspan(1))
        for (sample::Vertex& vertex : part.vertices) vertex.at += overbite;
    const std::optional<Mat4> seat = seat_of(work, mouth, parts);
    if (!seat) return is_toothless ? "there is no room for teeth behind the lips" : "";
    for (std::size_t p = 0; p < parts.size(); ++p) {
        if (!(&parts[p] == &parts.back() ? is_tongueless : is_toothless)) continue;
        shade_by_depth(parts[p]);
        for (sample::Vertex& vertex : parts[p].vertices) vertex.at = transform_point(*seat, vertex.at);
        work.add_part(parts[p], p > 0 && face.jaw_joint != none ? face.chin.value_or(0) : work.nose_bridge(),
                      [&](sample::Finish finish) { return job.palette.material(finish); });
    }
    if (is_toothless) work.changes.emplace_back("added teeth and gums");
    if (is_tongueless) work.changes.emplace_back("added a tongue");
    return "";
}

} // namespace morphkit
