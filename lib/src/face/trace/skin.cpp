#include "face/trace/skin.hpp"
#include <set>

namespace morphkit {
namespace {

/// A given landmark this near to the one found confirms it, and the traced outline is kept.
/// A person clicks no more exactly than this, and the tracing does.
constexpr float agreement = 0.04F;
/// Half the width and height of usual openings, and how far their corners lie behind their middles.
constexpr Vec3 usual_eye{0.21F, 0.07F, 0.05F}, usual_mouth{0.38F, 0, 0.05F};
/// As shares of the mouth's distance below the eyes: where the tip of a nose may be.
constexpr float highest_nose = 0.2F, lowest_nose = 0.75F;
constexpr Vec3 nose_way{0, -0.15F, 1}, nose_base_way{0, 0.6F, -1};
/// What shows this far behind the eyes is no part of the profile.
constexpr float deepest_profile = -0.7F;
/// From the line of the lips: what shows there is the inside of the mouth.
constexpr Bounds behind_lips{{-0.03F, -0.25F, -1.7F}, {0.03F, 0.25F, -0.12F}};
/// Its floor is the chin's height. Skin in here that faces backward is inside the head.
constexpr Bounds inside_head{{-0.85F, 0.15F, -1.2F}, {0.85F, 0.4F, 4}};

std::array<Vec3, 4> marks_of(const Anatomy& face, const Outline& outline) {
    return {face.middle_of(outline.contacts.front()), face.middle_of(outline.contacts.back()),
            outline.middle().upper.in(face.at), outline.middle().lower.in(face.at)};
}

void place_in_frame(Anatomy& face, const FlatRig& rig) {
    face.at.clear();
    for (const Vec3 position : rig.positions) face.at.push_back(face.frame.to_face(position));
}

void cut_out_skin(Anatomy& face) {
    face.skin = triangles_where(face.mesh.islands[face.skin_island].triangles,
                                [&](std::uint32_t v) { return head_region.contains(face.at[v]); });
    face.skin_vertices = face.skin;
    std::ranges::sort(face.skin_vertices);
    face.skin_vertices.erase(std::unique(face.skin_vertices.begin(), face.skin_vertices.end()),
                             face.skin_vertices.end());
}

/// Keeps what was traced unless a landmark contradicts it. `usual` stands in where nothing was traced.
void settle(Outline& outline, const Anatomy& face, const FrontView& skin, std::array<Vec3, 4> usual,
            const std::array<const char*, 4>& names, const Landmarks& given) {
    std::array<Vec3, 4> marks = outline.is_open ? marks_of(face, outline) : usual;
    bool is_kept = outline.is_open;
    for (std::size_t i = 0; i < marks.size(); ++i)
        if (const auto entry = given.find(names[i]); entry != given.end()) {
            const Vec3 place = face.frame.to_face(entry->second);
            is_kept = is_kept && length(place - marks[i]) < agreement;
            marks[i] = place;
        }
    outline.is_guessed = !outline.is_open &&
                         std::ranges::none_of(names, [&](const char* name) { return given.contains(name); });
    if (!is_kept) outline.contacts = draw_outline(skin, marks[0], marks[1], marks[2], marks[3]);
}

bool settle_outlines(Anatomy& face, const Landmarks& given) {
    const FrontView skin(face.at, face.skin);
    const std::array outlines = face.outlines();
    for (std::size_t o = 0; o < outlines.size(); ++o) {
        const bool is_eye = o < face.eyes.size();
        const Vec3 place = is_eye ? face.eyes[o].centre : face.mouth, half = is_eye ? usual_eye : usual_mouth;
        const Vec3 centre = across_opening(skin, place.x, place.y).value_or(place);
        settle(*outlines[o], face, skin,
               {centre - Vec3{half.x, 0, half.z}, centre + Vec3{half.x, 0, -half.z},
                centre + Vec3{0, half.y, 0}, centre - Vec3{0, half.y, 0}},
               outline_names[o], given);
        if (outlines[o]->contacts.empty()) return false;
    }
    return true;
}

void part_white_from_ball(const Anatomy& face, Eye& eye) {
    const auto is_in_ball = [&](std::uint32_t v) { return std::ranges::binary_search(eye.ball, v); };
    std::set<std::uint32_t> sewn_islands;
    for (const Seam& seam : face.parting_seams)
        for (const auto& [lid, white] :
             {std::pair(seam.here[0], seam.there[0]), std::pair(seam.there[1], seam.here[1])})
            if (!eye.sphere && face.mesh.island_of[lid] == face.skin_island && is_in_ball(white)) {
                eye.rim.push_back(face.mesh.same_as[lid]);
                sewn_islands.insert(face.mesh.island_of[white]);
            }
    for (const std::uint32_t v : eye.ball)
        (sewn_islands.contains(face.mesh.island_of[v]) ? eye.white : eye.turning).push_back(v);
    eye.ball_triangles = triangles_where(face.mesh.triangles, is_in_ball);
}

/// Where the midline stands out furthest in a direction, between two heights.
std::optional<Vec3> furthest_on_profile(const FrontView& skin, float top, float bottom, Vec3 direction) {
    constexpr int steps = 200;
    std::optional<Vec3> best;
    for (int i = 0; i <= steps; ++i) {
        const float y = top + (bottom - top) * static_cast<float>(i) / steps;
        const auto seen = skin.look(off_midline, y);
        if (!seen || seen->z < deepest_profile) continue;
        if (const Vec3 place{0, y, seen->z}; !best || dot(place - *best, direction) > 0) best = place;
    }
    return best;
}

bool find_profile(Anatomy& face, const FrontView& skin, const Landmarks& given) {
    const float mouth_y = face.mouth.y;
    const auto mark = [&](const char* name, std::optional<Vec3> found) {
        if (!given.contains(name)) return found;
        const Vec3 place = face.frame.to_face(given.at(name));
        return found && length(place - *found) < agreement ? found : place;
    };
    const auto tip =
        mark("noseTip", furthest_on_profile(skin, highest_nose * mouth_y, lowest_nose * mouth_y, nose_way));
    const Vec3 jut = face.at[*face.chin];
    const auto chin = mark("chin", Vec3{0, jut.y, jut.z});
    if (!tip || !chin) return false;
    face.nose_tip = *tip;
    face.chin_tip = *chin;
    face.nose_base =
        furthest_on_profile(skin, tip->y, (tip->y + 2 * mouth_y) / 3, nose_base_way).value_or(*tip);
    return true;
}

void find_normals(Anatomy& face, const FrontView& skin) {
    const auto brow = skin.look(off_midline, face.nose_tip.y);
    if (brow && !brow->is_front)
        for (std::size_t i = 0; i < face.skin.size(); i += 3) std::swap(face.skin[i], face.skin[i + 1]);
    face.normals = vertex_areas(face.at, face.skin);
    for (Vec3& normal : face.normals) {
        face.areas.push_back(length(normal));
        normal = normalized(normal);
    }
}

bool is_behind_lips(const Anatomy& face, Vec3 at) {
    const Contact* nearest = &*std::ranges::min_element(face.lips.contacts, {}, [&](const Contact& contact) {
        return std::abs(face.middle_of(contact).x - at.x);
    });
    return behind_lips.contains(at - face.middle_of(*nearest));
}

void find_depths(Anatomy& face) {
    constexpr float lift = 0.002F, backward = -0.2F;
    Bounds inside = inside_head;
    inside.min.y += face.chin_tip.y;
    std::vector<std::uint32_t> cover = face.skin, showing;
    for (const Eye& ball : face.eyes)
        cover.insert(cover.end(), ball.ball_triangles.begin(), ball.ball_triangles.end());
    const TriangleTree tree(face.at, cover);
    for (const std::uint32_t v : face.skin_vertices) {
        const Vec3 at = face.at[v], normal = face.normals[v];
        const auto is_clear = [&](Vec3 way) { return !tree.cast(at + (normal + way) * lift, way); };
        // What faces backward inside the head may still see out, through the neck or an open back.
        const bool is_inside = inside.contains(at) && normal.z < backward;
        if (!is_inside && !is_behind_lips(face, at) &&
            (is_clear(normal) || (normal.z > 0 && is_clear({0, 0, 1}))))
            showing.push_back(v);
    }
    face.depths = geodesic_distances(face.at, face.skin, showing);
}

void find_edge_distances(Outline& outline, const Anatomy& face) {
    constexpr float least_weight = 0.2F;
    const auto distances = [&](SurfacePoint Contact::*edge) {
        std::vector<std::uint32_t> seeds;
        for (const Contact& contact : outline.contacts)
            for (std::size_t k = 0; k < 3; ++k)
                if ((contact.*edge).weights[k] > least_weight) seeds.push_back((contact.*edge).vertices[k]);
        return geodesic_distances(face.at, face.skin, seeds);
    };
    outline.from_upper = distances(&Contact::upper);
    outline.from_lower = distances(&Contact::lower);
}

} // namespace

bool measure_skin(Anatomy& face, const FlatRig& rig, const Landmarks& marks) {
    constexpr float highest_mouth = -0.2F;
    if (!face.chin) return false;
    place_in_frame(face, rig);
    face.mesh = welded_mesh(face.at, rig.triangles, face.welding);
    face.skin_island = face.mesh.island_of[*face.chin];
    cut_out_skin(face);
    if (!settle_outlines(face, marks) || !centre_on_eyes(face, rig.positions)) return false;
    place_in_frame(face, rig);
    face.mouth = face.middle_of(face.lips.middle());
    if (!(face.mouth.y < highest_mouth)) return false;
    for (Island& island : face.mesh.islands) island.bounds = bounds_of(face.at, island.vertices);
    for (Eye& eye : face.eyes) part_white_from_ball(face, eye);
    const FrontView skin(face.at, face.skin);
    if (!find_profile(face, skin, marks)) return false;
    find_normals(face, skin);
    find_depths(face);
    for (Outline* outline : face.outlines()) find_edge_distances(*outline, face);
    return true;
}

bool is_in_mouth(const Anatomy& face, std::uint32_t vertex) {
    constexpr float detour = 0.15F; // From the line of the lips to the nearest skin that shows.
    const float from_lips = face.lips.distance_of(vertex);
    return face.depths[vertex] > 0 && from_lips < face.depths[vertex] + detour;
}

Landmarks landmarks_of(const Anatomy& face) {
    Landmarks landmarks{{"noseTip", face.nose_tip}, {"chin", face.chin_tip}};
    for (std::size_t o = 0; o < outline_names.size(); ++o) {
        const std::array<Vec3, 4> marks = marks_of(face, *face.outlines()[o]);
        for (std::size_t i = 0; i < marks.size(); ++i) landmarks[outline_names[o][i]] = marks[i];
    }
    for (auto& [name, place] : landmarks) place = face.frame.to_world(place);
    return landmarks;
}

} // namespace morphkit
