#include "ops/audit/audit.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/core/text.hpp"

namespace morphkit {

std::vector<Finding> check_budgets(const Audit& audit, const Budgets& budgets, const std::string& engine_id) {
    const Engine& engine = memory_model(engine_id);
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
                fmt::format("Run compress() with CompressOptions::max_size_bytes = {}",
                            budgets.file_bytes.value_or(0)));
    const auto best = std::ranges::max_element(audit.advice, {}, [](const Advice& advice) {
        return advice.options.starts_with("Texture") ? 0 : advice.gpu_bytes_saved;
    });
    const bool has_advice =
        best != audit.advice.end() && best->gpu_bytes_saved > 0 && !best->options.starts_with("Texture");
    check_bytes("budget/gpu", audit.gpu_bytes.at(engine.id), budgets.gpu_bytes,
                fmt::format("morph data in {}", engine.name),
                "Run compress() with " +
                    (has_advice
                         ? best->options
                         : "Restructuring::split_still, Restructuring::keep or Restructuring::drop_normals"));

    check_bytes("budget/gpu-total",
                audit.gpu_bytes.at(engine.id) + audit.texture_bytes + audit.geometry_gpu_bytes,
                budgets.gpu_total_bytes, fmt::format("all GPU data in {}", engine.name),
                audit.texture_bytes > audit.gpu_bytes.at(engine.id)
                    ? "Run compress() with TextureOptions::max_size or TextureFormat::ktx2"
                    : "Run compress() with Restructuring::split_still, Restructuring::keep or "
                      "CompressOptions::simplify_ratio");
    check_bytes("budget/texture-memory", audit.texels * 4 / 3, budgets.compressed_texture_bytes,
                "texture data, once compressed,", "Run compress() with TextureOptions::max_size");
    const auto check_count = [&](const char* rule, std::uint64_t count, std::optional<std::uint64_t> budget,
                                 const char* unit, std::string remedy, std::string_view subject = "it has") {
        if (!budget || count <= *budget) return;
        findings.push_back(
            {.rule = rule,
             .message = fmt::format("{} {} {}; the budget is {}", subject, count, unit, *budget),
             .remedy = std::move(remedy),
             .value = count,
             .limit = *budget,
             .unit = unit});
    };
    check_count("budget/triangles", audit.triangles, budgets.triangles, "triangles",
                fmt::format("Run compress() with CompressOptions::simplify_ratio = {:.3f}",
                            std::floor(1000 * double(budgets.triangles.value_or(0)) /
                                       std::max(double(audit.triangles), 1.0)) /
                                1000),
                "it draws");
    check_count(
        "budget/texture-size", audit.largest_texture, budgets.texture_size, "texels",
        fmt::format("Run compress() with TextureOptions::max_size = {}", budgets.texture_size.value_or(0)),
        "the longest side of a texture has");
    check_count("budget/draw-calls", audit.draw_calls, budgets.draw_calls, "draw calls", "", "it takes");
    check_count("budget/joints", audit.joints, budgets.joints, "joints", "");
    check_count("budget/skinned-meshes", audit.skinned_meshes, budgets.skinned_meshes, "skinned meshes", "");
    check_count("budget/rigid-meshes", audit.rigid_meshes, budgets.rigid_meshes, "meshes without a skin", "");

    // Some Android phones fail short of the engines' 256.
    constexpr std::uint64_t safe_on_phones = 240;
    const std::uint64_t limit = budgets.targets.value_or(std::min(engine.target_limit, safe_on_phones));
    for (const MeshAudit& mesh : audit.meshes) {
        if (mesh.targets <= limit || (limit == 0 && !budgets.targets)) continue;
        findings.push_back(
            {.rule = "budget/targets",
             .severity = budgets.targets ? Severity::error : Severity::warning,
             .message = fmt::format(
                 "the mesh \"{}\" has {} targets; {} is {}", mesh.name, mesh.targets,
                 budgets.targets ? "the budget" : fmt::format("the safe limit in {}", engine.name), limit),
             .remedy = "Run compress() with Restructuring::keep or Restructuring::drop_empty",
             .part = mesh.name,
             .value = mesh.targets,
             .limit = limit,
             .unit = "targets"});
    }
    return findings;
}

} // namespace morphkit
