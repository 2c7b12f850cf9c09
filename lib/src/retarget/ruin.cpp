#include "retarget/ruin.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "validate/rule.hpp"

namespace morphkit {
namespace {

constexpr std::array<std::string_view, 7> fatal_rules{"eye/blink-gap",    "eye/crumple",     "eye/dragged",
                                                      "jaw/outside-head", "mesh/seam-crack", "mouth/open",
                                                      "tongue/spike"};
/// In eye distances: a blink that leaves this much is no blink.
constexpr double failed_blink = 0.06;
/// The mouth that opens lies no further than this from the one that was found.
constexpr float mouth_tolerance = 0.25F;

} // namespace

std::string find_ruin(const Asset& rigged, const FaceHints& hints, const TracedFace& searched,
                      std::span<const std::string> judged) {
    ValidateOptions options{.aliases = hints.aliases, .anatomy = {.parts = hints.anatomy.parts}};
    for (const Rule& rule : all_rules())
        if (std::ranges::count(fatal_rules, rule.id) == 0)
            options.rules[std::string(rule.id)].is_enabled = false;
    const double eye_distance_mm = 1000.0 * searched.frame.eye_distance;
    options.rules["eye/blink-gap"].limit = failed_blink * eye_distance_mm;
    const auto is_judged = [&](const std::string& name) { return std::ranges::count(judged, name) > 0; };
    const std::vector<Inspection> faces = inspect(rigged, options);
    const Inspection& face = faces.front();
    for (const Finding& finding : judge(face, options).findings)
        if (finding.severity != Severity::info && is_judged(finding.shape)) return finding.message;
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
