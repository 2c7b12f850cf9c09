#include "common.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/units.hpp"
#include "pipeline/inputs.hpp"
#include "results.hpp"
#include "terminal.hpp"

namespace morphkit::cli {
namespace {

bool is_gltf_name(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".glb" || extension == ".gltf" || extension == ".vrm";
}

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

void CommonSettings::declare(Flags& flags, std::vector<std::string> formats) {
    flags.group("Reading");
    flags.path("--root", read.root, "Allow the input to refer to files anywhere under this folder");
    flags.paths("--texture-dir", read.texture_folders, "Look for missing textures under this folder");
    flags.custom(
        "--unit", [this](const std::string& unit) { read.metres_per_unit = parse_unit(unit); },
        "m|dm|cm|mm|in|ft", "The unit of an input other than glTF (default: the file's own, or guessed)");
    flags.path("--neutral", read.neutral, "A shape folder's neutral mesh (default: found by name)");
    flags.list("--include", read.include, "GLOB", "Read only these shapes of a shape folder");
    flags.list("--exclude", read.exclude, "GLOB", "Leave these shapes of a shape folder out");

    flags
        .custom(
            "--limit", [this](const std::string& text) { set_limits(read.limits, text); }, "NAME=N",
            "Change a limit on input: file-size, decoded-size, vertices, targets, nesting or frames")
        .kind = Flags::Kind::list;

    flags.group("General");
    formats.insert(formats.begin(), {"text", "json"});
    flags.one_of(
        "--format", formats, [this, formats](std::size_t i) { format = formats[i]; },
        "The form of the result on stdout");
    flags.count("-j,--jobs", jobs, "Threads to use (default: one for each core)");
    flags.toggle("-q,--quiet", quiet, "Print no notes, and nothing of a file that passes");
}

void print_note(const fs::path& path, const Note& note, const CommonSettings& settings) {
    if (!settings.quiet)
        print_remark(
            fmt::format("{}: {} {}: {}", path.string(), name_of(note.kind), note.code, note.message));
}

std::vector<fs::path> rigs_named(std::span<const fs::path> inputs, const CommonSettings& settings) {
    const FoundRigs found = find_inputs(inputs, settings.read.neutral);
    for (const fs::path& path : found.passed_over)
        if (!settings.quiet) print_remark(path.string() + ": passed over; export it as FBX or glTF");
    return found.rigs;
}

Loaded load(const fs::path& path, const CommonSettings& settings) {
    Loaded loaded = read_asset(path, settings.read);
    if (!fs::is_directory(path) && !(settings.read.include.empty() && settings.read.exclude.empty()))
        loaded.notes.push_back(
            {Note::Kind::info, "flags/no-effect",
             "--include and --exclude apply only to shape folders; `compress --keep` removes shapes"});
    if (settings.read.metres_per_unit && is_gltf_name(path))
        loaded.notes.push_back(
            {Note::Kind::info, "flags/no-effect", "--unit does not apply to glTF, which is in metres"});
    for (const Note& note : loaded.notes) print_note(path, note, settings);
    return loaded;
}

void note_unpacking(const fs::path& path, Loaded& loaded, const CommonSettings& settings) {
    if (!is_gltf_name(path) || fs::is_directory(path)) return;
    const Bytes bytes = read_file(path);
    for (const std::string_view codec : {"_meshopt_compression\"", "KHR_draco_mesh_compression\""})
        if (as_text(bytes).find(codec) != std::string_view::npos)
            return print_note(
                path,
                loaded.notes.emplace_back(Note{Note::Kind::info, "output/uncompressed",
                                               "it is compressed and the output is not; run compress last"}),
                settings);
}

void refuse_to_overwrite(std::span<const fs::path> outputs, std::span<const fs::path> sources) {
    for (const fs::path& output : outputs)
        for (const fs::path& source : sources)
            if (is_same_file(output, source))
                fail("{}: the output would replace an input; choose another name, or give --in-place where "
                     "the command has it",
                     output.string());
}

} // namespace morphkit::cli
