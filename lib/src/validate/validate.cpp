#include <algorithm>

#include "bones/poses_to_shapes.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "face/face.hpp"
#include "geometry/statistics.hpp"
#include "geometry/transform.hpp"
#include "validate/describe.hpp"
#include "validate/rule.hpp"

namespace morphkit {
namespace {

/// The middling ARKit shape moves the skin this many eye distances.
constexpr double usual_peak = 0.13;

double guess_eye_distance(const FaceShapes& shapes) {
    std::vector<float> peaks;
    for (const FaceShape& shape : shapes.all)
        if (shape.peak > 0) peaks.push_back(shape.peak);
    return peaks.empty() ? life_size_mm / mm_per_metre : median(peaks) / usual_peak;
}

void run_rule(const Inspection& inspection, const Rule& rule, const RuleSettings& settings,
              Validation& validation) {
    if (!settings.is_enabled || (rule.needs_take() && inspection.takes.empty())) return;
    Check check(inspection, rule, settings, validation);
    if (rule.needs_anatomy && !inspection.anatomy)
        return check.skip("too few standard shapes move to find a face");
    const std::size_t first = validation.findings.size();
    rule.run(check);
    for (Finding& finding : std::span(validation.findings).subspan(first))
        if (settings.severity && finding.severity != Severity::info) finding.severity = *settings.severity;
}

} // namespace

void check_options(const ValidateOptions& options) {
    find_profile(options.profile, options.profiles);
    check_aliases(options.aliases);
    for (const Take& take : options.takes)
        if (std::ranges::none_of(take.curves,
                                 [](const Curve& curve) { return find_standard(curve.name) != nullptr; }))
            fail("the take \"{}\": none of its curves names a standard shape; `animate --map` can write one "
                 "that does",
                 printable(take.name));
    for (const auto& [id, settings] : options.rules)
        if (find_rule(id).unit == Rule::Unit::no_limit && settings.limit)
            fail("the rule \"{}\" has no limit", id);
}

Inspection inspect(const Asset& asset, const ValidateOptions& options) {
    check_options(options);
    Inspection face{whole_asset_face(asset, {options.aliases, options.anatomy}), &asset,
                    find_profile(options.profile, options.profiles)};
    face.takes = options.takes;
    face.shapes = without_offset(std::move(face.shapes), face.offset);
    face.eye_distance_mm =
        mm_per_metre * (face.anatomy ? face.anatomy->frame.eye_distance : guess_eye_distance(face.shapes));
    if (face.anatomy) {
        const std::vector<Vec3> areas = vertex_areas(face.rig.positions, face.rig.triangles);
        face.actions.resize(face.shapes.all.size());
        parallel_for(face.actions.size(), [&](std::size_t s) {
            face.actions[s] = action_of(face.rig, *face.anatomy, areas, face.shapes.all[s]);
        });
    }
    return face;
}

Validation judge(const Inspection& inspection, const ValidateOptions& options) {
    std::vector<Rule> rules(all_rules().begin(), all_rules().end());
    std::ranges::stable_sort(rules, {}, &Rule::stage);
    Validation validation = describe(inspection);
    for (const Rule& rule : rules) {
        const auto settings = options.rules.find(std::string(rule.id));
        run_rule(inspection, rule, settings == options.rules.end() ? RuleSettings{} : settings->second,
                 validation);
    }
    std::ranges::stable_sort(validation.findings, std::greater{}, &Finding::severity);
    return validation;
}

Validation validate(const Asset& asset, const ValidateOptions& options) {
    const std::optional<Asset> shaped = bones::poses_as_shapes(asset);
    return judge(inspect(shaped ? *shaped : asset, options), options);
}

} // namespace morphkit
