#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/side_by_side.hpp"
#include "base/core/text.hpp"
#include "base/geometry/statistics.hpp"
#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "io/images/decode.hpp"
#include "model/rig/shapes.hpp"
#include "ops/validate/baseline.hpp"
#include "ops/validate/describe.hpp"
#include "ops/validate/rule.hpp"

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

void add_own_shapes(Inspection& face) {
    const auto standards = std::make_shared<std::deque<OwnName>>();
    for (const FlatShape& shape : face.rig.shapes) {
        const bool is_own = std::ranges::count(face.profile.own_names, shape.name) > 0 ||
                            (face.profile.needs_blink && closes_both_eyes(shape.name));
        if (!is_own) continue;
        OwnName& name = standards->emplace_back(OwnName{shape.name});
        name.shape = {name.text, ShapeGroup::cheeks};
        face.own_shapes.push_back({&name.shape, {ShapeSource{}}, shape.deltas, largest_delta(shape.deltas)});
    }
    face.own_standards = standards;
}

/// One stray vertex spoils every shape that moves it. That is one finding, about the shape that it spoils
/// most.
void merge_by_vertex(std::vector<Finding>& findings) {
    constexpr std::size_t fewest_merged = 3;
    std::map<std::tuple<std::string, std::string, std::string, std::uint32_t>, std::vector<Finding*>>
        by_cause;
    for (Finding& finding : findings)
        if (finding.vertex && (finding.rule == "shape/spike" || finding.rule == "mesh/seam-crack" ||
                               finding.rule == "shape/stray" || finding.rule == "shape/range"))
            by_cause[{finding.rule, finding.face, finding.part, *finding.vertex}].push_back(&finding);
    for (const auto& [cause, alike] : by_cause) {
        if (alike.size() < fewest_merged) continue;
        Finding* worst = *std::ranges::max_element(alike, {}, &Finding::value);
        for (Finding* other : alike) {
            if (other == worst) continue;
            worst->other_shapes.push_back(other->shape);
            other->rule.clear();
        }
        worst->message += fmt::format("; vertex {} does the same under {}", *worst->vertex,
                                      counted(alike.size() - 1, "more shape"));
    }
    std::erase_if(findings, [](const Finding& finding) { return finding.rule.empty(); });
}

void add_file_findings(const Inspection& face, const ValidateOptions& options,
                       std::vector<Finding>& findings) {
    for (std::vector<Finding> found :
         {delivery_findings(*face.asset, face.profile, options), likeness_findings(*face.asset, options)})
        for (Finding& finding : found) {
            const RuleSettings settings =
                options.rules.contains(finding.rule) ? options.rules.at(finding.rule) : RuleSettings{};
            finding.severity = settings.severity.value_or(finding.severity);
            if (settings.is_enabled) findings.push_back(std::move(finding));
        }
}

Inspection inspection_of(Face found, const ValidateOptions& options) {
    Inspection face{std::move(found), find_profile(options.profile, options.profiles)};
    add_own_shapes(face);
    face.takes = options.takes;
    face.read_notes = options.read_notes;
    face.shapes = without_offset(std::move(face.shapes), face.offset);
    face.eye_distance_mm =
        mm_per_metre * (face.anatomy ? face.anatomy->frame.eye_distance : guess_eye_distance(face.shapes));
    if (face.anatomy) {
        const auto measure_actions = [&] {
            const std::vector<Vec3> areas = vertex_areas(face.rig.positions, face.rig.triangles);
            face.actions.resize(face.shapes.all.size());
            parallel_for(face.actions.size(), [&](std::size_t s) {
                face.actions[s] = action_of(face.rig, *face.anatomy, areas, face.shapes.all[s]);
            });
        };
        const std::array<Eye, 2>& eyes = face.anatomy->eyes;
        side_by_side({[&] { face.gauges[0] = ExposureGauge::eyeball_through_lids(face, eyes[0]); },
                      [&] { face.gauges[1] = ExposureGauge::eyeball_through_lids(face, eyes[1]); },
                      [&] { face.gauges[2] = ExposureGauge::teeth_through_skin(face); }, measure_actions,
                      [&] { face.normal_misses = normal_misses(face); }});
    }
    return face;
}

/// Gathers one list of each verdict. An entry that all have is given once, and any other goes to `name_face`.
template <typename Entry, typename NameFace>
std::vector<Entry> gathered(std::span<const Validation> verdicts, std::vector<Entry> Validation::*list,
                            std::string Entry::*text, NameFace name_face) {
    std::vector<Entry> all;
    for (std::size_t face = 0; face < verdicts.size(); ++face)
        for (Entry entry : verdicts[face].*list) {
            const bool is_shared = std::ranges::all_of(verdicts, [&](const Validation& other) {
                return std::ranges::any_of(other.*list, [&](const Entry& twin) {
                    return twin.rule == entry.rule && twin.*text == entry.*text;
                });
            });
            if (!is_shared) name_face(entry, face);
            if (!is_shared || face == 0) all.push_back(std::move(entry));
        }
    return all;
}

void run_rule(const Inspection& inspection, const Rule& rule, const RuleSettings& settings,
              Validation& validation) {
    if (!settings.is_enabled || rule.run == nullptr || (rule.needs_take() && inspection.takes.empty()))
        return;
    Check check(inspection, rule, settings, validation);
    if (rule.needs_anatomy && !inspection.anatomy)
        return check.skip(inspection.confidence.doubts.empty() ? "too few standard shapes move to find a face"
                                                               : "it is not sure where the face is");
    const std::size_t first = validation.findings.size();
    rule.run(check);
    for (Finding& finding : std::span(validation.findings).subspan(first))
        finding.severity = settings.severity.value_or(finding.severity);
}

} // namespace

void check_options(const ValidateOptions& options) {
    find_profile(options.profile, options.profiles);
    check_aliases(options.hints.aliases);
    for (const Take& take : options.takes)
        if (std::ranges::none_of(take.curves,
                                 [](const Curve& curve) { return find_standard(curve.name) != nullptr; }))
            fail("the take \"{}\": none of its curves names a standard shape; `TakeEdits::mapping` can write "
                 "one "
                 "that does",
                 printable(take.name));
    for (const auto& [id, settings] : options.rules)
        if (find_rule(id).unit == Rule::Unit::no_limit && settings.limit)
            fail("the rule \"{}\" has no limit", id);
}

std::vector<Inspection> inspect(const Asset& asset, const ValidateOptions& options) {
    check_options(options);
    std::vector<Inspection> faces;
    const auto settings = options.rules.find("texture/damaged");
    std::vector<std::string> damage(
        settings == options.rules.end() || settings->second.is_enabled ? asset.images.size() : 0);
    // Finding a face keeps only one thread busy.
    side_by_side(
        {[&] {
             for (Face& face : find_faces(asset, options.hints))
                 faces.push_back(inspection_of(std::move(face), options));
         },
         [&] { parallel_for(damage.size(), [&](std::size_t i) { damage[i] = image_damage(asset, i); }); }});
    for (Inspection& face : faces) face.image_damage = damage;
    for (Inspection& face : faces)
        if (face.lod_of != none) face.most_detailed = &faces[face.lod_of];
    return faces;
}

Validation judge(const Inspection& inspection, const ValidateOptions& options) {
    std::vector<Rule> rules(all_rules().begin(), all_rules().end());
    std::ranges::stable_sort(rules, {}, &Rule::stage);
    Validation validation = describe(inspection);
    for (const FaceShape& shape : inspection.shapes.all)
        for (const ShapeSource& source : shape.sources) {
            std::vector<std::string>& names = validation.delivered_names[shape.name()];
            const std::string& name = inspection.asset->meshes[source.mesh].targets[source.target].name;
            if (std::ranges::count(names, name) == 0) names.push_back(name);
        }
    for (const Rule& rule : rules) {
        const auto settings = options.rules.find(std::string(rule.id));
        run_rule(inspection, rule, settings == options.rules.end() ? RuleSettings{} : settings->second,
                 validation);
    }
    address_findings(inspection, validation.findings);
    std::ranges::stable_sort(validation.findings, std::greater{}, &Finding::severity);
    return validation;
}

Validation merge_verdicts(std::span<const Inspection> faces, std::span<const Validation> verdicts,
                          const ValidateOptions& options) {
    Validation whole = verdicts[0];
    whole.present_shapes =
        std::ranges::min_element(verdicts, {}, &Validation::present_shapes)->present_shapes;
    const auto in_face = [&](std::size_t face) { return fmt::format("in \"{}\", ", faces[face].name); };
    whole.findings =
        gathered(verdicts, &Validation::findings, &Finding::message, [&](Finding& finding, std::size_t face) {
            finding.face = faces[face].name;
            finding.message.insert(0, in_face(face));
        });
    whole.skipped =
        gathered(verdicts, &Validation::skipped, &Skipped::reason,
                 [&](Skipped& entry, std::size_t face) { entry.reason.insert(0, in_face(face)); });
    merge_by_vertex(whole.findings);
    add_file_findings(faces[0], options, whole.findings);
    excuse(options.baseline, whole.findings);
    std::ranges::stable_sort(whole.findings, std::greater{}, &Finding::severity);
    whole.is_accepted = !has_any(whole.findings, options.fail_on);
    return whole;
}

Validation validate(const Asset& asset, const ValidateOptions& options) {
    const std::vector<Inspection> faces = inspect(asset, options);
    std::vector<Validation> verdicts;
    verdicts.reserve(faces.size());
    for (const Inspection& face : faces) verdicts.push_back(judge(face, options));
    return merge_verdicts(faces, verdicts, options);
}

} // namespace morphkit
