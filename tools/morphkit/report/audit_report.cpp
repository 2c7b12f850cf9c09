#include "report/audit_report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "report/loader_report.hpp"

namespace morphkit {
namespace {

/// A row that starts with a name, its bytes and, if they were computed, its bytes after Brotli.
std::vector<std::string> row_of(const Audit& audit, std::string name, std::optional<StoredSize> weight,
                                const std::vector<std::string>& rest) {
    std::vector<std::string> row{std::move(name), weight ? format_bytes(weight->bytes) : "bytes"};
    if (audit.gltf.brotli_bytes > 0) row.push_back(weight ? format_bytes(weight->brotli_bytes) : "Brotli");
    row.insert(row.end(), rest.begin(), rest.end());
    return row;
}

Table kind_table(const Audit& audit) {
    Table table{row_of(audit, "Kind", {}, {"share"})};
    for (const auto& [kind, weight] : audit.kinds) {
        std::string name(name_of(kind));
        std::ranges::replace(name, '_', ' ');
        table.push_back(
            row_of(audit, name, weight,
                   {fmt::format("{:.0f}%", 100.0 * double(weight.bytes) / double(audit.gltf.bytes))}));
    }
    return table;
}

Table mesh_table(const Audit& audit, const Engine& engine) {
    Table table{
        row_of(audit, "Mesh", {}, {"vertices", "still", "targets", "empty", std::string(engine.name)})};
    for (const MeshAudit& mesh : audit.meshes)
        table.push_back(row_of(audit, mesh.name, mesh.weight,
                               {std::to_string(mesh.vertices), std::to_string(mesh.still_vertices),
                                std::to_string(mesh.targets), std::to_string(mesh.empty_targets),
                                format_bytes(mesh.gpu_bytes)}));
    return table;
}

std::string shape_text(const Audit& audit, bool lists_all) {
    constexpr std::size_t heaviest = 8;
    std::vector<ShapeAudit> shapes = audit.shapes;
    std::ranges::stable_sort(shapes, std::greater<>(),
                             [](const ShapeAudit& shape) { return shape.weight.bytes; });
    if (!lists_all) shapes.resize(std::min(shapes.size(), heaviest));
    Table table{row_of(audit, "Shape", {}, {"moving", "largest"})};
    for (const ShapeAudit& shape : shapes)
        table.push_back(row_of(
            audit, shape.name, shape.weight,
            {std::to_string(shape.moving_vertices), fmt::format("{:.1f} mm", shape.largest_delta_mm)}));
    const std::size_t left_out = audit.shapes.size() - shapes.size();
    return table_text(table) +
           (left_out > 0 ? fmt::format("  and {} lighter; --verbose lists them\n", left_out) : "");
}

Table gpu_table(const Audit& audit) {
    Table table{{"GPU memory", "bytes", ""}};
    for (const Engine& engine : modelled_engines()) {
        const bool is_over = engine.target_limit > 0 && audit.most_targets > engine.target_limit;
        table.push_back({fmt::format("morphs in {}{}", engine.name, engine.is_estimate ? " (estimate)" : ""),
                         format_bytes(audit.gpu_bytes.at(engine.id)),
                         is_over ? fmt::format("over its {} targets", engine.target_limit) : ""});
    }
    table.push_back({"on 30 joints instead (estimate)", format_bytes(audit.joint_rig_bytes.first)});
    table.push_back({"on 80 joints instead (estimate)", format_bytes(audit.joint_rig_bytes.second)});
    table.push_back(
        {fmt::format("vertices and {} triangles", audit.triangles), format_bytes(audit.geometry_gpu_bytes)});
    table.push_back(
        {"textures, with mipmaps", format_bytes(audit.texture_bytes),
         audit.unmeasured_images > 0 ? counted(audit.unmeasured_images, "image") + " not measured" : ""});
    return table;
}

std::string volume_text(const Audit& audit, bool lists_all) {
    constexpr std::size_t worst = 5;
    const std::size_t shown =
        lists_all ? audit.volume_losses.size() : std::min(audit.volume_losses.size(), worst);
    Table table{{"Volume lost at", "mean", "worst", "short by", "turn", "in clip", "at"}};
    for (const VolumeLoss& loss : std::span(audit.volume_losses).first(shown))
        table.push_back({loss.joint, fmt::format("{:.0f}%", 100 * loss.mean_share),
                         fmt::format("{:.0f}%", 100 * loss.worst_share),
                         fmt::format("{:.1f} mm", loss.shortfall_mm), fmt::format("{:.0f} deg", loss.degrees),
                         loss.clip, fmt::format("{:.2f} s", loss.seconds)});
    const std::size_t left_out = audit.volume_losses.size() - shown;
    return table_text(table) +
           (left_out > 0 ? fmt::format("  and {} more; --verbose lists them\n", left_out) : "");
}

Json weight_json(const Audit& audit, StoredSize weight, Json more = Json::object()) {
    more["bytes"] = weight.bytes;
    if (audit.gltf.brotli_bytes > 0) more["brotli_bytes"] = weight.brotli_bytes;
    return more;
}

} // namespace

std::string audit_text(const Audit& audit, const fs::path& path, const Engine& engine,
                       bool lists_all_shapes) {
    std::string text = printable(path.string()) + ": " + format_bytes(audit.file_bytes);
    if (audit.is_converted)
        text += ", or " + format_bytes(audit.gltf.bytes) + " as the plain GLB described below";
    if (audit.gltf.brotli_bytes > 0)
        text += fmt::format(", {} after Brotli{}", format_bytes(audit.gltf.brotli_bytes),
                            audit.is_brotli_estimate ? " (estimated from samples)" : "");
    text += "\n\n" + table_text(kind_table(audit)) + "\n" + table_text(mesh_table(audit, engine));
    if (!audit.shapes.empty()) text += "\n" + shape_text(audit, lists_all_shapes);
    if (!audit.volume_losses.empty()) text += "\n" + volume_text(audit, lists_all_shapes);
    text += "\n" + table_text(gpu_table(audit));
    text += fmt::format(
        "\n  Waste: {} of the file on zero deltas; in {}, {} on empty targets and {} on still vertices.\n",
        format_bytes(audit.zero_bytes), engine.name, format_bytes(audit.empty_target_gpu_bytes),
        format_bytes(audit.still_vertex_gpu_bytes));
    if (!audit.loaders.verdicts.empty())
        text += fmt::format("  It {}.\n{}", loader_summary(audit.loaders), obstacle_lines(audit.loaders));
    for (const Advice& advice : audit.advice) {
        if (advice.file_bytes_saved > 0)
            text += fmt::format("  morphkit compress {} saves about {} of the file, {}.\n", advice.options,
                                format_bytes(advice.file_bytes_saved), advice.reason);
        else
            text += fmt::format("  morphkit compress {} saves {} in {}: {}.\n", advice.options,
                                format_bytes(advice.gpu_bytes_saved), engine.name, advice.reason);
    }
    constexpr std::uint64_t worth_a_call = 1'000'000;
    if (const std::uint64_t dense = audit.gpu_bytes.at("three"), sparse = audit.gpu_bytes.at("three-sparse");
        engine.id == "three" && dense > 2 * sparse + worth_a_call)
        text += fmt::format(
            "  sparseMorphs() from morphkit's web package saves {} in three.js, with this file as it is.\n",
            format_bytes(dense - sparse));
    return text;
}

Json audit_json(const Audit& audit) {
    Json json = weight_json(
        audit, audit.gltf,
        {{"file_bytes", audit.file_bytes},
         {"converted", audit.is_converted},
         {"brotli_estimated", audit.is_brotli_estimate},
         {"meshes", Json::array()},
         {"shapes", Json::array()},
         {"advice", Json::array()},
         {"volume_loss", Json::array()},
         {"waste",
          {{"zero_bytes", audit.zero_bytes},
           {"empty_target_gpu_bytes", audit.empty_target_gpu_bytes},
           {"still_vertex_gpu_bytes", audit.still_vertex_gpu_bytes}}},
         {"most_targets", audit.most_targets},
         {"triangles", audit.triangles},
         {"draw_calls", audit.draw_calls},
         {"geometry_gpu_bytes", audit.geometry_gpu_bytes},
         {"texture_bytes", audit.texture_bytes},
         {"unmeasured_images", audit.unmeasured_images},
         {"joint_rig_bytes", {{"30", audit.joint_rig_bytes.first}, {"80", audit.joint_rig_bytes.second}}}});
    add_loader_json(audit.loaders, json);
    for (const auto& [kind, weight] : audit.kinds)
        json["kinds"][std::string(name_of(kind))] = weight_json(audit, weight);
    for (const MeshAudit& mesh : audit.meshes)
        json["meshes"].push_back(weight_json(audit, mesh.weight,
                                             {{"name", mesh.name},
                                              {"vertices", mesh.vertices},
                                              {"still_vertices", mesh.still_vertices},
                                              {"targets", mesh.targets},
                                              {"empty_targets", mesh.empty_targets},
                                              {"gpu_bytes", mesh.gpu_bytes}}));
    for (const ShapeAudit& shape : audit.shapes)
        json["shapes"].push_back(
            weight_json(audit, shape.weight,
                        {{"name", shape.name},
                         {"moving_vertices", shape.moving_vertices},
                         {"largest_delta_mm", short_number(float(shape.largest_delta_mm))}}));
    for (const Engine& engine : modelled_engines()) {
        const std::string id(engine.id);
        json["gpu_bytes"][id] = audit.gpu_bytes.at(engine.id);
        json["engines"][id] = {
            {"name", engine.name},
            {"estimate", engine.is_estimate},
            {"target_limit", engine.target_limit > 0 ? Json(engine.target_limit) : Json()}};
    }
    for (const VolumeLoss& loss : audit.volume_losses)
        json["volume_loss"].push_back({{"joint", loss.joint},
                                       {"clip", loss.clip},
                                       {"seconds", short_number(float(loss.seconds))},
                                       {"degrees", short_number(float(loss.degrees))},
                                       {"mean_share", short_number(float(loss.mean_share))},
                                       {"worst_share", short_number(float(loss.worst_share))},
                                       {"shortfall_mm", short_number(float(loss.shortfall_mm))}});
    for (const Advice& advice : audit.advice)
        json["advice"].push_back({{"flags", advice.options},
                                  {"reason", advice.reason},
                                  {"file_bytes_saved", advice.file_bytes_saved},
                                  {"gpu_bytes_saved", advice.gpu_bytes_saved}});
    return json;
}

std::vector<std::string> audit_headings(const Engine& engine) {
    return {"path",          "file",     "brotli", "shape data",
            "images",        "vertices", "shapes", fmt::format("morphs in {}", engine.name),
            "texture memory"};
}

std::vector<std::string> audit_row(const Audit& audit, const fs::path& path, const Engine& engine,
                                   bool is_for_people) {
    const auto size = [&](std::uint64_t bytes) {
        return is_for_people ? format_bytes(bytes) : std::to_string(bytes);
    };
    std::uint64_t vertices = 0, shape_bytes = 0;
    for (const MeshAudit& mesh : audit.meshes) vertices += mesh.vertices;
    for (const ShapeAudit& shape : audit.shapes) shape_bytes += shape.weight.bytes;
    const auto images = audit.kinds.find(DataKind::images);
    return {path.string(),
            size(audit.file_bytes),
            audit.gltf.brotli_bytes > 0 ? size(audit.gltf.brotli_bytes) : "",
            size(shape_bytes),
            size(images == audit.kinds.end() ? 0 : images->second.bytes),
            std::to_string(vertices),
            std::to_string(audit.shapes.size()),
            size(audit.gpu_bytes.at(engine.id)),
            size(audit.texture_bytes)};
}

} // namespace morphkit
