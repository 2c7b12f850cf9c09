#include "ops/compress/lighten.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "io/engines.hpp"
#include "io/images/image_info.hpp"
#include "model/rig/restructure.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/audit.hpp"
#include "ops/compress/merge/merge.hpp"
#include "ops/compress/simplify.hpp"

namespace morphkit {
namespace {

/// What every phone's GPU takes.
constexpr std::uint32_t largest_atlas = 4096;

std::string measuring_engine(const CompressOptions& options) {
    return options.engine.empty() ? "three" : options.engine;
}

/// As it will be written, with its textures at the size that the options give them.
Audit weighed(Asset asset, const CompressOptions& options) {
    for (Mesh& mesh : asset.meshes)
        if (!options.keep_order) unshare_vertex_sets(mesh);
    Audit figures = audit(asset, {.engine = measuring_engine(options), .quick = true});
    figures.texture_bytes = figures.texels = figures.largest_texture = 0;
    for (const Image& image : asset.images) {
        ImageInfo info = image_info(image.bytes).value_or(ImageInfo{});
        const double side = std::max({info.width, info.height, 1U}),
                     limit = options.textures.max_size > 0 ? options.textures.max_size : side;
        const double scale =
            info.mime_type == "image/ktx2" ? 1 : std::min(1.0, limit / side) * options.textures.scale;
        info = {options.textures.format == TextureFormat::ktx2 ? "image/ktx2" : info.mime_type,
                static_cast<std::uint32_t>(std::lround(info.width * scale)),
                static_cast<std::uint32_t>(std::lround(info.height * scale))};
        figures.texture_bytes += gpu_bytes_of(info);
        figures.texels += std::uint64_t{info.width} * info.height;
        figures.largest_texture = std::max<std::uint64_t>({figures.largest_texture, info.width, info.height});
    }
    return figures;
}

std::vector<Finding> misses_of(const Asset& asset, const CompressOptions& options) {
    if (options.budgets == Budgets{}) return {};
    std::vector<Finding> misses =
        check_budgets(weighed(asset, options), options.budgets, measuring_engine(options));
    std::erase_if(misses, [](const Finding& miss) {
        return miss.severity != Severity::error || miss.rule == "budget/file";
    });
    return misses;
}

bool is_about_textures(const Finding& miss) {
    return miss.rule == "budget/gpu-total" || miss.rule.starts_with("budget/texture");
}

std::string way_to_meet(const Finding& miss) {
    if (miss.rule == "budget/gpu")
        return "dropping the shapes' normals, keeping fewer shapes or simplifying would save more";
    if (miss.rule == "budget/targets") return "keeping fewer shapes would meet it";
    if (miss.rule == "budget/triangles") return "seams, borders, lids and lips allow no fewer";
    if (miss.rule == "budget/joints") return "the skeleton must be made smaller";
    if (is_about_textures(miss)) return "KTX2 textures, fewer shapes or simplifying would save more";
    return "the notes name what cannot be merged, and keeping fewer shapes lets more be";
}

std::vector<Note> rearranged(Asset& asset, const CompressOptions& options) {
    // Merging splits and drops by itself.
    if (!options.merge)
        return restructure(asset,
                           {.split_still = options.restructuring.split_still,
                            .drop_empty = options.restructuring.drop_empty},
                           options.hints.aliases);
    std::vector<Note> notes =
        restructure(asset, {.drop_empty = options.restructuring.drop_empty}, options.hints.aliases);
    const std::uint32_t side = options.textures.max_size;
    std::ranges::move(
        merge_meshes(asset, side > 0 ? std::min(side, largest_atlas) : largest_atlas, options.hints),
        std::back_inserter(notes));
    return notes;
}

void simplify_within(Asset& asset, CompressOptions& options, Lightened& done) {
    if (const auto triangles = options.budgets.triangles)
        options.simplify_ratio = std::min(
            options.simplify_ratio,
            double(*triangles) / double(std::max<std::uint64_t>(weighed(asset, options).triangles, 1)));
    if (options.simplify_ratio >= 1) return;
    if (options.lossless || options.keep_order)
        fail(ErrorCode::invalid_options, "a simplified mesh cannot be lossless, or keep its order");
    const Simplification& made =
        done.simplification.emplace(simplify(asset, options.simplify_ratio, options.hints));
    if (constexpr double slack = 1.02;
        double(made.triangles_after) > slack * options.simplify_ratio * double(made.triangles_before))
        done.notes.push_back({Note::Kind::warning, "simplify/short",
                              fmt::format("seams, borders, lids and lips allow no fewer than {} triangles",
                                          made.triangles_after)});
    if (made.flipped_triangles > 0)
        done.notes.push_back(
            {Note::Kind::loss, "simplify/flipped",
             fmt::format("at so few triangles, {} turn over in some pose", made.flipped_triangles)});
}

} // namespace

Lightened lighten(Asset& asset, CompressOptions& options) {
    const Restructuring& asked = options.restructuring;
    Lightened done{restructure(asset, {asked.bake, asked.keep, asked.drop_normals}, options.hints.aliases)};
    simplify_within(asset, options, done);
    if (const auto side = options.budgets.texture_size;
        side && (options.textures.max_size == 0 || *side < options.textures.max_size))
        options.textures.max_size = static_cast<std::uint32_t>(*side);

    // Each of these changes more than the one before, and none changes how the rig looks or moves.
    const std::array<bool*, 3> further_steps{&options.restructuring.drop_empty,
                                             &options.restructuring.split_still, &options.merge};
    const Asset plain = options.budgets == Budgets{} ? Asset() : asset;
    std::vector<Note> notes = rearranged(asset, options);
    std::vector<Finding> misses = misses_of(asset, options);
    for (bool* step : further_steps) {
        const auto is_helped = [&](const Finding& miss) {
            const bool is_draws = miss.rule == "budget/draw-calls" || miss.rule.ends_with("-meshes");
            return step == &options.merge
                       ? is_draws && !options.keep_order
                       : miss.rule.starts_with("budget/gpu") || miss.rule == "budget/targets";
        };
        if (*step || std::ranges::none_of(misses, is_helped)) continue;
        *step = true;
        notes = rearranged(asset = plain, options);
        misses = misses_of(asset, options);
    }
    constexpr double shrink = 0.9, least_scale = 0.125;
    while (options.textures.scale * shrink >= least_scale && !asset.images.empty() &&
           std::ranges::any_of(misses, is_about_textures)) {
        options.textures.scale *= shrink;
        misses = misses_of(asset, options);
    }
    std::ranges::move(notes, std::back_inserter(done.notes));
    for (const Finding& miss : misses) done.missed_budgets.push_back(miss.message + "; " + way_to_meet(miss));
    // An atlas is made as a large PNG.
    if (options.merge && options.textures.format == TextureFormat::if_needed && !options.lossless)
        options.textures.format = TextureFormat::automatic;
    return done;
}

CompressOptions preset_options(Preset preset, const std::string& engine) {
    // Some Android phones fail from 241 targets. WebGL 2 promises room for the matrices of 256 joints.
    constexpr std::uint64_t targets_on_phones = 240, joints_on_phones = 256;
    const std::uint64_t limit = memory_model(engine.empty() ? "three" : engine).target_limit;
    CompressOptions options{.restructuring = {.split_still = true, .drop_empty = true},
                            .engine = engine,
                            .textures = {TextureFormat::automatic, 2048},
                            .merge = preset == Preset::mobile};
    if (limit > 0)
        options.budgets.targets = preset == Preset::mobile ? std::min(limit, targets_on_phones) : limit;
    if (preset == Preset::mobile) options.budgets.joints = joints_on_phones;
    return options;
}

CompressOptions lod_options(CompressOptions options, double ratio) {
    if (!(ratio > 0 && ratio <= 1))
        fail(ErrorCode::invalid_options,
             "a level of detail keeps a share of the triangles above 0, and up to 1");
    options.simplify_ratio *= ratio;
    if (options.budgets.triangles)
        options.budgets.triangles = static_cast<std::uint64_t>(ratio * double(*options.budgets.triangles));
    // As many texels for each triangle as before.
    options.textures.scale *= std::sqrt(ratio);
    return options;
}

} // namespace morphkit
