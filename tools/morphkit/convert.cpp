#include "pipeline/convert.hpp"

#include "batch.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/gltf/write_gltf.hpp"

namespace morphkit::cli {
namespace {

struct ConvertSettings {
    ConvertOptions options;
    bool strict = false;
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
        batch.declare(flags);
        common.declare(flags);
    }
};

FileResult convert_one(const BatchItem& item, Loaded loaded, const ConvertSettings& settings) {
    for (const Note& note : apply_conversion(loaded.asset, settings.options)) {
        print_note(item.input, note, settings.common);
        loaded.notes.push_back(note);
    }
    const Bytes glb = encode_glb(loaded.asset);
    loaded.asset = {};
    save_glb(glb, item.output);

    FileResult result{.text = printable(fmt::format("{} -> {}: {}", item.input.string(), item.output.string(),
                                                    format_bytes(glb.size()))) +
                              "\n",
                      .json = {{"output_bytes", glb.size()}, {"notes", notes_json(loaded.notes)}}};
    for (const Note& note : loaded.notes) {
        if (!settings.strict || note.kind != Note::Kind::loss) continue;
        result.exit_code = exit_findings;
        result.text += printable(fmt::format("  lost ({}): {}", note.code, note.message)) + "\n";
    }
    return result;
}

int run(const Invocation& invocation) {
    return run_batch(invocation, convert_one);
}

} // namespace

Command convert_command() {
    return {"convert", "Convert FBX, shape folders and other formats to glTF",
            "morphkit convert hero.fbx -o hero.glb\n  morphkit convert deliveries/ -o out/",
            flags_of<ConvertSettings>, run};
}

} // namespace morphkit::cli
