#include "face/measure/exposure.hpp"

#include <algorithm>

#include "base/geometry/statistics.hpp"
#include "face/measure/suspect_tiles.hpp"
#include "face/portrait.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit {
namespace {

/// About 0.8 mm on a life-size head for the mouth, and half of that for an eye.
constexpr std::uint32_t exposure_px = SuspectTiles::side_px;
/// A cover further behind a part than this is its backdrop, as the far cheek is through an open mouth.
constexpr float deepest_cover = 0.15F;
/// Where a surface is seen edge-on, as at a silhouette, what lies before it has not come through it.
constexpr float least_facing = 0.35F;
/// Narrower patches are lost in lashes and shadows.
constexpr float least_eye_patch = 0.025F, least_tooth_patch = 0.03F, least_skin_patch = 0.12F;

/// The triangles of these tissues within `reach` of a place in face space.
std::vector<std::uint32_t> triangles_near(const Face& face, std::initializer_list<Tissue> tissues,
                                          Vec3 centre, float reach) {
    std::vector<std::uint8_t> is_near(face.rig.positions.size());
    for (std::size_t v = 0; v < is_near.size(); ++v)
        is_near[v] = std::ranges::find(tissues, face.anatomy->tissues[v]) != tissues.end() &&
                     length(face.anatomy->frame.to_face(face.rig.positions[v]) - centre) < reach;
    return triangles_where(face.rig.triangles, [&](std::uint32_t v) { return is_near[v] != 0; });
}

/// A cornea or a wet film is clear, and may stand through a lid unseen.
std::vector<std::uint32_t> opaque_ball(const Face& face, const Eye& eye) {
    const std::vector<bool> is_clear = blended_materials(*face.asset);
    std::vector<std::uint32_t> all, opaque;
    for (std::size_t t = 0; t < face.rig.triangle_materials.size(); ++t) {
        const std::span corners(&face.rig.triangles[3 * t], 3);
        if (face.anatomy->tissues[corners[0]] != Tissue::eyeball ||
            !std::ranges::binary_search(eye.ball, corners[0]))
            continue;
        all.insert(all.end(), corners.begin(), corners.end());
        if (const int material = face.rig.triangle_materials[t]; material == none || !is_clear[material])
            opaque.insert(opaque.end(), corners.begin(), corners.end());
    }
    return opaque.empty() ? all : opaque;
}

/// Whether a vertex lies behind what the view shows, at rest.
bool is_behind(const Face& face, const FrontView& view, std::uint32_t vertex, float by) {
    const Vec3 at = face.anatomy->frame.to_face(face.rig.positions[vertex]);
    const auto seen = view.look(at.x, at.y);
    return seen && seen->z > at.z + by;
}

/// Whether the skin's triangles run the usual way round, going by the skin just below a place.
bool faces_outward(const FrontView& skin, Vec3 above) {
    constexpr float below = 0.3F;
    const auto seen = skin.look(above.x + off_midline, above.y - below);
    return !seen || seen->is_front;
}

} // namespace

ExposureGauge::ExposureGauge(const Anatomy& anatomy, Vec3 centre, float extent, float least_width)
    : framing_(framing_on(anatomy.frame, centre, extent)), eye_distance_(anatomy.frame.eye_distance),
      least_width_(least_width) {}

void ExposureGauge::set_triangles(std::vector<std::uint32_t> inner, std::vector<std::uint32_t> cover) {
    inner_ = std::move(inner);
    cover_ = std::move(cover);
    constexpr std::uint32_t unused = ~0U;
    std::vector<std::uint32_t> numbers;
    for (std::vector<std::uint32_t>* triangles : {&inner_, &cover_})
        for (std::uint32_t& v : *triangles) {
            if (v >= numbers.size()) numbers.resize(v + 1, unused);
            if (numbers[v] == unused) {
                numbers[v] = static_cast<std::uint32_t>(vertices_.size());
                vertices_.push_back(v);
            }
            v = numbers[v];
        }
}

ExposureGauge ExposureGauge::eyeball_through_lids(const Face& face, const Eye& eye) {
    constexpr float extent = 1, reach = 0.9F;
    const Anatomy& anatomy = *face.anatomy;
    ExposureGauge gauge(anatomy, eye.centre, extent, least_eye_patch);
    const std::vector<std::uint32_t> ball = opaque_ball(face, eye),
                                     skin = triangles_near(face, {Tissue::skin}, eye.centre, reach);
    const FrontView resting_ball(anatomy.frame, face.rig.positions, ball);
    const Facing outward =
        faces_outward({anatomy.frame, face.rig.positions, skin}, eye.centre) ? Facing::front : Facing::back;
    // The lining of the socket, and a lid's rim that curls under, lie behind the ball even at rest.
    const auto is_lining = [&](std::uint32_t v) { return is_behind(face, resting_ball, v, 0); };
    for (std::size_t i = 0; i < skin.size(); i += 3)
        gauge.facings_.push_back(std::any_of(&skin[i], &skin[i] + 3, is_lining) ? Facing::ignored : outward);
    gauge.set_triangles(ball, skin);
    return gauge;
}

ExposureGauge ExposureGauge::teeth_through_skin(const Face& face, bool with_lining) {
    constexpr float extent = 2, reach = 1.5F, hidden_by = 0.01F, rim_height = 0.04F;
    constexpr Vec3 toward_open_jaw{0, -0.3F, -0.2F};
    const Anatomy& anatomy = *face.anatomy;
    const Vec3 centre = anatomy.mouth + toward_open_jaw;
    ExposureGauge gauge(anatomy, centre, extent, least_tooth_patch);
    const std::vector<std::uint32_t> skin = triangles_near(face, {Tissue::skin}, centre, reach);
    const FrontView at_rest(anatomy.frame, face.rig.positions, skin);
    const Facing outward = faces_outward(at_rest, anatomy.mouth) ? Facing::front : Facing::back;
    std::vector<Vec3> rim{anatomy.frame.to_world(anatomy.mouth)};
    for (const Contact& lips : anatomy.lips.contacts)
        rim.insert(rim.end(), {lips.upper.in(face.rig.positions), lips.lower.in(face.rig.positions)});
    std::vector<bool> is_known(face.rig.positions.size()), is_rim(is_known.size());
    for (const std::uint32_t v : skin) {
        if (is_known[v]) continue;
        is_known[v] = true;
        is_rim[v] = is_behind(face, at_rest, v, hidden_by) || std::ranges::any_of(rim, [&](Vec3 edge) {
                        return length(edge - face.rig.positions[v]) < rim_height * anatomy.frame.eye_distance;
                    });
    }
    for (std::size_t i = 0; i < skin.size(); i += 3)
        gauge.facings_.push_back(
            std::count_if(&skin[i], &skin[i] + 3, [&](std::uint32_t v) { return is_rim[v]; }) >= 2
                ? Facing::ignored
                : outward);
    gauge.set_triangles(
        with_lining
            ? triangles_near(face, {Tissue::upper_teeth, Tissue::lower_teeth, Tissue::tongue, Tissue::cavity},
                             centre, reach)
            : triangles_near(face, {Tissue::upper_teeth, Tissue::lower_teeth}, centre, reach),
        skin);
    return gauge;
}

ExposureGauge ExposureGauge::skin_through(const Face& face, const Attachment& attachment) {
    constexpr float extent = 3, reach = 2.2F;
    const Anatomy& anatomy = *face.anatomy;
    const Vec3 centre = anatomy.frame.to_face(bounds_of(face.rig.positions, attachment.vertices).centre());
    ExposureGauge gauge(anatomy, centre, extent, least_skin_patch);
    const std::vector<std::uint32_t> skin = triangles_near(face, {Tissue::skin}, centre, reach),
                                     hair = triangles_where(face.rig.triangles, [&](std::uint32_t v) {
                                         return std::ranges::binary_search(attachment.vertices, v);
                                     });
    const TriangleTree surface(face.rig.positions, skin);
    const bool is_outward = faces_outward({anatomy.frame, face.rig.positions, skin}, anatomy.mouth);
    for (std::size_t i = 0; i < hair.size(); i += 3) {
        const std::vector<Vec3>& at = face.rig.positions;
        const auto under = surface.closest((at[hair[i]] + at[hair[i + 1]] + at[hair[i + 2]]) / 3);
        gauge.facings_.push_back(under && under->is_front == is_outward ? Facing::both : Facing::ignored);
    }
    gauge.set_triangles(skin, hair);
    return gauge;
}

Exposure ExposureGauge::seen_from(double view_deg, std::span<const Vec3> posed) const {
    const Camera camera = camera_for(turned_by(framing_, view_deg), View::front);
    const float pixel = camera.extent / exposure_px / eye_distance_;
    std::vector<Vec3> points;
    points.reserve(vertices_.size());
    for (const std::uint32_t v : vertices_) points.push_back(camera.project(posed[v], exposure_px));
    // Rows run down, so this is above zero for a triangle that faces the viewer.
    const auto facing_of = [&](const std::uint32_t* corners) {
        return -normalized(
                    cross(points[corners[1]] - points[corners[0]], points[corners[2]] - points[corners[0]]))
                    .z;
    };
    const auto cover_facing = [&](std::size_t t) {
        if (facings_[t] == Facing::ignored) return 0.0F;
        const float facing = facing_of(&cover_[3 * t]);
        return facings_[t] == Facing::front  ? facing
               : facings_[t] == Facing::back ? -facing
                                             : std::abs(facing);
    };
    Exposure seen{.view_deg = view_deg};
    SuspectTiles tiles(points, inner_, cover_);
    if (!tiles.find([&](std::size_t t) { return cover_facing(t) >= least_facing; })) return seen;
    thread_local Coverage inner(exposure_px), cover(exposure_px);
    const std::vector<std::uint32_t> samples = tiles.draw(inner, cover);
    std::size_t count = 0;
    for (const std::uint32_t at : samples) {
        const std::uint32_t behind = cover.triangles[at];
        if (behind == no_triangle || inner.triangles[at] == no_triangle) continue;
        const float lead = (inner.depths[at] - cover.depths[at]) * pixel;
        if (!(lead > 0 && lead < deepest_cover)) continue;
        const float toward = cover_facing(behind);
        if (toward < least_facing || std::abs(facing_of(&inner_[3 * inner.triangles[at]])) < least_facing)
            continue;
        ++count;
        if (lead * toward <= seen.size) continue;
        seen.size = lead * toward;
        const std::uint32_t column = at % exposure_px, row = at / exposure_px;
        seen.place = camera.centre + (camera.right * (float(column) + 0.5F - exposure_px / 2.0F) +
                                      camera.up * (exposure_px / 2.0F - float(row) - 0.5F) +
                                      camera.toward_viewer * inner.depths[at]) *
                                         (pixel * eye_distance_);
    }
    seen.width = std::sqrt(static_cast<float>(count)) * pixel;
    return seen;
}

Exposure ExposureGauge::operator()(std::span<const Vec3> posed) const {
    // The front is the clearest view of a fault, unless another shows much more.
    constexpr float much_more = 1.3F;
    Exposure widest;
    if (!has_parts()) return widest;
    for (const double view_deg : {0.0, three_quarter_deg, -three_quarter_deg})
        if (const Exposure seen = seen_from(view_deg, posed);
            seen.width > least_width_ && seen.width > much_more * widest.width)
            widest = seen;
    return widest;
}

} // namespace morphkit
