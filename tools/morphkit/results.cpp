#include "results.hpp"

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "terminal.hpp"

namespace morphkit::cli {

FileResult attempt(const fs::path& input, const std::function<FileResult()>& work) {
    try {
        FileResult result = naming_file(input, work);
        result.path = input;
        return result;
    } catch (const Error& error) {
        return {.path = input, .exit_code = exit_failed, .error = error.what()};
    }
}

std::vector<FileResult> attempt_each(std::span<const fs::path> inputs, const CommonSettings& settings,
                                     const std::function<FileResult(const fs::path&)>& work) {
    set_thread_count(settings.jobs);
    std::vector<FileResult> results(inputs.size());
    parallel_for(inputs.size(),
                 [&](std::size_t i) { results[i] = attempt(inputs[i], [&] { return work(inputs[i]); }); });
    return results;
}

int print_results(std::span<const FileResult> results, const CommonSettings& settings) {
    int worst = exit_done;
    Json files = Json::array();
    for (const FileResult& result : results) {
        worst = std::max(worst, result.exit_code);
        if (!result.error.empty()) print_error(result.error);
        if (settings.format == "text" && (!settings.quiet || result.exit_code != exit_done))
            print_result(result.text);
        Json& file = files.emplace_back(result.json);
        file["path"] = result.path.string();
        if (!result.error.empty()) file["error"] = result.error;
    }
    if (settings.format == "json") print_result(dump_json({{"schema", 1}, {"files", files}}, 2) + "\n");
    return worst;
}

int run_once(const fs::path& input, const CommonSettings& settings, const std::function<FileResult()>& work) {
    std::vector<FileResult> results =
        attempt_each({&input, 1}, settings, [&](const fs::path&) { return work(); });
    // A fault in another of the command's files, such as a take, is not the rig's.
    std::string& error = results[0].error;
    const std::size_t cause = std::min(error.size(), input.string().size() + 2);
    for (const std::string& path : settings.arguments)
        if (std::string_view(error).substr(cause).starts_with(path + ": ")) {
            error.erase(0, cause);
            break;
        }
    return print_results(results, settings);
}

std::string_view name_of(Note::Kind kind) {
    return kind == Note::Kind::info ? "info" : kind == Note::Kind::warning ? "warning" : "loss";
}

Json notes_json(std::span<const Note> notes) {
    Json list = Json::array();
    for (const Note& note : notes)
        list.push_back({{"kind", name_of(note.kind)}, {"code", note.code}, {"message", note.message}});
    return list;
}

} // namespace morphkit::cli
