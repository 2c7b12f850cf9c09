#pragma once

#include <set>

#include "pipeline/job.hpp"

namespace morphkit::cli {

/// The flags of `validate` that other commands borrow.
struct ValidationSettings {
    fs::path baseline;

    void declare(Flags& flags);

    /// With what the baseline knows of `rig`. Throws `Error` for an unknown rule, profile or shape.
    ValidateOptions options(const FaceHints& hints = {}, const fs::path& rig = {}) const;

    /// The same for the job's rig, with the approved rig read.
    ValidateOptions options_for(Job& job, const Loaded& loaded) const;
    /// Those that are switched on. `asked` has the rules and families that run only on request. Throws
    /// `Error` if there is none.
    std::vector<RuleText> rules(const std::set<std::string>& asked) const;

private:
    ValidateOptions options_;
    fs::path like_;
    std::vector<std::string> selected_, ignored_;
};

/// What the `[validate]` table nearest to the job's input asks for, whichever command is running.
ValidateOptions configured_validation(Job& job, const Asset& asset);

/// Gives the verdict on the rig at `path`. With `excused_as`, that stands in for "rejected", and the rig
/// passes.
FileResult validation_result(const Job& job, const fs::path& path, const Validation& validation,
                             const ValidationSettings& settings, const char* excused_as = nullptr);

/// Findings for people.
std::string coloured_findings(const fs::path& path, std::span<const Finding> findings,
                              bool is_grouped = true);

/// Records the findings of each result, which then passes. Other rigs' entries stay, so that one rig can be
/// accepted anew by itself. Each result's `extra` lists the rules that ran as "rules".
void write_baseline(const fs::path& path, std::span<FileResult> results);

using FaultPictures = std::vector<std::optional<Picture>>;
/// A close-up of each error and warning. `portrait` saves making one, and may be null.
FaultPictures fault_pictures(const Asset& asset, const FaceHints& hints, const Portrait* portrait,
                             std::span<const Finding> findings);

/// Writes them into `folder`, and names them in the result's JSON.
void add_pictures(Job& job, const fs::path& folder, const FaultPictures& pictures, FileResult& result);

/// With the verdict of that result.
PageOptions page_options_for(const FileResult& result);

/// Warns if the baseline at `path`, which may be empty, is for other rigs.
void note_unmatched_baseline(const fs::path& path, std::span<FileResult> results);

} // namespace morphkit::cli
