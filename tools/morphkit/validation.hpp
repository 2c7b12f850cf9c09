#pragma once

#include "morphkit/validate.hpp"
#include "report/ci_formats.hpp"
#include "results.hpp"

namespace morphkit::cli {

/// What `validate`, `fix` and `convert --validate` share.
struct ValidationSettings {
    Severity fail_on = Severity::error;
    fs::path baseline;

    void declare(Flags& flags);

    /// Throws `Error` for an unknown rule, profile or shape.
    ValidateOptions options() const;

private:
    ValidateOptions options_;
    std::vector<std::string> selected_, ignored_;
};

/// Gives the verdict on the rig at `path`, after excusing what the baseline knows of it, or of the rig that
/// it was made from.
FileResult validation_result(const fs::path& path, Validation& validation, const ValidationSettings& settings,
                             bool is_verbose = false, const fs::path& made_from = {});

/// Findings for people, in colour on a terminal.
std::string coloured_findings(const fs::path& path, std::span<const Finding> findings,
                              bool is_grouped = true);

/// The values of --format beside text and json for a command that has findings.
inline const std::vector<std::string> ci_formats{"github", "junit", "sarif"};

/// `print_results`, and then the report if the format is one of `ci_formats`. Its files are those of
/// `results`, in order; their paths and errors are filled in here.
int print_findings(std::span<const FileResult> results, FindingsReport report,
                   const CommonSettings& settings);

} // namespace morphkit::cli
