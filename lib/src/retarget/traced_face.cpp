#include "retarget/traced_face.hpp"

#include "geometry/near_seams.hpp"
#include "retarget/outlines.hpp"

namespace morphkit {
namespace {

/// A given landmark this near to the one found confirms it, and the traced outline is kept.
/// A person clicks no more exactly than this, and the tracing does.
constexpr float agreement = 0.04F;

std::array<Vec3, 4> marks_of(const TracedFace& face, const Outline& outline) {
    return {face.middle_of(outline.contacts.front()), face.middle_of(outline.contacts.back()),
            outline.middle().upper.in(face.at), outline.middle().lower.in(face.at)};
}

void set_frame(TracedFace& face, const FlatRig& rig, const FaceFrame& frame) {
    face.frame = frame;
    face.at.clear();
    for (const Vec3 position : rig.positions) face.at.push_back(frame.to_face(position));
}

void cut_out_skin(TracedFace& face) {
    face.skin = triangles_where(face.figure.pieces[face.skin_piece].triangles, [&](std::uint32_t v) {
        return std::abs(face.at[v].x) < 2.5F && std::abs(face.at[v].y + 0.5F) < 3.5F &&
               std::abs(face.at[v].z) < 4;
    });
    face.skin_vertices = face.skin;
    std::ranges::sort(face.skin_vertices);
    face.skin_vertices.erase(std::unique(face.skin_vertices.begin(), face.skin_vertices.end()),
                             face.skin_vertices.end());
}

/// Keeps what was traced unless a landmark contradicts it. `usual` stands in where nothing was traced.
void settle(Outline& outline, const TracedFace& face, const TriangleTree& skin, std::array<Vec3, 4> usual,
            const std::array<const char*, 4>& names, const Landmarks& given) {
    outline.is_open = !outline.contacts.empty();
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

/// The depth of the skin around a place that may itself be a hole.
std::optional<Vec3> on_surface(const TriangleTree& skin, float x, float y) {
    // The second reach clears the eye of a cartoon.
    for (const float reach : {0.2F, 0.36F}) {
        float sum = 0, count = 0;
        for (const float rise : {-reach, reach})
            if (const auto seen = seen_at(skin, x + 0.001F, y + rise); seen && z_of(*seen) > -1) {
                sum += z_of(*seen);
                ++count;
            }
        if (count > 0) return Vec3{x, y, sum / count};
    }
    return std::nullopt;
}

bool find_outlines(TracedFace& face, float mouth_y, const Landmarks& given) {
    const TriangleTree skin(face.at, face.skin);
    const auto usual = [](Vec3 centre, float half_width, float half_height) {
        return std::array{centre - Vec3{half_width, 0, 0.05F}, centre + Vec3{half_width, 0, -0.05F},
                          centre + Vec3{0, half_height, 0}, centre - Vec3{0, half_height, 0}};
    };
    for (std::size_t side = 0; side < 2; ++side) {
        const auto eye = on_surface(skin, side == 0 ? 0.5F : -0.5F, 0);
        if (!eye) return false;
        face.balls[side] = find_eyeball(face, *eye);
        face.lids[side].contacts = trace_lids(face, skin, face.balls[side], *eye);
        settle(face.lids[side], face, skin, usual(*eye, 0.21F, 0.07F), outline_names[side], given);
    }
    const auto mouth = on_surface(skin, 0, mouth_y);
    if (!mouth) return false;
    face.lips.contacts = trace_lips(face, skin, mouth_y);
    settle(face.lips, face, skin, usual(*mouth, 0.38F, 0), outline_names[2], given);
    return std::ranges::none_of(face.outlines(),
                                [](const Outline* outline) { return outline->contacts.empty(); });
}

/// Puts the origin between the eyes, and the symmetry plane square to the line that joins them.
bool centre_on_eyes(TracedFace& face, const FlatRig& rig) {
    /// The sine of a tilt that is the face's own asymmetry rather than its pose.
    constexpr float natural_tilt = 0.04F;
    const auto centre = [&](const Outline& lids) {
        const std::array<Vec3, 4> marks = marks_of(face, lids);
        return face.frame.to_world((marks[2] + marks[3]) / 2);
    };
    const FaceFrame old = face.frame;
    FaceFrame frame = old;
    const Vec3 left = centre(face.lids[0]), right = centre(face.lids[1]);
    frame.origin = (left + right) / 2;
    frame.eye_distance = length(left - right);
    if (!(frame.eye_distance > old.eye_distance / 3)) return false;
    if (length(cross(normalized(left - right), frame.left)) > natural_tilt) {
        frame.left = normalized(left - right);
        frame.forward = normalized(cross(frame.left, frame.up));
        frame.up = cross(frame.forward, frame.left);
    }
    set_frame(face, rig, frame);
    for (Eyeball& ball : face.balls)
        ball.sphere = {frame.to_face(old.to_world(ball.sphere.centre)),
                       ball.sphere.radius * old.eye_distance / frame.eye_distance};
    return true;
}

/// Where the midline stands out furthest in a direction, between two heights.
std::optional<Vec3> furthest_on_profile(const TriangleTree& skin, float top, float bottom, Vec3 direction) {
    constexpr int steps = 200;
    std::optional<Vec3> best;
    for (int i = 0; i <= steps; ++i) {
        const float y = top + (bottom - top) * static_cast<float>(i) / steps;
        const auto seen = seen_at(skin, 0.001F, y);
        if (!seen || z_of(*seen) < -0.7F) continue;
        if (const Vec3 place{0, y, z_of(*seen)}; !best || dot(place - *best, direction) > 0) best = place;
    }
    return best;
}

bool find_profile(TracedFace& face, const TriangleTree& skin, const Landmarks& given) {
    const float mouth_y = face.mouth().y;
    const auto mark = [&](const char* name, std::optional<Vec3> found) {
        if (!given.contains(name)) return found;
        const Vec3 place = face.frame.to_face(given.at(name));
        return found && length(place - *found) < agreement ? found : place;
    };
    const auto tip =
        mark("noseTip", furthest_on_profile(skin, 0.2F * mouth_y, 0.75F * mouth_y, {0, -0.15F, 1}));
    const auto chin = mark("chin", furthest_on_profile(skin, 1.25F * mouth_y, 1.9F * mouth_y, {0, -1, 1}));
    if (!tip || !chin) return false;
    face.nose_tip = *tip;
    face.chin = *chin;
    face.nose_base =
        furthest_on_profile(skin, tip->y, (tip->y + 2 * mouth_y) / 3, {0, 0.6F, -1}).value_or(*tip);
    return true;
}

void find_normals(TracedFace& face, const TriangleTree& skin) {
    const auto brow = seen_at(skin, 0.001F, face.nose_tip.y);
    if (brow && !brow->is_front)
        for (std::size_t i = 0; i < face.skin.size(); i += 3) std::swap(face.skin[i], face.skin[i + 1]);
    face.normals = vertex_areas(face.at, face.skin);
    for (Vec3& normal : face.normals) {
        face.areas.push_back(length(normal));
        normal = normalized(normal);
    }
}

bool is_behind_lips(const TracedFace& face, Vec3 at) {
    const Contact* nearest = &*std::ranges::min_element(face.lips.contacts, {}, [&](const Contact& contact) {
        return std::abs(face.middle_of(contact).x - at.x);
    });
    const Vec3 arm = at - face.middle_of(*nearest);
    return std::abs(arm.x) < 0.03F && std::abs(arm.y) < 0.25F && arm.z < -0.12F && at.z > -1.5F;
}

void find_depths(TracedFace& face) {
    std::vector<std::uint32_t> cover = face.skin, showing;
    for (const Eyeball& ball : face.balls)
        cover.insert(cover.end(), ball.triangles.begin(), ball.triangles.end());
    const TriangleTree tree(face.at, cover);
    for (const std::uint32_t v : face.skin_vertices) {
        const Vec3 at = face.at[v], normal = face.normals[v];
        const auto is_clear = [&](Vec3 way) { return !tree.cast(at + normal * 0.002F + way * 0.002F, way); };
        // What faces backward inside the head may still see out, through the neck or an open back.
        const bool is_inside = std::abs(at.x) < 0.85F && at.y < 0.4F && at.y > face.chin.y + 0.15F &&
                               at.z > -1.2F && normal.z < -0.2F;
        if (!is_inside && !is_behind_lips(face, at) &&
            (is_clear(normal) || (normal.z > 0 && is_clear({0, 0, 1}))))
            showing.push_back(v);
    }
    face.depths = distances_along(face.at, face.skin, showing);
}

void find_edge_distances(Outline& outline, const TracedFace& face) {
    const auto distances = [&](SurfacePoint Contact::*edge) {
        std::vector<std::uint32_t> seeds;
        for (const Contact& contact : outline.contacts)
            for (std::size_t k = 0; k < 3; ++k)
                if ((contact.*edge).weights[k] > 0.2F) seeds.push_back((contact.*edge).vertices[k]);
        return distances_along(face.at, face.skin, seeds);
    };
    outline.from_upper = distances(&Contact::upper);
    outline.from_lower = distances(&Contact::lower);
}

/// Lips that end in two open edges on one line look like a seam. This leaves such seams open.
Figure with_lips_unsewn(const FlatRig& rig, const TracedFace& face) {
    std::vector<Seam> seams = find_near_seams(rig.positions, rig.triangles);
    std::erase_if(seams, [&](const Seam& seam) {
        const Vec3 a = face.at[seam.here[0]] - face.mouth(), b = face.at[seam.here[1]] - face.mouth();
        return std::abs(a.x) < 0.6F && std::abs(a.y) < 0.2F && a.z > -0.4F &&
               std::abs(a.x - b.x) > std::abs(a.y - b.y);
    });
    return figure_of(rig, weld_seams(seams, rig.positions.size()));
}

std::optional<TracedFace> outlined_face(const FlatRig& rig, Figure figure, const Placement& placement,
                                        const Landmarks& given) {
    TracedFace face{.figure = std::move(figure), .skin_piece = placement.skin_piece};
    set_frame(face, rig, placement.frame);
    cut_out_skin(face);
    if (!find_outlines(face, placement.mouth_y, given)) return std::nullopt;
    return face;
}

} // namespace

std::optional<TracedFace> measure_face(const FlatRig& rig, Figure figure, const Placement& placement,
                                       const Landmarks& given) {
    std::optional<TracedFace> face = outlined_face(rig, std::move(figure), placement, given);
    if (face && !face->lips.is_open) {
        Figure unsewn = with_lips_unsewn(rig, *face);
        Placement again = placement;
        again.skin_piece = unsewn.piece_of[face->lids[0].middle().upper.vertices[0]];
        if (auto other = outlined_face(rig, std::move(unsewn), again, given); other && other->lips.is_open)
            face = std::move(other);
    }
    if (!face || !centre_on_eyes(*face, rig) || !(face->mouth().y < -0.2F)) return std::nullopt;
    const TriangleTree skin(face->at, face->skin);
    if (!find_profile(*face, skin, given)) return std::nullopt;
    find_normals(*face, skin);
    find_depths(*face);
    for (Outline* outline : {&face->lids.front(), &face->lids.back(), &face->lips})
        find_edge_distances(*outline, *face);
    return face;
}

Landmarks landmarks_of(const TracedFace& face) {
    Landmarks landmarks{{"noseTip", face.nose_tip}, {"chin", face.chin}};
    for (std::size_t o = 0; o < outline_names.size(); ++o) {
        const std::array<Vec3, 4> marks = marks_of(face, *face.outlines()[o]);
        for (std::size_t i = 0; i < marks.size(); ++i) landmarks[outline_names[o][i]] = marks[i];
    }
    for (auto& [name, place] : landmarks) place = face.frame.to_world(place);
    return landmarks;
}

} // namespace morphkit
