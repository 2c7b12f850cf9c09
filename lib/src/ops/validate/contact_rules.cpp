// Rules for lids and lips, which must meet and part.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "face/measure/gaps.hpp"
#include "face/trace/joints.hpp"
#include "ops/validate/describe.hpp"
#include "ops/validate/rule.hpp"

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

/// At rest, and as each shape in turn is added to the pose.
std::vector<Gap> lip_gaps_under(const Check& check, std::initializer_list<const Shape*> shapes) {
    std::vector<Gap> gaps(shapes.size() + 1);
    parallel_for(gaps.size(), [&](std::size_t count) {
        std::vector<Vec3> posed = check.face.rig.positions;
        for (const Shape* shape : std::span(shapes).first(count)) posed = displaced(std::move(posed), *shape);
        gaps[count] = lip_gap(check.face.rig, check.anatomy(), posed);
    });
    return gaps;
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
    const std::vector<Gap> gaps = lip_gaps_under(check, {&open->deltas});
    const Gap gap = gaps[1];
    const double size_mm = check.to_mm(std::max(gap.size - gaps[0].size, 0.0F));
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
    const std::vector<Gap> gaps = lip_gaps_under(check, {&open->deltas, &close->deltas});
    const float at_rest = gaps[0].size, opening = gaps[1].size - at_rest;
    if (opening < least_opening || !anatomy.chin) return check.skip("jawOpen does not part the lips");

    const double again = jaw_in_mouth_close(check.face);
    const Gap gap = gaps[2];
    const double left_percent = 100 * (gap.size - at_rest) / opening;
    if (again > most_jaw_in_mouth_close) {
        Finding& finding = check.report(
            *close,
            fmt::format("mouthClose contains {:.0f}% of jawOpen, so with both the jaw drops twice",
                        100 * again),
            100 * again, gap.place);
        finding.limit = 100 * most_jaw_in_mouth_close;
        finding.remedy = "Subtract jawOpen from mouthClose.";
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

} // namespace

std::vector<Rule> contact_rules() {
    using enum Severity;
    using enum Rule::Unit;
    using Stage = Rule::Stage;
    return {
        {"eye/blink-gap", warning, Stage::effects, check_blink_gaps, "A blink does not close the eye",
         "The limit is on the widest gap between the lids at full weight. It is measured from the front, "
         "away from the corners. Lashes do not count as closing it.",
         "Bring the lids together.", eye_distances, 0.025},
        {"mouth/open", error, Stage::opening, check_mouth_opens, "jawOpen does not part the lips",
         "The usual cause is lips that were welded where they touch. The limit is the least that the middle "
         "of the mouth must open. If the profile has no jawOpen, viseme_aa is checked instead. A jaw that a "
         "joint opens is only noted as info.",
         "Split the lips' shared vertices, and export without merging by distance.", eye_distances, 0.04},
        {"mouth/close", error, Stage::sealing, check_mouth_closes, "mouthClose does not seal the open mouth",
         "mouthClose brings the lips together while jawOpen holds the jaw down, so a correct one looks "
         "broken alone. The limit is on the opening that is left. The rule also fires if mouthClose contains "
         "jawOpen, because the jaw then drops twice.",
         "Sculpt the sealed lips with jawOpen at 1, then subtract jawOpen.", percent, 10},
    };
}

} // namespace morphkit
