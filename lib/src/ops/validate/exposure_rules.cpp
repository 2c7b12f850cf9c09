// Rules for what shows where it should not: an eyeball through a lid, or teeth through the skin.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "face/measure/exposure.hpp"
#include "face/trace/joints.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

/// Shapes and their weights.
using Blend = std::vector<std::pair<std::string, float>>;

/// What real takes often reach together.
const std::vector<Blend> mouth_blends{
    {{"mouthSmileLeft", 1}, {"mouthSmileRight", 1}},
    {{"mouthSmileLeft", 0.8F}, {"mouthSmileRight", 0.8F}, {"jawOpen", 0.4F}},
    {{"mouthPucker", 0.8F}, {"mouthFunnel", 0.4F}, {"jawOpen", 0.2F}},
    {{"mouthClose", 0.4F}, {"jawOpen", 0.4F}}};

std::vector<Blend> blink_blends(const std::string& side) {
    const std::string blink = "eyeBlink" + side;
    return {{{blink, 0.5F}},
            {{blink, 1}, {"eyeSquint" + side, 0.4F}},
            {{blink, 1}, {"eyeLookDown" + side, 0.4F}}};
}

std::string blend_text(const Blend& blend) {
    std::vector<std::string> terms;
    for (const auto& [name, weight] : blend)
        terms.push_back(weight == 1 ? name : fmt::format("{} {}", name, weight));
    return joined(terms, " + ");
}

/// Reports each blend that shows more than the neutral does, once for its first shape.
void try_blends(Check& check, const ExposureGauge& gauge, std::vector<Blend> blends, std::string_view fault) {
    const Inspection& face = check.face;
    std::erase_if(blends, [&](const Blend& blend) {
        return std::ranges::any_of(blend, [&](const auto& term) {
            const FaceShape& shape = face.shapes[term.first];
            return !check.can_judge(shape) || shape.peak == 0 ||
                   std::ranges::any_of(std::array{"teeth/follow-jaw", "teeth/upper-moves", "eye/intersection",
                                                  "mouth/intersection"},
                                       [&](const char* cause) { return check.has_found(cause, shape); });
        });
    });
    std::vector<Exposure> seen(blends.size());
    parallel_for(blends.size(), [&](std::size_t b) {
        std::vector<Vec3> posed = face.rig.positions;
        for (const auto& [name, weight] : blends[b]) {
            const Shape& shape = face.shapes[name].deltas;
            for (std::size_t i = 0; i < shape.vertices.size(); ++i)
                posed[shape.vertices[i]] += shape.positions[i] * weight;
        }
        seen[b] = gauge(posed);
    });
    std::set<std::string> reported;
    for (std::size_t b = 0; b < blends.size(); ++b) {
        // Beside an open eye, a speck only looks like more of the eye.
        constexpr float least_beside_eye = 0.034F;
        const std::string& first = blends[b][0].first;
        if (first.starts_with("eye") && !first.starts_with("eyeBlink") && seen[b].width < least_beside_eye)
            continue;
        if (check.to_mm(seen[b].size) <= check.limit() || !shows_more(seen[b], gauge(face.rig.positions)) ||
            !reported.insert(blends[b][0].first).second)
            continue;
        Finding& finding = check.report(face.shapes[blends[b][0].first],
                                        fmt::format("under {} {}", blend_text(blends[b]), fault));
        describe_exposure(check, seen[b], finding);
        finding.pose.clear();
        for (const auto& [name, weight] : blends[b]) {
            finding.pose.push_back(name);
            finding.pose_weights.push_back(weight);
        }
        if (std::ranges::count(finding.pose_weights, 1.0F) == std::ssize(finding.pose))
            finding.pose_weights.clear();
    }
}

constexpr std::string_view eyeball_shows = "the eyeball shows through the lid",
                           teeth_show = "the teeth or gums show through the skin";

/// An anime eye is a card in a hollow. Its front bulges far less than that of any ball which fills the
/// opening.
bool has_flat_iris(const Inspection& face, const Eye& eye) {
    constexpr float widest_ball = 0.45F;
    Bounds card;
    for (const std::uint32_t v : eye.ball) card.add(face.anatomy->frame.to_face(face.rig.positions[v]));
    return !eye.sphere || eye.sphere->radius > widest_ball || card.size().z < card.size().y / 4;
}

void check_eyeballs_show(Check& check) {
    for (const std::string side : {"Left", "Right"}) {
        const std::size_t index = side == "Left" ? 0 : 1;
        const ExposureGauge& gauge = check.face.eye_gauge(index);
        if (check.need("eyeBlink" + side) == nullptr) continue;
        if (!gauge.has_parts()) check.skip("no eyeball was found under eyeBlink" + side);
        const bool is_flat = has_flat_iris(check.face, check.anatomy().eyes[index]);
        std::vector<Blend> shapes;
        for (const StandardShape& shape : arkit_shapes())
            // A wide eye shows more of its ball on purpose, and a flat iris slides over a white that passes
            // for skin.
            if (shape.group == ShapeGroup::eyes && eye_of(shape) == index &&
                !shape.name.starts_with("eyeWide") && !(is_gaze(shape) && is_flat))
                shapes.push_back({{std::string(shape.name), 1}});
        try_blends(check, gauge, shapes, eyeball_shows);
    }
}

void check_teeth_show(Check& check) {
    const ExposureGauge& gauge = check.face.teeth_gauge();
    if (!gauge.has_parts()) return check.skip("no teeth were found");
    if (const Exposure resting = gauge(check.face.rig.positions); check.to_mm(resting.size) > check.limit())
        return describe_exposure(check, resting, check.report(fmt::format("at rest {}", teeth_show)));
    std::vector<Blend> shapes;
    for (const StandardShape& shape : standard_shapes()) {
        // Lips that roll in go behind the teeth on purpose.
        const bool rolls = shape.name.starts_with("mouthRoll") || shape.name == "viseme_FF";
        if (rolls || !(is_speech(shape) || shape.group == ShapeGroup::visemes)) continue;
        shapes.push_back({{std::string(shape.name), 1}});
        if (shape.name == "mouthClose") shapes.back().emplace_back("jawOpen", 1);
    }
    // A shape that only corrects a joint's turn is never seen alone.
    if (is_jaw_on_joint(check.anatomy(), check.face.shapes))
        std::erase_if(shapes, [](const Blend& blend) { return blend.back().first.starts_with("jaw"); });
    try_blends(check, gauge, shapes, teeth_show);
}

void check_combinations(Check& check) {
    for (const std::size_t index : {0, 1})
        try_blends(check, check.face.eye_gauge(index), blink_blends(index == 0 ? "Left" : "Right"),
                   eyeball_shows);
    if (!is_jaw_on_joint(check.anatomy(), check.face.shapes))
        try_blends(check, check.face.teeth_gauge(), mouth_blends, teeth_show);
}

} // namespace

std::vector<Rule> exposure_rules() {
    using enum Severity;
    using enum Rule::Unit;
    using Stage = Rule::Stage;
    return {
        {"eye/intersection", warning, Stage::effects, check_eyeballs_show, "The eyeball shows through a lid",
         "Each blink, squint and look is drawn at full weight, from the front and from both three-quarter "
         "views. A patch "
         "counts if it is large "
         "enough to see. The limit is on how far the ball stands in front of the lid there.",
         "Move the lid forward, so that it wraps the eyeball.", eye_distances, 0.002},
        {"mouth/intersection", warning, Stage::side_effects, check_teeth_show,
         "Teeth or gums show through the lips, cheeks or chin",
         "Each mouth and jaw shape is drawn at full weight, and mouthClose together with jawOpen, from the "
         "front and from both "
         "three-quarter views. Shapes that roll a lip in behind the teeth are exempt. The limit is on how "
         "far the teeth stand out.",
         "Move the skin out, or the teeth back.", eye_distances, 0.004},
        {"shape/combination", warning, Stage::combinations, check_combinations,
         "Shapes that are fine alone collide when combined",
         "A blink is drawn halfway, with a squint and with a downward look. Both smiles are drawn together, "
         "and jawOpen with a smile, a pucker and mouthClose, at weights that real performances reach. The "
         "limit is on how far the eyeball or the teeth come through.",
         "Move the lid or the lips out in one of the shapes, or add a corrective.", eye_distances, 0.02},
    };
}

} // namespace morphkit
