#include "morphkit/validate.hpp"

#include "base/core/side_by_side.hpp"
#include "face/portrait.hpp"
#include "morphkit/animate.hpp"
#include "pipeline/chain.hpp"
#include "pipeline/own_files.hpp"
#include "pipeline/terminal.hpp"
#include "pipeline/validation.hpp"
#include "report/findings_markdown.hpp"

namespace morphkit::cli {
namespace {

class ValidateStep : public Step {
public:
    Phase phase() const override { return Phase::judge; }
    void declare(Flags& flags) override { settings_.declare(flags); }
    void check() const override { settings_.options(); }

    void run(Job& job, Chain& chain) const override {
        job.stage("validating");
        const Validation validation = validate(chain.loaded.asset, settings_.options_for(job, chain.loaded));
        chain.add(validation_result(job, job.task.input, validation, settings_));
    }

private:
    ValidationSettings settings_;
};

struct ValidateSettings {
    fs::path new_baseline, pictures, summary;
    std::vector<fs::path> takes;
    std::optional<double> fps;
    ValidationSettings validation;
    Budgets budgets;
    std::string engine = "three";
    Delivery delivery;
    CommonSettings common;

    std::set<std::string> asked_rules() const {
        const std::pair<const char*, bool> requests[] = {
            {"take", !takes.empty()},
            {"budget", validation.options().profile.starts_with("vrchat")},
            {"budget/file", budgets.file_bytes.has_value()},
            {"budget/gpu", budgets.gpu_bytes.has_value()},
            {"budget/gpu-total", budgets.gpu_total_bytes.has_value()},
            {"budget/targets", budgets.targets.has_value()},
            {"budget/triangles", budgets.triangles.has_value()},
            {"budget/draw-calls", budgets.draw_calls.has_value()},
            {"budget/texture-size", budgets.texture_size.has_value()},
            {"delivery/missing", !delivery.required.empty()},
            {"delivery/name", !delivery.names.empty()}};
        std::set<std::string> asked;
        for (const auto& [rule, is_asked] : requests)
            if (is_asked) asked.insert(rule);
        return asked;
    }

    void declare(Flags& flags) {
        flags.paths("--take", takes, "Also play this performance, and check contact and the curves");
        declare_fps(flags, fps, "The take's timecode base or frame rate");
        validation.declare(flags);
        flags
            .path("--write-baseline", new_baseline,
                  "Accept the present findings, and record them in this file")
            .as(Flags::PathRole::output)
            .replaces = "--baseline";
        flags.list("--require-file", delivery.required, "GLOB",
                   "A file that must lie in the rig's folder. {name} stands for the rig's name");
        flags.list("--file-names", delivery.names, "GLOB",
                   "What every file in the rig's folder must be called");
        declare_budgets(flags, budgets, engine);
        flags.count("--max-texture-size", budgets.texture_size,
                    "Exit 1 if an image has more texels on its longer side");
        common.declare_inputs(flags);
        flags.path("--pictures", pictures, "Write a close-up of each error and warning into this folder")
            .as(Flags::PathRole::planned);
        flags.path("--summary", summary, "Also write the result to this file, as Markdown")
            .as(Flags::PathRole::output);
        common.declare(flags, {"markdown"});
    }
};

Delivery delivery_of(const Job& job, const Loaded& loaded, Delivery delivery) {
    delivery.bytes = 0;
    for (const fs::path& source : std::set(loaded.sources.begin(), loaded.sources.end()))
        *delivery.bytes += fs::file_size(source);
    if (delivery.required.empty() && delivery.names.empty()) return delivery;
    const fs::path rig = resolved(job.task.input), folder = fs::is_directory(rig) ? rig : rig.parent_path();
    for (fs::recursive_directory_iterator entry(folder); entry != fs::end(entry); ++entry) {
        if (const std::string name = entry->path().filename().string();
            name.starts_with('.') || name == "morphkit.toml")
            entry.disable_recursion_pending();
        else if (entry->is_regular_file())
            delivery.files.push_back(entry->path().lexically_relative(folder).generic_string());
    }
    std::ranges::sort(delivery.files);
    constexpr std::string_view slot = "{name}";
    for (std::vector<std::string>* globs : {&delivery.required, &delivery.names})
        for (std::string& glob : *globs)
            if (const std::size_t at = glob.find(slot); at != std::string::npos)
                glob.replace(at, slot.size(), rig.stem().string());
    return delivery;
}

FileResult validate_one(Job& job, const ValidateSettings& settings) {
    ValidationSettings own = settings.validation;
    if (!settings.new_baseline.empty()) own.baseline.clear();
    const std::vector<RuleText> rules = own.rules(settings.asked_rules());
    const Loaded loaded = settings.pictures.empty() && settings.budgets == Budgets{} &&
                                  !settings.asked_rules().contains("budget")
                              ? job.load_geometry()
                              : job.load();
    const auto has_faces = [](const Mesh& mesh) {
        return std::ranges::any_of(mesh.primitives,
                                   [](const Primitive& primitive) { return !primitive.indices.empty(); });
    };
    if (!job.task.is_named && !loaded.asset.clips.empty() &&
        std::ranges::none_of(loaded.asset.meshes, has_faces))
        return {.text = printable(job.task.input.string()) + ": passed over: it holds only clips\n",
                .json = {{"passed_over", true}, {"findings", Json::array()}}};
    ValidateOptions options = own.options_for(job, loaded);
    options.budgets = settings.budgets;
    options.engine = settings.engine;
    options.delivery = delivery_of(job, loaded, settings.delivery);
    for (const fs::path& path : settings.takes) {
        LoadedTakes read = read_takes(path, settings.fps, job.settings.read);
        std::erase_if(read.takes, [](const Take& take) { return take.curves.empty(); });
        if (read.takes.empty()) fail("{}: it has no clip that drives a named shape", path.string());
        job.note(path, read.notes);
        job.add_sources(read.sources);
        std::ranges::move(read.takes, std::back_inserter(options.takes));
    }
    job.stage("validating");
    const Validation validation = validate(loaded.asset, options);
    FileResult result = validation_result(job, job.task.input, validation, own);
    PageOptions page = page_options_for(result);
    page.takes = std::move(options.takes);
    if (!settings.pictures.empty()) job.stage("drawing");
    std::optional<Portrait> made; // For the page and the pictures alike.
    const Portrait* portrait = job.task.page.empty()
                                   ? nullptr
                                   : &made.emplace(portrait_of(loaded.asset, job.hints_for(loaded.asset)));
    FaultPictures pictures;
    const auto show = [&] {
        job.show(job.task.page, loaded, job.task.input, validation.findings, std::move(page), nullptr,
                 portrait);
    };
    const auto draw = [&] {
        if (!settings.pictures.empty())
            pictures = fault_pictures(loaded.asset, job.settings.hints, portrait, result.findings);
    };
    side_by_side({show, draw});
    add_pictures(job, settings.pictures, pictures, result);
    for (const RuleText& rule : rules) result.extra["rules"].push_back(rule.id);
    if (const std::optional<fs::path>& config = job.settings.applied.config) {
        result.json["config"] = config->string();
        if (!result.json["ignored"].empty())
            result.text += printable("  Settings from " + config->string()) + "\n";
    }
    return result;
}

std::string summary_of(std::span<const FileResult> results) {
    const auto count = [&](int code) { return std::ranges::count(results, code, &FileResult::exit_code); };
    const auto passed_over = std::ranges::count_if(
        results, [](const FileResult& result) { return result.json.contains("passed_over"); });
    return fmt::format("{}: {} accepted, {} rejected, {} failed\n",
                       counted(results.size() - passed_over, "rig"), count(exit_done) - passed_over,
                       count(exit_findings), count(exit_failed));
}

std::string markdown_of(std::span<const FileResult> results) {
    std::vector<RigSummary> rigs;
    for (const FileResult& result : results) {
        if (result.json.contains("passed_over")) continue;
        RigSummary& rig =
            rigs.emplace_back(RigSummary{shared_name(result.task),
                                         result.error ? without_folders(result.error->what(), result.task)
                                                      : result.extra.value("verdict", ""),
                                         result.exit_code == exit_done, result.findings});
        for (const Json& finding : member(result.json, "findings"))
            rig.pictures.push_back(finding.contains("picture")
                                       ? fs::proximate(finding["picture"].get<std::string>()).generic_string()
                                       : "");
    }
    return findings_markdown(trimmed(summary_of(results)), rigs);
}

int run_validate(const Invocation& invocation) {
    const auto settings = settings_of<ValidateSettings>(invocation);
    const CommonSettings& common = settings.common;
    FindingsReport report{.rules = settings.validation.rules(settings.asked_rules()),
                          .fail_on = settings.validation.options().fail_on};
    std::vector<FileResult> results = run_tasks(invocation, plan_reading, settings, validate_one);
    if (!settings.new_baseline.empty())
        write_baseline(settings.new_baseline, results);
    else
        note_unmatched_baseline(settings.validation.baseline, results);
    const int exit_code = print_results(results, common, std::move(report));
    if (common.format == "markdown") print_result(markdown_of(results));
    if (!settings.summary.empty()) write_file(settings.summary, bytes_of(markdown_of(results)));
    if (results.size() > 1 && common.format == "text" && !common.quiet) print_result(summary_of(results));
    return exit_code;
}

} // namespace

Command validate_command() {
    return {"validate",
            "Accept or reject a rig, by its shapes' names and by what they do",
            {"hero.fbx", "deliveries/ --profile arkit51 --html review/"},
            "profile html pictures ignore fail-on format",
            flags_of<ValidateSettings>,
            run_validate,
            make_step<ValidateStep>};
}

} // namespace morphkit::cli
