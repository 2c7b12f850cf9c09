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
void add_validation(Job& job, const RetargetSettings& settings, const Retargeted& made, FileResult& result) {
    if (!made.validation) return;
    const FileResult verdict =
        validation_result(job, job.task.output, *made.validation, settings.validation,
                          made.new_findings.empty() ? "no faults of its own" : nullptr);
    std::vector<std::string> own;
    for (const Finding& finding : made.new_findings)
        own.push_back(finding.shape.empty() ? finding.rule : finding.rule + " " + finding.shape);
    if (made.asset || !own.empty()) result.text += verdict.text;
    if (!own.empty()) result.text += "  Not in the donor: " + printable(joined(own)) + "\n";
    result.json.update({{"validation", verdict.json}, {"new_findings", own}});
    result.exit_code = std::max(result.exit_code, verdict.exit_code);
    result.findings = made.new_findings.empty() && made.asset ? std::vector<Finding>() : verdict.findings;
    result.extra.update(verdict.extra);
}

/// Why shapes were left out, and then the result's findings. A refusal's page shows the head as it came, so
/// it gets only those about missing shapes.
std::vector<Finding> page_findings(const Retargeted& made) {
    std::vector<Finding> findings;
    for (const Note& note : made.notes)
        if (note.kind == Note::Kind::warning || !made.left_out.empty())
            findings.push_back({note.code, Severity::warning, note.message});
    for (Finding finding : made.validation.value_or(Validation{}).findings) {
        const bool is_left_out =
            finding.rule == "names/missing" && std::ranges::count(made.left_out, finding.shape) > 0;
        if (is_left_out) finding.remedy = "The head has nothing for such a shape to move.";
        if (made.asset || is_left_out) findings.push_back(std::move(finding));
    }
    return findings;
}

/// What the user can do about a refusal.
std::string advice_after(const RetargetSettings& settings, const Retargeted& made) {
    if (settings.attaches) return "";
    if (std::ranges::count(made.notes, "retarget/shut-eyes", &Note::code) > 0)
        return "  --open-eyes opens shut eyes. To take the rig with no eye shapes, give --ignore "
               "names/missing\n";
    if (!made.new_findings.empty() && !made.left_out.empty())
        return settings.options.complete
                   ? "  To take the rig without those shapes, give --ignore names/missing\n"
                   : "  --complete adds missing parts. To take the rig without them, give --ignore "
                     "names/missing\n";
    if (!made.new_findings.empty()) return "  To take the rig as it is, name that rule with --ignore\n";
    if (!settings.options.complete && made.measures_mm.contains("fit_error") &&
        made.reason.find("could only") != std::string::npos)
        return "  --complete opens sealed lips and lids\n";
    return settings.landmarks.empty() ? "  Place the landmarks on the page that --html writes, and pass the "
                                        "saved file with --landmarks\n"
                                      : "";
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

FileResult retarget_rigs(Job& job, const RetargetSettings& settings, RetargetOptions options) {
    // Before the memory is taken, where that can be known.
    constexpr std::uint64_t glb_bytes = 0xFFFFFFFF;
    if (settings.donors.size() == 1 &&
        streamed_shape_bytes(settings.donor(), settings.head, job.settings.read, options, glb_bytes) >
            glb_bytes)
        refuse_size();
    const auto [donors, head] = load_pair(job, settings, options);
    // With --unit, the user has stated how the file is to be read.
    options.knows_axes_and_unit = std::ranges::count(head.notes, "units/guessed", &Note::code) == 0;
    Retargeted made = settings.attaches ? attach(donors[0], head.asset, options)
                                        : retarget_from(donors, head.asset, options);
    if (!made.asset) {
        FileResult result = retarget_result(job, settings, made, "");
        job.show(job.task.page, head, job.task.input, page_findings(made),
                 {.landmarks = made.landmarks,
                  .verdict = "refused: " + made.reason,
                  .is_rejected = true,
                  .opens_on = made.left_out.empty() ? PageOptions::Section::landmarks
                                                    : PageOptions::Section::findings});
        add_validation(job, settings, made, result);
        result.text += advice_after(settings, made);
        return result;
    }
    job.note(made.notes);
    Loaded output{std::move(*made.asset)};
    if (settings.normals == MorphNormals::recompute) apply_conversion(output.asset, {settings.normals});
    try {
        job.write(output.asset);
    } catch (const Error& error) {
        if (error.code() == ErrorCode::output_too_large) refuse_size();
        throw;
    }
    FileResult result = retarget_result(job, settings, made, tally_of_shapes(made));
    add_validation(job, settings, made, result);
    job.show(job.task.page, output, job.task.output, page_findings(made),
             {.landmarks = made.is_moved ? Landmarks{} : made.landmarks,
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
    const RetargetOptions options = settings.full_options(job.invocation, job.task.output);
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
    return {"retarget",
            "Give a head the shapes of another rig",
            {"--to hero.fbx -o rigged.glb --complete",
             "--from hero.glb --to samples/faulty.glb --missing -o whole.glb"},
            "to output from complete missing shapes html",
            flags_of<RetargetSettings>,
            run_retarget};
}

} // namespace morphkit::cli
