#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/gltf/write_gltf.hpp"
#include "results.hpp"

namespace morphkit::cli {
namespace {

struct ConvertSettings {
    fs::path input;
    fs::path output;
    bool in_place = false;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("INPUT", input, "A rig file or a shape folder");
        flags.path("-o,--output", output, "The .glb, .gltf or .vrm file to write").is_required = true;
        flags.toggle("--in-place", in_place, "Allow the output to replace the input");
        common.declare(flags);
    }
};

int run(const Invocation& invocation) {
    const auto settings = settings_of<ConvertSettings>(invocation);
    return run_once(settings.input, settings.common, [&] {
        const std::vector<fs::path> outputs = gltf_output_files(settings.output);
        const Loaded loaded = load(settings.input, settings.common);
        if (!settings.in_place) refuse_to_overwrite(outputs, loaded.sources);
        const Bytes glb = encode_glb(loaded.asset);
        save_glb(glb, settings.output);
        return FileResult{.text = printable(fmt::format("{} -> {}: {}", settings.input.string(),
                                                        settings.output.string(), format_bytes(glb.size()))) +
                                  "\n",
                          .json = {{"output", settings.output.string()},
                                   {"output_bytes", glb.size()},
                                   {"notes", notes_json(loaded.notes)}}};
    });
}

} // namespace

Command convert_command() {
    return {"convert", "Convert FBX, shape folders and other formats to glTF",
            "morphkit convert hero.fbx -o hero.glb", flags_of<ConvertSettings>, run};
}

} // namespace morphkit::cli
