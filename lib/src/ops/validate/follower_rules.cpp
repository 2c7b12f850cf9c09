// Rules for the parts that must go along with the skin or the jaw, or stay behind.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/deform/surface_binding.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/vrm.hpp"
#include "ops/validate/describe.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

/// Teeth that outrun both the chin and the lower lip by this much were given the motion twice.
constexpr double most_of_jaw_travel = 1.7;

double jaw_travel_mm(const Check& check, const FaceShape& shape) {
    return mm_per_metre * length(jaw_travel(check.anatomy(), shape.deltas).mean());
}

/// A viseme may part the lips over a still jaw, so there the chin must move.
bool moves_jaw(const Check& check, const FaceShape& shape) {
    const JawTravel travel = jaw_travel(check.anatomy(), shape.deltas);
    const Vec3 way = shape.standard->group == ShapeGroup::visemes ? travel.chin : travel.mean();
    return mm_per_metre * length(way) > check.to_mm(least_travel);
}

/// The shape that opens the mouth, if it moves the jaw far enough to hold other parts against.
const FaceShape* need_jaw(Check& check) {
    const FaceShape* open = check.need(opening_shape(check.face).name());
    if (open == nullptr || moves_jaw(check, *open)) return open;
    check.skip(open->name() + " hardly moves the jaw");
    return nullptr;
}

/// A part with a joint of its own is that joint's to move, unless its mesh was given jawOpen to do it.
bool is_left_to_joint(const Check& check, int joint, std::span<const SurfacePoint> points) {
    const FaceShapes& shapes = check.face.shapes;
    if (joint == none) return false;
    if (is_jaw_on_joint(check.anatomy(), shapes)) return true;
    const int mesh = part_of(check.face.rig, points[0].vertices[0]).mesh;
    const auto moves_it = [&](const char* name) {
        return moves_jaw(check, shapes[name]) &&
               share_of_jaw_travel(check.anatomy(), shapes[name].deltas, points) > 0.05;
    };
    if (std::ranges::any_of(std::array{"jawOpen", "jawForward", "jawLeft", "jawRight", "viseme_aa"},
                            moves_it))
        return false;
    const std::vector<ShapeSource>& sources = opening_shape(check.face).sources;
    return joint != check.anatomy().jaw_joint ||
           std::ranges::find(sources, mesh, &ShapeSource::mesh) == sources.end();
}

Finding& report_travel(Check& check, const FaceShape& shape, std::string_view mover,
                       std::span<const SurfacePoint> points) {
    const double share = share_of_jaw_travel(check.anatomy(), shape.deltas, points),
                 jaw_mm = jaw_travel_mm(check, shape);
    return check.report(shape,
                        fmt::format("the {} {:.1f} mm under {}; the jaw moves {:.1f} mm", mover,
                                    share * jaw_mm + 0.0, shape.name(), jaw_mm),
                        share, points[points.size() / 2].nearest_vertex());
}

/// Returns whether the part could be measured and follows jawOpen.
bool check_follows_jaw(Check& check, std::string_view name, std::string_view verb, int joint,
                       std::span<const SurfacePoint> points) {
    if (is_left_to_joint(check, joint, points)) {
        const std::string opener = opening_shape(check.face).name();
        check
            .inform(fmt::format("the joint \"{}\" drives the {}; {} does not",
                                node_name(*check.face.asset, joint), name, opener))
            .shape = opener;
        return false;
    }
    const FaceShape* open = need_jaw(check);
    if (open == nullptr) return false;
    const double share = share_of_jaw_travel(check.anatomy(), open->deltas, points);
    const JawTravel travel = jaw_travel(check.anatomy(), open->deltas);
    const double most = most_of_jaw_travel * travel.most() / length(travel.mean());
    if (share >= check.limit() && share <= most) return true;
    Finding& finding = report_travel(check, *open, fmt::format("{} {}", name, verb), points);
    if (share > most)
        finding.limit = std::round(100 * most) / 100;
    else
        finding.remedy =
            fmt::format("Give the {} of \"{}\" the jaw's motion under {}.", name, finding.part, open->name());
    return false;
}

void check_lower_teeth(Check& check) {
    const std::vector<SurfacePoint>& teeth = check.anatomy().lower_incisors;
    if (teeth.empty()) {
        check.inform(front_of_tongue(check.face).empty() ? "no lower teeth and no tongue were found"
                                                         : "no lower teeth were found");
        return check.skip("no lower teeth were found");
    }
    if (!check_follows_jaw(check, "lower teeth", "move", check.anatomy().teeth_joint, teeth)) return;
    for (const FaceShape* viseme : check.shapes_to_judge()) {
        // A small drop of the chin may be the lips' doing, though less so in a vowel.
        const bool is_vowel = matches_glob(viseme->name(), "viseme_?");
        const float open_travel = (is_vowel ? 0.06F : 0.1F) * check.anatomy().frame.eye_distance;
        const bool is_open =
            viseme->standard->group == ShapeGroup::visemes && viseme != &opening_shape(check.face) &&
            -dot(check.anatomy().frame.up, jaw_travel(check.anatomy(), viseme->deltas).chin) > open_travel;
        if (is_open && share_of_jaw_travel(check.anatomy(), viseme->deltas, teeth) < check.limit() / 2)
            report_travel(check, *viseme, "lower teeth move", teeth).limit = check.limit() / 2;
    }
    for (const char* name : {"jawForward", "jawLeft", "jawRight"}) {
        const FaceShape& shape = check.face.shapes[name];
        if (check.can_judge(shape) && moves_jaw(check, shape) &&
            share_of_jaw_travel(check.anatomy(), shape.deltas, teeth) < check.limit() / 2) {
            Finding& finding = report_travel(check, shape, "lower teeth move", teeth);
            finding.severity = Severity::warning;
            finding.limit = check.limit() / 2;
        }
    }
}

void check_tongue(Check& check) {
    const std::vector<SurfacePoint> tongue = front_of_tongue(check.face);
    if (tongue.empty()) {
        if (!check.anatomy().lower_incisors.empty()) check.inform("no tongue was found");
        return check.skip("no tongue was found");
    }
    check_follows_jaw(check, "tongue", "moves", check.anatomy().tongue_joint, tongue);
}

void check_upper_teeth(Check& check) {
    const std::vector<SurfacePoint>& teeth = check.anatomy().upper_incisors;
    if (teeth.empty()) return check.skip("no upper teeth were found");
    if (need_jaw(check) == nullptr) return;
    for (const FaceShape* shape : check.shapes_to_judge())
        if (shape->standard->group == ShapeGroup::jaw && moves_jaw(check, *shape) &&
            std::abs(share_of_jaw_travel(check.anatomy(), shape->deltas, teeth)) > check.limit())
            report_travel(check, *shape, "upper teeth move", teeth);
}

void check_tongue_out(Check& check) {
    const FaceShape* out = check.need("tongueOut");
    if (out == nullptr) return;
    const std::vector<std::uint32_t> tongue = vertices_of(check.anatomy(), Tissue::tongue);
    if (tongue.empty()) return check.skip("no tongue was found");
    const auto reach = [&](std::uint32_t v) {
        return check.anatomy().frame.to_face(check.face.rig.positions[v] + delta_at(out->deltas, v)).z;
    };
    const std::uint32_t tip = *std::ranges::max_element(tongue, {}, reach);
    if (const double short_mm = check.to_mm(check.anatomy().mouth.z - reach(tip)); short_mm > check.limit())
        check.report(*out,
                     fmt::format("under tongueOut the tongue stops {:.1f} mm short of the lips", short_mm),
                     short_mm, tip);
}

void check_eyeballs(Check& check) {
    const Inspection& face = check.face;
    std::vector<const FaceShape*> looks = check.shapes_to_judge();
    std::erase_if(looks, [](const FaceShape* shape) { return !is_gaze(*shape->standard); });
    const auto is_still = [&](const Eye& eye) {
        const auto turns_ball = [&](const FaceShape* look) {
            return std::ranges::any_of(eye.ball, [&](std::uint32_t v) {
                return mm_per_metre * length(delta_at(look->deltas, v)) > check.to_mm(least_travel / 10);
            });
        };
        return !eye.ball.empty() && eye.joint == none && std::ranges::none_of(looks, turns_ball);
    };
    if (!looks.empty() && !is_vrm(*face.asset) && std::ranges::any_of(check.anatomy().eyes, is_still))
        check.report("no gaze shape turns the eyeballs, and no joint can");
}

struct Lag : Following {
    const Attachment* attachment = nullptr;
    const FaceShape* shape = nullptr;
};

/// A beard may follow on the whole, and still be swallowed where the skin swells most.
void check_skin_shows(Check& check, const Attachment& beard) {
    const Inspection& face = check.face;
    const ExposureGauge gauge = ExposureGauge::skin_through(face, beard);
    const Exposure at_rest = gauge(face.rig.positions);
    std::vector<const FaceShape*> shapes = check.shapes_to_judge();
    std::erase_if(shapes, [&](const FaceShape* shape) {
        return !is_speech(*shape->standard) || shape->name() == "mouthClose" ||
               check.has_found("part/follow", *shape);
    });
    std::vector<Exposure> seen(shapes.size());
    parallel_for(shapes.size(),
                 [&](std::size_t s) { seen[s] = gauge(displaced(face.rig.positions, shapes[s]->deltas)); });
    const auto widest = std::ranges::max_element(seen, {}, &Exposure::width);
    if (widest == seen.end() || !shows_more(*widest, at_rest)) return;
    const FaceShape& shape = *shapes[widest - seen.begin()];
    Finding& finding =
        check.report(shape, fmt::format("under {} the skin shows through the beard", shape.name()));
    describe_exposure(check, *widest, finding);
    finding.limit = 0;
    finding.part = part_of(face.rig, beard.vertices[0]).name;
}

void check_attachments(Check& check) {
    std::map<const FaceShape*, Lag> worst_of_shape;
    const std::vector<const FaceShape*> shapes = check.shapes_to_judge();
    for (const Attachment& attachment : check.anatomy().attachments) {
        const std::vector<BoundVertex> bindings = bind_to_skin(check.face.rig, check.anatomy(), attachment);
        std::vector<Lag> lagging;
        std::size_t followed = 0;
        for (const FaceShape* shape : shapes) {
            const Lag following{measure_following(bindings, shape->deltas), &attachment, shape};
            if (following.skin_mm < check.to_mm(least_travel) || may_stay(check.face, attachment, *shape))
                continue;
            if (following.share < check.limit())
                lagging.push_back(following);
            else
                ++followed;
        }
        // Riggers skip the small shapes on purpose, and a part that was never rigged is one fault.
        std::ranges::stable_sort(lagging, std::greater{}, &Following::skin_mm);
        lagging.resize(std::min<std::size_t>(lagging.size(), followed == 0 ? 1 : 2));
        for (const Lag& following : lagging)
            if (Lag& worst = worst_of_shape[following.shape]; following.skin_mm > worst.skin_mm)
                worst = following;
    }
    for (const auto& [shape, worst] : worst_of_shape)
        check.report(*shape,
                     fmt::format("under {} the skin moves {:.1f} mm, and the {} on it (\"{}\") {:.1f} mm",
                                 shape->name(), worst.skin_mm, name_of(worst.attachment->kind),
                                 part_of(check.face.rig, worst.vertex).name,
                                 worst.share * worst.skin_mm + 0.0),
                     worst.share, worst.vertex);
    for (const Attachment& attachment : check.anatomy().attachments)
        if (attachment.kind == Attachment::Kind::beard) check_skin_shows(check, attachment);
}

} // namespace

std::vector<Rule> follower_rules() {
    using enum Severity;
    using enum Rule::Unit;
    constexpr auto effects = Rule::Stage::effects;
    return {
        {"teeth/follow-jaw", error, effects, check_lower_teeth, "The lower teeth do not follow the jaw",
         "The limit is the least share of the jaw's travel that the front teeth must make under jawOpen. If "
         "the profile has no jawOpen, viseme_aa is used. The jaw's travel is the mean of the chin's and the "
         "lower lip's. The teeth also fail if they move over 1.7 times as far as the greater of those two. "
         "In other visemes that open the jaw, half the limit applies. In the other jaw shapes, half the "
         "limit applies and it is only a warning. Teeth that a joint drives, and a rig with none, are only "
         "noted as info.",
         "Move the lower teeth rigidly with the jaw.", ratio, 0.45},
        {"teeth/upper-moves", warning, effects, check_upper_teeth, "The upper teeth move with the jaw",
         "The upper teeth belong to the skull. The limit is on how far they move, as a share of the jaw's "
         "travel.",
         "Take the upper teeth out of the jaw shapes.", ratio, 0.1},
        {"tongue/follow-jaw", error, effects, check_tongue, "The tongue does not follow the jaw",
         "The limit is the least share of the jaw's travel that the front of the tongue must make under "
         "jawOpen. A tongue that a joint drives, and a rig with none, are only noted as info.",
         "Move the tongue with the jaw.", ratio, 0.15},
        {"tongue/out", warning, effects, check_tongue_out, "tongueOut does not get the tongue out",
         "The limit is on how far its tip stays behind the line where the lips meet.",
         "Push the tip past the lips.", eye_distances, 0.03},
        {"eye/still", info, effects, check_eyeballs, "Nothing turns the eyeballs",
         "The gaze shapes move only the lids, and the balls have no joint or node to turn about. That is "
         "fine only if the app moves the eyes' texture.",
         "Turn the balls in the gaze shapes, or give each a joint."},
        {"part/follow", warning, effects, check_attachments, "Lashes, brows or a beard stay behind",
         "The roots of a lash, brow or beard must move with the skin. The limit is the least share of the "
         "skin's motion that they must make. Each part is reported for its two worst shapes, or just once if "
         "it follows no shape. A beard is also drawn, and reported for the shape under which most skin shows "
         "through it.",
         "Give that mesh the shapes of the skin under it.", ratio, 0.35},
    };
}

} // namespace morphkit
