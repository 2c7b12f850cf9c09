#include <algorithm>

#include "animation.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "names/standard.hpp"
#include "pages.hpp"
#include "pipeline/takes.hpp"
#include "terminal.hpp"
#include "validate/baseline.hpp"
#include "validate/rule.hpp"
#include "validation.hpp"

namespace morphkit::cli {
namespace {

struct ValidateSettings {
    std::vector<fs::path> inputs;
    bool verbose = false;
    fs::path new_baseline;
    fs::path html;
    std::vector<fs::path> takes;
    std::optional<double> fps;
    ValidationSettings validation;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.paths("INPUT", inputs, "Rig files, shape folders, trees of them, or globs");
        flags.toggle("-v,--verbose", verbose,
                     "List every finding, the anatomy, and the rules that were skipped");
        Pages::declare(flags, html);
        flags.paths("--take", takes, "Also play this performance, and check contact and the curves");
        declare_fps(flags, fps, "The take's timecode base or frame rate");
        validation.declare(flags);
        flags.path("--write-baseline", new_baseline,
                   "Accept the present findings, and record them in this file");
        common.declare(flags, ci_formats);
    }
};

std::vector<RuleText> rules_to_run(const ValidateSettings& settings) {
    ValidateOptions options = settings.validation.options();
    std::vector<RuleText> rules;
    for (const Rule& rule : all_rules())
        if (options.rules[std::string(rule.id)].is_enabled && !(rule.needs_take() && settings.takes.empty()))
            rules.push_back({std::string(rule.id), std::string(rule.summary), std::string(rule.explanation)});
    if (rules.empty()) fail("no rule is left to run; those of the family take need --take");
    return rules;
}

std::vector<Take> takes_to_play(const ValidateSettings& settings, std::vector<Note>& notes) {
    std::vector<Take> takes;
    for (const fs::path& path : settings.takes) {
        LoadedTakes read = load_takes(path, settings.fps, settings.common.read, {});
        for (const Note& note : read.notes) print_note(path, notes.emplace_back(note), settings.common);
        for (Take& take : read.takes) {
            if (std::ranges::none_of(take.curves,
                                     [](const Curve& curve) { return find_standard(curve.name) != nullptr; }))
                fail("{}: none of its curves names a standard shape; `animate --map` can write one that does",
                     path.string());
            takes.push_back(std::move(take));
        }
    }
    return takes;
}

/// Other rigs' entries stay, so that one rig can be accepted anew by itself.
void write_baseline(const fs::path& path, std::span<FileResult> results, const FindingsReport& report,
                    std::span<const std::set<std::string>> rules_run) {
    Baseline baseline = fs::exists(path) ? Baseline::read(path) : Baseline(path);
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (!results[i].error.empty()) continue;
        baseline.accept(results[i].path, report.files[i].findings, rules_run[i]);
        results[i].exit_code = exit_done;
        results[i].text +=
            printable(fmt::format("  Recorded in {}, so these findings pass from now on", path.string())) +
            "\n";
    }
    baseline.write();
}

std::string summary_of(std::span<const FileResult> results) {
    const auto count = [&](int code) { return std::ranges::count(results, code, &FileResult::exit_code); };
    return fmt::format("{}: {} accepted, {} rejected, {} failed\n", counted(results.size(), "rig"),
                       count(exit_done), count(exit_findings), count(exit_failed));
}

int run_validate(const Invocation& invocation) {
    const auto settings = settings_of<ValidateSettings>(invocation);
    const std::vector<RuleText> rules = rules_to_run(settings);
    const std::vector<fs::path> rigs = rigs_named(settings.inputs, settings.common);
    Pages pages(settings.html, rigs);

    FindingsReport report{.files = std::vector<FileFindings>(rigs.size()),
                          .rules = rules,
                          .fail_on = settings.validation.fail_on};
    std::vector<std::set<std::string>> rules_run(rigs.size());
    std::vector<FileResult> results = attempt_each(rigs, settings.common, [&](const fs::path& path) {
        auto own = settings_near<ValidateSettings>(invocation, path);
        if (!settings.new_baseline.empty()) own.validation.baseline.clear();
        const std::size_t index = &path - rigs.data();
        for (const RuleText& rule : rules_to_run(own)) rules_run[index].insert(rule.id);
        Loaded loaded = load(path, own.common);
        Inspection inspection = inspect(loaded.asset, own.validation.options());
        inspection.takes = takes_to_play(own, loaded.notes);
        Validation validation = judge(inspection, own.validation.options());
        FileResult result = validation_result(path, validation, own.validation, own.verbose);
        if (pages.is_wanted())
            pages.write(path, loaded, own.common.read, own.validation.options().anatomy, validation.findings);
        result.json["notes"] = notes_json(loaded.notes);
        if (const std::optional<fs::path> config = config_for(invocation, path)) {
            result.json["config"] = config->string();
            if (!result.json["ignored"].empty())
                result.text += printable("  Settings from " + config->string()) + "\n";
        }
        report.files[index] = {.findings = std::move(validation.findings),
                               .skipped = std::move(validation.skipped)};
        return result;
    });
    pages.write_index(results);
    if (!settings.new_baseline.empty()) write_baseline(settings.new_baseline, results, report, rules_run);
    const int exit_code = print_findings(results, std::move(report), settings.common);
    if (results.size() > 1 && settings.common.format == "text" && !settings.common.quiet)
        print_result(summary_of(results));
    return exit_code;
}

} // namespace

Command validate_command() {
    return {"validate", "Accept or reject a rig, by its shapes' names and by what they do",
            "morphkit validate hero.fbx\n  morphkit validate deliveries/ --profile arkit51 --format junit",
            flags_of<ValidateSettings>, run_validate};
}

} // namespace morphkit::cli
