#include <algorithm>

#include "animation.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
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

/// Other rigs' entries stay, so that one rig can be accepted anew by itself.
void write_baseline(const fs::path& path, std::span<FileResult> results, const FindingsReport& report) {
    Baseline baseline = fs::exists(path) ? Baseline::read(path) : Baseline(path);
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (!results[i].error.empty()) continue;
        baseline.accept(results[i].path, report.files[i].findings);
        results[i].exit_code = exit_done;
        results[i].text += printable(fmt::format("  Recorded in {}", path.string())) + "\n";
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
    ValidateOptions options = settings.validation.options();
    const std::vector<fs::path> rigs = rigs_named(settings.inputs, settings.common);
    Pages pages(settings.html, rigs);

    FindingsReport report{.files = std::vector<FileFindings>(rigs.size()),
                          .fail_on = settings.validation.fail_on};
    for (const Rule& rule : all_rules())
        if (options.rules[std::string(rule.id)].is_enabled && !(rule.needs_take() && settings.takes.empty()))
            report.rules.push_back(
                {std::string(rule.id), std::string(rule.summary), std::string(rule.explanation)});
    std::vector<FileResult> results = attempt_each(rigs, settings.common, [&](const fs::path& path) {
        auto own = settings_near<ValidateSettings>(invocation, path);
        if (!settings.new_baseline.empty()) own.validation.baseline.clear();
        const Loaded loaded = load(path, own.common);
        Inspection inspection = inspect(loaded.asset, own.validation.options());
        for (const fs::path& take : own.takes)
            std::ranges::move(load_takes(take, own.fps, own.common.read, {}).takes,
                              std::back_inserter(inspection.takes));
        Validation validation = judge(inspection, own.validation.options());
        FileResult result = validation_result(path, validation, own.validation, own.verbose);
        if (pages.is_wanted())
            pages.write(path, loaded, own.common.read, own.validation.options().anatomy, validation.findings);
        result.json["notes"] = notes_json(loaded.notes);
        report.files[std::ranges::find(rigs, path) - rigs.begin()] = {
            .findings = std::move(validation.findings), .skipped = std::move(validation.skipped)};
        return result;
    });
    pages.write_index(results);
    if (!settings.new_baseline.empty()) write_baseline(settings.new_baseline, results, report);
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
