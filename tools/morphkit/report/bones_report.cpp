#include "report/bones_report.hpp"

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "io/morph_memory.hpp"
#include "report/table.hpp"

namespace morphkit {
namespace {

Json errors_json(const bones::Errors& errors) {
    return {{"mean_error_mm", short_number(float(errors.mean_mm))},
            {"max_error_mm", short_number(float(errors.max_mm))}};
}

} // namespace

RigSizes rig_sizes(const Asset& asset, const Audit& audited) {
    RigSizes sizes{.file = audited.file_bytes, .gpu = audited.gpu_bytes.at(engines().front().id)};
    for (const ShapeAudit& shape : audited.shapes) sizes.morph += shape.weight.bytes;
    for (const Mesh& mesh : asset.meshes)
        for (const VertexSet& set : mesh.vertex_sets) sizes.gpu += 6 * set.weights.size();
    for (const Skin& skin : asset.skins) sizes.gpu += 64 * skin.joints.size();
    return sizes;
}

std::string trade_text(const bones::BonesResult& traded, bool is_baked, const RigSizes& before,
                       const RigSizes& after, bool lists_all_clips) {
    const std::size_t most_clips_listed = lists_all_clips ? traded.clips.size() : 8;
    const bones::Errors all = overall_errors(traded);
    std::string text =
        is_baked ? counted(traded.shapes.size(), "shape") + " baked"
                 : counted(traded.shapes.size(), "shape") + " on " + counted(traded.joints.size(), "joint");
    if (traded.correctives > 0) text += ", with " + counted(traded.correctives, "corrective");
    text += fmt::format("\n  error: mean {:.3f} mm, max {:.3f} mm in {}\n", all.mean_mm, all.max_mm,
                        printable(all.name));
    for (std::size_t c = 0; c < std::min(traded.clips.size(), most_clips_listed); ++c)
        text += fmt::format("  over the clip \"{}\": mean {:.3f} mm, max {:.3f} mm\n",
                            printable(traded.clips[c].name), traded.clips[c].mean_mm, traded.clips[c].max_mm);
    if (traded.clips.size() > most_clips_listed)
        text += fmt::format("  and {} more clips; --verbose lists them\n",
                            traded.clips.size() - most_clips_listed);
    Table table{{"", "before", "after"},
                {"file", format_bytes(before.file), format_bytes(after.file)},
                {"shapes in it", format_bytes(before.morph), format_bytes(after.morph)},
                {"GPU, shapes and skin", format_bytes(before.gpu), format_bytes(after.gpu)}};
    for (const bones::GapChange& gap : traded.gaps)
        table.push_back({"gap under " + gap.name, fmt::format("{:.2f} mm", gap.before_mm),
                         fmt::format("{:.2f} mm", gap.after_mm)});
    return text + table_text(table);
}

Json trade_json(const bones::BonesResult& traded, const RigSizes& before, const RigSizes& after) {
    Json json = errors_json(overall_errors(traded));
    json.update({{"joints", traded.joints}, {"correctives", traded.correctives}, {"gaps", Json::array()}});
    for (const auto& [key, list] : {std::pair{"shapes", &traded.shapes}, {"clips", &traded.clips}}) {
        json[key] = Json::array();
        for (const bones::Errors& errors : *list)
            json[key].emplace_back(errors_json(errors))["name"] = errors.name;
    }
    for (const bones::GapChange& gap : traded.gaps)
        json["gaps"].push_back({{"shape", gap.name},
                                {"before_mm", short_number(float(gap.before_mm))},
                                {"after_mm", short_number(float(gap.after_mm))}});
    for (const auto& [key, sizes] : {std::pair{"before", before}, {"after", after}})
        json[key] = {{"file_bytes", sizes.file}, {"morph_bytes", sizes.morph}, {"gpu_bytes", sizes.gpu}};
    return json;
}

} // namespace morphkit
