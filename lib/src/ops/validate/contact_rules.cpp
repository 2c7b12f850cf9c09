// Rules for lids and lips, which must meet, part, and stay outside what they cover.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "face/measure/gaps.hpp"
#include "face/measure/teeth_gauge.hpp"
#include "face/trace/joints.hpp"
#include "ops/validate/describe.hpp"
#include "ops/validate/measures.hpp"

namespace morphkit {
namespace {

/// In eye distances: a smaller opening is too small to measure a share of.
constexpr float least_opening = 0.05F;

/// Calls `measure(eye, blink, posed)` for each eye whose blink can be judged.
template <typename Measure>
void for_each_blink(Check& check, Measure measure) {
    for (const auto& [name, eye] :
         {std::pair{"eyeBlinkLeft", &check.anatomy().eyes[0]}, {"eyeBlinkRight", &check.anatomy().eyes[1]}}) {
        const FaceShape* blink = check.need(name);
        if (blink != nullptr && eye->lids.contacts.empty())
            check.skip(fmt::format("no opening was found between the lids that {} moves", name));
        else if (blink != nullptr)
            measure(*eye, *blink, displaced(check.face.rig.positions, blink->deltas));
    }
}

void check_blink_gaps(Check& check) {
    for_each_blink(check, [&](const Eye& eye, const FaceShape& blink, const std::vector<Vec3>& posed) {
        const Gap gap = lid_gap(check.face.rig, check.anatomy(), eye, posed);
        if (const double size_mm = check.to_mm(gap.size); size_mm > check.limit())
            check.report(blink, fmt::format("{} leaves the lids {:.1f} mm apart", blink.name(), size_mm),
                         size_mm, gap.place);
    });
}

void check_lids_in_eyes(Check& check) {
    for_each_blink(check, [&](const Eye& eye, const FaceShape& blink, const std::vector<Vec3>& posed) {
        if (eye.ball.empty()) return check.skip(fmt::format("no eyeball was found under {}", blink.name()));
        const Gap depth = lid_penetration(check.face.rig, check.anatomy(), eye, posed);
        if (const double size_mm = check.to_mm(depth.size); size_mm > check.limit())
            check.report(
                blink,
                fmt::format("under {} the eyeball stands {:.1f} mm through the lid", blink.name(), size_mm),
                size_mm, depth.place);
    });
}

Gap lip_gap_under(const Check& check, std::initializer_list<const Shape*> shapes) {
    std::vector<Vec3> posed = check.face.rig.positions;
    for (const Shape* shape : shapes) posed = displaced(std::move(posed), *shape);
    return lip_gap(check.face.rig, check.anatomy(), posed);
}

void check_mouth_opens(Check& check) {
    const Anatomy& anatomy = check.anatomy();
    if (is_jaw_on_joint(anatomy, check.face.shapes)) {
        check
            .inform(fmt::format("the joint \"{}\" opens the mouth; jawOpen alone does not",
                                node_name(*check.face.asset, anatomy.jaw_joint)))
            .shape = "jawOpen";
        return;
    }
    const FaceShape* open = check.need(opening_shape(check.face).name());
    if (open == nullptr) return;
    const Gap gap = lip_gap_under(check, {&open->deltas});
    const double size_mm = check.to_mm(std::max(gap.size - lip_gap_under(check, {}).size, 0.0F));
    if (size_mm < check.limit())
        check.report(*open, fmt::format("{} parts the lips by {:.1f} mm", open->name(), size_mm), size_mm,
                     gap.place);
}

void check_mouth_closes(Check& check) {
    const Anatomy& anatomy = check.anatomy();
    const FaceShape* close = check.need("mouthClose");
    if (close == nullptr) return;
    if (is_jaw_on_joint(anatomy, check.face.shapes))
        return check.skip("a joint opens the jaw, by an angle that the file does not give");
    const FaceShape* open = check.need("jawOpen");
    if (open == nullptr) return;
    const float at_rest = lip_gap_under(check, {}).size,
                opening = lip_gap_under(check, {&open->deltas}).size - at_rest;
    if (opening < least_opening || !anatomy.chin) return check.skip("jawOpen does not part the lips");

    const double again = jaw_in_mouth_close(check.face);
    const Gap gap = lip_gap_under(check, {&open->deltas, &close->deltas});
    const double left_percent = 100 * (gap.size - at_rest) / opening;
    if (again > most_jaw_in_mouth_close) {
        Finding& finding = check.report(
            *close,
            fmt::format("mouthClose contains {:.0f}% of jawOpen, so with both the jaw drops twice",
                        100 * again),
            100 * again, gap.place);
        finding.limit = 100 * most_jaw_in_mouth_close;
        finding.remedy = "Subtract jawOpen from mouthClose, or run: morphkit fix --unsafe";
        finding.pose.push_back(open->name());
    } else if (left_percent > check.limit()) {
        check
            .report(*close,
                    fmt::format(
                        "with jawOpen, mouthClose leaves the lips {:.1f} mm apart: {:.0f}% of the opening",
                        check.to_mm(gap.size), left_percent),
                    left_percent, gap.place)
            .pose.push_back(open->name());
    }
}

void check_teeth_in_lips(Check& check) {
    const Inspection& face = check.face;
    const TeethGauge gauge(face.rig, check.anatomy());
    if (!gauge.has_teeth()) return check.skip("no teeth were found");
    const Gap resting = gauge.through_lips(face.rig.positions);
    if (const double size_mm = check.to_mm(resting.size); size_mm > check.limit()) {
        Finding& finding =
            check.report(fmt::format("at rest the teeth stand {:.1f} mm through the lips", size_mm));
        check.set_value(finding, size_mm);
        finding.place = resting.place;
        return;
    }

    std::vector<const FaceShape*> shapes = check.shapes_to_judge();
    const FaceShape& open = face.shapes["jawOpen"];
    // Lips that roll in go behind the teeth on purpose.
    std::erase_if(shapes, [&](const FaceShape* shape) {
        const FaceShape& jaw = shape->name() == "mouthClose" ? open : *shape;
        return (!is_speech(*shape->standard) && shape->standard->group != ShapeGroup::visemes) ||
               shape->name().starts_with("mouthRoll") || shape->name() == "viseme_FF" ||
               !check.can_judge(jaw) || check.has_found("teeth/follow-jaw", jaw) ||
               check.has_found("teeth/upper-moves", jaw);
    });
    std::vector<Gap> depths(shapes.size());
    parallel_for(shapes.size(), [&](std::size_t s) {
        std::vector<Vec3> posed = displaced(face.rig.positions, shapes[s]->deltas);
        if (shapes[s]->name() == "mouthClose") posed = displaced(std::move(posed), open.deltas);
        depths[s] = gauge.through_lips(posed);
    });
    for (std::size_t s = 0; s < shapes.size(); ++s) {
        const double size_mm = check.to_mm(depths[s].size);
        if (size_mm <= check.limit()) continue;
        Finding& finding =
            check.report(*shapes[s],
                         fmt::format("under {} the teeth or gums stand {:.1f} mm through the lips",
                                     shapes[s]->name(), size_mm),
                         size_mm, depths[s].place);
        if (shapes[s]->name() == "mouthClose") finding.pose.push_back(open.name());
    }
}

} // namespace

std::vector<Rule> contact_rules() {
    using enum Severity;
    using enum Rule::Unit;
    using Stage = Rule::Stage;
    return {
        {"eye/blink-gap", warning, Stage::effects, check_blink_gaps, "A blink does not close the eye",
         "The tallest slit between the lids at full weight, seen from the front and away from the corners. "
         "Lashes do not count as cover.",
         "Bring the lids together, or run: morphkit fix --unsafe", eye_distances, 0.025},
        {"eye/intersection", warning, Stage::effects, check_lids_in_eyes,
         "The eyeball shows through a closed lid",
         "The limit is on how far the ball stands in front of the lid at a full blink.",
         "Move the closed lid forward, so that it wraps the eyeball.", eye_distances, 0.008},
        {"mouth/open", error, Stage::opening, check_mouth_opens, "jawOpen does not part the lips",
         "The usual cause is lips that were welded where they touch. The limit is the least that the middle "
         "of the mouth must open. "
         "A profile without jawOpen is judged on viseme_aa. A jaw that a joint opens is only noted as info.",
         "Split the lips' shared vertices, and export without merging by distance.", eye_distances, 0.04},
        {"mouth/close", error, Stage::sealing, check_mouth_closes, "mouthClose does not seal the open mouth",
         "mouthClose brings the lips together while jawOpen holds the jaw down, so a correct one looks "
         "broken alone. The limit is on the opening that is left. "
         "It also fails if it contains jawOpen, since the jaw then drops twice.",
         "Sculpt the sealed lips with jawOpen at 1, then subtract jawOpen.", percent, 10},
        {"mouth/intersection", warning, Stage::side_effects, check_teeth_in_lips,
         "Teeth or gums come through the lips",
         "Each mouth and jaw shape is tried at full weight, and mouthClose together with jawOpen. Shapes "
         "that roll a lip in behind the teeth are exempt.",
         "Move the lips out, or the teeth back.", eye_distances, 0.015},
    };
}

} // namespace morphkit
