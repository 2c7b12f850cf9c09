#include "pipeline/results.hpp"

#include "pipeline/own_files.hpp"
#include "pipeline/terminal.hpp"
#include "report/findings.hpp"
#include "report/flag_names.hpp"

namespace morphkit::cli {
namespace {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

template <typename Value>
std::optional<Value> unless_null(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(json.get<Value>());
}

Json paths_json(std::span<const fs::path> paths) {
    Json list = Json::array();
    for (const fs::path& path : paths) list.push_back(path.string());
    return list;
}

std::vector<fs::path> paths_from(const Json& list) {
    const auto names = list.get<std::vector<std::string>>();
    return {names.begin(), names.end()};
}

Json public_json(const FileResult& result) {
    Json file = result.json;
    file["path"] = result.task.input.string();
    std::vector<Note> notes;
    notes.reserve(result.notes.size());
    for (const auto& entry : result.notes) notes.push_back(entry.second);
    file["notes"] = notes_json(notes);
    if (result.error)
        file.update({{"error", result.error->what()}, {"error_code", name_of(result.error->code())}});
    return file;
}

/// A CI service sees only findings, so a result that is over a limit needs one.
FileFindings findings_of(const FileResult& result, Severity fail_on) {
    FileFindings file{result.task.input.string(), result.findings, result.skipped,
                      result.error ? result.error->what() : ""};
    if (result.exit_code == exit_findings && !has_any(file.findings, fail_on))
        file.findings.push_back(
            {"result/rejected", Severity::error, std::string(trimmed(without_colour(result.text)))});
    return file;
}

} // namespace

Json result_to_json(const FileResult& result) {
    Json findings = Json::array(), skipped = Json::array(), notes = Json::array();
    for (const Finding& f : result.findings)
        findings.push_back({f.rule, f.severity, f.message, f.remedy, f.part, f.shape, or_null(f.value),
                            or_null(f.limit), f.unit, f.is_in_baseline, f.face, f.advice, f.other_shapes});
    for (const Skipped& entry : result.skipped) skipped.push_back(Json::array({entry.rule, entry.reason}));
    for (const auto& [path, note] : result.notes)
        notes.push_back({path.string(), note.kind, note.code, note.message});
    return {{"exit_code", result.exit_code},
            {"text", result.text},
            {"json", result.json},
            {"findings", findings},
            {"skipped", skipped},
            {"extra", result.extra},
            {"error", result.error ? Json::array({result.error->code(), result.error->what()}) : Json()},
            {"notes", notes},
            {"sources", paths_json(result.sources)},
            {"sought", paths_json(result.sought)},
            {"written", paths_json(result.written)},
            {"config", result.config ? Json(result.config->string()) : Json()},
            {"is_up_to_date", result.is_up_to_date}};
}

FileResult result_from_json(const Json& json) {
    FileResult result{.exit_code = json.at("exit_code"),
                      .text = json.at("text"),
                      .json = json.at("json"),
                      .extra = json.at("extra"),
                      .sources = paths_from(json.at("sources")),
                      .sought = paths_from(json.at("sought")),
                      .written = paths_from(json.at("written")),
                      .config = unless_null<std::string>(json.at("config")),
                      .is_up_to_date = json.at("is_up_to_date")};
    for (const Json& f : json.at("findings"))
        result.findings.push_back({f.at(0),
                                   f.at(1),
                                   f.at(2),
                                   f.at(3),
                                   f.at(4),
                                   f.at(5),
                                   unless_null<double>(f.at(6)),
                                   unless_null<double>(f.at(7)),
                                   f.at(8),
                                   {},
                                   {},
                                   f.at(9),
                                   {},
                                   f.at(10),
                                   {},
                                   f.at(11),
                                   {},
                                   {},
                                   f.at(12)});
    for (const Json& entry : json.at("skipped")) result.skipped.push_back({entry.at(0), entry.at(1)});
    for (const Json& note : json.at("notes"))
        result.notes.emplace_back(note.at(0).get<std::string>(), Note{note.at(1), note.at(2), note.at(3)});
    if (const Json& error = json.at("error"); !error.is_null())
        result.error.emplace(error.at(0).get<ErrorCode>(), error.at(1).get<std::string>());
    return result;
}

int print_results(std::span<const FileResult> results, const CommonSettings& settings,
                  FindingsReport report) {
    int worst = exit_done;
    Json files = Json::array();
    for (const FileResult& result : results) {
        worst = std::max(worst, result.exit_code);
        if (result.error) print_error(result.error->what());
        if (settings.format == "text" && (!settings.quiet || result.exit_code != exit_done))
            print_result(result.text);
        files.push_back(public_json(result));
        report.files.push_back(findings_of(result, report.fail_on));
    }
    if (settings.format == "json") print_result(dump_json({{"schema", 1}, {"files", files}}, 2) + "\n");
    if (is_ci_format(settings.format)) print_result(ci_report(report, settings.format));
    return worst;
}

int print_failure(const Invocation& invocation, const Error& cause) {
    const Error error(cause.code(), with_flag_names(cause.what()));
    print_error(error.what());
    // The verdict of an earlier run must not be taken for this one's.
    for (const char* flag : {"--html", "-o,--output"})
        if (const auto given = invocation.given.find(flag);
            given != invocation.given.end() && !invocation.is_worker) {
            remove_own_page(given->second.back());
            if (flag == std::string_view("--html"))
                remove_own_page(fs::path(given->second.back()) / "index.html");
        }
    if (const auto summary = invocation.given.find("--summary"); summary != invocation.given.end())
        remove_own_page(summary->second.back());
    const auto format = invocation.given.find("--format");
    if (format == invocation.given.end() || format->second.back() != "json" || has_printed_result())
        return exit_failed;
    try {
        print_result(dump_json({{"schema", 1},
                                {"files", Json::array()},
                                {"error", error.what()},
                                {"error_code", name_of(error.code())}},
                               2) +
                     "\n");
    } catch (const Error& second) {
        print_error(second.what());
    }
    return exit_failed;
}

std::string headline(const fs::path& input, const fs::path& output, std::string_view what) {
    return printable(
               fmt::format("{} -> {}{}{}", input.string(), output.string(), what.empty() ? "" : ": ", what)) +
           "\n";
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
