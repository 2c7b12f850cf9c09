#include "morphkit/retarget.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/gltf/write_gltf.hpp"
#include "formats/shape_folder.hpp"
#include "pages.hpp"
#include "retarget/stream_shapes.hpp"
#include "terminal.hpp"
#include "validation.hpp"

namespace morphkit::cli {
namespace {

const std::vector<std::pair<std::string, RetargetMethod>> methods{{"auto", RetargetMethod::automatic},
                                                                  {"delta", RetargetMethod::delta},
                                                                  {"frames", RetargetMethod::frames},
                                                                  {"uv", RetargetMethod::uv},
                                                                  {"fit", RetargetMethod::fit}};

struct RetargetSettings {
    fs::path donor, head, output;
    fs::path landmarks, written_landmarks, page;
    std::vector<std::pair<std::string, float>> identity;
    bool attaches = false;
    bool is_strict = false;
    RetargetOptions options;
    RetargetCorrections disabled{false, false, false, false, false, false};
    ValidationSettings validation;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.path("--from", donor, "The rig whose shapes are taken").is_required = true;
        flags.path("--to", head, "The head that gets them");
        flags.path("-o,--output", output, "The .glb, .gltf or .vrm file to write, or a folder for PLY shapes")
            .is_required = true;
        flags.choice<RetargetMethod>("--method", options.method, methods,
                                     "How head and donor are matched (default: auto)");
        flags.list("--only", options.only, "GLOB", "Transfer only these shapes");
        flags.toggle("--missing", options.missing_only,
                     "Transfer only the shapes that the head lacks, or that move nothing");
        flags.toggle("--clips", options.clips, "Bring the donor's shape animation along");
        flags.toggle("--attach", attaches, "Only make an accessory, given as --to, ride on the donor's skin");
        flags.weights("--identity", identity,
                      "Make the head from these shapes of the donor, in place of --to");
        flags.path("--landmarks", landmarks, "Places on the head that override those found");
        flags.path("--write-landmarks", written_landmarks, "Save the places that were used");
        flags.group("Corrections");
        flags.toggle("--no-contact", disabled.contact, "Do not make lids and lips meet");
        flags.toggle("--no-eyes", disabled.eyes, "Do not turn the eyeballs, or keep the lids outside them");
        flags.toggle("--no-jaw", disabled.jaw, "Do not move the teeth and tongue with the jaw");
        flags.toggle("--no-lips", disabled.lips, "Do not push the lips out of the teeth");
        flags.toggle("--no-attachments", disabled.attachments,
                     "Do not make lashes, brows and beards ride on the skin");
        flags.toggle("--no-normals", disabled.normals, "Do not compute normal deltas");
        flags.group("Result");
        flags.path("--html", page, "Also write a page with the donor and the result side by side");
        flags.toggle("--strict", is_strict,
                     "Exit 1 if the result has a validation error that the donor does not");
        flags.step("validate", validation);
        common.declare(flags);
    }
};

bool is_streamed(const RetargetSettings& settings) {
    return !settings.output.has_extension() || fs::is_directory(settings.output);
}

void check(const RetargetSettings& settings) {
    if (!settings.page.empty() && extension_of(settings.page) != ".html")
        fail("{}: the page's name must end in .html", settings.page.string());
    if (settings.head.empty() == settings.identity.empty())
        fail("give the head with either --to or --identity");
    if (settings.attaches &&
        (settings.head.empty() || !settings.landmarks.empty() || !settings.written_landmarks.empty() ||
         settings.options.method != RetargetMethod::automatic))
        fail("--attach takes the accessory as --to, and no method or landmarks");
}

RetargetOptions options_of(const RetargetSettings& settings) {
    RetargetOptions options = settings.options;
    const RetargetCorrections& off = settings.disabled;
    options.corrections = {!off.contact, !off.eyes, !off.jaw, !off.lips, !off.attachments, !off.normals};
    if (!settings.landmarks.empty()) options.landmarks = read_landmarks(settings.landmarks);
    return options;
}

std::string method_name(const RetargetSettings& settings, const Retargeted& result) {
    return settings.attaches ? "attach" : std::ranges::find(methods, result.method, [](const auto& entry) {
                                              return entry.second;
                                          })->first;
}

Json json_of(const RetargetSettings& settings, const Retargeted& result) {
    Json landmarks = Json::object();
    for (const auto& [name, place] : result.landmarks)
        landmarks[name] = {short_number(place.x), short_number(place.y), short_number(place.z)};
    return {{"donor", settings.donor.string()},
            {"written", result.asset || !result.added.empty()},
            {"output", settings.output.string()},
            {"method", method_name(settings, result)},
            {"reason", result.reason},
            {"added", result.added},
            {"replaced", result.replaced},
            {"left_out", result.left_out},
            {"landmarks", landmarks},
            {"measures_mm", result.measures_mm},
            {"notes", notes_json(result.notes)}};
}

std::string summary_of(const RetargetSettings& settings, const fs::path& head, const Retargeted& result) {
    std::string text = printable(
        fmt::format("{} -> {}: {} added{}", head.string(), settings.output.string(),
                    counted(result.added.size(), "shape"),
                    result.replaced.empty() ? "" : fmt::format(", {} replaced", result.replaced.size())));
    text += fmt::format("\n  method {}: {}\n", method_name(settings, result), result.reason);
    if (const auto error = result.measures_mm.find("fit_error"); error != result.measures_mm.end())
        text += fmt::format("  the faces lie {:.1f} mm apart once their landmarks meet\n", error->second);
    if (!result.left_out.empty() && !settings.attaches)
        text += "  left out, since they move nothing here: " + printable(joined(result.left_out)) + "\n";
    return text;
}

/// A result cannot be better than its donor, so the faults that are its own are named apart.
std::vector<Finding> add_validation(const RetargetSettings& settings, const Asset& donor, const Asset& made,
                                    FileResult& result) {
    const ValidateOptions options = settings.validation.options();
    Validation validation = validate(made, options);
    const FileResult verdict = validation_result(settings.output, validation, settings.validation);
    result.text += verdict.text;
    result.json["validation"] = verdict.json;
    const std::vector<Finding> inherited = validate(donor, options).findings;
    std::vector<std::string> own;
    for (const Finding& finding : validation.findings) {
        const auto is_same = [&](const Finding& other) {
            const bool was_dead = other.rule == "shape/dead" && finding.rule == "names/missing";
            return (other.rule == finding.rule || was_dead) && other.shape == finding.shape &&
                   other.severity >= finding.severity;
        };
        if (finding.severity >= settings.validation.fail_on && std::ranges::none_of(inherited, is_same))
            own.push_back(finding.shape.empty() ? finding.rule : finding.rule + " " + finding.shape);
    }
    result.json["new_findings"] = own;
    if (verdict.exit_code != exit_done)
        result.text += own.empty() ? "  The donor is rejected for the same faults\n"
                                   : "  Not in the donor: " + printable(joined(own)) + "\n";
    if (settings.is_strict && !own.empty()) result.exit_code = exit_findings;
    return validation.findings;
}

FileResult refusal(const RetargetSettings& settings, const fs::path& head, const Retargeted& made) {
    return {.exit_code = exit_findings,
            .text = printable(fmt::format("{}: nothing was written: {}", head.string(), made.reason)) + "\n",
            .json = json_of(settings, made)};
}

FileResult run_on_folders(const RetargetSettings& settings) {
    const RetargetOptions& options = settings.options;
    if (!is_shape_folder(settings.donor, settings.common.read.neutral) ||
        extension_of(settings.head) != ".ply")
        fail("the output {} is a folder, which needs a shape folder as --from and a binary .ply as --to; "
             "otherwise name a .glb",
             settings.output.string());
    if (options.method == RetargetMethod::uv || options.method == RetargetMethod::fit || options.clips ||
        options.missing_only || settings.attaches || settings.is_strict || !settings.page.empty() ||
        !settings.landmarks.empty() || !settings.written_landmarks.empty())
        fail("with a folder as the output, only --method delta or frames and --only apply");
    if (is_same_file(settings.output, settings.donor) ||
        is_same_file(settings.output, fs::absolute(settings.head).parent_path()))
        fail("the folder {} holds an input; name another", settings.output.string());
    const Retargeted made = stream_shapes(settings.donor, settings.head, settings.output,
                                          settings.common.read, options_of(settings));
    for (const Note& note : made.notes) print_note(settings.donor, note, settings.common);
    if (made.added.empty()) return refusal(settings, settings.head, made);
    return {.text = summary_of(settings, settings.head, made), .json = json_of(settings, made)};
}

void check_room(const RetargetSettings& settings, const RetargetOptions& options) {
    constexpr std::uint64_t glb_bytes = 0xFFFFFFFF;
    if (streamed_shape_bytes(settings.donor, settings.head, settings.common.read, options, glb_bytes) >
        glb_bytes)
        fail("its shapes would pass the 4 GB that a GLB holds; name a folder as the output, to stream them "
             "as binary PLY");
}

FileResult run_on_rigs(const RetargetSettings& settings, const fs::path& head_path) {
    const RetargetOptions options = options_of(settings);
    std::vector<fs::path> outputs = gltf_output_files(settings.output);
    outputs.insert(outputs.end(), {settings.written_landmarks, settings.page});
    check_room(settings, options);
    CommonSettings reading = settings.common;
    // A shape folder's identities are left out unless they are asked for.
    if (!settings.identity.empty() && reading.read.include.empty()) reading.read.include = {"*"};
    Loaded donor = load(settings.donor, reading);
    const Loaded head =
        settings.head.empty()
            ? Loaded{naming_file(
                  settings.donor,
                  [&] {
                      return make_identity(donor.asset, {settings.identity.begin(), settings.identity.end()});
                  })}
            : load(settings.head, settings.common);
    donor.sources.insert(donor.sources.end(), head.sources.begin(), head.sources.end());
    refuse_to_overwrite(outputs, donor.sources);
    refuse_to_overwrite({&settings.output, 1}, {&settings.landmarks, 1});

    const Retargeted made = naming_file(
        head_path, [&] { return (settings.attaches ? attach : retarget)(donor.asset, head.asset, options); });
    for (const Note& note : made.notes) print_note(head_path, note, settings.common);
    if (!settings.written_landmarks.empty() && !made.landmarks.empty())
        write_landmarks(made.landmarks, settings.written_landmarks);
    if (!made.asset) {
        FileResult result = refusal(settings, head_path, made);
        if (!settings.page.empty())
            write_page(settings.page, head_path, head, settings.common.read, {}, {}, {made.landmarks});
        if (!settings.attaches)
            result.text += "  Place the landmarks on the page that --html writes, and pass the saved file "
                           "with --landmarks\n";
        return result;
    }
    write_asset(*made.asset, settings.output);
    FileResult result{.text = summary_of(settings, head_path, made), .json = json_of(settings, made)};
    // An accessory alone is no face to validate.
    const bool is_face = !settings.attaches || std::ranges::any_of(head.asset.meshes, [](const Mesh& mesh) {
        return !mesh.targets.empty();
    });
    const std::vector<Finding> findings =
        is_face ? add_validation(settings, donor.asset, *made.asset, result) : std::vector<Finding>{};
    if (!settings.page.empty())
        write_page(settings.page, settings.output, {*made.asset, {}, {settings.output}}, settings.common.read,
                   settings.validation.options().anatomy, findings, {made.landmarks, &donor.asset});
    return result;
}

int run(const Invocation& invocation) {
    const auto typed = settings_of<RetargetSettings>(invocation);
    const fs::path& head = typed.head.empty() ? typed.donor : typed.head;
    const auto settings = settings_near<RetargetSettings>(invocation, head);
    check(settings);
    return run_once(head, settings.common, [&] {
        return is_streamed(settings) ? run_on_folders(settings) : run_on_rigs(settings, head);
    });
}

} // namespace

Command retarget_command() {
    return {"retarget", "Give a head the shapes of another rig",
            "morphkit retarget --from samples/head.glb --to hero.fbx -o rigged.glb",
            flags_of<RetargetSettings>, run};
}

} // namespace morphkit::cli
