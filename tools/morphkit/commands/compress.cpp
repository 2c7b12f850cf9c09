#include "morphkit/compress.hpp"

#include <utility>

#include "pipeline/chain.hpp"
#include "report/compress_report.hpp"

namespace morphkit::cli {
namespace {

class CompressStep : public Step {
public:
    Phase phase() const override { return Phase::encode; }

    void declare(Flags& flags) override {
        flags.group("Compression");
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
                            "Default: meshopt, or none for an engine without it");
        flags.choice<Effort>("--effort", options_.effort,
                             {{"fast", Effort::fast}, {"default", Effort::normal}, {"max", Effort::max}},
                             "Time against size");
        flags.toggle("--lossless", options_.lossless, "Change no number");
        flags.toggle("--keep-order", options_.keep_order, "Keep the order of vertices and triangles");
        flags.toggle("--keep-transforms", options_.keep_transforms,
                     "Keep the units of meshes with --engine too");
        flags.toggle("--brotli", brotli_, "Also report the size after Brotli");

        flags.number("--simplify", options_.simplify_ratio, "RATIO", "Keep this share of the triangles");

        flags.group("Textures");
        flags.choice<TextureFormat>("--textures", options_.textures.format,
                                    {{"keep", TextureFormat::keep},
                                     {"auto", TextureFormat::automatic},
                                     {"webp", TextureFormat::webp},
                                     {"jpeg", TextureFormat::jpeg},
                                     {"png", TextureFormat::png},
                                     {"ktx2", TextureFormat::ktx2}},
                                    "Default: keep, or auto where --max-size needs it");
        flags.count("--texture-size", options_.textures.max_size,
                    "Shrink images to this many texels on their longer side");
        flags.number("--texture-psnr", options_.textures.min_psnr_db, "DB",
                     "The least PSNR over the texels in use (default: 36)");
        flags.number("--texture-normal-error", options_.textures.max_normal_error_deg, "DEGREES",
                     "How far a normal map may turn, as a root mean square (default: 2.5)");

        flags.group("GPU memory");
        Restructuring& changes = options_.restructuring;
        flags.toggle("--split-still", changes.split_still,
                     "Move what no shape touches to a mesh without targets");
        flags.toggle("--drop-empty", changes.drop_empty, "Remove targets that do nothing to their mesh");
        declare_morph_normals(flags, normals_, "keep");
        declare_shapes(flags, changes.keep, "Keep");
        flags.weights("--bake", changes.bake, "Add a shape to the mesh and remove it");
    }

    void check() const override {
        if (options_.lossless && options_.max_size_bytes)
            fail_usage("--lossless leaves --max-size nothing to trade");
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
        Compressed compressed = compress(std::move(asset), options);
        job.note(compressed.notes);
        chain.result.json["fits"] = compressed.fits;
        if (!compressed.fits) {
            chain.is_withheld = true;
            chain.add({.exit_code = exit_findings,
                       .text = printable(fmt::format(
                                   "{}: even at {:.3g} mm it takes {}, over --max-size; nothing was written",
                                   job.task.input.string(), compressed.budget_mm,
                                   format_bytes(compressed.glb.size()))) +
                               (before.has_images && compressed.images.empty() ? "\n  Textures were kept."
                                                                               : "\n ") +
                               " `morphkit audit` shows where the bytes are.\n",
                       .json = {{"smallest_bytes", compressed.glb.size()}}});
            return;
        }
        chain.result.text += report_compression(before, compressed, options, chain.result.json);
        chain.glb = std::move(compressed.glb);
        asset = std::move(compressed.decoded);
    }

private:
    CompressOptions options_;
    MorphNormals normals_ = MorphNormals::keep;
    bool brotli_ = false;
};

} // namespace

Command compress_command() {
    return {"compress",
            "Write the smallest standard glTF inside an error budget",
            "morphkit compress hero.glb -o web/hero.glb --max-error 0.1",
            flags_of<StepSettings<CompressStep>>,
            run_step<CompressStep>,
            make_step<CompressStep>};
}

} // namespace morphkit::cli
