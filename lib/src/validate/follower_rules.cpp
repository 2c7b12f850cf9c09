// Rules for the parts that must go along with the skin or the jaw, or stay behind.
#include <algorithm>

#include "core/fail.hpp"
#include "deform/surface_binding.hpp"
#include "face/joints.hpp"
#include "geometry/transform.hpp"
#include "validate/describe.hpp"
#include "validate/measures.hpp"

namespace morphkit {
namespace {

/// Teeth that outrun the chin by this much were given the motion twice.
constexpr double most_of_chin_travel = 1.7;

double chin_travel_mm(const Check& check, const FaceShape& shape) {
    return mm_per_metre * length(delta_at(shape.deltas, check.anatomy().chin.value_or(0)));
}

bool moves_chin(const Check& check, const FaceShape& shape) {
    return check.anatomy().chin && chin_travel_mm(check, shape) > check.to_mm(least_travel);
}

/// jawOpen, if it moves the chin far enough to hold other parts against.
const FaceShape* need_jaw(Check& check) {
    const FaceShape* open = check.need("jawOpen");
    if (open == nullptr || moves_chin(check, *open)) return open;
    check.skip("jawOpen hardly moves the chin");
    return nullptr;
}

/// A part with a joint of its own is that joint's to move, unless its mesh was given jawOpen to do it.
bool is_left_to_joint(const Check& check, int joint, std::span<const SurfacePoint> points) {
    const FaceShapes& shapes = check.face.shapes;
    if (joint == none) return false;
    if (is_jaw_on_joint(check.anatomy(), shapes)) return true;
    const int mesh = part_of(check.face.rig, points[0].vertices[0]).mesh;
    const auto moves_it = [&](const char* name) {
        return moves_chin(check, shapes[name]) &&
               share_of_chin_travel(check.anatomy(), shapes[name].deltas, points) > 0.05;
    };
    if (std::ranges::any_of(std::array{"jawOpen", "jawForward", "jawLeft", "jawRight"}, moves_it))
        return false;
    const std::vector<ShapeSource>& sources = shapes["jawOpen"].sources;
    return joint != check.anatomy().jaw_joint ||
           std::ranges::find(sources, mesh, &ShapeSource::mesh) == sources.end();
}

Finding& report_travel(Check& check, const FaceShape& shape, std::string_view mover,
                       std::span<const SurfacePoint> points) {
    const double share = share_of_chin_travel(check.anatomy(), shape.deltas, points),
                 chin_mm = chin_travel_mm(check, shape);
    return check.report(shape,
                        fmt::format("the {} {:.1f} mm under {}; the chin moves {:.1f} mm", mover,
                                    share * chin_mm + 0.0, shape.name(), chin_mm),
                        share, points[points.size() / 2].nearest_vertex());
}

/// Returns whether the part could be measured and follows jawOpen.
bool check_follows_jaw(Check& check, std::string_view name, std::string_view verb, int joint,
                       std::span<const SurfacePoint> points) {
    if (is_left_to_joint(check, joint, points)) {
        check
            .inform(fmt::format("the joint \"{}\" drives the {}; jawOpen does not",
                                node_name(*check.face.asset, joint), name))
            .shape = "jawOpen";
        return false;
    }
    const FaceShape* open = need_jaw(check);
    if (open == nullptr) return false;
    const double share = share_of_chin_travel(check.anatomy(), open->deltas, points);
    if (share >= check.limit() && share <= most_of_chin_travel) return true;
    Finding& finding = report_travel(check, *open, fmt::format("{} {}", name, verb), points);
    if (share > most_of_chin_travel)
        finding.limit = most_of_chin_travel;
    else
        finding.remedy =
            fmt::format("Give the {} of \"{}\" the jaw's motion under jawOpen, or run: morphkit fix --unsafe",
                        name, finding.part);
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
    for (const char* name : {"jawForward", "jawLeft", "jawRight"}) {
        const FaceShape& shape = check.face.shapes[name];
        if (check.can_judge(shape) && moves_chin(check, shape) &&
            share_of_chin_travel(check.anatomy(), shape.deltas, teeth) < check.limit() / 2) {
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
        if (shape->standard->group == ShapeGroup::jaw && moves_chin(check, *shape) &&
            std::abs(share_of_chin_travel(check.anatomy(), shape->deltas, teeth)) > check.limit())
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

struct Lag : Following {
    const Attachment* attachment = nullptr;
    const FaceShape* shape = nullptr;
};

void check_attachments(Check& check) {
    std::map<const FaceShape*, Lag> worst_of_shape;
    const std::vector<const FaceShape*> shapes = check.shapes_to_judge();
    for (const Attachment& attachment : check.anatomy().attachments) {
        const std::vector<BoundVertex> bindings = bind_to_skin(check.face.rig, check.anatomy(), attachment);
        std::vector<Lag> lagging;
        std::size_t followed = 0;
        for (const FaceShape* shape : shapes) {
            const Lag following{measure_following(bindings, shape->deltas), &attachment, shape};
            if (following.skin_mm < check.to_mm(least_travel)) continue;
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
}

} // namespace

std::vector<Rule> follower_rules() {
    using enum Severity;
    using enum Rule::Unit;
    constexpr auto effects = Rule::Stage::effects;
    return {
        {"teeth/follow-jaw", error, effects, check_lower_teeth, "The lower teeth do not follow the jaw",
         "The limit is the least share of the chin's travel that the front teeth must make under jawOpen; "
         "more than 1.7 times it fails too. "
         "The other jaw shapes warn, at half the limit. Teeth that a joint drives, and a rig with none, are "
         "only noted as info.",
         "Move the lower teeth rigidly with the jaw, or run: morphkit fix --unsafe", ratio, 0.45},
        {"teeth/upper-moves", warning, effects, check_upper_teeth, "The upper teeth move with the jaw",
         "They belong to the skull. The limit is a share of the chin's travel.",
         "Take the upper teeth out of the jaw shapes, or run: morphkit fix --unsafe", ratio, 0.1},
        {"tongue/follow-jaw", error, effects, check_tongue, "The tongue does not follow the jaw",
         "The limit is the least share of the chin's travel that the front of the tongue must make under "
         "jawOpen. A tongue that a joint drives, and a rig with none, are only noted as info.",
         "Move the tongue with the jaw, or run: morphkit fix --unsafe", ratio, 0.15},
        {"tongue/out", warning, effects, check_tongue_out, "tongueOut does not get the tongue out",
         "The limit is on how far its tip stays behind the line where the lips meet.",
         "Push the tip past the lips.", eye_distances, 0.03},
        {"part/follow", warning, effects, check_attachments, "Lashes, brows or a beard stay behind",
         "The limit is the least share of the skin's motion that the roots of an attachment must make. Each "
         "attachment is reported for its two worst shapes, or for one if it follows none.",
         "Give that mesh the shapes of the skin under it, or run: morphkit fix --unsafe", ratio, 0.35},
    };
}

} // namespace morphkit
