#include "morphkit/compress.hpp"

#include <utility>

#include "base/core/numbers.hpp"
#include "pipeline/chain.hpp"
#include "report/compress_report.hpp"

namespace morphkit::cli {
namespace {

class CompressStep : public Step {
public:
    Phase phase() const override { return Phase::encode; }

    void declare(Flags& flags) override {
        flags.group("Compression");
        flags.one_of(
            "--preset", {"web", "mobile"}, [this](std::size_t i) { preset_ = static_cast<Preset>(i); },
            "Choose textures, merging and limits for a destination; other flags override it");
        flags.number("--max-error", options_.max_error_mm, "MM",
                     "How far a vertex may stray under one shape (default: 0.1 at life size)");
        flags.number("--max-normal-error", options_.max_normal_error_deg, "DEGREES",
                     "How far a normal may turn (default: 2)");
        flags.size("--max-size", options_.max_size_bytes,
                   "Find the least error that fits this size, such as 500KB");
        flags.choice<Codec>("--codec", options_.codec,
                            {{"meshopt", Codec::meshopt},
                             {"meshopt-khr", Codec::meshopt_khr},
                             {"draco", Codec::draco},
                             {"predictive", Codec::predictive},
                             {"none", Codec::uncoded}},
                            "How geometry is encoded. Default: meshopt, or none for an engine without it");
        flags.choice<Effort>("--effort", options_.effort,
                             {{"fast", Effort::fast}, {"default", Effort::normal}, {"max", Effort::max}},
                             "More effort takes longer and gives a smaller file");
        flags.toggle("--lossless", options_.lossless, "Keep every value exactly");
        flags.toggle("--keep-order", options_.keep_order, "Keep the order of vertices and triangles");
        flags.toggle("--keep-transforms", options_.keep_transforms,
                     "Keep the units of meshes with --engine too");
        flags.toggle("--brotli", brotli_, "Also report the size after Brotli");

        flags.number("--simplify", options_.simplify_ratio, "RATIO", "Keep this share of the triangles");
        flags.list(
            "--lods", lods_, "RATIO",
            "Write a level of detail for each share, such as 1,0.5,0.25, as NAME, NAME_LOD1 and so on");

        flags.group("Textures");
        overrides(flags.choice<TextureFormat>(
            "--textures", options_.textures.format,
            {{"keep", TextureFormat::keep},
             {"auto", TextureFormat::automatic},
             {"webp", TextureFormat::webp},
             {"jpeg", TextureFormat::jpeg},
             {"png", TextureFormat::png},
             {"ktx2", TextureFormat::ktx2}},
            "The image format. Default: keep, or auto with --merge and where --max-size needs it"));
        overrides(flags.count("--texture-size", options_.textures.max_size,
                              "Shrink images to this many texels on their longer side"));
        flags.number("--texture-psnr", options_.textures.min_psnr_db, "DB",
                     "The least PSNR over the texels in use (default: 36)");
        flags.number("--texture-normal-error", options_.textures.max_normal_error_deg, "DEGREES",
                     "How far a normal map may turn, as a root mean square (default: 2.5)");

        flags.group("GPU memory");
        Restructuring& changes = options_.restructuring;
        overrides(
            flags.toggle("--merge", options_.merge, "Join meshes, and pack their textures into atlases"));
        overrides(flags.toggle("--split-still", changes.split_still,
                               "Move what no shape touches to a mesh without targets"));
        overrides(
            flags.toggle("--drop-empty", changes.drop_empty, "Remove targets that do nothing to their mesh"));
        declare_morph_normals(flags, normals_, "keep");
        declare_shapes(flags, changes.keep, "Keep");
        flags.weights("--bake", changes.bake, "Add a shape to the mesh and remove it");

        flags.group("Budgets (compress changes as little as it can to meet them)");
        Budgets& budgets = options_.budgets;
        flags.size("--max-gpu", budgets.gpu_bytes, "GPU memory for the shapes, in the chosen engine");
        flags.size("--max-gpu-total", budgets.gpu_total_bytes,
                   "GPU memory for shapes, textures and vertices together");
        flags.count("--max-triangles", budgets.triangles, "The triangles that are drawn");
        flags.count("--max-draw-calls", budgets.draw_calls, "Draw calls: one for each material of each mesh");
        flags.count("--max-texture-size", budgets.texture_size, "Texels on an image's longer side");
        flags.count("--max-targets", budgets.targets, "Morph targets on one mesh");
        flags.count("--max-joints", budgets.joints, "Joints in all skins together");
    }

    void check() const override {
        if (options_.lossless && options_.max_size_bytes)
            fail_usage("--lossless leaves --max-size nothing to trade");
        for (const std::string& ratio : lods_) lod_options({}, Flags::parse_amount(ratio));
    }

    void run(Job& job, Chain& chain) const override {
        job.stage("compressing");
        Asset& asset = chain.loaded.asset;
        const Uncompressed before = measure_uncompressed(chain.loaded, job.task.input, brotli_);
        CompressOptions options = options_;
        options.hints = job.hints_for(asset);
        options.engine = options.codec == Codec::automatic ? job.engine() : job.settings.write.engine;
        options.restructuring.drop_normals |= normals_ == MorphNormals::remove;
        if (normals_ == MorphNormals::recompute) apply_conversion(asset, {normals_});
        if (preset_) chain.result.text += apply_preset(options, chain.result.json);
        // The first level is the output, which later steps go on with.
        std::vector<Compressed> levels(std::max<std::size_t>(lods_.size(), 1));
        const auto options_of = [&](std::size_t i) {
            return lod_options(options, lods_.empty() ? 1 : Flags::parse_amount(lods_[i]));
        };
        for (std::size_t i = 1; i < levels.size(); ++i) levels[i] = compress(asset, options_of(i));
        levels[0] = compress(std::move(asset), options_of(0));
        for (const Compressed& level : levels) {
            job.note(level.notes);
            chain.result.json["fits"] = level.fits;
            if (level.fits) continue;
            chain.is_withheld = true;
            return chain.add(refusal_of(job, level, before.has_images));
        }
        chain.result.text += report_compression(before, levels[0], options, chain.result.json);
        for (std::size_t i = 1; i < levels.size(); ++i) {
            const std::string suffix = fmt::format("_LOD{}", i);
            chain.result.text += report_level(suffix.substr(1), before, levels[i], options,
                                              chain.result.json["lods"].emplace_back());
            job.write_glb(std::move(levels[i].glb), levels[i].decoded, suffix);
        }
        chain.glb = std::move(levels[0].glb);
        asset = std::move(levels[0].decoded);
    }

private:
    /// For a flag that a preset also sets.
    void overrides(Flags::Flag& flag) {
        flag.set = [this, name = flag.name, set = flag.set](const std::string& value) {
            set(value);
            given_.insert(name);
        };
    }

    /// Returns a line that says what the settings come to.
    std::string apply_preset(CompressOptions& options, Json& json) const {
        const CompressOptions row = preset_options(preset_.value_or(Preset::web), options.engine);
        const auto take = [&](const std::string& flag, auto& own, const auto& preset,
                              std::string_view word = {}) {
            if (given_.contains(flag)) return;
            own = preset;
            json["preset"][flag.substr(2)] = word.empty() ? Json(preset) : Json(word);
        };
        take("--textures", options.textures.format, row.textures.format, "auto");
        take("--texture-size", options.textures.max_size, row.textures.max_size);
        take("--merge", options.merge, row.merge);
        take("--split-still", options.restructuring.split_still, row.restructuring.split_still);
        take("--drop-empty", options.restructuring.drop_empty, row.restructuring.drop_empty);
        if (!options.budgets.targets && row.budgets.targets)
            take("--max-targets", options.budgets.targets, *row.budgets.targets);
        if (!options.budgets.joints && row.budgets.joints)
            take("--max-joints", options.budgets.joints, *row.budgets.joints);
        std::string line = "  preset    ";
        for (const auto& [key, value] : json["preset"].items())
            if (value != false)
                line += " --" + key +
                        (value == true ? ""
                                       : " " + (value.is_string() ? value.get<std::string>() : value.dump()));
        return line + "\n";
    }

    static FileResult refusal_of(const Job& job, const Compressed& missed, bool has_images) {
        FileResult result{.exit_code = exit_findings, .json = {{"missed_budgets", missed.missed_budgets}}};
        for (const std::string& miss : missed.missed_budgets)
            result.text += printable(job.task.input.string() + ": " + miss) + "\n";
        if (!result.text.empty())
            return {.exit_code = exit_findings,
                    .text = result.text + "  Nothing was written.\n",
                    .json = result.json};
        result.json["smallest_bytes"] = missed.glb.size();
        result.text =
            printable(fmt::format("{}: even at {} mm it takes {}, over --max-size; nothing was written",
                                  job.task.input.string(), plain_number(missed.budget_mm),
                                  format_bytes(missed.glb.size()))) +
            (has_images && missed.images.empty() ? "\n  Textures were kept." : "\n ") +
            " `morphkit audit` shows where the bytes are.\n";
        return result;
    }

    CompressOptions options_;
    std::optional<Preset> preset_;
    std::set<std::string> given_;
    std::vector<std::string> lods_;
    MorphNormals normals_ = MorphNormals::keep;
    bool brotli_ = false;
};

} // namespace

Command compress_command() {
    return {"compress",
            "Write the smallest standard glTF inside an error budget",
            {"hero.glb -o web/hero.glb --preset web --engine three",
             "hero.glb -o phone/hero.glb --preset mobile"},
            "output preset engine textures max-error max-size",
            flags_of<StepSettings<CompressStep>>,
            run_step<CompressStep>,
            make_step<CompressStep>};
}

} // namespace morphkit::cli
