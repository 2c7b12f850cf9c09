#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/gltf/write_gltf.hpp"
#include "formats/shape_folder.hpp"
#include "pages.hpp"
#include "retarget/stream_shapes.hpp"
#include "retargeting.hpp"

namespace morphkit::cli {
namespace {

bool is_streamed(const RetargetSettings& settings) {
    return !settings.output.has_extension() || fs::is_directory(settings.output);
}

void check_retarget(const RetargetSettings& settings) {
    if (!settings.page.empty() && extension_of(settings.page) != ".html")
        fail("{}: the page's name must end in .html", settings.page.string());
    const RetargetOptions& options = settings.options;
    if (settings.cache.empty() && !settings.layer.empty()) fail("--layer needs --cache");
    if (!settings.cache.empty() && (options.clips || options.missing_only || !options.only.empty() ||
                                    settings.attaches || settings.is_strict || !settings.page.empty()))
        fail("--cache makes no shapes, so --only, --missing, --clips, --attach, --strict and --html do not "
             "apply");
    if (settings.head.empty() == settings.identity.empty())
        fail("give the head with either --to or --identity");
    if (settings.attaches &&
        (settings.head.empty() || !settings.landmarks.empty() || !settings.written_landmarks.empty() ||
         settings.options.method != RetargetMethod::automatic))
        fail("--attach takes the accessory as --to, and no method or landmarks");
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

std::string tally_of_shapes(const Retargeted& made) {
    return counted(made.added.size(), "shape") + " added" +
           (made.replaced.empty() ? "" : fmt::format(", {} replaced", made.replaced.size()));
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
                                          settings.common.read, settings.full_options());
    return retarget_result(settings, made, made.added.empty() ? "" : tally_of_shapes(made));
}

[[noreturn]] void refuse_size() {
    fail("its shapes would pass the 4 GB that a GLB holds; stream them as binary PLY, with a shape folder as "
         "--from, a .ply of its topology as --to, and a folder as the output");
}

void write_result(const Asset& asset, const fs::path& path) {
    try {
        write_asset(asset, path);
    } catch (const Error& error) {
        if (error.code() == ErrorCode::output_too_large) refuse_size();
        throw;
    }
}

/// Before the memory is taken, where that can be known.
void check_room(const RetargetSettings& settings, const RetargetOptions& options) {
    constexpr std::uint64_t glb_bytes = 0xFFFFFFFF;
    if (streamed_shape_bytes(settings.donor, settings.head, settings.common.read, options, glb_bytes) >
        glb_bytes)
        refuse_size();
}

FileResult run_on_rigs(const RetargetSettings& settings, const fs::path& head_path) {
    const RetargetOptions options = settings.full_options();
    check_room(settings, options);
    const auto [donor, head] = load_pair(settings, gltf_output_files(settings.output));
    const Retargeted made = (settings.attaches ? attach : retarget)(donor.asset, head.asset, options);
    if (!made.asset) {
        FileResult result = retarget_result(settings, made, "");
        if (!settings.page.empty())
            write_page(settings.page, head_path, head, settings.common.read, {}, {}, {made.landmarks});
        if (!settings.attaches)
            result.text += "  Place the landmarks on the page that --html writes, and pass the saved file "
                           "with --landmarks\n";
        return result;
    }
    write_result(*made.asset, settings.output);
    FileResult result = retarget_result(settings, made, tally_of_shapes(made));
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

int run_retarget(const Invocation& invocation) {
    const auto typed = settings_of<RetargetSettings>(invocation);
    const fs::path& head = typed.head.empty() ? typed.donor : typed.head;
    const auto settings = settings_near<RetargetSettings>(invocation, head);
    check_retarget(settings);
    return run_once(head, settings.common, [&] {
        if (!settings.cache.empty()) return retarget_cache(settings);
        return is_streamed(settings) ? run_on_folders(settings) : run_on_rigs(settings, head);
    });
}

} // namespace

Command retarget_command() {
    return {"retarget", "Give a head the shapes of another rig",
            "morphkit retarget --from samples/head.glb --to hero.fbx -o rigged.glb",
            flags_of<RetargetSettings>, run_retarget};
}

} // namespace morphkit::cli
