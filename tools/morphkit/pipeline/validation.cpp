#include "pipeline/validation.hpp"

#include <algorithm>

#include "io/write_mesh.hpp"
#include "ops/preview/page.hpp"
#include "ops/validate/baseline.hpp"
#include "ops/validate/rule.hpp"
#include "pipeline/tables.hpp"
#include "pipeline/terminal.hpp"
#include "report/findings.hpp"
#include "report/flag_names.hpp"

namespace morphkit::cli {
namespace {

struct BorrowedValidation {
    ValidationSettings validation;

    void declare(Flags& flags) { flags.borrow("validate", validation); }
};

} // namespace

void ValidationSettings::declare(Flags& flags) {
    flags.group("Rules");
    flags.text("--profile", options_.profile, "NAME",
               "The required shapes: arkit52 (default), arkit51, speech, visemes, perfect-sync, vrchat, or "
               "your own");
    flags.list("--select", selected_, "RULE", "Run only these rules, or families such as eye");
    flags.list("--ignore", ignored_, "RULE", "Leave these rules or families out");
    flags.choice<Severity>("--fail-on", options_.fail_on, severities,
                           "The least severity that rejects a rig (default: error)");
    flags.path("--baseline", baseline,
               "Pass the findings that this file lists, unless they have grown worse");
    flags.path("--like", like_,
               "An approved rig, whose skeleton, rest pose, names and size this one must have");
    flags.toggle("--like-topology", options_.is_topology_alike,
                 "With --like: also compare the triangles and UVs");
    flags.table("rule", [this](const Json& table) { read_rules(table, options_); });
    flags.table("profiles", [this](const Json& table) { read_profiles(table, options_); });
}

ValidateOptions ValidationSettings::options(const FaceHints& hints, const fs::path& rig) const {
    ValidateOptions options = options_;
    options.hints = hints;
    if (!baseline.empty() && !rig.empty()) options.baseline = Baseline::read(baseline).findings_of(rig);
    const auto enable = [&](const std::vector<std::string>& patterns, bool is_enabled) {
        for (const std::string& pattern : patterns)
            for (const Rule* rule : rules_matching(pattern))
                options.rules[std::string(rule->id)].is_enabled = is_enabled;
    };
    if (!selected_.empty()) enable({"*"}, false);
    enable(selected_, true);
    enable(ignored_, false);
    // Rules that need the face pass nothing unless it is found, and the others do not care.
    const bool needs_face = std::ranges::any_of(all_rules(), [&](const Rule& rule) {
        const auto settings = options.rules.find(std::string(rule.id));
        return rule.needs_anatomy && !rule.needs_take() &&
               (settings == options.rules.end() || settings->second.is_enabled);
    });
    if (!selected_.empty() && needs_face) enable({"face/uncertain"}, true);
    enable(ignored_, false);
    if (options.is_topology_alike && like_.empty()) fail_usage("--like-topology needs --like");
    check_options(options);
    return options;
}

ValidateOptions ValidationSettings::options_for(Job& job, const Loaded& loaded) const {
    ValidateOptions chosen = options(job.settings.hints, job.task.input);
    chosen.read_notes = loaded.notes;
    if (!like_.empty())
        chosen.like = std::make_shared<Asset>(job.load(like_, {.limits = job.settings.read.limits}).asset);
    return chosen;
}

std::vector<RuleText> ValidationSettings::rules(const std::set<std::string>& asked) const {
    ValidateOptions chosen = options();
    std::vector<RuleText> texts;
    for (const Rule& rule : all_rules()) {
        const std::string id(rule.id), family = id.substr(0, id.find('/'));
        const bool is_topology = id == "like/topology" || id == "like/uvs";
        const bool is_asked = family == "like" ? !like_.empty() && (!is_topology || chosen.is_topology_alike)
                                               : (rule.run != nullptr && !rule.needs_take()) ||
                                                     asked.contains(id) || asked.contains(family);
        if (chosen.rules[id].is_enabled && is_asked)
            texts.push_back({id, std::string(rule.summary), with_flag_names(rule.explanation)});
    }
    if (texts.empty()) fail_usage("no rule is left to run; some need a flag, such as --take or --like");
    return texts;
}

ValidateOptions configured_validation(Job& job, const Asset& asset) {
    return settings_near<BorrowedValidation>(job.invocation, job.task.input)
        .validation.options(job.hints_for(asset));
}

std::string coloured_findings(const fs::path& path, std::span<const Finding> findings, bool is_grouped) {
    return findings_text(path.string(), findings, is_grouped, [](std::string_view word, Severity severity) {
        return coloured(word, severity == Severity::error     ? Colour::red
                              : severity == Severity::warning ? Colour::yellow
                                                              : Colour::dim);
    });
}

FileResult validation_result(const Job& job, const fs::path& path, const Validation& validation,
                             const ValidationSettings& settings, const char* excused_as) {
    const bool is_verbose = job.settings.verbose;
    const bool is_rejected = !validation.is_accepted && excused_as == nullptr;
    std::set<std::string> skipped;
    for (const Skipped& entry : validation.skipped) skipped.insert(entry.rule);

    FileResult result{.exit_code = is_rejected ? exit_findings : exit_done,
                      .json = validation_json(validation),
                      .findings = validation.findings,
                      .skipped = validation.skipped};
    result.json["accepted"] = validation.is_accepted;
    Json& ignored = result.json["ignored"] = Json::array();
    for (const auto& [id, rule] : settings.options().rules)
        if (!rule.is_enabled) ignored.push_back(id);
    const std::string figures =
        fmt::format("{} of {}; {}{}{}", validation.present_shapes,
                    counted(validation.required_shapes, "shape"), tally_of(validation.findings),
                    skipped.empty() ? "" : fmt::format("; {} skipped", counted(skipped.size(), "rule")),
                    ignored.empty() ? "" : fmt::format("; {} ignored", counted(ignored.size(), "rule")));
    const char* word = validation.is_accepted ? "accepted" : is_rejected ? "rejected" : excused_as;
    result.extra["verdict"] = fmt::format("{}: {}", word, figures);
    result.text = coloured_findings(path, validation.findings, !is_verbose) +
                  fmt::format("{}: {}: {}\n", printable(path.string()),
                              coloured(word, is_rejected ? Colour::red : Colour::green), figures) +
                  (is_verbose ? validation_details(validation) : parts_summary(validation));
    for (const std::string& advice : advice_of(validation.findings))
        result.text += "  " + printable(advice) + "\n";
    return result;
}

FaultPictures fault_pictures(const Asset& asset, const FaceHints& hints, const Portrait* portrait,
                             std::span<const Finding> findings) {
    // They are sorted by severity.
    const std::span faults(findings.begin(), std::ranges::find(findings, Severity::info, &Finding::severity));
    return portrait != nullptr ? finding_pictures(*portrait, faults)
                               : finding_pictures(asset, faults, {}, hints);
}

void add_pictures(Job& job, const fs::path& folder, const FaultPictures& pictures, FileResult& result) {
    const std::vector<Finding>& faults = result.findings;
    for (std::size_t f = 0; f < pictures.size(); ++f) {
        const std::optional<Picture>& picture = pictures[f];
        if (!picture) continue;
        const fs::path path =
            folder / fmt::format("{}-{}-{}.png", job.task.name, f + 1,
                                 safe_file_name(faults[f].shape.empty() ? faults[f].rule : faults[f].shape));
        job.files().add(path, picture->png);
        result.json["findings"][f]["picture"] = path.generic_string();
    }
}

PageOptions page_options_for(const FileResult& result) {
    return {.verdict = result.extra.value("verdict", ""), .is_rejected = result.exit_code != exit_done};
}

void note_unmatched_baseline(const fs::path& path, std::span<FileResult> results) {
    std::vector<fs::path> rigs;
    for (const FileResult& result : results)
        if (!result.error && !result.json.contains("passed_over")) rigs.push_back(result.task.input);
    if (path.empty() || rigs.empty() || !Baseline::read(path).misses_all(rigs)) return;
    const Note note{Note::Kind::warning, "baseline/unmatched",
                    "it lists none of these rigs; it knows them by their paths from its own folder"};
    results[0].notes.emplace_back(path, note);
    print_remark(fmt::format("{}: warning {}: {}", path.string(), note.code, note.message));
}

void write_baseline(const fs::path& path, std::span<FileResult> results) {
    Baseline baseline = fs::exists(path) ? Baseline::read(path) : Baseline(path);
    for (FileResult& result : results) {
        if (result.error || result.json.contains("passed_over")) continue;
        baseline.accept(result.task.input, result.findings,
                        result.extra.at("rules").get<std::set<std::string>>());
        result.exit_code = exit_done;
        result.text +=
            printable(fmt::format("  Recorded in {}, so these findings pass from now on", path.string())) +
            "\n";
    }
    baseline.write();
}

} // namespace morphkit::cli
