#include "report/compress_report.hpp"

#include "base/core/brotli.hpp"
#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"
#include "model/rig/shape_poses.hpp"
#include "model/rig/visibility.hpp"
#include "ops/audit/audit.hpp"
#include "report/loader_report.hpp"

namespace morphkit {
namespace {

struct SizeChange {
    std::uint64_t before = 0, after = 0;
};

std::string change_line(std::string_view label, SizeChange change, std::string_view remark = "") {
    const std::string share =
        change.before == 0 ? ""
                           : fmt::format(" ({:.0f}%)", 100.0 * double(change.after) / double(change.before));
    return fmt::format("  {:<10} {} -> {}{}{}\n", label, format_bytes(change.before),
                       format_bytes(change.after), share, remark);
}

std::set<std::string> all_shape_names(const Asset& asset) {
    std::set<std::string> names;
    for (const Mesh& mesh : asset.meshes)
        for (const Target& target : mesh.targets) names.insert(target.name);
    for (const ShapePose& pose : shape_poses(asset)) names.insert(pose.name);
    return names;
}

Json statistics_json(const ErrorStatistics& error) {
    return {{"max", short_number(float(error.max))},
            {"p99", short_number(float(error.p99))},
            {"mean", short_number(float(error.mean))}};
}

void describe_errors(const Compressed& compressed, const CompressOptions& options, std::string& text,
                     Json& json) {
    const Deviation& error = compressed.deviation;
    text += fmt::format("  positions  max {:.3f} mm, 99% {:.3f}, mean {:.3f} (budget {}, under one shape)\n",
                        error.position_mm.max, error.position_mm.p99, error.position_mm.mean,
                        plain_number(compressed.budget_mm));
    text += fmt::format("  normals    max {:.2f} degrees, 99% {:.2f}, mean {:.2f} (budget {:.3g})\n",
                        error.normal_deg.max, error.normal_deg.p99, error.normal_deg.mean,
                        options.lossless ? 0 : options.max_normal_error_deg);
    std::vector<std::string> combined;
    if (compressed.expression_error_mm)
        combined.push_back(fmt::format("{:.3f} mm in typical expressions", *compressed.expression_error_mm));
    if (compressed.clip_error_mm)
        combined.push_back(fmt::format("{:.3f} mm in the clips", *compressed.clip_error_mm));
    if (!combined.empty()) text += fmt::format("  combined   {}\n", joined(combined));

    const auto number = [](std::optional<double> value) {
        return value ? short_number(float(*value)) : Json();
    };
    json.update({{"budget_mm", compressed.budget_mm},
                 {"position_error_mm", statistics_json(error.position_mm)},
                 {"normal_error_deg", statistics_json(error.normal_deg)},
                 {"uv_error", number(error.uv)},
                 {"colour_error", number(error.colour)},
                 {"tangent_error", number(error.tangent)},
                 {"skin_weight_error", number(error.skin_weight)},
                 {"expression_error_mm", number(compressed.expression_error_mm)},
                 {"clip_error_mm", number(compressed.clip_error_mm)}});
}

std::string image_text(const ImageState& image) {
    return fmt::format("{} {}x{} {}", split(image.mime_type, '/').back(), image.width, image.height,
                       format_bytes(image.bytes));
}

Json image_json(const ImageState& image) {
    if (image.mime_type.empty()) return {};
    return {{"mime_type", image.mime_type},
            {"bytes", image.bytes},
            {"width", image.width},
            {"height", image.height}};
}

std::string describe_images(std::span<const ImageReport> images, Json& json) {
    SizeChange total, gpu;
    std::string lines;
    for (const ImageReport& image : images) {
        total = {total.before + image.before.bytes, total.after + image.after.bytes};
        gpu = {gpu.before + image.before.gpu_bytes, gpu.after + image.after.gpu_bytes};
        std::vector<std::string> facts{image.after.mime_type.empty()             ? "removed"
                                       : image.psnr_db || image.normal_error_deg ? image_text(image.after)
                                                                                 : "kept"};
        Json& entry = json["images"].emplace_back(Json{{"name", image.name},
                                                       {"before", image_json(image.before)},
                                                       {"after", image_json(image.after)},
                                                       {"remark", image.remark}});
        if (image.psnr_db) {
            facts.push_back(fmt::format("{:.1f} dB", *image.psnr_db));
            entry["psnr_db"] = short_number(float(*image.psnr_db));
        }
        if (image.face_psnr_db) {
            facts.push_back(fmt::format("{:.1f} dB in the face's worst blocks", *image.face_psnr_db));
            entry["face_psnr_db"] = short_number(float(*image.face_psnr_db));
        }
        if (image.normal_error_deg) {
            facts.push_back(fmt::format("{:.1f} degrees", *image.normal_error_deg));
            entry["normal_error_deg"] = short_number(float(*image.normal_error_deg));
        }
        if (!image.remark.empty()) facts.push_back(image.remark);
        lines +=
            printable(fmt::format("    {}: {} -> {}", image.name, image_text(image.before), joined(facts))) +
            "\n";
    }
    json.update({{"input_texture_gpu_bytes", gpu.before}, {"texture_gpu_bytes", gpu.after}});
    return change_line("textures", total,
                       gpu.before == gpu.after
                           ? ""
                           : fmt::format("; on the GPU {} -> {}", format_bytes(gpu.before),
                                         format_bytes(gpu.after))) +
           lines;
}

std::string describe_kept_images(const Asset& asset, const std::string& engine, Json& json) {
    if (asset.images.empty()) return {};
    const TextureSaving saving = estimate_texture_saving(asset, engine);
    json["estimated_texture_saving_bytes"] = saving.bytes;
    return fmt::format("  textures   kept; --textures auto would save about {}{}\n",
                       format_bytes(saving.bytes),
                       saving.untried_images > 0
                           ? fmt::format(", with {} not tried", counted(saving.untried_images, "image"))
                           : "");
}

std::string describe_simplification(const Simplification& done, Json& json) {
    json["simplification"] = {{"triangles_before", done.triangles_before},
                              {"triangles_after", done.triangles_after},
                              {"max_distance_mm", short_number(float(done.max_distance_mm))},
                              {"face_distance_mm", short_number(float(done.face_distance_mm))},
                              {"flipped_triangles", done.flipped_triangles},
                              {"worst_shape", done.worst_shape}};
    return fmt::format("  triangles  {} -> {}, at most {:.2f} mm from the input, {}; {:.2f} mm on the face\n",
                       done.triangles_before, done.triangles_after, done.max_distance_mm,
                       done.worst_shape.empty() ? "at rest" : "under " + printable(done.worst_shape),
                       done.face_distance_mm);
}

} // namespace

Uncompressed measure_uncompressed(const Loaded& loaded, const fs::path& path, bool with_brotli) {
    Uncompressed rig{.file_bytes = source_bytes(loaded),
                     .layouts = delivered_layouts(loaded, path),
                     .shapes = all_shape_names(loaded.asset),
                     .has_images = !loaded.asset.images.empty(),
                     .draw_calls = draw_calls_of(loaded.asset)};
    for (const fs::path& source : loaded.sources)
        if (with_brotli && fs::is_regular_file(source))
            rig.brotli_bytes = rig.brotli_bytes.value_or(0) + brotli_size(read_file(source));
    return rig;
}

std::string report_compression(const Uncompressed& before, const Compressed& compressed,
                               const CompressOptions& options, Json& json) {
    const Engine &three = engines().front(),
                 &chosen = options.engine.empty() ? three : memory_model(options.engine);
    const std::vector<MorphLayout> layouts = morph_layouts(compressed.decoded);
    const SizeChange file{before.file_bytes, compressed.glb.size()},
        gpu{morph_bytes(chosen, before.layouts), morph_bytes(chosen, layouts)};
    const std::string_view remark = file.after <= file.before ? ""
                                    : options.codec == Codec::draco || !options.engine.empty()
                                        ? ", larger than the input"
                                        : ", larger than the input; try --codec draco";
    std::string text = change_line("file", file, remark);
    json.update(
        {{"input_bytes", file.before},
         {"output_bytes", file.after},
         {"input_gpu_bytes", {{three.id, morph_bytes(three, before.layouts)}, {chosen.id, gpu.before}}},
         {"gpu_bytes", {{three.id, morph_bytes(three, layouts)}, {chosen.id, gpu.after}}}});
    if (before.brotli_bytes) {
        const SizeChange brotli{*before.brotli_bytes, brotli_size(compressed.glb)};
        text += change_line("brotli", brotli);
        json.update({{"input_brotli_bytes", brotli.before}, {"output_brotli_bytes", brotli.after}});
    }
    text += change_line("GPU", gpu, fmt::format(" of morph data in {}", chosen.name));
    json["draw_calls"] = compressed.draw_calls;
    if (compressed.draw_calls != before.draw_calls)
        text += fmt::format("  draws      {} -> {}\n", before.draw_calls, compressed.draw_calls);
    std::set<std::string> removed = before.shapes;
    for (const std::string& kept : all_shape_names(compressed.decoded)) removed.erase(kept);
    json["removed_shapes"] = removed;
    if (!removed.empty())
        text += fmt::format("  removed    {}, with any curves\n", counted(removed.size(), "shape"));
    if (compressed.simplification) text += describe_simplification(*compressed.simplification, json);
    describe_errors(compressed, options, text, json);
    text += compressed.images.empty() ? describe_kept_images(compressed.decoded, options.engine, json)
                                      : describe_images(compressed.images, json);
    add_loader_json(compressed.loaders, json);
    json["final"] = compressed.is_final;
    text += fmt::format("  loader     {}\n", loader_summary(compressed.loaders));
    if (compressed.is_final)
        text += "  final      ship it as it is; glTF-Transform and other optimizers would damage it\n";
    return text;
}

std::string report_level(const std::string& name, const Uncompressed& before, const Compressed& level,
                         const CompressOptions& options, Json& json) {
    report_compression(before, level, options, json = {{"name", name}});
    const Simplification done = level.simplification.value_or(Simplification{});
    return fmt::format("  {:<10} {}, {} triangles, at most {:.2f} mm from the input; {:.2f} mm on the face\n",
                       name, format_bytes(level.glb.size()), done.triangles_after, done.max_distance_mm,
                       done.face_distance_mm);
}

} // namespace morphkit
