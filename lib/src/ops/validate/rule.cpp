#include "ops/validate/rule.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"

namespace morphkit {
namespace {

[[noreturn]] void fail_unknown(const std::string& id) {
    std::vector<std::string> ids;
    for (const Rule& rule : all_rules())
        ids.emplace_back(id.find('/') == std::string::npos ? rule.id.substr(0, rule.id.find('/')) : rule.id);
    fail("the rule \"{}\" is unknown; the nearest is \"{}\"", id, nearest_match(id, ids));
}

/// More digits would only be noise, in a report and in a baseline.
double rounded(double value) {
    return std::round(value * 1000) / 1000 + 0.0;
}

} // namespace

std::span<const Rule> all_rules() {
    static const std::vector<Rule> rules = [] {
        std::vector<Rule> all;
        for (const auto family : {name_rules, rig_rules, shape_rules, surface_rules, contact_rules,
                                  follower_rules, take_rules, vrm_rules, normal_rules, crossing_rules,
                                  ruin_rules, exposure_rules, mesh_rules, delivery_rules, likeness_rules})
            std::ranges::copy(family(), std::back_inserter(all));
        std::ranges::sort(all, {}, &Rule::id);
        return all;
    }();
    return rules;
}

const Rule& find_rule(const std::string& id) {
    const auto found = std::ranges::find(all_rules(), id, &Rule::id);
    if (found == all_rules().end()) fail_unknown(id);
    return *found;
}

std::vector<const Rule*> rules_matching(const std::string& pattern) {
    std::vector<const Rule*> rules;
    for (const Rule& rule : all_rules())
        if (matches_glob(rule.id, pattern) || matches_glob(rule.id, pattern + "/*")) rules.push_back(&rule);
    if (rules.empty()) fail_unknown(pattern);
    return rules;
}

Finding file_finding(const std::string& rule, std::string message) {
    return {rule, find_rule(rule).severity, std::move(message), std::string(find_rule(rule).remedy)};
}

Check::Check(const Inspection& inspection, const Rule& rule, const RuleSettings& settings,
             Validation& validation)
    : face(inspection), rule_(rule), validation_(validation),
      limit_(
          settings.limit.value_or(rule.unit == Rule::Unit::eye_distances ? to_mm(rule.limit) : rule.limit)) {
    for (const Finding& finding : validation.findings) {
        const Rule& cause = find_rule(finding.rule);
        // A wrong name says nothing of the motion, but of two shapes with one name neither is to be trusted.
        const bool condemns = cause.stage == Rule::Stage::names ? cause.id == "names/duplicate"
                                                                : cause.stage < Rule::Stage::effects;
        const bool is_style = cause.id == "shape/direction" && finding.severity != Severity::error;
        if (condemns && !is_style && cause.stage < rule.stage) condemned_.insert(finding.shape);
    }
}

bool Check::can_judge(const FaceShape& shape) const {
    return !shape.sources.empty() && !condemned_.contains(shape.name()) &&
           std::ranges::find(face.profile.shapes, shape.standard) != face.profile.shapes.end();
}

std::vector<const FaceShape*> Check::shapes_to_judge() const {
    std::vector<const FaceShape*> shapes;
    for (const FaceShape& shape : face.shapes.all)
        if (can_judge(shape)) shapes.push_back(&shape);
    return shapes;
}

std::vector<const FaceShape*> Check::all_shapes_to_judge() const {
    std::vector<const FaceShape*> shapes = shapes_to_judge();
    for (const FaceShape& shape : face.own_shapes)
        if (!condemned_.contains(shape.name())) shapes.push_back(&shape);
    return shapes;
}

const FaceShape* Check::need(std::string_view name) {
    const FaceShape& shape = face.shapes[name];
    if (can_judge(shape) && shape.peak > 0) return &shape;
    const bool is_asked_for =
        std::ranges::find(face.profile.shapes, shape.standard) != face.profile.shapes.end();
    skip(fmt::format("{} {}", name,
                     !is_asked_for           ? "is not in the profile"
                     : shape.sources.empty() ? "is missing"
                     : shape.peak == 0       ? "moves nothing"
                                             : "has an earlier finding"));
    return nullptr;
}

bool Check::has_found(std::string_view rule) const {
    return std::ranges::find(validation_.findings, rule, &Finding::rule) != validation_.findings.end();
}

bool Check::has_found(std::string_view rule, const FaceShape& shape) const {
    return std::ranges::any_of(validation_.findings, [&](const Finding& finding) {
        return finding.rule == rule && finding.shape == shape.standard->name;
    });
}

Finding& Check::report(std::string message) {
    return validation_.findings.emplace_back(
        Finding{std::string(rule_.id), rule_.severity, std::move(message), std::string(rule_.remedy)});
}

Finding& Check::report(const FaceShape& shape, std::string message) {
    Finding& finding = report(std::move(message));
    finding.shape = shape.name();
    if (!shape.sources.empty()) finding.pose = {shape.name()};
    return finding;
}

Finding& Check::report(const FaceShape& shape, std::string message, double value, Vec3 place) {
    Finding& finding = report(shape, std::move(message));
    set_value(finding, value);
    finding.place = place;
    return finding;
}

Finding& Check::report(const FaceShape& shape, std::string message, double value, std::uint32_t vertex) {
    Finding& finding = report(shape, std::move(message));
    set_value(finding, value);
    set_place(finding, shape, vertex);
    return finding;
}

void Check::set_value(Finding& finding, double value) const {
    constexpr std::array units{"", "mm", "ratio", "%", "degrees"};
    finding.value = rounded(value);
    finding.limit = rounded(limit_);
    finding.unit = units[static_cast<std::size_t>(rule_.unit)];
}

void Check::set_place(Finding& finding, const FaceShape& shape, std::uint32_t vertex) const {
    finding.part = part_of(face.rig, vertex).name;
    finding.vertex = vertex - part_of(face.rig, vertex).first_vertex;
    finding.place = face.rig.positions[vertex] + delta_at(shape.deltas, vertex);
}

Finding& Check::inform(std::string message) {
    Finding& finding = report(std::move(message));
    finding.severity = Severity::info;
    finding.remedy = "Nothing, if this is intended.";
    return finding;
}

void Check::skip(std::string reason) {
    validation_.skipped.push_back({std::string(rule_.id), std::move(reason)});
}

void describe_exposure(const Check& check, const Exposure& seen, Finding& finding) {
    check.set_value(finding, check.to_mm(seen.size));
    finding.unit = "mm";
    finding.place = seen.place;
    finding.view_deg = seen.view_deg;
    finding.message += fmt::format(" by {:.1f} mm, in a patch {:.1f} mm across", check.to_mm(seen.size),
                                   check.to_mm(seen.width));
}

const FaceShape& opening_shape(const Inspection& face) {
    const bool has_jaw =
        std::ranges::find(face.profile.shapes, find_standard("jawOpen")) != face.profile.shapes.end();
    return face.shapes[has_jaw ? "jawOpen" : "viseme_aa"];
}

} // namespace morphkit
