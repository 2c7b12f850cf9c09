#include "audit/budgets.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"

namespace morphkit {

std::vector<Finding> check_budgets(const Audit& audit, const Budgets& budgets, const Engine& engine) {
    std::vector<Finding> findings;
    const auto check_bytes = [&](const char* rule, std::uint64_t bytes, std::optional<std::uint64_t> budget,
                                 std::string_view what, std::string remedy) {
        if (!budget || bytes <= *budget) return;
        findings.push_back({.rule = rule,
                            .message = fmt::format("{} takes {}; the budget is {}", what, format_bytes(bytes),
                                                   format_bytes(*budget)),
                            .remedy = std::move(remedy),
                            .value = bytes,
                            .limit = *budget,
                            .unit = "bytes"});
    };
    check_bytes("budget/file", audit.file_bytes, budgets.file_bytes, "the file",
                fmt::format("Run morphkit compress with --max-size {}", budgets.file_bytes.value_or(0)));
    const auto best = std::ranges::max_element(audit.advice, {}, &Advice::gpu_bytes_saved);
    const bool has_advice = best != audit.advice.end() && best->gpu_bytes_saved > 0;
    check_bytes("budget/gpu", audit.gpu_bytes.at(engine.id), budgets.gpu_bytes,
                fmt::format("morph data in {}", engine.name),
                "Run morphkit compress with " +
                    (has_advice ? best->flags : "--split-still, --shapes or --morph-normals none"));

    const std::uint64_t limit = budgets.targets.value_or(engine.target_limit);
    for (const MeshAudit& mesh : audit.meshes) {
        if (mesh.targets <= limit || (limit == 0 && !budgets.targets)) continue;
        findings.push_back(
            {.rule = "budget/targets",
             .severity = budgets.targets ? Severity::error : Severity::warning,
             .message = fmt::format(
                 "the mesh \"{}\" has {} targets; {} is {}", mesh.name, mesh.targets,
                 budgets.targets ? "the budget" : fmt::format("the safe limit in {}", engine.name), limit),
             .remedy = "Run morphkit compress with --shapes or --drop-empty",
             .part = mesh.name,
             .value = mesh.targets,
             .limit = limit,
             .unit = "targets"});
    }
    return findings;
}

} // namespace morphkit
