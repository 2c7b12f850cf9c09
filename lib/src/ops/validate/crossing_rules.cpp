// Rules for skin that passes through skin.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "face/measure/crossings.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/edit_targets.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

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
         "Skin that faced the viewer ends up facing away. The limit is on that area, measured as the side of "
         "a square of the same size. The rims of lids and lips, which roll, are exempt.",
         "Smooth the shape there.", eye_distances, 0.06},
    };
}

} // namespace morphkit
