#include "compression.hpp"

#include <set>

#include "audit/audit.hpp"
#include "core/brotli.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/gltf/write_gltf.hpp"

namespace morphkit::cli {
namespace {

struct Change {
    std::uint64_t before = 0, after = 0;
};

std::string change_line(std::string_view label, Change change, std::string_view remark = "") {
    const std::string share =
        change.before == 0 ? ""
                           : fmt::format(" ({:.0f}%)", 100.0 * double(change.after) / double(change.before));
    return fmt::format("  {:<10} {} -> {}{}{}\n", label, format_bytes(change.before),
                       format_bytes(change.after), share, remark);
}

std::set<std::string> shape_names(const Asset& asset) {
    std::set<std::string> names;
    for (const Mesh& mesh : asset.meshes)
        for (const Target& target : mesh.targets) names.insert(target.name);
    return names;
}

Json statistics_json(const ErrorStatistics& error) {
    return {{"max", short_number(float(error.max))},
            {"p99", short_number(float(error.p99))},
            {"mean", short_number(float(error.mean))}};
}

void describe_errors(const Compressed& compressed, const CompressOptions& options, FileResult& result) {
    const Deviation& error = compressed.deviation;
    result.text += fmt::format("  positions  max {:.3f} mm, 99% {:.3f}, mean {:.3f} (budget {:.3g})\n",
                               error.position_mm.max, error.position_mm.p99, error.position_mm.mean,
                               compressed.budget_mm);
    result.text += fmt::format("  normals    max {:.2f} degrees, 99% {:.2f}, mean {:.2f} (budget {:.3g})\n",
                               error.normal_deg.max, error.normal_deg.p99, error.normal_deg.mean,
                               options.lossless ? 0 : options.max_normal_error_deg);
    std::vector<std::string> combined;
    if (compressed.expression_error_mm)
        combined.push_back(fmt::format("{:.3f} mm in typical expressions", *compressed.expression_error_mm));
    if (compressed.clip_error_mm)
        combined.push_back(fmt::format("{:.3f} mm in the clips", *compressed.clip_error_mm));
    if (!combined.empty()) result.text += fmt::format("  combined   {}\n", joined(combined));

    const auto number = [](std::optional<double> value) {
        return value ? short_number(float(*value)) : Json();
    };
    result.json.update({{"budget_mm", compressed.budget_mm},
                        {"position_error_mm", statistics_json(error.position_mm)},
                        {"normal_error_deg", statistics_json(error.normal_deg)},
                        {"uv_error", number(error.uv)},
                        {"colour_error", number(error.colour)},
                        {"tangent_error", number(error.tangent)},
                        {"skin_weight_error", number(error.skin_weight)},
                        {"expression_error_mm", number(compressed.expression_error_mm)},
                        {"clip_error_mm", number(compressed.clip_error_mm)}});
}

} // namespace

void CompressionSettings::declare(Flags& flags) {
    flags.group("Compression");
    flags.number("--max-error", options.max_error_mm, "MM",
                 "How far a vertex may stray (default: 0.1 on a life-size head)");
    flags.number("--max-normal-error", options.max_normal_error_deg, "DEGREES",
                 "How far a normal may turn (default: 2)");
    flags.size("--max-size", options.max_size_bytes,
               "Find the least error that fits this size, such as 500KB");
    flags.choice<Codec>("--codec", options.codec,
                        {{"meshopt", Codec::meshopt},
                         {"meshopt-khr", Codec::meshopt_khr},
                         {"draco", Codec::draco},
                         {"none", Codec::uncoded}},
                        "Default: meshopt");
    flags.choice<Effort>("--effort", options.effort,
                         {{"fast", Effort::fast}, {"default", Effort::normal}, {"max", Effort::max}},
                         "Time against size");
    flags.toggle("--lossless", options.lossless, "Change no number");
    flags.toggle("--keep-order", options.keep_order, "Keep the order of vertices and triangles");
    flags.toggle("--keep-transforms", options.keep_transforms,
                 "Leave node scales and bind matrices as they are");
    flags.toggle("--brotli", brotli, "Also report the size after Brotli");

    flags.group("GPU memory");
    Restructuring& changes = options.restructuring;
    flags.toggle("--split-still", changes.split_still,
                 "Move what no shape touches to a mesh without targets");
    flags.toggle("--drop-empty", changes.drop_empty, "Remove targets that do nothing to their mesh");
    flags.toggle("--drop-normals", changes.drop_normals, "Remove normal and tangent deltas");
    flags.list("--keep", changes.keep, "GLOB",
               "Keep only these shapes, or groups such as arkit52, speech or eyes");
    flags.weights("--bake", changes.bake, "Add a shape to the mesh and remove it");
}

FileResult compress_and_save(Loaded loaded, const fs::path& input, const fs::path& output,
                             const CompressionSettings& settings) {
    const Engine& three = engines().front();
    Change file{source_bytes(loaded)}, gpu{morph_bytes(three, delivered_layouts(loaded, input))};
    if (settings.options.lossless && settings.options.max_size_bytes)
        fail("--lossless leaves --max-size nothing to trade");
    std::set<std::string> removed = shape_names(loaded.asset);
    const bool has_images = !loaded.asset.images.empty();
    const Compressed compressed = compress(std::move(loaded.asset), settings.options);
    if (!compressed.fits)
        return {.exit_code = exit_findings,
                .text = printable(fmt::format(
                            "{}: even at {:.3g} mm it takes {}, over --max-size; nothing was written",
                            input.string(), compressed.budget_mm, format_bytes(compressed.glb.size()))) +
                        (has_images ? "\n  Textures pass through untouched." : "\n ") +
                        " `morphkit audit` shows where the bytes are.\n",
                .json = {{"fits", false}, {"smallest_bytes", compressed.glb.size()}}};
    save_glb(compressed.glb, output);
    file.after = compressed.glb.size();
    gpu.after = morph_bytes(three, morph_layouts(compressed.decoded));

    const std::string_view remark = file.after <= file.before ? ""
                                    : settings.options.codec == Codec::draco
                                        ? ", larger than the input"
                                        : ", larger than the input; try --codec draco";
    FileResult result{.text = printable(fmt::format("{} -> {}", input.string(), output.string())) + "\n" +
                              change_line("file", file, remark),
                      .json = {{"fits", true},
                               {"input_bytes", file.before},
                               {"output_bytes", file.after},
                               {"input_gpu_bytes", {{three.id, gpu.before}}},
                               {"gpu_bytes", {{three.id, gpu.after}}},
                               {"notes", notes_json(loaded.notes)}}};
    if (settings.brotli) {
        Change brotli{0, brotli_size(compressed.glb)};
        for (const fs::path& source : loaded.sources)
            if (fs::is_regular_file(source) && !is_same_file(source, output))
                brotli.before += brotli_size(read_file(source));
        result.text += change_line("brotli", brotli);
        result.json.update({{"input_brotli_bytes", brotli.before}, {"output_brotli_bytes", brotli.after}});
    }
    result.text += change_line("GPU", gpu, " of morph data in three.js");
    for (const std::string& kept : shape_names(compressed.decoded)) removed.erase(kept);
    result.json["removed_shapes"] = removed;
    if (!removed.empty())
        result.text += fmt::format("  removed    {}, with any curves\n", counted(removed.size(), "shape"));
    describe_errors(compressed, settings.options, result);
    return result;
}

} // namespace morphkit::cli
