#include "pipeline/convert.hpp"

#include "batch.hpp"
#include "compression.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/gltf/write_gltf.hpp"
#include "validation.hpp"

namespace morphkit::cli {
namespace {

struct ConvertSettings {
    ConvertOptions options;
    bool strict = false;
    bool validate = false;
    ValidationSettings validation;
    bool compress = false;
    CompressionSettings compression;
    BatchSettings batch;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.choice<MorphNormals>(
            "--morph-normals", options.morph_normals,
            {{"keep", MorphNormals::keep},
             {"recompute", MorphNormals::recompute},
             {"none", MorphNormals::remove}},
            "The shapes' normal deltas (default: keep, and make those that an import lacks)");
        flags.choice<bool>("--in-betweens", options.drop_in_betweens, {{"keep", false}, {"drop", true}},
                           "Keep in-betweens as extra targets (default), or drop them and report the error");
        flags.choice<bool>("--rename", options.rename_to_arkit, {{"none", false}, {"arkit", true}},
                           "Give the shapes Apple's names, and sum their halves");
        flags.toggle("--strict", strict, "Exit 1 if anything could not be carried over");
        flags.toggle("--validate", validate,
                     "Validate the result, with the flags of that command; exit 1 if it is rejected");
        flags.toggle("--compress", compress, "Compress the result, with the flags of that command");
        batch.declare(flags);
        flags.step("validate", validation);
        flags.step("compress", compression);
        common.declare(flags);
    }
};

FileResult save_plainly(const BatchItem& item, const Loaded& loaded) {
    const Bytes glb = encode_glb(loaded.asset);
    save_glb(glb, item.output);
    return {.text = printable(fmt::format("{} -> {}: {}", item.input.string(), item.output.string(),
                                          format_bytes(glb.size()))) +
                    "\n",
            .json = {{"output_bytes", glb.size()}, {"notes", notes_json(loaded.notes)}}};
}

FileResult convert_one(const BatchItem& item, Loaded loaded, const ConvertSettings& settings) {
    for (const Note& note : apply_conversion(loaded.asset, settings.options)) {
        print_note(item.input, note, settings.common);
        loaded.notes.push_back(note);
    }
    if (!settings.compress) note_unpacking(item.input, loaded, settings.common);
    const std::vector<Note> notes = loaded.notes;
    FileResult verdict;
    if (settings.validate) {
        Validation validation = validate(loaded.asset, settings.validation.options());
        verdict = validation_result(item.input, validation, settings.validation);
    }
    FileResult result = settings.compress ? compress_and_save(std::move(loaded), item.input, item.output,
                                                              settings.compression)
                                          : save_plainly(item, loaded);
    result.exit_code = std::max(result.exit_code, verdict.exit_code);
    result.text += verdict.text;
    result.json.update(verdict.json);
    for (const Note& note : notes) {
        if (!settings.strict || note.kind != Note::Kind::loss) continue;
        result.exit_code = exit_findings;
        result.text += printable(fmt::format("  lost ({}): {}", note.code, note.message)) + "\n";
    }
    return result;
}

int run_convert(const Invocation& invocation) {
    const auto settings = settings_of<ConvertSettings>(invocation);
    for (const Flags::Flag& flag : invocation.command->flags().all())
        if (!flag.step.empty() && !(flag.step == "compress" ? settings.compress : settings.validate) &&
            invocation.given.contains(flag.name))
            fail("{} has no effect without --{}", flag.name, flag.step);
    return run_batch(invocation, convert_one);
}

} // namespace

Command convert_command() {
    return {"convert", "Convert FBX, shape folders and other formats to glTF",
            "morphkit convert hero.fbx -o hero.glb\n  morphkit convert deliveries/ -o out/",
            flags_of<ConvertSettings>, run_convert};
}

} // namespace morphkit::cli
