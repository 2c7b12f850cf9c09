#include "ops/audit/advice.hpp"

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "io/images/image_info.hpp"
#include "model/rig/restructure.hpp"

namespace morphkit {
namespace {

struct Remedy {
    std::string options;
    std::string reason;
    Restructuring changes;
};

std::uint64_t saving(std::uint64_t before, std::uint64_t after) {
    return after + before / 20 < before ? before - after : 0;
}

/// Half the longest side of any image, and the GPU memory that this limit would save.
std::pair<std::uint32_t, std::uint64_t> saving_by_halving(const Asset& asset) {
    std::vector<ImageInfo> images;
    std::uint32_t side = 0;
    for (const Image& image : asset.images)
        if (const std::optional<ImageInfo> info = image_info(image.bytes);
            info && info->mime_type != "image/ktx2")
            side = std::max(side, std::max(images.emplace_back(*info).width, info->height) / 2);
    constexpr std::uint32_t smallest_advised = 1024;
    double bytes = 0;
    for (const ImageInfo& image : images) {
        const double scale = std::min(1.0, double(side) / std::max(image.width, image.height));
        bytes += double(gpu_bytes_of(image)) * (1 - scale * scale);
    }
    return {side, side < smallest_advised ? 0 : static_cast<std::uint64_t>(bytes)};
}

} // namespace

std::vector<Advice> advise(const Asset& asset, std::uint64_t file_bytes, std::uint64_t gpu_bytes,
                           const AuditOptions& options) {
    const std::vector<Remedy> remedies{
        {"Restructuring::split_still", "vertices that never move carry every target", {.split_still = true}},
        {"Restructuring::drop_empty", "some targets do nothing to their mesh", {.drop_empty = true}},
        {"Restructuring::keep = arkit52",
         "there are shapes beyond the 52, if the app does not use them",
         {.keep = {"arkit52"}}},
        {"Restructuring::drop_normals",
         "normal deltas can go if the shading need not follow the shapes",
         {.drop_normals = true}},
    };
    std::vector<Advice> advice;
    // A remedy that the rig does not allow is simply not offered.
    const auto consider = [](const auto& trial) {
        try {
            trial();
        } catch (const Error&) {
            return;
        }
    };
    consider([&] {
        const Compressed trial =
            compress(asset, {.effort = Effort::fast, .hints = options.hints, .engine = options.engine});
        if (const std::uint64_t saved = saving(file_bytes, trial.glb.size()); saved > 0)
            advice.push_back({"CompressOptions::engine = " + options.engine,
                              fmt::format("with no vertex more than {} mm off under any one shape",
                                          plain_number(trial.budget_mm)),
                              saved});
    });
    if (const TextureSaving textures = estimate_texture_saving(asset, options.engine);
        textures.bytes > file_bytes / 20)
        advice.push_back({"TextureFormat::automatic", "judged from samples of the images", textures.bytes});
    if (const auto [side, bytes] = saving_by_halving(asset); bytes > gpu_bytes)
        advice.push_back({fmt::format("TextureOptions::max_size = {}", side),
                          "the largest images outweigh the shapes", 0, bytes});
    for (const Remedy& remedy : remedies) {
        consider([&] {
            Asset changed = asset;
            restructure(changed, remedy.changes, options.hints.aliases);
            const std::uint64_t after =
                morph_bytes(memory_model(options.engine), morph_layouts(changed), options.max_texture_size);
            const std::uint64_t unchanged =
                morph_bytes(memory_model(options.engine), morph_layouts(asset), options.max_texture_size);
            if (saving(unchanged, after) > 0)
                advice.push_back({remedy.options, remedy.reason, 0, saving(gpu_bytes, after)});
        });
    }
    return advice;
}

} // namespace morphkit
