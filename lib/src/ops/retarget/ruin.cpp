#include "ops/retarget/ruin.hpp"

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

constexpr std::array<std::string_view, 10> fatal_rules{
    "eye/blink-gap", "eye/crumple",     "eye/dragged", "jaw/outside-head", "mesh/seam-crack",
    "mouth/open",    "shape/direction", "shape/range", "shape/side",       "tongue/spike"};
/// In eye distances: a blink that leaves this much is no blink.
constexpr double failed_blink = 0.06;
/// The mouth that opens lies no further than this from the one that was found.
constexpr float mouth_tolerance = 0.25F;

ValidateOptions fatal_only(const FaceHints& hints) {
    ValidateOptions options{.aliases = hints.aliases, .anatomy = {.parts = hints.anatomy.parts}};
    for (const Rule& rule : all_rules())
        if (std::ranges::count(fatal_rules, rule.id) == 0)
            options.rules[std::string(rule.id)].is_enabled = false;
    return options;
}

} // namespace

std::string find_ruin(const Asset& rigged, const FaceHints& hints, const TracedFace& searched,
                      std::span<const std::string> judged, const Asset& donor, const FaceHints& donor_hints) {
    ValidateOptions options = fatal_only(hints);
    options.rules["eye/blink-gap"] = {true, Severity::error,
                                      failed_blink * 1000 * searched.frame.eye_distance};
    const auto is_judged = [&](const std::string& name) { return std::ranges::count(judged, name) > 0; };
    const std::vector<Inspection> faces = inspect(rigged, options);
    const Inspection& face = faces.front();
    std::optional<Validation> of_donor;
    for (const Finding& finding : judge(face, options).findings) {
        if (finding.severity != Severity::error || !is_judged(finding.shape)) continue;
        if (!of_donor) of_donor = validate(donor, fatal_only(donor_hints));
        // A shape that was wrong on the donor says nothing about the head.
        if (std::ranges::count(of_donor->findings, finding.shape, &Finding::shape) == 0)
            return finding.message;
    }
    // Fewer shapes than these do not show where a face is.
    if (!is_judged("jawOpen") || !is_judged("eyeBlinkLeft") || !is_judged("eyeBlinkRight")) return "";
    if (!face.anatomy) return "it does not move as a face does: " + joined(face.confidence.doubts);
    const Vec3 off =
        searched.frame.to_face(face.anatomy->frame.to_world(face.anatomy->mouth)) - searched.mouth();
    if (face.anatomy->lips.empty() || std::abs(off.y) > mouth_tolerance)
        return "jawOpen does not part the lips that were found";
    return "";
}

} // namespace morphkit
