// Rules for a delivery as a whole: its budgets and its files.
#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "morphkit/audit.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

struct BudgetRule {
    std::optional<std::uint64_t> Budgets::*budget;
    std::string_view id, summary, explanation, remedy;
};

constexpr BudgetRule budget_rules[] = {
    {&Budgets::file_bytes, "budget/file", "The file is over its budget",
     "Runs only with Budgets::file_bytes. The size includes the files that the rig refers to.",
     "Deliver smaller textures, or a lighter mesh."},
    {&Budgets::gpu_bytes, "budget/gpu", "The shapes take too much GPU memory",
     "Runs only with Budgets::gpu_bytes, in the engine that ValidateOptions::engine names. Most engines "
     "store each shape for every vertex of its mesh, even those that do not move.",
     "Part the head from the body, and leave each shape off the meshes that it does not move."},
    {&Budgets::gpu_total_bytes, "budget/gpu-total", "The rig takes too much GPU memory",
     "Runs only with Budgets::gpu_total_bytes. It counts shapes, textures with their mipmaps, vertices and "
     "indices.",
     "Deliver smaller textures, or a lighter mesh."},
    {&Budgets::targets, "budget/targets", "A mesh has too many shapes",
     "Runs only with Budgets::targets. Engines limit the targets of one mesh.",
     "Remove the shapes that were not ordered."},
    {&Budgets::triangles, "budget/triangles", "The rig has too many triangles",
     "Runs only with Budgets::triangles. Each instance of a mesh counts.",
     "Reduce the mesh, outside the face first."},
    {&Budgets::draw_calls, "budget/draw-calls", "The rig takes too many draw calls",
     "Runs only with Budgets::draw_calls. Each material of each mesh takes one draw call.",
     "Join meshes, and let them share a material."},
    {&Budgets::texture_size, "budget/texture-size", "A texture is too large",
     "Runs only with Budgets::texture_size, which limits an image's longer side.",
     "Export the textures at a smaller size."},
    {&Budgets::joints, "budget/joints", "The rig has too many joints", "Runs only with a vrchat profile.",
     "Remove the joints that deform nothing."},
    {&Budgets::skinned_meshes, "budget/skinned-meshes", "The rig has too many skinned meshes",
     "Runs only with a vrchat profile. A mesh with shapes counts as skinned, as it does in Unity.",
     "Join the skinned meshes."},
    {&Budgets::rigid_meshes, "budget/rigid-meshes", "The rig has too many meshes without a skin",
     "Runs only with a vrchat profile.", "Join the meshes."},
    {&Budgets::compressed_texture_bytes, "budget/texture-memory", "The textures take too much memory",
     "Runs only with a vrchat profile. It assumes block compression at one byte a texel, with mipmaps.",
     "Export fewer or smaller textures."},
};

std::vector<Finding> budget_findings(const Asset& asset, Budgets budgets, const ValidateOptions& options) {
    for (const BudgetRule& rule : budget_rules)
        if (options.budgets.*rule.budget) budgets.*rule.budget = options.budgets.*rule.budget;
    if (budgets == Budgets{}) return {};
    Audit audited = audit(asset, {.engine = options.engine, .quick = true});
    audited.file_bytes = options.delivery.bytes.value_or(audited.file_bytes);
    std::vector<Finding> findings = check_budgets(audited, budgets, options.engine);
    std::erase_if(findings, [](const Finding& finding) { return finding.severity != Severity::error; });
    // What `audit` advises is for the receiver.
    for (Finding& finding : findings)
        finding.advice = std::exchange(finding.remedy, find_rule(finding.rule).remedy);
    return findings;
}

} // namespace

std::vector<Finding> delivery_findings(const Asset& asset, const Profile& profile,
                                       const ValidateOptions& options) {
    std::vector<Finding> findings = budget_findings(asset, profile.budgets, options);
    const Delivery& delivery = options.delivery;
    for (const std::string& glob : delivery.required)
        if (std::ranges::none_of(delivery.files,
                                 [&](const std::string& file) { return matches_glob(file, glob); }))
            findings.emplace_back(file_finding("delivery/missing", fmt::format("no file is called {}", glob)))
                .part = glob;
    for (const std::string& file : delivery.files)
        if (!delivery.names.empty() && !matches_any_glob(file.substr(file.rfind('/') + 1), delivery.names))
            findings
                .emplace_back(
                    file_finding("delivery/name", fmt::format("the file \"{}\" is not named as {}", file,
                                                              joined(delivery.names, " or "))))
                .part = file;
    return findings;
}

std::vector<Rule> delivery_rules() {
    constexpr auto last = Rule::Stage::combinations;
    std::vector<Rule> rules{
        {"delivery/missing", Severity::error, last, nullptr, "The delivery lacks a file",
         "Runs only with Delivery::required. Each glob must match a file in the rig's folder or below it.",
         "Deliver the file."},
        {"delivery/name", Severity::error, last, nullptr,
         "A file's name does not match the required patterns",
         "Runs only with Delivery::names. The name of every file in the rig's folder, or below it, must "
         "match one of the globs.",
         "Rename the file, or leave it out."}};
    for (const BudgetRule& rule : budget_rules)
        rules.push_back(
            {rule.id, Severity::error, last, nullptr, rule.summary, rule.explanation, rule.remedy});
    for (Rule& rule : rules) rule.needs_anatomy = false;
    return rules;
}

} // namespace morphkit
