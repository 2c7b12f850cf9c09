#include "validation.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "face/face.hpp"
#include "report/findings.hpp"
#include "terminal.hpp"
#include "validate/baseline.hpp"
#include "validate/rule.hpp"

namespace morphkit::cli {
namespace {

const std::vector<std::pair<std::string, Severity>> severities{
    {"error", Severity::error}, {"warning", Severity::warning}, {"info", Severity::info}};

std::string text_of(const std::string& key, const Json& value) {
    if (!value.is_string()) fail("\"{}\" takes a text, not {}", key, dump_json(value));
    return value;
}

std::vector<std::string> texts_of(const std::string& key, const Json& value) {
    std::vector<std::string> texts;
    for (const Json& item : value.is_array() ? value : Json::array({value}))
        texts.push_back(text_of(key, item));
    return texts;
}

[[noreturn]] void fail_unknown_key(const std::string& key, const std::vector<std::string>& known) {
    fail("the key \"{}\" is unknown; the nearest is \"{}\"", key, nearest_match(key, known));
}

void set_severity(const std::string& word, RuleSettings& settings) {
    const auto found = std::ranges::find(severities, word, [](const auto& entry) { return entry.first; });
    if (found != severities.end())
        settings.severity = found->second;
    else if (word == "off")
        settings.is_enabled = false;
    else
        fail("\"{}\" is not one of error, warning, info, off", word);
}

/// A rule's entry is its severity, or a table.
void read_rule(const std::string& id, const Json& entry, RuleSettings& settings) {
    if (!entry.is_object()) return set_severity(text_of(id, entry), settings);
    for (const auto& item : entry.items()) {
        if (item.key() == "severity")
            set_severity(text_of(id, item.value()), settings);
        else if (item.key() == "limit")
            settings.limit = Flags::parse_amount(dump_json(item.value()));
        else
            fail_unknown_key(item.key(), {"severity", "limit"});
    }
}

void read_anatomy(const std::string& key, const Json& value, ValidateOptions& options) {
    AnatomyHints& hints = options.anatomy;
    std::optional<Vec3>* place = key == "left-eye"    ? &hints.left_eye
                                 : key == "right-eye" ? &hints.right_eye
                                 : key == "mouth"     ? &hints.mouth
                                                      : nullptr;
    std::vector<std::string> known = hint_roles();
    if (place != nullptr) {
        if (!value.is_array() || value.size() != 3 ||
            !std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_number)))
            fail("\"{}\" takes a place in metres, such as [0.03, 1.65, 0.08]", key);
        *place = Vec3{value[0], value[1], value[2]};
    } else if (std::ranges::find(known, key) != known.end()) {
        hints.parts[key] = texts_of(key, value);
    } else {
        known.insert(known.end(), {"left-eye", "right-eye", "mouth"});
        fail_unknown_key(key, known);
    }
}

} // namespace

void ValidationSettings::declare(Flags& flags) {
    flags.group("Rules");
    flags.text("--profile", options_.profile, "NAME",
               "arkit52 (default), arkit51, speech, visemes, perfect-sync, or your own");
    flags.list("--select", selected_, "RULE", "Run only these rules, or families such as eye");
    flags.list("--ignore", ignored_, "RULE", "Leave these rules or families out");
    flags.choice<Severity>("--fail-on", fail_on, severities,
                           "The least severity that rejects a rig (default: error)");
    flags.path("--baseline", baseline,
               "Pass the findings that this file lists, unless they have grown worse");

    const auto table = [&](const std::string& name,
                           void (*read)(const std::string&, const Json&, ValidateOptions&)) {
        flags.table(name, [this, read](const Json& entries) {
            for (const auto& item : entries.items()) read(item.key(), item.value(), options_);
        });
    };
    table("rule", [](const std::string& pattern, const Json& value, ValidateOptions& into) {
        for (const Rule* rule : rules_matching(pattern))
            read_rule(pattern, value, into.rules[std::string(rule->id)]);
    });
    table("anatomy", read_anatomy);
    table("aliases", [](const std::string& key, const Json& value, ValidateOptions& into) {
        into.aliases[key] = text_of(key, value);
    });
    table("profiles", [](const std::string& key, const Json& value, ValidateOptions& into) {
        into.profiles[key] = texts_of(key, value);
    });
}

ValidateOptions ValidationSettings::options() const {
    ValidateOptions options = options_;
    const auto enable = [&](const std::vector<std::string>& patterns, bool is_enabled) {
        for (const std::string& pattern : patterns)
            for (const Rule* rule : rules_matching(pattern))
                options.rules[std::string(rule->id)].is_enabled = is_enabled;
    };
    if (!selected_.empty()) enable({"*"}, false);
    enable(selected_, true);
    enable(ignored_, false);
    check_options(options);
    return options;
}

std::string coloured_findings(const fs::path& path, std::span<const Finding> findings, bool is_grouped) {
    return findings_text(path.string(), findings, is_grouped, [](std::string_view word, Severity severity) {
        return coloured(word, severity == Severity::error     ? Colour::red
                              : severity == Severity::warning ? Colour::yellow
                                                              : Colour::dim);
    });
}

FileResult validation_result(const fs::path& path, Validation& validation, const ValidationSettings& settings,
                             bool is_verbose, const fs::path& made_from) {
    if (!settings.baseline.empty())
        Baseline::read(settings.baseline).excuse(made_from.empty() ? path : made_from, validation.findings);
    const bool is_rejected = has_any(validation.findings, settings.fail_on);
    std::set<std::string> skipped;
    for (const Skipped& entry : validation.skipped) skipped.insert(entry.rule);

    FileResult result{.exit_code = is_rejected ? exit_findings : exit_done,
                      .json = validation_json(validation)};
    result.json["accepted"] = !is_rejected;
    Json& ignored = result.json["ignored"] = Json::array();
    for (const auto& [id, rule] : settings.options().rules)
        if (!rule.is_enabled) ignored.push_back(id);
    result.text =
        coloured_findings(path, validation.findings, !is_verbose) +
        fmt::format("{}: {}: {} of {}; {}{}{}\n", printable(path.string()),
                    is_rejected ? coloured("rejected", Colour::red) : coloured("accepted", Colour::green),
                    validation.present_shapes, counted(validation.required_shapes, "shape"),
                    tally_of(validation.findings),
                    skipped.empty() ? "" : fmt::format("; {} skipped", counted(skipped.size(), "rule")),
                    ignored.empty() ? "" : fmt::format("; {} ignored", counted(ignored.size(), "rule"))) +
        (is_verbose ? validation_details(validation) : parts_summary(validation));
    return result;
}

int print_findings(std::span<const FileResult> results, FindingsReport report,
                   const CommonSettings& settings) {
    const int exit_code = print_results(results, settings);
    if (std::ranges::find(ci_formats, settings.format) == ci_formats.end()) return exit_code;
    for (std::size_t i = 0; i < results.size(); ++i) {
        report.files[i].path = results[i].path.string();
        report.files[i].error = results[i].error;
    }
    print_result(ci_report(report, settings.format));
    return exit_code;
}

} // namespace morphkit::cli
