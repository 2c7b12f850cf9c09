#include "pipeline/common.hpp"

#include "io/units.hpp"
#include "io/write.hpp"
#include "morphkit/engines.hpp"
#include "pipeline/tables.hpp"

namespace morphkit::cli {
namespace {

using Role = Flags::PathRole;

constexpr double batch_timeout_seconds = 1800;

const std::vector<std::pair<std::string, RetargetMethod>> retarget_methods{
    {"auto", RetargetMethod::automatic},
    {"delta", RetargetMethod::delta},
    {"frames", RetargetMethod::frames},
    {"uv", RetargetMethod::uv},
    {"fit", RetargetMethod::fit}};

void set_limits(Limits& limits, std::string_view text) {
    const std::map<std::string_view, std::uint64_t*> by_name{
        {"file-size", &limits.file_bytes}, {"decoded-size", &limits.decoded_bytes},
        {"vertices", &limits.vertices},    {"targets", &limits.targets},
        {"nesting", &limits.nesting},      {"frames", &limits.frames}};
    for (const std::string_view item : split(text, ',')) {
        const std::vector<std::string_view> sides = split(item, '=');
        const auto limit = sides.size() == 2 ? by_name.find(trimmed(sides[0])) : by_name.end();
        if (limit == by_name.end())
            fail("it takes NAME=N for file-size, decoded-size, vertices, targets, nesting or frames, not "
                 "\"{}\"",
                 item);
        const std::string value(trimmed(sides[1]));
        *limit->second = limit->first.ends_with("-size") ? parse_bytes(value) : Flags::parse_count(value);
    }
    // Parsers recurse, and a thread's stack ends not far beyond this.
    constexpr std::uint64_t deepest = 2000;
    if (limits.nesting > deepest) fail("nesting can be {} at most", deepest);
}

} // namespace

void CommonSettings::declare_rigs(Flags& flags) {
    timeout_seconds = batch_timeout_seconds;
    flags.group("Inputs and outputs");
    flags.paths("INPUT", inputs, "Rig files, shape folders, trees of them, or globs").as(Role::planned);
}

void CommonSettings::declare_shard(Flags& flags) {
    const auto set = [this](const std::string& text) { shard = parse_shard(text); };
    flags.custom("--shard", set, "I/N", "Do only the I-th of N equal shares, counting from 1").run_only();
}

void CommonSettings::declare_inputs(Flags& flags) {
    declare_rigs(flags);
    declare_shard(flags);
    declare_page(flags);
}

void CommonSettings::declare_batch(Flags& flags, bool is_compressed) {
    declare_rigs(flags);
    std::vector<std::string> extensions;
    for (const OutputFormat& row : output_formats())
        if (!is_compressed || row.package_glb != nullptr) extensions.emplace_back(row.extension);
    declare_output(flags, fmt::format("A file ({}), or a folder that mirrors the inputs", joined(extensions)))
        .required();
    flags.choice("--output-format", tree_extension,
                 {{"glb", ".glb"},
                  {"gltf", ".gltf"},
                  {"fbx", ".fbx"},
                  {"vrm", ".vrm"},
                  {"usdz", ".usdz"},
                  {"usda", ".usda"}},
                 "The format of the files in an output folder (default: glb, and vrm for a VRM)");
    declare_in_place(flags);
    declare_engine(flags);
    flags
        .toggle("--force", force,
                "In a folder, also replace files that are up to date, or that morphkit did not write")
        .run_only();
    declare_shard(flags);
    flags.path("--depfile", depfile, "List the files that were read, for Ninja or Make")
        .as(Role::output)
        .run_only();
    declare_page(flags);
}

Flags::Flag& CommonSettings::declare_output(Flags& flags, const std::string& help) {
    return flags.path("-o,--output", output, help).as(Role::planned);
}

void CommonSettings::declare_in_place(Flags& flags) {
    flags.toggle("--in-place", in_place, "Replace the input rig; -o is then optional").run_only();
}

void CommonSettings::declare_engine(Flags& flags) {
    flags.one_of(
        "--engine", engine_ids(), [this](std::size_t i) { write.engine = engine_ids()[i]; },
        "Write the file for this engine");
    flags.toggle("--strict", is_strict, "Exit 1 if anything could not be carried over");
}

void CommonSettings::declare_page(Flags& flags) {
    flags.path("--html", page, "Also write an interactive page: a .html file, or a folder with an index")
        .as(Role::planned);
}

void CommonSettings::declare(Flags& flags, const std::vector<std::string>& formats) {
    flags.group("Reading");
    flags.path("--root", read.root, "Allow the input to refer to files anywhere under this folder")
        .as(Role::folder);
    flags.paths("--texture-dir", read.texture_folders, "Look for missing textures under this folder")
        .as(Role::folder)
        .about_input();
    flags
        .custom(
            "--unit", [this](const std::string& unit) { read.metres_per_unit = parse_unit(unit); },
            "m|dm|cm|mm|in|ft",
            "The unit of an input other than glTF. A number gives it in metres (default: the file's own, or "
            "guessed)")
        .about_input();
    flags.path("--neutral", read.neutral, "A shape folder's neutral mesh (default: found by name)")
        .as(Role::folder)
        .about_input();
    flags.list("--include", read.include, "GLOB", "Read only these shapes of a shape folder");
    flags.list("--exclude", read.exclude, "GLOB",
               "Leave out these files of a tree, or shapes of a shape folder");
    flags
        .custom(
            "--limit", [this](const std::string& text) { set_limits(read.limits, text); }, "NAME=N",
            "Change a limit on input: file-size, decoded-size, vertices, targets, nesting or frames")
        .repeated();
    flags.table("aliases", [this](const nlohmann::json& table) { read_aliases(table, hints); })
        .about_input()
        .table = "validate";
    flags.table("anatomy", [this](const nlohmann::json& table) { read_anatomy(table, hints); })
        .about_input()
        .table = "validate";

    flags.group("General");
    std::vector<std::string> words{"text", "json"};
    words.insert(words.end(), formats.begin(), formats.end());
    words.insert(words.end(), {"github", "junit", "sarif"});
    flags
        .one_of(
            "--format", words, [this, words](std::size_t i) { format = words[i]; },
            "The form of the result on stdout")
        .run_only();
    flags.count("-j,--jobs", jobs, "Threads to use (default: one for each core)").run_only();
    flags
        .number(
            "--timeout", timeout_seconds, "SECONDS",
            fmt::format("Fail a file that takes longer, or 0 for no limit (default: {})", timeout_seconds))
        .run_only();
    flags.size("--max-memory", max_memory_bytes, "Fail a file that needs more, such as 2GB").run_only();
    flags.toggle("-q,--quiet", quiet, "Print no notes, and nothing about files that pass").run_only();
    flags.toggle("-v,--verbose", verbose, "List every item, where the report would count or group them")
        .run_only();
}

Flags::Flag& declare_shapes(Flags& flags, std::vector<std::string>& shapes, const std::string& verb) {
    return flags.list("--shapes", shapes, "GLOB",
                      verb + " only these shapes, or groups such as arkit52, speech or eyes");
}

Flags::Flag& declare_morph_normals(Flags& flags, MorphNormals& normals, const std::string& by_default) {
    return flags.choice<MorphNormals>("--morph-normals", normals,
                                      {{"keep", MorphNormals::keep},
                                       {"recompute", MorphNormals::recompute},
                                       {"none", MorphNormals::remove}},
                                      fmt::format("The shapes' normal deltas (default: {})", by_default));
}

void declare_fps(Flags& flags, std::optional<double>& fps, const std::string& help) {
    const auto set = [&fps](const std::string& value) {
        fps = Flags::parse_amount(value);
        if (*fps < 0.01 || *fps > 1e4) fail("it must be from 0.01 to 10000");
    };
    flags.custom("--fps", set, "RATE", help);
}

void declare_cache_scale(Flags& flags, CacheScale& scale, const std::string& fps_help) {
    declare_fps(flags, scale.fps, fps_help);
    flags.custom(
        "--cache-unit", [&scale](const std::string& text) { scale.metres_per_unit = parse_unit(text); },
        "UNIT",
        "The cache's unit: m, dm, cm, mm, in, ft or a number of metres (default: guessed from its size)");
}

void declare_method(Flags& flags, RetargetMethod& method, const std::string& help) {
    flags.choice<RetargetMethod>("--method", method, retarget_methods, help);
}

void declare_picture(Flags& flags, PictureOptions& picture) {
    flags.choice<View>("--view", picture.view,
                       {{"front", View::front}, {"side", View::side}, {"three-quarter", View::three_quarter}},
                       "Where the camera stands (default: front)");
    const auto set_size = [&picture](const std::string& value) {
        constexpr std::uint32_t smallest_px = 32, largest_px = 2048;
        picture.tile_px = Flags::parse_count(value);
        if (*picture.tile_px < smallest_px || *picture.tile_px > largest_px)
            fail("it must be from {} to {}", smallest_px, largest_px);
    };
    flags.custom("--size", set_size, "N", "Pixels across each picture (default: 256, or 768 for one)");
}

void declare_budgets(Flags& flags, Budgets& budgets, std::string& engine) {
    flags.group("Budgets");
    flags.one_of(
        "--engine", engine_ids(), [&engine](std::size_t i) { engine = engine_ids()[i]; },
        "The engine whose GPU memory counts (default: three)");
    flags.size("--max-size", budgets.file_bytes, "Exit 1 if the file is larger");
    flags.size("--max-gpu", budgets.gpu_bytes, "Exit 1 if morph data takes more GPU memory");
    flags.size("--max-gpu-total", budgets.gpu_total_bytes,
               "Exit 1 if morphs, textures and vertices take more");
    flags.count("--max-triangles", budgets.triangles, "Exit 1 if more triangles are drawn");
    flags.count("--max-draw-calls", budgets.draw_calls, "Exit 1 if it takes more draw calls");
    flags.count("--max-targets", budgets.targets, "Exit 1 if a mesh has more targets");
}

void declare_clay(Flags& flags, bool& is_clay) {
    flags.toggle("--clay", is_clay, "Draw without textures and stored normals");
}

std::string name_of(RetargetMethod method) {
    return std::ranges::find(retarget_methods, method, [](const auto& entry) { return entry.second; })->first;
}

} // namespace morphkit::cli
