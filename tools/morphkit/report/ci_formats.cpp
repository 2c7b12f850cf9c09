#include "report/ci_formats.hpp"

#include <algorithm>
#include <cctype>

#include "base/core/fail.hpp"
#include "base/core/files.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "morphkit/version.hpp"
#include "report/findings.hpp"

namespace morphkit {
namespace {

template <typename Test>
std::string percent_encoded(std::string_view text, Test must_encode) {
    std::string encoded;
    for (const unsigned char letter : text)
        encoded +=
            must_encode(letter) ? fmt::format("%{:02X}", letter) : std::string(1, static_cast<char>(letter));
    return encoded;
}

/// Services match paths against the checkout, which is where a job runs.
std::string checkout_path(const std::string& path) {
    return (is_inside(path, ".")
                ? fs::absolute(path).lexically_normal().lexically_relative(fs::current_path())
                : fs::absolute(path).lexically_normal())
        .generic_string();
}

std::string workflow_command(std::string_view level, const std::string& path, std::string_view title,
                             std::string_view message) {
    const auto escaped = [](std::string_view text, std::string_view special) {
        return percent_encoded(text, [&](unsigned char letter) {
            return letter < ' ' || letter == 0x7F ||
                   special.find(static_cast<char>(letter)) != std::string_view::npos;
        });
    };
    return fmt::format("::{} file={},title={}::{}\n", level, escaped(valid_utf8(checkout_path(path)), "%:,"),
                       escaped(title, "%:,"), escaped(message, "%"));
}

/// GitHub shows only ten annotations of each kind for a step, so a rule's findings share one.
std::string github_report(const FindingsReport& report) {
    std::string text;
    for (const FileFindings& file : report.files) {
        if (!file.error.empty())
            text += workflow_command("error", file.path, "morphkit", printable(file.error));
        for (auto first = file.findings.begin(), next = first; first != file.findings.end(); first = next) {
            std::string message;
            for (; next != file.findings.end() && next->rule == first->rule &&
                   next->severity == first->severity && next->remedy == first->remedy;
                 ++next)
                message += printable(next->message) + "\n";
            text += workflow_command(first->severity == Severity::info ? "notice" : name_of(first->severity),
                                     file.path, first->rule, message + printable(first->remedy));
        }
    }
    return text;
}

std::vector<RuleText> rules_of(const FindingsReport& report) {
    std::vector<RuleText> rules = report.rules;
    for (const FileFindings& file : report.files)
        for (const Finding& finding : file.findings)
            if (std::ranges::find(rules, finding.rule, &RuleText::id) == rules.end())
                rules.push_back({finding.rule, finding.rule, finding.remedy});
    return rules;
}

struct Suite {
    std::string cases;
    std::size_t tests = 0, failures = 0, errors = 0, skipped = 0;

    void add(const FileFindings& file, const std::string& name, const std::string& body) {
        ++tests;
        cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\"{}\n", xml_escaped(file.path),
                             xml_escaped(name), body.empty() ? "/>" : ">\n" + body + "    </testcase>");
    }
};

void add_rule_case(const FileFindings& file, const std::string& rule, Severity fail_on, Suite& suite) {
    std::string lines, body;
    const Finding* failure = nullptr;
    for (const Finding& finding : file.findings) {
        if (finding.rule != rule) continue;
        lines += fmt::format("{}: {}\n  {}\n", name_of(finding.severity), xml_escaped(finding.message),
                             xml_escaped(finding.remedy));
        if (failure == nullptr && has_any({&finding, 1}, fail_on)) failure = &finding;
    }
    const auto skip = std::ranges::find(file.skipped, rule, &Skipped::rule);
    if (failure != nullptr) {
        ++suite.failures;
        body = fmt::format("      <failure type=\"{}\" message=\"{}\">{}</failure>\n",
                           name_of(failure->severity), xml_escaped(failure->message), lines);
    } else {
        suite.skipped += skip != file.skipped.end();
        if (skip != file.skipped.end())
            body = fmt::format("      <skipped message=\"{}\"/>\n", xml_escaped(skip->reason));
        if (!lines.empty()) body += fmt::format("      <system-out>{}</system-out>\n", lines);
    }
    suite.add(file, rule, body);
}

/// A suite for each file, and in it a case for each rule.
std::string junit_report(const FindingsReport& report) {
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"morphkit\">\n";
    const std::vector<RuleText> rules = rules_of(report);
    for (const FileFindings& file : report.files) {
        Suite suite;
        if (file.error.empty()) {
            for (const RuleText& rule : rules) add_rule_case(file, rule.id, report.fail_on, suite);
        } else {
            ++suite.errors;
            suite.add(file, "read",
                      fmt::format("      <error message=\"{0}\">{0}</error>\n", xml_escaped(file.error)));
        }
        text += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" "
                            "skipped=\"{}\">\n{}  </testsuite>\n",
                            xml_escaped(file.path), suite.tests, suite.failures, suite.errors, suite.skipped,
                            suite.cases);
    }
    return text + "</testsuites>\n";
}

Json sarif_locations(const std::string& path) {
    const std::string place = checkout_path(path);
    const std::string uri = percent_encoded(place, [](unsigned char letter) {
        return (letter > 127 || std::isalnum(letter) == 0) &&
               std::string_view("/-._~").find(static_cast<char>(letter)) == std::string_view::npos;
    });
    const char* scheme = place.starts_with('/') ? "file://" : fs::path(place).is_absolute() ? "file:///" : "";
    // A rig has no lines, but GitHub wants a region.
    return Json::array({{{"physicalLocation",
                          {{"artifactLocation", {{"uri", scheme + uri}}}, {"region", {{"startLine", 1}}}}}}});
}

Json sarif_text(const std::string& text) {
    return {{"text", text}};
}

std::string sarif_report(const FindingsReport& report) {
    Json rules = Json::array(), results = Json::array(), notifications = Json::array();
    for (const RuleText& rule : rules_of(report))
        rules.push_back({{"id", rule.id},
                         {"shortDescription", sarif_text(rule.summary)},
                         {"fullDescription", sarif_text(rule.explanation)},
                         {"help", sarif_text(rule.explanation)}});
    // SARIF wants a baseline state on every result or on none.
    const bool has_baseline = std::ranges::any_of(report.files, [](const FileFindings& file) {
        return std::ranges::any_of(file.findings, &Finding::is_in_baseline);
    });
    for (const FileFindings& file : report.files) {
        const Json locations = sarif_locations(file.path);
        if (!file.error.empty())
            notifications.push_back(
                {{"level", "error"}, {"message", sarif_text(file.error)}, {"locations", locations}});
        for (const Skipped& skipped : file.skipped)
            notifications.push_back({{"level", "note"},
                                     {"message", sarif_text("skipped: " + skipped.reason)},
                                     {"associatedRule", {{"id", skipped.rule}}},
                                     {"locations", locations}});
        for (const Finding& finding : file.findings) {
            // Every result is on line 1, so without a fingerprint of its own a service would merge them.
            const std::string fingerprint =
                fmt::format("{}:{}:{}", checkout_path(file.path), finding.rule, finding.shape);
            Json& result = results.emplace_back(
                Json{{"ruleId", finding.rule},
                     {"level", finding.severity == Severity::info ? "note" : name_of(finding.severity)},
                     {"message", sarif_text(finding.message + ". " + finding.remedy)},
                     {"locations", locations},
                     {"partialFingerprints", {{"primaryLocationLineHash", fingerprint}}}});
            if (has_baseline) result["baselineState"] = finding.is_in_baseline ? "unchanged" : "new";
        }
    }
    const bool is_whole =
        std::ranges::all_of(report.files, [](const FileFindings& file) { return file.error.empty(); });
    const Json run{{"tool", {{"driver", {{"name", "morphkit"}, {"version", version()}, {"rules", rules}}}}},
                   {"invocations", Json::array({{{"executionSuccessful", is_whole},
                                                 {"toolExecutionNotifications", notifications}}})},
                   {"results", results}};
    return dump_json({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", Json::array({run})}},
                     2) +
           "\n";
}

} // namespace

std::string ci_report(const FindingsReport& report, std::string_view format) {
    if (format == "github") return github_report(report);
    if (format == "junit") return junit_report(report);
    if (format == "sarif") return sarif_report(report);
    fail("\"{}\" is no format for CI", format);
}

} // namespace morphkit
