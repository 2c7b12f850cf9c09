#include "ops/retarget/verdict.hpp"

#include <algorithm>

#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/measure/exposure.hpp"
#include "face/propose/face_model.hpp"
#include "model/names/spelling.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// In eye distances: a blink that leaves this much is no blink.
constexpr double failed_blink = 0.06;
/// An eyeball or a tooth that stands this far through the skin is the first thing that anyone sees.
constexpr double glaring_depth = 0.03;
/// The mouth that opens lies no further than this from the one that was found.
constexpr float mouth_tolerance = 0.25F;

bool lists(std::span<const std::string> names, std::string_view standard_name) {
    return std::ranges::any_of(names, [&](const std::string& name) {
        const NameMatch match = match_name(name);
        return name == standard_name || (match.is_known() && match.shape->name == standard_name);
    });
}

/// Fewer shapes than these do not show where a face is.
bool shows_face(std::span<const std::string> names) {
    return lists(names, "jawOpen") && lists(names, "eyeBlinkLeft") && lists(names, "eyeBlinkRight");
}

/// A result cannot be better than its donors. They are validated only if the result has a fault.
class DonorFaults {
public:
    DonorFaults(std::span<const Asset> donors, ValidateOptions options)
        : donors_(donors), options_(std::move(options)) {}

    bool has(const Finding& finding) {
        for (const Asset& donor : std::exchange(donors_, {}))
            std::ranges::move(validate(donor, options_).findings, std::back_inserter(findings_));
        return std::ranges::any_of(findings_, [&](const Finding& other) {
            // One fault hides another of the same shape, and what moves nothing on a donor is left out.
            const bool is_same =
                other.rule == finding.rule || (!other.shape.empty() && other.rule != "names/missing");
            return is_same && other.shape == finding.shape && other.severity >= finding.severity;
        });
    }

private:
    std::span<const Asset> donors_;
    ValidateOptions options_;
    std::vector<Finding> findings_;
};

/// What the rules let pass, but shows that the search went wrong. Empty if there is nothing.
std::string fatal_defect(const Validation& validation, const SearchedFace& searched, DonorFaults& donors) {
    const Anatomy& face = searched.anatomy;
    for (const Finding& finding : validation.findings)
        if (finding.rule == "eye/blink-gap" &&
            finding.value > failed_blink * mm_per_metre * face.frame.eye_distance &&
            lists(searched.shapes, finding.shape) && !donors.has(finding))
            return finding.message;
    for (const Finding& finding : validation.findings)
        if ((finding.rule == "eye/intersection" || finding.rule == "mouth/intersection") &&
            finding.value > glaring_depth * mm_per_metre * face.frame.eye_distance &&
            lists(searched.shapes, finding.shape) && !donors.has(finding))
            return finding.message;
    if (!shows_face(searched.shapes)) return "";
    if (!validation.landmarks.contains("mouth")) return "it does not move as a face does";
    constexpr float furthest_aside = 0.15F;
    if (std::abs(face.mouth.x) > furthest_aside) return "only one side of the mouth would open";
    const Vec3 off = face.frame.to_face(validation.landmarks.at("mouth")) - face.mouth;
    const bool are_lips_there =
        validation.measures_mm.contains("lip_gap_at_rest") && std::abs(off.y) <= mouth_tolerance;
    return are_lips_there ? "" : "jawOpen does not part the lips that were found";
}

} // namespace

std::string exposed_by_expressions(const Face& face, std::span<const std::string> judged) {
    constexpr float glaring_width = 0.04F;
    const std::vector<std::vector<std::string>> expressions{{"mouthSmileLeft", "mouthSmileRight"},
                                                            {"mouthFunnel"},
                                                            {"mouthPucker"},
                                                            {"cheekPuff"},
                                                            {"jawOpen"},
                                                            {"jawOpen", "mouthClose"}};
    const ExposureGauge gauge = ExposureGauge::teeth_through_skin(face, true);
    const float at_rest = gauge(face.rig.positions).width;
    for (const std::vector<std::string>& names : expressions) {
        if (!std::ranges::all_of(names, [&](const std::string& name) { return lists(judged, name); }))
            continue;
        std::vector<Vec3> posed = face.rig.positions;
        for (const std::string& name : names) posed = displaced(posed, face.shapes[name].deltas);
        if (const Exposure seen = gauge(posed); seen.width > at_rest + glaring_width)
            return fmt::format("the face would be ruined: under {} the inside of the mouth shows through the "
                               "skin, in a patch {:.1f} mm across",
                               joined(names, " with "),
                               seen.width * face.anatomy->frame.eye_distance * mm_per_metre);
    }
    return "";
}

Retargeted refused(Retargeted result, std::string reason) {
    result.asset.reset();
    result.added.clear();
    result.replaced.clear();
    result.changes.clear();
    result.reason = std::move(reason);
    if (!has_face_model())
        result.notes.push_back(
            {Note::Kind::warning, "retarget/no-model",
             "this build has no face landmark model, so only the head's relief was searched"});
    return result;
}

void judge_result(std::span<const Asset> donors, const RetargetOptions& options, Retargeted& result,
                  const std::optional<SearchedFace>& searched) {
    if (!result.asset || (!options.validation && !searched)) return;
    ValidateOptions rules = options.validation.value_or(ValidateOptions{}), of_donors = rules;
    of_donors.hints = options.donor_hints;
    of_donors.baseline.clear();
    rules.hints = {options.hints.aliases, {.parts = options.hints.anatomy.parts}};
    const Validation validation = validate(*result.asset, rules);
    DonorFaults inherited(donors, of_donors);
    std::string refusal = searched ? fatal_defect(validation, *searched, inherited) : "";
    if (!refusal.empty()) refusal.insert(0, "the face would be ruined: ");

    std::vector<std::string> made = result.added;
    made.insert(made.end(), result.replaced.begin(), result.replaced.end());
    for (const Finding& finding :
         options.validation ? std::span(validation.findings) : std::span<const Finding>()) {
        const bool is_left_out = lists(result.left_out, finding.shape);
        // What was not asked for is not missed.
        const bool is_unasked = (finding.rule == "names/missing" && !is_left_out) ||
                                (finding.rule == "face/uncertain" && !shows_face(made));
        if (finding.severity < rules.fail_on || finding.is_in_baseline || is_unasked ||
            inherited.has(finding))
            continue;
        result.new_findings.push_back(finding);
        if (refusal.empty() && is_left_out)
            refusal = "the head has nothing for " + finding.shape + " to move";
        else if (refusal.empty() && (lists(made, finding.shape) || finding.rule == "face/uncertain"))
            refusal = "the result has a fault that the donor lacks: " + finding.message;
    }
    if (options.validation) result.validation = validation;
    if (!refusal.empty()) result = refused(std::move(result), std::move(refusal));
}

} // namespace morphkit
