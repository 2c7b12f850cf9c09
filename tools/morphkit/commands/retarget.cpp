#include "commands/retarget_settings.hpp"
#include "pipeline/runner.hpp"

namespace morphkit::cli {
namespace {

/// `what` was written, unless it is empty; the exit code is then 1.
FileResult retarget_result(Job& job, const RetargetSettings& settings, const Retargeted& made,
                           const std::string& what) {
    const fs::path& head = job.task.input;
    job.note(made.notes);
    if (!settings.written_landmarks.empty() && !made.landmarks.empty())
        job.files().add(settings.written_landmarks, bytes_of(landmarks_text(made.landmarks)));
    Json landmarks = Json::object();
    for (const auto& [name, place] : made.landmarks)
        landmarks[name] = {short_number(place.x), short_number(place.y), short_number(place.z)};
    const std::string method = settings.attaches ? "attach" : name_of(made.method);
    FileResult result{.json = {{"donor", settings.donors.empty() ? "built-in" : settings.donor().string()},
                               {"written", !what.empty()},
                               {"output", job.task.output.string()},
                               {"method", method},
                               {"reason", made.reason},
                               {"added", made.added},
                               {"replaced", made.replaced},
                               {"left_out", made.left_out},
                               {"changes", made.changes},
                               {"landmarks", landmarks},
                               {"measures_mm", made.measures_mm}}};
    if (what.empty()) {
        result.exit_code = exit_findings;
        result.text =
            printable(fmt::format("{}: nothing was written: {}", head.string(), made.reason)) + "\n";
        return result;
    }
    result.text =
        headline(head, job.task.output, what) + fmt::format("  method {}: {}\n", method, made.reason);
    if (const auto error = made.measures_mm.find("fit_error"); error != made.measures_mm.end())
        result.text +=
            fmt::format("  the faces lie {:.1f} mm apart once their landmarks meet\n", error->second);
    if (!made.changes.empty()) result.text += "  changed the mesh: " + joined(made.changes, "; ") + "\n";
    if (!made.left_out.empty() && !settings.attaches)
        result.text += "  left out, since they move nothing here: " + printable(joined(made.left_out)) + "\n";
    return result;
}

/// A result cannot be better than its donor, so the faults that are its own are named apart.
void add_validation(Job& job, const RetargetSettings& settings, const RetargetOptions& options,
                    const Asset& donor, const Asset& made, FileResult& result) {
    job.stage("validating");
    Validation validation = validate(made, settings.validation.options(options.head_hints));
    const FileResult verdict =
        validation_result(job, job.task.output, validation, settings.validation, job.task.output);
    result.text += verdict.text;
    result.json["validation"] = verdict.json;
    const std::vector<Finding> inherited =
        validate(donor, settings.validation.options(options.donor_hints)).findings;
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
    result.findings = verdict.findings;
    result.extra.update(verdict.extra);
}

std::string tally_of_shapes(const Retargeted& made) {
    return counted(made.added.size(), "shape") + " added" +
           (made.replaced.empty() ? "" : fmt::format(", {} replaced", made.replaced.size()));
}

/// The donors and the head.
std::pair<std::vector<Asset>, Loaded> load_pair(Job& job, const RetargetSettings& settings,
                                                const RetargetOptions& options) {
    ReadOptions read = job.settings.read;
    // A shape folder's identities are left out unless they are asked for.
    if (!settings.identity.empty() && read.include.empty()) read.include = {"*"};
    std::vector<Asset> donors;
    if (settings.donors.empty()) donors.push_back(built_in_donor());
    for (const fs::path& path : settings.donors) donors.push_back(job.load(path, read).asset);
    Loaded head = settings.head.empty()
                      ? Loaded{make_identity(donors[0], {settings.identity.begin(), settings.identity.end()},
                                             options.donor_hints)}
                      : job.load();
    job.stage("retargeting");
    return {std::move(donors), std::move(head)};
}

[[noreturn]] void refuse_size() {
    fail(ErrorCode::output_too_large,
         "its shapes would pass the 4 GB that a GLB holds; stream them as binary PLY, with a shape folder as "
         "--from, a .ply of its topology as --to, and a folder as the output");
}

FileResult retarget_rigs(Job& job, const RetargetSettings& settings, const RetargetOptions& options) {
    // Before the memory is taken, where that can be known.
    constexpr std::uint64_t glb_bytes = 0xFFFFFFFF;
    if (settings.donors.size() == 1 &&
        streamed_shape_bytes(settings.donor(), settings.head, job.settings.read, options, glb_bytes) >
            glb_bytes)
        refuse_size();
    const auto [donors, head] = load_pair(job, settings, options);
    Retargeted made = settings.attaches ? attach(donors[0], head.asset, options)
                                        : retarget_from(donors, head.asset, options);
    if (!made.asset) {
        FileResult result = retarget_result(job, settings, made, "");
        job.show(job.task.page, head, job.task.input, {},
                 {.landmarks = made.landmarks,
                  .verdict = "refused: " + made.reason,
                  .is_rejected = true,
                  .opens_on = PageOptions::Section::landmarks});
        if (!settings.attaches)
            result.text += "  Place the landmarks on the page that --html writes, and pass the saved file "
                           "with --landmarks\n";
        return result;
    }
    Loaded output{std::move(*made.asset)};
    if (settings.normals == MorphNormals::recompute) apply_conversion(output.asset, {settings.normals});
    try {
        job.write(output.asset);
    } catch (const Error& error) {
        if (error.code() == ErrorCode::output_too_large) refuse_size();
        throw;
    }
    FileResult result = retarget_result(job, settings, made, tally_of_shapes(made));
    // An accessory alone is no face to validate.
    const auto has_shapes = [](const Mesh& mesh) { return !mesh.targets.empty(); };
    if (!settings.attaches || std::ranges::any_of(head.asset.meshes, has_shapes))
        add_validation(job, settings, options, donors[0], output.asset, result);
    job.show(job.task.page, output, job.task.output, result.findings,
             {.landmarks = made.landmarks,
              .donor = &donors.front(),
              .donor_hints = options.donor_hints,
              .verdict = result.extra.value("verdict", ""),
              .is_rejected = result.exit_code != exit_done});
    return result;
}

FileResult retarget_frames(Job& job, const RetargetSettings& settings, const RetargetOptions& options) {
    const PointCache cache = job.open_cache(settings.cache);
    auto [donors, head] = load_pair(job, settings, options);
    const Retargeted made = retarget_cache(job.files(), job.task.output, std::move(donors[0]), head.asset,
                                           cache, {options, settings.scale, settings.layer});
    if (job.files().empty()) return retarget_result(job, settings, made, "");
    FileResult result = retarget_result(job, settings, made, counted(cache.frame_count(), "frame"));
    result.json["frames"] = cache.frame_count();
    return result;
}

FileResult retarget_one(Job& job, const RetargetSettings& settings) {
    const RetargetOptions options = settings.full_options(job.invocation);
    if (!settings.cache.empty()) return retarget_frames(job, settings, options);
    if (!settings.is_streamed()) return retarget_rigs(job, settings, options);
    job.stage("retargeting");
    const Retargeted made = stream_shapes(job.files(), settings.donor(), settings.head, job.task.output,
                                          job.settings.read, options);
    return retarget_result(job, settings, made, made.added.empty() ? "" : tally_of_shapes(made));
}

int run_retarget(const Invocation& invocation) {
    const auto typed = settings_of<RetargetSettings>(invocation);
    const fs::path head = typed.head.empty() ? typed.donor() : typed.head;
    const auto settings = settings_near<RetargetSettings>(invocation, head);
    settings.check();
    return run_one(invocation, head, settings, retarget_one);
}

} // namespace

Command retarget_command() {
    return {"retarget", "Give a head the shapes of another rig",
            "morphkit retarget --to hero.fbx -o rigged.glb --complete", flags_of<RetargetSettings>,
            run_retarget};
}

} // namespace morphkit::cli
