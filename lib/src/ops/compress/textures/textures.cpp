#include "ops/compress/textures/textures.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "io/engines.hpp"
#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "io/images/image_info.hpp"
#include "model/rig/extensions.hpp"
#include "ops/compress/textures/face_blocks.hpp"
#include "ops/compress/textures/quality_search.hpp"
#include "ops/compress/textures/references.hpp"
#include "ops/compress/textures/unused_texels.hpp"

namespace morphkit {
namespace {

ImageState state_of(const Image& image) {
    const ImageInfo info = image_info(image.bytes).value_or(ImageInfo{image.mime_type});
    return {std::string(info.mime_type), image.bytes.size(), info.width, info.height, gpu_bytes_of(info)};
}

std::vector<bool> face_materials(const Asset& asset) {
    std::vector<bool> is_face(asset.materials.size());
    for (const Mesh& mesh : asset.meshes)
        for (const Primitive& primitive : mesh.primitives)
            if (primitive.material != none &&
                std::ranges::any_of(mesh.vertex_sets[primitive.vertex_set].shapes,
                                    [](const Shape& shape) { return !shape.vertices.empty(); }))
                is_face[primitive.material] = true;
    return is_face;
}

/// One image, and what becomes of it.
struct ImageJob {
    std::vector<TextureUse> uses;
    TextureOptions options;
    bool must_change = false; ///< The engine does not read it.
    ImageReport report;
    Bytes file;
    std::vector<std::array<float, 4>> flat_colours;
};

std::pair<std::uint32_t, std::uint32_t> wanted_size(const Bitmap& bitmap, const TextureOptions& options) {
    const double longer = std::max(bitmap.width, bitmap.height);
    const double scale = options.max_size == 0 ? 1 : std::min(1.0, options.max_size / longer);
    const std::uint32_t block = options.format == TextureFormat::ktx2 ? 4 : 1;
    const auto side = [&](std::uint32_t size) {
        return std::max(block, static_cast<std::uint32_t>(std::lround(size * scale)) / block * block);
    };
    return {side(bitmap.width), side(bitmap.height)};
}

TextureFormat own_format(const ImageState& image) {
    return image.mime_type == "image/webp"   ? TextureFormat::webp
           : image.mime_type == "image/jpeg" ? TextureFormat::jpeg
                                             : TextureFormat::png;
}

void encode_image(const Asset& asset, const FaceBlocks& face, const Image& image, bool may_remove,
                  ImageJob& job) {
    const auto readings_at = [&](std::uint32_t across, std::uint32_t down) {
        std::vector<Reading> all = readings_of(asset, job.uses, across, down);
        for (std::size_t u = 0; u < all.size(); ++u)
            all[u].face_blocks = face.texels_of(job.uses[u], across, down);
        return all;
    };
    const Bitmap source = decode_image(image.bytes);
    const std::vector<Reading> readings = readings_at(source.width, source.height);
    if (may_remove) job.flat_colours = flat_colours(source, job.uses, readings);
    if (!job.flat_colours.empty()) return;

    TextureOptions options = job.options;
    if (options.format == TextureFormat::keep) options.format = own_format(job.report.before);
    const bool is_ktx2 = options.format == TextureFormat::ktx2;
    const auto [width, height] = wanted_size(source, options);
    const bool is_resized = width != source.width || height != source.height;
    // KTX2 is asked for to save GPU memory, and so is a smaller size.
    const std::uint64_t bytes_to_beat =
        is_ktx2 || is_resized || job.must_change ? ~std::uint64_t{0} : image.bytes.size();
    const bool was_lossy = is_lossy(image.bytes);
    const auto encode = [&, width = width, height = height] {
        if (!is_resized) return smallest_encoding(source, readings, options, bytes_to_beat, was_lossy);
        return smallest_encoding(resized(with_unused_filled(source, readings), width, height),
                                 readings_at(width, height), options, bytes_to_beat, was_lossy);
    };
    std::optional<EncodedImage> encoded = encode();
    if (!encoded)
        job.report.remark = is_ktx2 ? "KTX2 misses the bounds" : "nothing smaller is within the bounds";
    if (!encoded && (job.must_change ||
                     (options.max_size > 0 && std::max(source.width, source.height) > options.max_size))) {
        options.format = TextureFormat::jpeg;
        encoded = encode();
    }
    if (!encoded) return;
    if (is_resized && encoded->decoded.rgba.empty()) encoded->decoded = decode_image(encoded->file);
    const TexelError error =
        is_resized ? texel_error(source, resized(encoded->decoded, source.width, source.height), readings)
                   : encoded->error;
    job.report.psnr_db = error.psnr_db;
    job.report.normal_error_deg = error.normal_deg;
    job.report.face_psnr_db = error.face_psnr_db;
    job.file = std::move(encoded->file);
}

/// Empty if the image can be worked on.
std::string reason_to_leave(const ImageJob& job, bool has_alternative) {
    const ImageState& image = job.report.before;
    if (job.uses.empty()) return "no material uses it";
    if (has_alternative) return "its texture offers a choice of images";
    if (image.width == 0 || image.mime_type == "image/ktx2") return "it cannot be decoded";
    if (job.options.format == TextureFormat::keep &&
        std::max(image.width, image.height) <= job.options.max_size)
        return "it is small enough";
    return {};
}

TextureOptions after_cut(TextureOptions options, TextureCut cut, const ImageState& image) {
    options.min_psnr_db -= cut.psnr_db;
    options.max_normal_error_deg *= std::pow(10, cut.psnr_db / 20);
    constexpr std::uint32_t smallest_side = 64;
    const std::uint32_t side =
        std::min(std::max(image.width, image.height), options.max_size > 0 ? options.max_size : ~0U);
    const auto scaled = static_cast<std::uint32_t>(std::lround(side * options.scale / 4)) * 4;
    if (cut.halvings > 0 || options.scale < 1)
        options.max_size = std::min(side, std::max(scaled >> cut.halvings, smallest_side));
    return options;
}

std::vector<bool> merge_duplicates(Asset& asset, const std::vector<bool>& has_alternative,
                                   std::vector<ImageJob>& jobs) {
    std::vector<bool> is_merged(jobs.size());
    for (int i = 0; i < std::ssize(jobs); ++i)
        for (int first = 0; first < i && !is_merged[i]; ++first) {
            const Image &image = asset.images[i], &other = asset.images[first];
            // A KTX2 file has one colour space.
            if (image.bytes.empty() || image.bytes != other.bytes || image.roles != other.roles ||
                has_alternative[i] || has_alternative[first])
                continue;
            redirect_image(asset, i, first);
            is_merged[i] = true;
            jobs[i].report.remark = "the same as " + jobs[first].report.name;
        }
    return is_merged;
}

} // namespace

TextureFormat format_for(TextureFormat format, const std::string& engine) {
    if (format == TextureFormat::if_needed) return TextureFormat::keep;
    if (engine.empty()) return format;
    const Engine& loader = engine_named(engine);
    if (format == TextureFormat::automatic && !loader.reads(ext_webp))
        return loader.reads_jpeg ? TextureFormat::jpeg : TextureFormat::png;
    if ((format == TextureFormat::webp && !loader.reads(ext_webp)) ||
        (format == TextureFormat::ktx2 && !loader.reads(khr_basisu)))
        fail(ErrorCode::invalid_options,
             "{} does not read {} images; let the texture format be chosen automatically", loader.name,
             format == TextureFormat::webp ? "WebP" : "KTX2");
    return format;
}

std::vector<ImageReport> cut_textures(Asset& asset, const TextureOptions& options, const std::string& engine,
                                      const FaceHints& hints, TextureCut of_face, TextureCut of_others) {
    TextureOptions common = options;
    common.format = format_for(options.format, engine);
    if (common.format == TextureFormat::keep && common.max_size == 0 && common.scale == 1) return {};
    assign_image_roles(asset);
    std::vector<ImageJob> jobs(asset.images.size());
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const Image& image = asset.images[i];
        jobs[i].report = {image.name.empty() ? fmt::format("image {}", i) : image.name, state_of(image)};
    }
    const bool may_remove = common.format != TextureFormat::keep && has_plain_materials(asset);
    const std::vector<bool> has_alternative = images_with_alternatives(asset),
                            is_face = face_materials(asset);
    std::vector<bool> is_removed =
        may_remove ? merge_duplicates(asset, has_alternative, jobs) : std::vector<bool>(jobs.size());
    for (const TextureUse& use : texture_uses(asset)) jobs[use.image].uses.push_back(use);

    const FaceBlocks face(asset, hints);
    parallel_for(jobs.size(), [&](std::size_t i) {
        ImageJob& job = jobs[i];
        if (is_removed[i]) return;
        const bool is_on_face =
            std::ranges::any_of(job.uses, [&](const TextureUse& use) { return is_face[use.material]; });
        job.options = after_cut(common, is_on_face ? of_face : of_others, job.report.before);
        job.must_change = job.report.before.mime_type == "image/webp" &&
                          (common.format == TextureFormat::jpeg || common.format == TextureFormat::png);
        job.report.remark = reason_to_leave(job, has_alternative[i]);
        if (job.report.remark.empty())
            naming_file(job.report.name,
                        [&] { encode_image(asset, face, asset.images[i], may_remove, job); });
    });

    std::vector<ImageReport> reports;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        ImageJob& job = jobs[i];
        for (std::size_t u = 0; u < job.flat_colours.size(); ++u) {
            replace_by_factor(asset, job.uses[u], job.flat_colours[u]);
            is_removed[i] = true;
            job.report.remark = "one colour, now a factor";
        }
        if (!job.file.empty()) asset.images[i].bytes = std::move(job.file);
        asset.images[i].mime_type = state_of(asset.images[i]).mime_type;
        if (!is_removed[i]) job.report.after = state_of(asset.images[i]);
        reports.push_back(std::move(job.report));
    }
    remove_images(asset, is_removed);
    declare_image_formats(asset);
    return reports;
}

std::vector<ImageReport> compress_textures(Asset& asset, const TextureOptions& options,
                                           const std::string& engine, const FaceHints& hints) {
    return cut_textures(asset, options, engine, hints, {}, {});
}

} // namespace morphkit
