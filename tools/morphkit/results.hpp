#pragma once

#include "common.hpp"
#include "core/json.hpp"

namespace morphkit::cli {

/// What a command has to say about one input.
struct FileResult {
    fs::path path;
    int exit_code = exit_done;
    std::string text; ///< For people. Names from files have gone through `printable`.
    Json json = Json::object();
    std::string error; ///< Why the job could not be done.
};

/// Runs `work`. A failure becomes a result with exit code 2.
FileResult attempt(const fs::path& input, const std::function<FileResult()>& work);

/// Runs `work` on each input in parallel, and returns the results in the inputs' order.
std::vector<FileResult> attempt_each(std::span<const fs::path> inputs, const CommonSettings& settings,
                                     const std::function<FileResult(const fs::path&)>& work);

/// Prints errors, then the results if the format is text or json. Returns the worst exit code.
int print_results(std::span<const FileResult> results, const CommonSettings& settings);

/// All three for a command that has one input.
int run_once(const fs::path& input, const CommonSettings& settings, const std::function<FileResult()>& work);

std::string_view name_of(Note::Kind kind);
Json notes_json(std::span<const Note> notes);

} // namespace morphkit::cli
