#include "face/portrait.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "face/face.hpp"

namespace morphkit {
namespace {

constexpr Vec3 enamel{0.93F, 0.92F, 0.84F}, tongue_red{0.62F, 0.12F, 0.16F}, lining{0.3F, 0.08F, 0.08F};
constexpr Vec3 hair{0.1F, 0.07F, 0.05F};

Vec3 ball_direction(const Anatomy& anatomy, Vec3 point) {
    const Vec3 at = anatomy.frame.to_face(point);
    const std::optional<Sphere>& ball = anatomy.eyes[at.x > 0 ? 0 : 1].sphere;
    return ball ? normalized(at - ball->centre) : Vec3{1, 0, 0};
}

/// Where parts are welded together, a triangle that is mostly inside the mouth is its lining.
Tissue tissue_of(const Anatomy& anatomy, const std::uint32_t* corners) {
    const auto count = [&](Tissue tissue) {
        return std::count_if(corners, corners + 3,
                             [&](std::uint32_t v) { return anatomy.tissues[v] == tissue; });
    };
    if (const Tissue first = anatomy.tissues[corners[0]]; count(first) == 3) return first;
    const auto inside = count(Tissue::cavity) + count(Tissue::tongue) + count(Tissue::upper_teeth) +
                        count(Tissue::lower_teeth);
    return count(Tissue::tongue) == 2 ? Tissue::tongue : inside >= 2 ? Tissue::cavity : Tissue::other;
}

/// Parts with a colour of their own keep it. Those that look like the skin would not be told from it.
void paint_tissues(const FlatRig& rig, const Anatomy& anatomy, Paint& paint) {
    Vec3 skin = clay;
    for (std::size_t t = 0; anatomy.chin && t < paint.triangles.size(); ++t)
        if (rig.triangles[3 * t] == *anatomy.chin || rig.triangles[3 * t + 1] == *anatomy.chin ||
            rig.triangles[3 * t + 2] == *anatomy.chin)
            skin = paint.triangles[t].rgb;
    const bool is_skin_dull = std::max({skin.x, skin.y, skin.z}) - std::min({skin.x, skin.y, skin.z}) < 0.05F;
    for (std::size_t t = 0; t < paint.triangles.size(); ++t) {
        Vec3& colour = paint.triangles[t].rgb;
        const bool is_grey = colour.x == colour.y && colour.y == colour.z;
        if (colour != skin && colour != clay && !(is_grey && is_skin_dull)) continue;
        const std::uint32_t* corners = &rig.triangles[3 * t];
        if (is_skin_dull) colour = clay;
        const Vec3 centre =
            (rig.positions[corners[0]] + rig.positions[corners[1]] + rig.positions[corners[2]]) / 3;
        switch (tissue_of(anatomy, corners)) {
        case Tissue::upper_teeth:
        case Tissue::lower_teeth: colour = enamel; break;
        case Tissue::tongue: colour = tongue_red; break;
        case Tissue::cavity: colour = lining; break;
        case Tissue::eyeball:
            colour = eyeball_colour(ball_direction(anatomy, centre));
            paint.ball_directions.resize(rig.positions.size());
            for (const std::uint32_t v : std::span(corners, 3))
                paint.ball_directions[v] = ball_direction(anatomy, rig.positions[v]);
            break;
        case Tissue::attachment: colour = hair; break;
        case Tissue::skin:
        case Tissue::other: break;
        }
    }
}

/// From above the brows to below an open jaw.
Framing framing_of(const FlatRig& rig, const Anatomy& anatomy) {
    const FaceFrame& frame = anatomy.frame;
    const float chin = anatomy.chin ? frame.to_face(rig.positions[*anatomy.chin]).y : 1.6F * anatomy.mouth.y;
    const float top = 1.02F, bottom = std::min(chin, anatomy.mouth.y) - 0.75F;
    return framing_on(frame, {0, (top + bottom) / 2, -0.4F}, std::max(top - bottom, 2.6F));
}

} // namespace

Framing framing_on(const FaceFrame& frame, Vec3 centre, float extent) {
    return {frame.to_world(centre), extent * frame.eye_distance, frame.up, frame.forward};
}

Portrait portrait_of(const Asset& asset, const FaceHints& hints, bool is_clay) {
    Face face = whole_asset_face(asset, hints, Search::if_needed);
    Portrait portrait{.asset = face.asset,
                      .rig = std::move(face.rig),
                      .anatomy = std::move(face.anatomy),
                      .aliases = hints.aliases};
    const FlatRig& rig = portrait.rig;
    if (rig.triangles.empty()) fail("there are no triangles to draw");
    portrait.paint = (is_clay ? material_paint : engine_paint)(*face.asset, rig);
    portrait.framing = portrait.anatomy ? framing_of(rig, *portrait.anatomy) : frame_motion(rig);
    if (portrait.anatomy) paint_tissues(rig, *portrait.anatomy, portrait.paint);
    return portrait;
}

Paint heat_paint(Paint paint, std::span<const float> values, float hottest) {
    using Stop = std::pair<float, Vec3>;
    constexpr std::array<Stop, 4> ramp{{{0, {0.6F, 0.6F, 0.6F}},
                                        {0.08F, {0.05F, 0.26F, 0.89F}},
                                        {0.55F, {1, 0.69F, 0.03F}},
                                        {1, {0.79F, 0.01F, 0.01F}}}};
    paint.vertices.clear();
    for (const float value : values) {
        const float share = hottest > 0 ? std::min(value / hottest, 1.0F) : 0;
        const auto upper = std::find_if(ramp.begin() + 1, ramp.end() - 1,
                                        [&](const Stop& stop) { return share <= stop.first; });
        const auto lower = upper - 1;
        paint.vertices.push_back(lower->second +
                                 (upper->second - lower->second) *
                                     ((share - lower->first) / (upper->first - lower->first)));
    }
    return paint;
}

} // namespace morphkit
