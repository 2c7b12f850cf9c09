#include "ops/preview/page_audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "io/engines.hpp"

namespace morphkit {
namespace {

using Bars = std::vector<std::pair<std::string, StoredSize>>;

std::string after_brotli(StoredSize size) {
    return size.brotli_bytes > 0 ? format_bytes(size.brotli_bytes) + " after Brotli" : "";
}

void add_chart(const std::string& title, Bars bars, Json& charts) {
    constexpr std::size_t most_bars = 10;
    std::ranges::stable_sort(bars, std::greater<>(), [](const auto& bar) { return bar.second.bytes; });
    bars.resize(std::min(bars.size(), most_bars));
    Json list = Json::array();
    for (const auto& [label, size] : bars)
        list.push_back({{"label", label},
                        {"value", size.bytes},
                        {"text", format_bytes(size.bytes)},
                        {"detail", after_brotli(size)}});
    if (!bars.empty()) charts.push_back({{"title", title}, {"bars", list}});
}

void add_file_charts(const Audit& audit, Json& charts) {
    Bars kinds, meshes, shapes;
    for (const auto& [kind, weight] : audit.kinds)
        std::ranges::replace(kinds.emplace_back(name_of(kind), weight).first, '_', ' ');
    for (const MeshAudit& mesh : audit.meshes) meshes.emplace_back(mesh.name, mesh.weight);
    for (const ShapeAudit& shape : audit.shapes) shapes.emplace_back(shape.name, shape.weight);
    std::string title = fmt::format("{}: {}", audit.is_converted ? "As a plain GLB" : "The file",
                                    format_bytes(audit.gltf.bytes));
    if (audit.gltf.brotli_bytes > 0)
        title += (audit.is_brotli_estimate ? ", about " : ", ") + after_brotli(audit.gltf);
    add_chart(title, kinds, charts);
    add_chart("Heaviest meshes", meshes, charts);
    add_chart("Heaviest shapes", shapes, charts);
}

void add_memory_charts(const Audit& audit, Json& charts) {
    Bars gpu;
    for (const Engine& engine : modelled_engines()) {
        std::string label = fmt::format("{}{}", engine.name, engine.is_estimate ? " (estimate)" : "");
        if (engine.target_limit > 0 && audit.most_targets > engine.target_limit)
            label += fmt::format(", over its {} targets", engine.target_limit);
        gpu.push_back({label, {audit.gpu_bytes.at(engine.id)}});
    }
    add_chart("Morph memory on the GPU", gpu, charts);
    add_chart("Other memory on the GPU",
              {{"textures", {audit.texture_bytes}}, {"vertices and indices", {audit.geometry_gpu_bytes}}},
              charts);
    add_chart("Waste",
              {{"zero deltas, in the file", {audit.zero_bytes}},
               {"empty targets, on the GPU", {audit.empty_target_gpu_bytes}},
               {"still vertices, on the GPU", {audit.still_vertex_gpu_bytes}}},
              charts);
}

Json advice_lines(const Audit& audit) {
    Json lines = Json::array();
    for (const Advice& advice : audit.advice) {
        const std::string saving = advice.file_bytes_saved > 0
                                       ? format_bytes(advice.file_bytes_saved) + " of the file"
                                       : format_bytes(advice.gpu_bytes_saved) + " on the GPU";
        lines.push_back({{"code", "morphkit compress " + advice.options},
                         {"text", fmt::format("saves about {}: {}", saving, advice.reason)}});
    }
    return lines;
}

Json engine_lines(const LoaderSupport& support) {
    std::map<std::string, std::vector<std::string>> engines_by_verdict;
    for (const LoaderVerdict& verdict : support.verdicts)
        engines_by_verdict[joined(verdict.obstacles, " and ")].push_back(verdict.engine);
    Json lines = Json::array();
    if (!support.required_extensions.empty())
        lines.push_back({{"text", "Needs " + joined(support.required_extensions)}});
    for (const auto& [obstacles, engines] : engines_by_verdict)
        lines.push_back(
            {{"text", obstacles.empty() ? "Plays in " + joined(engines)
                                        : fmt::format("Not in {}: {}", joined(engines), obstacles)}});
    return lines;
}

} // namespace

Json charts_json(const Audit& audit) {
    Json charts = Json::array();
    const auto add_lines = [&](const char* title, const Json& lines) {
        if (!lines.empty()) charts.push_back({{"title", title}, {"lines", lines}});
    };
    add_lines("Advice", advice_lines(audit));
    add_file_charts(audit, charts);
    add_memory_charts(audit, charts);
    add_lines("Engines", engine_lines(audit.loaders));
    return charts;
}

} // namespace morphkit
