// Rules for skin that passes through skin, under one shape or under several.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "face/measure/crossings.hpp"
#include "face/measure/teeth_gauge.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/edit_targets.hpp"
#include "ops/validate/measures.hpp"

namespace morphkit {
namespace {

/// Shapes, and their weights, that real takes often reach together.
struct Blend {
    std::vector<std::string> names;
    std::vector<float> weights;
};

const std::vector<Blend> blink_blends{{{"eyeBlinkLeft", "eyeSquintLeft"}, {1, 0.4F}},
                                      {{"eyeBlinkRight", "eyeSquintRight"}, {1, 0.4F}},
                                      {{"eyeBlinkLeft", "eyeLookDownLeft"}, {1, 0.4F}},
                                      {{"eyeBlinkRight", "eyeLookDownRight"}, {1, 0.4F}}};
const std::vector<Blend> mouth_blends{{{"mouthSmileLeft", "mouthSmileRight", "jawOpen"}, {0.8F, 0.8F, 0.4F}},
                                      {{"mouthPucker", "mouthFunnel", "jawOpen"}, {0.8F, 0.4F, 0.2F}},
                                      {{"mouthClose", "jawOpen"}, {0.4F, 0.4F}}};

/// The shapes that the rule may try, each with the rig as it leaves it. mouthClose goes with jawOpen.
template <typename Measure>
std::vector<std::pair<const FaceShape*, Gap>>
measure_each(const Check& check, std::vector<const FaceShape*> shapes, Measure measure) {
    const FaceShape& open = check.face.shapes["jawOpen"];
    std::erase_if(shapes, [&](const FaceShape* shape) {
        return shape->peak == 0 ||
               (shape->name() == "mouthClose" &&
                (!check.can_judge(open) || is_jaw_on_joint(check.anatomy(), check.face.shapes)));
    });
    std::vector<std::pair<const FaceShape*, Gap>> gaps(shapes.size());
    parallel_for(shapes.size(), [&](std::size_t s) {
        gaps[s] = {shapes[s],
                   measure(shapes[s]->name() == "mouthClose" ? add_shapes(shapes[s]->deltas, open.deltas)
                                                             : shapes[s]->deltas)};
    });
    return gaps;
}

void report_each(Check& check, std::span<const std::pair<const FaceShape*, Gap>> gaps,
                 fmt::format_string<std::string, const double&> text) {
    for (const auto& [shape, gap] : gaps) {
        const double size_mm = check.to_mm(gap.size);
        // Lips that seal an open jaw roll in a long way, out of sight.
        if (size_mm <= check.limit() * (shape->name() == "mouthClose" ? 2 : 1)) continue;
        Finding& finding =
            check.report(*shape, fmt::format(text, shape->name(), size_mm), size_mm, gap.place);
        if (shape->name() == "mouthClose") finding.pose.emplace_back("jawOpen");
    }
}

void check_lips_cross(Check& check) {
    if (check.anatomy().lips.contacts.empty()) return check.skip("no lips were found");
    std::vector<const FaceShape*> shapes = check.shapes_to_judge();
    // Lips that roll in hide where they meet.
    std::erase_if(shapes, [](const FaceShape* shape) {
        return shape->name().starts_with("mouthRoll") || shape->name().starts_with("mouthShrug") ||
               shape->name() == "viseme_FF";
    });
    report_each(check,
                measure_each(check, shapes,
                             [&](const Shape& deltas) {
                                 return lip_crossing(check.face.rig, check.anatomy(), deltas);
                             }),
                "under {} the lips pass {:.1f} mm through each other");
}

void check_folds(Check& check) {
    const FoldGauge gauge(check.face.rig, check.anatomy());
    report_each(check,
                measure_each(check, check.shapes_to_judge(),
                             [&](const Shape& deltas) { return gauge.widest_fold(deltas); }),
                "{} turns a patch of skin {:.1f} mm across inside out");
}

/// `measure(deltas)` gives a depth. A blend is tried only if its shapes are sound alone under `own_rule`.
template <typename Measure>
void try_blend(Check& check, const Blend& blend, std::string_view own_rule, std::string_view fault,
               Measure measure) {
    Shape deltas;
    for (std::size_t i = 0; i < blend.names.size(); ++i) {
        const FaceShape& shape = check.face.shapes[blend.names[i]];
        if (!check.can_judge(shape) || check.has_found(own_rule, shape) ||
            check.has_found("teeth/follow-jaw", shape))
            return;
        deltas = add_shapes(deltas, shape.deltas, blend.weights[i]);
    }
    const FaceShape& first = check.face.shapes[blend.names[0]];
    const Gap depth = measure(deltas);
    const double size_mm = check.to_mm(depth.size);
    if (size_mm <= check.limit() || check.has_found("shape/combination", first)) return;
    std::vector<std::string> terms;
    for (std::size_t i = 0; i < blend.names.size(); ++i)
        terms.push_back(fmt::format("{} {}", blend.names[i], blend.weights[i]));
    Finding& finding =
        check.report(first, fmt::format("under {}, {} by {:.1f} mm", joined(terms, " + "), fault, size_mm),
                     size_mm, depth.place);
    finding.pose = blend.names;
    finding.pose_weights = blend.weights;
}

void check_combinations(Check& check) {
    const FlatRig& rig = check.face.rig;
    const Anatomy& anatomy = check.anatomy();
    for (const Blend& blend : blink_blends)
        if (const Eye& eye = anatomy.eyes[eye_of(*find_standard(blend.names[0]))];
            !eye.lids.contacts.empty() && !eye.ball.empty())
            try_blend(check, blend, "eye/intersection", "the eyeball stands through the lid",
                      [&](const Shape& deltas) {
                          return lid_penetration(rig, anatomy, eye, displaced(rig.positions, deltas));
                      });
    if (is_jaw_on_joint(anatomy, check.face.shapes)) return;
    const TeethGauge gauge(rig, anatomy);
    const float at_rest = gauge.through_lips(rig.positions).size;
    for (const Blend& blend : mouth_blends)
        try_blend(check, blend, "mouth/intersection", "the teeth stand through the lips",
                  [&](const Shape& deltas) {
                      const Gap depth = gauge.through_lips(displaced(rig.positions, deltas));
                      return Gap{depth.size - at_rest, depth.place};
                  });
}

} // namespace

std::vector<Rule> crossing_rules() {
    using enum Severity;
    using enum Rule::Unit;
    using Stage = Rule::Stage;
    return {
        {"mouth/crossing", warning, Stage::side_effects, check_lips_cross, "The lips pass through each other",
         "The limit is on how far the lower lip's edge rises over the upper's, across the middle of the "
         "mouth. mouthClose is tried together with jawOpen, at twice the limit. "
         "Shapes that roll or push one lip over the other are exempt.",
         "Stop the lips where they meet.", eye_distances, 0.06},
        {"shape/fold", warning, Stage::side_effects, check_folds, "A shape folds the skin over",
         "Skin that faced the viewer ends facing away. The limit is on the side of a square of that area. "
         "The rims of lids and lips, which roll, are exempt.",
         "Smooth the shape there.", eye_distances, 0.06},
        {"shape/combination", warning, Stage::combinations, check_combinations,
         "Shapes that are sound alone collide together",
         "A blink is tried with a squint and with a downward look, and jawOpen with a smile, a pucker and "
         "mouthClose, at weights that takes reach. "
         "The limit is on how far the eyeball or the teeth come through.",
         "Move the lid or the lips out in one of the shapes, or add a corrective.", eye_distances, 0.02},
    };
}

} // namespace morphkit
