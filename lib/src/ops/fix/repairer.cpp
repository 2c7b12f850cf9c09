#include "ops/fix/repairer.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "ops/validate/baseline.hpp"

namespace morphkit {
namespace {

/// Whether `finding` is the doing of the repairs, and not a fault that they brought to light.
bool is_harm(const Finding& finding, const Validation& before, std::span<const Repair> repairs) {
    // A later step renews the normals, and another the binds.
    if (finding.severity == Severity::info || finding.rule == "normals/stale" ||
        finding.rule.starts_with("vrm/"))
        return false;
    const bool is_repaired = std::ranges::find(repairs, finding.shape, &Repair::shape) != repairs.end();
    bool was_hidden = std::ranges::find(before.skipped, finding.rule, &Skipped::rule) != before.skipped.end();
    for (const Finding& earlier : before.findings) {
        if (earlier.shape != finding.shape || earlier.severity == Severity::info) continue;
        if (earlier.rule == finding.rule) return is_worse(finding, earlier.value);
        was_hidden |=
            find_rule(earlier.rule).stage < std::min(find_rule(finding.rule).stage, Rule::Stage::effects);
    }
    // Some rules list only their worst cases, so one that was there may surface on a shape that is untouched.
    if (!is_repaired &&
        std::ranges::find(before.findings, finding.rule, &Finding::rule) != before.findings.end())
        return false;
    return !was_hidden || (is_repaired && finding.severity == Severity::error);
}

} // namespace

Repairer::Repairer(Asset asset, const FixOptions& options) : options_(options), result_{std::move(asset)} {
    look_again();
}

void Repairer::look_again() {
    faces_ = inspect(result_.asset, options_.validation);
    verdicts_.clear();
    for (const Inspection& face : faces_) verdicts_.push_back(judge(face, options_.validation));
}

bool Repairer::run(RepairStep step, std::size_t face, const std::set<std::string>& spared) {
    const std::size_t first = result_.repairs.size();
    RepairContext context{options_, result_, faces_[face], verdicts_[face], spared};
    step(context);
    for (Repair& repair : std::span(result_.repairs).subspan(first))
        if (faces_.size() > 1) repair.message.insert(0, fmt::format("in \"{}\", ", faces_[face].name));
    if (result_.repairs.size() == first) return false;
    look_again();
    return true;
}

void Repairer::apply(RepairStep step) {
    for (std::size_t face = 0; face < faces_.size(); ++face) run(step, face, {});
}

void Repairer::attempt(RepairStep step) {
    for (std::size_t face = 0; face < faces_.size(); ++face)
        if (std::ranges::any_of(verdicts_[face].findings,
                                [](const Finding& finding) { return finding.severity != Severity::info; }))
            attempt_on(step, face);
}

void Repairer::attempt_on(RepairStep step, std::size_t face) {
    const Asset untouched = result_.asset;
    const Validation before = verdicts_[face];
    const std::size_t first = result_.repairs.size(), face_count = faces_.size();
    const bool was_sure = faces_[face].anatomy.has_value();
    for (std::set<std::string> spared; run(step, face, spared);) {
        const std::span<const Repair> repairs = std::span(result_.repairs).subspan(first);
        std::vector<Finding> harms;
        if (faces_.size() != face_count || (was_sure && !faces_[face].anatomy))
            harms.push_back({.message = "the face could no longer be found"});
        else
            std::ranges::copy_if(verdicts_[face].findings, std::back_inserter(harms),
                                 [&](const Finding& finding) { return is_harm(finding, before, repairs); });
        if (harms.empty()) return;
        // Harm that names none of the repaired shapes is laid on them all.
        const bool has_culprit =
            std::ranges::find_first_of(repairs, harms, {}, &Repair::shape, &Finding::shape) != repairs.end();
        const std::size_t spared_before = spared.size();
        for (const Repair& repair : repairs) {
            const auto harm =
                has_culprit ? std::ranges::find(harms, repair.shape, &Finding::shape) : harms.begin();
            if (harm == harms.end() || !spared.insert(repair.shape).second) continue;
            result_.undone.push_back(
                {repair.rule, repair.shape, fmt::format("{}; but then {}", repair.message, harm->message)});
        }
        result_.asset = untouched;
        result_.repairs.resize(first);
        look_again();
        if (!has_culprit || spared.size() == spared_before) return;
    }
}

Fixed Repairer::finish() {
    result_.validation = merge_verdicts(faces_, verdicts_, options_.validation);
    return std::move(result_);
}

} // namespace morphkit
