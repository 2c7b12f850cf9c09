#pragma once

#include "base/core/json.hpp"
#include "pipeline/plan.hpp"
#include "report/ci_formats.hpp"

namespace morphkit::cli {

/// What a command has to say about one input.
struct FileResult {
    int exit_code = exit_done;
    std::string text; ///< For people. Names from files have gone through `printable`.
    Json json = Json::object();
    std::vector<Finding> findings; ///< For the formats that CI services read, and the page.
    std::vector<Skipped> skipped;
    Json extra = Json::object(); ///< For the command's own use, once all inputs are done.

    // The rest is filled in by the run.
    Task task;
    std::optional<Error> error;                   ///< Why the job could not be done.
    std::vector<std::pair<fs::path, Note>> notes; ///< Each with the file that it is about.
    std::vector<fs::path> sources, sought, written;
    std::optional<fs::path> config;
    bool is_up_to_date = false;
};

/// All but the task, for passing between processes and for stamps.
Json result_to_json(const FileResult& result);
FileResult result_from_json(const Json& json);

/// Prints errors, then the results in the format that the settings ask for, and returns the worst exit code.
/// `report` has the rules that ran; its files are filled in here.
int print_results(std::span<const FileResult> results, const CommonSettings& settings,
                  FindingsReport report = {});

/// For a run that could not start: prints the error, and the same as JSON if that was asked for.
int print_failure(const Invocation& invocation, const Error& error);

/// "INPUT -> OUTPUT", then ": WHAT" unless that is empty, as one printable line.
std::string headline(const fs::path& input, const fs::path& output, std::string_view what = {});

std::string_view name_of(Note::Kind kind);
Json notes_json(std::span<const Note> notes);

} // namespace morphkit::cli
