#include <algorithm>
#include <cmath>

#include "morphkit/audit.hpp"
#include "pipeline/results.hpp"
#include "pipeline/terminal.hpp"

namespace morphkit::cli {
namespace {

struct InitSettings {
    fs::path rig, output = "morphkit.toml";
    std::string engine = "three", format = "text";
    std::size_t jobs = 0;
    bool quiet = false;

    void declare(Flags& flags) {
        flags.path("RIG", rig, "An approved rig, to take the profile and the budgets from").is_required =
            false;
        flags.path("-o,--output", output, "The file to write (default: morphkit.toml)");
        flags.one_of(
            "--engine", engine_ids(), [this](std::size_t i) { engine = engine_ids()[i]; },
            "The engine whose GPU memory counts (default: three)");
        flags.choice<std::string>("--format", format, {{"text", "text"}, {"json", "json"}},
                                  "The form of the result on stdout");
        flags.count("-j,--jobs", jobs, "Has no effect here");
        flags.toggle("-q,--quiet", quiet, "Print nothing");
    }
};

/// A tenth more, rounded up to two digits.
std::uint64_t with_headroom(std::uint64_t amount) {
    const double wanted = 1.1 * double(std::max<std::uint64_t>(amount, 1)),
                 step = std::pow(10, std::max(std::floor(std::log10(wanted)) - 1, 0.0));
    return static_cast<std::uint64_t>(std::ceil(wanted / step) * step);
}

std::string size_setting(std::uint64_t bytes) {
    return fmt::format("\"{}KB\"", with_headroom((bytes + 999) / 1000));
}

/// The largest profile of which the rig has every shape.
std::string profile_of(const Asset& asset) {
    const auto names = validate(asset).delivered_names;
    const auto visemes =
        std::ranges::count_if(names, [](const auto& entry) { return entry.first.starts_with("viseme_"); });
    const auto arkit = std::ssize(names) - visemes;
    if (arkit == 51 && !names.contains("tongueOut")) return "arkit51";
    for (const char* profile : {"speech", "visemes"})
        if (const Validation verdict = validate(asset, {.profile = profile});
            arkit < 51 && verdict.present_shapes == verdict.required_shapes)
            return profile;
    return "arkit52";
}

std::string settings_text(const InitSettings& settings) {
    const bool has_rig = !settings.rig.empty();
    Audit audited{.file_bytes = 20'000'000,
                  .gpu_bytes = {{settings.engine, 16'000'000}},
                  .triangles = 60'000,
                  .draw_calls = 8,
                  .largest_texture = 2048};
    std::string profile = "arkit52", approved = "approved/hero.fbx";
    if (has_rig) {
        const Loaded loaded = read_asset(settings.rig);
        audited = audit(loaded, settings.rig, {}, {.engine = settings.engine, .quick = true});
        profile = profile_of(loaded.asset);
        approved = fs::proximate(settings.rig, fs::absolute(settings.output).parent_path()).generic_string();
    }
    const std::string_view off = has_rig ? "" : "# ";
    const std::uint64_t gpu_bytes = audited.gpu_bytes.contains(settings.engine)
                                        ? audited.gpu_bytes.at(settings.engine)
                                        : audited.gpu_bytes.at("three");
    return fmt::format(
        R"(# What every delivery must meet. `morphkit validate` reads this file, and `morphkit rules` lists the rules.
version = 2

[validate]
# The shapes that must be there: arkit52, arkit51, speech, visemes, perfect-sync, vrchat, or one from [profiles].
profile = "{1}"
# Let warnings reject a rig too.
# fail-on = "warning"

# Budgets{2}.
engine = "{3}"
{0}max-size = {4}
{0}max-gpu = {5}
{0}max-triangles = {6}
{0}max-draw-calls = {7}
{8}max-texture-size = {9}

# Hold each delivery to an approved rig's skeleton, rest pose, names and size; and to its triangles and UVs.
# like = {10}
# like-topology = true

# The files that must lie in the rig's folder, and what every file there may be called.
# require-file = ["{{name}}.fbx", "textures/*.png"]
# file-names = ["{{name}}*", "README.*"]

# Findings that you have accepted. `morphkit validate --write-baseline known.json` records them.
# baseline = "known.json"

[profiles]
# studio = ["arkit52", "visemes", "earWiggle"]

[rule]
# "eye/blink-gap" = {{ severity = "error", limit = 0.5 }}
# "normals/stale" = "off"

[aliases]
# Mouth_Open = "jawOpen"
)",
        off, profile, has_rig ? ", about a tenth above what the approved rig takes" : "", settings.engine,
        size_setting(audited.file_bytes), size_setting(gpu_bytes), with_headroom(audited.triangles),
        audited.draw_calls, audited.largest_texture > 0 ? off : "# ",
        audited.largest_texture > 0 ? audited.largest_texture : 2048, dump_json(approved));
}

int run_init(const Invocation& invocation) {
    const auto settings = typed_settings<InitSettings>(invocation);
    if (fs::exists(settings.output))
        fail(ErrorCode::path_clash, "{}: the file is there already; remove it, or name another with -o",
             settings.output.string());
    write_file(settings.output, bytes_of(settings_text(settings)));
    if (settings.format == "json")
        print_result(
            dump_json({{"schema", 1},
                       {"files", {{{"path", settings.rig.string()}, {"output", settings.output.string()}}}}},
                      2) +
            "\n");
    else if (!settings.quiet)
        print_result(printable("Wrote " + settings.output.string()) + "\n");
    return exit_done;
}

} // namespace

Command init_command() {
    return {"init",
            "Write a commented morphkit.toml, with budgets taken from a rig",
            {"hero.fbx", "hero.fbx --engine godot -o godot.toml"},
            "output engine",
            flags_of<InitSettings>,
            run_init};
}

} // namespace morphkit::cli
