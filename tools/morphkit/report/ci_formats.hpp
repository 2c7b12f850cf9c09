#pragma once

#include <span>
#include <string_view>

#include "morphkit/validate.hpp"

// Findings in the forms that CI services read.
namespace morphkit {

struct FileFindings {
    std::string path;
    std::vector<Finding> findings;
    std::vector<Skipped> skipped;
    std::string error; ///< Why the file could not be judged at all.
};

struct RuleText {
    std::string id, summary, explanation;
};

struct FindingsReport {
    std::vector<FileFindings> files;
    /// Those that ran, so that a report can show them as passed. A finding may name others.
    std::vector<RuleText> rules;
    Severity fail_on = Severity::error;
};

inline bool is_ci_format(std::string_view format) {
    return format == "github" || format == "junit" || format == "sarif";
}

/// `format` is "github" for workflow commands, "junit" for JUnit XML, or "sarif" for SARIF 2.1.0.
std::string ci_report(const FindingsReport& report, std::string_view format);

} // namespace morphkit
