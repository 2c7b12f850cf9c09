// What the receiver of a rig can do about a finding. A command is advised only where it works on this rig.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

constexpr const char* safe_fix = "`fix()` makes the repairs that leave the sculpting alone.";
constexpr const char* unsafe_fix =
    "`FixOptions::is_unsafe` can mend some of these, by changing the sculpting.";

const std::vector<std::string> safely_repaired{"rig/default-weights", "normals/stale", "normals/not-deltas",
                                               "vrm/name"};
const std::vector<std::string> unsafely_repaired{"eye/blink-gap", "mouth/close", "teeth/*",
                                                 "tongue/follow-jaw"};

bool has_error(std::span<const Finding> findings, const StandardShape& shape, std::string_view family) {
    return std::ranges::any_of(findings, [&](const Finding& other) {
        return other.shape == shape.name && other.severity != Severity::info &&
               other.rule.starts_with(family);
    });
}

std::string advice_on_missing(const Inspection& face, const StandardShape* shape) {
    if (shape != nullptr && shape->group == ShapeGroup::tongue && face.profile.shapes.size() == arkit_count)
        return "If your capture has no tongue, use ValidateOptions::profile = arkit51.";
    if (shape != nullptr && shape->group == ShapeGroup::visemes && face.shapes["jawOpen"].peak > 0 &&
        !face.is_on_joints())
        return "`FixOptions::adds_visemes` mixes the visemes from the ARKit shapes.";
    const bool has_unknown_names = std::ranges::any_of(face.rig.shapes, [&](const FlatShape& other) {
        return !match_name(aliased(other.name, face.hints.aliases)).is_known();
    });
    if (has_unknown_names)
        return "If a missing shape is there under another name, list that under FaceHints::aliases.";
    return shape != nullptr && shape->group != ShapeGroup::visemes && face.anatomy
               ? "`RetargetOptions::missing_only` can add missing shapes, from another rig or from its own "
                 "head."
               : "";
}

/// Empty unless `fix` has what it needs.
std::string repair_of(const Inspection& face, const Finding& finding, std::span<const Finding> findings) {
    const StandardShape* shape = find_standard(finding.shape);
    if (finding.rule == "names/spelling")
        return shape != nullptr && shape->group != ShapeGroup::visemes ? safe_fix : "";
    if (face.is_on_joints() || finding.severity == Severity::info) return "";
    if (matches_any_glob(finding.rule, safely_repaired)) return safe_fix;
    if (!face.anatomy) return "";
    const StandardShape* twin =
        shape == nullptr || &mirror_of(*shape) == shape ? nullptr : &mirror_of(*shape);
    if (finding.rule == "shape/side")
        return twin != nullptr && finding.severity == Severity::error &&
                       has_error(findings, *twin, "shape/side")
                   ? safe_fix
                   : "";
    const bool can_mirror =
        twin != nullptr && face.shapes[*twin].peak > 0 && !has_error(findings, *twin, "shape/");
    const bool needs_mirror =
        finding.rule == "shape/asymmetric" || finding.rule == "shape/dead" || finding.rule == "names/missing";
    return matches_any_glob(finding.rule, unsafely_repaired) || (needs_mirror && can_mirror) ||
                   (finding.rule == "part/follow" && finding.unit == "ratio") ||
                   (finding.rule == "shape/stray" && finding.shape.empty())
               ? unsafe_fix
               : "";
}

std::string advice_on(const Inspection& face, const Finding& finding, std::span<const Finding> findings) {
    if (std::string repair = repair_of(face, finding, findings); !repair.empty()) return repair;
    if (finding.rule == "names/missing") return advice_on_missing(face, find_standard(finding.shape));
    if (finding.rule == "names/absent")
        return "Placeholders such as target_0 can be mapped under FaceHints::aliases.";
    if (finding.rule == "face/uncertain")
        return "If the rig is right, give left-eye, right-eye and mouth under FaceHints::anatomy, or "
               "lower the severity of face/uncertain.";
    const bool is_imported = !face.asset->source.meshes.empty();
    if (finding.rule == "texture/missing" && is_imported)
        return "If the textures lie elsewhere, name that folder with ReadOptions::texture_folders.";
    if (finding.rule == "rig/scale" && is_imported)
        return "ReadOptions::metres_per_unit overrides the file's unit.";
    if (finding.rule == "take/lip-closure" || finding.rule == "take/lip-overlap")
        return "`AnimateOptions::closes_lips` mends a take's lips.";
    return "";
}

/// Empty if the file has the standard name, or none.
std::string delivered_name_of(const Inspection& face, const StandardShape& shape) {
    std::vector<std::string> names;
    for (const ShapeSource& source : face.shapes[shape].sources)
        if (const std::string& name = face.asset->meshes[source.mesh].targets[source.target].name;
            !name.empty() && name != shape.name && std::ranges::count(names, name) == 0)
            names.push_back(name);
    return joined(names);
}

} // namespace

void address_findings(const Inspection& face, std::span<Finding> findings) {
    for (Finding& finding : findings) {
        if (finding.advice.empty()) finding.advice = advice_on(face, finding, findings);
        if (const StandardShape* shape = find_standard(finding.shape))
            finding.delivered_name = delivered_name_of(face, *shape);
        const std::size_t at = finding.message.find(finding.shape);
        if (!finding.delivered_name.empty() && !finding.rule.starts_with("names/") && at != std::string::npos)
            finding.message.insert(at + finding.shape.size(),
                                   fmt::format(" (\"{}\")", finding.delivered_name));
    }
}

} // namespace morphkit
