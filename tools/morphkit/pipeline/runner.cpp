#include "pipeline/runner.hpp"

#include "base/core/parallel.hpp"
#include "base/platform/isolation.hpp"
#include "pipeline/depfile.hpp"
#include "pipeline/index.hpp"
#include "pipeline/own_files.hpp"
#include "pipeline/path_ledger.hpp"
#include "pipeline/progress.hpp"
#include "pipeline/stamp.hpp"
#include "pipeline/terminal.hpp"
#include "report/flag_names.hpp"

namespace morphkit::cli {
namespace {

using Prepare = std::function<PreparedWork(const fs::path&)>;

PathLedger ledger_of(const RunPlan& plan, const CommonSettings& common, const Prepare& prepare) {
    std::vector<AppliedSettings> settings;
    for (const Task& task : plan.tasks) {
        try {
            settings.push_back(prepare(task.input).common.applied);
        } catch (const Error&) {
            // A bad morphkit.toml beside one rig fails that rig alone, in its turn.
            settings.emplace_back();
        }
    }
    settings.push_back(common.applied);
    return {plan, settings};
}

FileResult work_on(const Invocation& invocation, const Task& task, const PreparedWork& prepared,
                   PathLedger& ledger, const SayStage& say) {
    std::optional<Stamp> stamp;
    if (!task.stamp_folder.empty()) stamp.emplace(task, prepared.common.applied);
    if (std::optional<FileResult> saved =
            stamp && !prepared.common.force ? stamp->saved_result() : std::nullopt) {
        saved->is_up_to_date = true;
        saved->config = prepared.common.applied.config;
        // Findings are shown again on every run; a file that is fine needs no line.
        if (saved->exit_code == exit_done) saved->text.clear();
        return std::move(*saved);
    }
    Job job(invocation, task, prepared.common, ledger, say);
    FileResult result = job.run([&] { return prepared.work(job); });
    if (stamp && !result.error && !result.written.empty()) stamp->save(result);
    return result;
}

// Unlike JSON, CBOR keeps a name that is not UTF-8.
std::string cbor_of(const Json& json) {
    return std::string(as_text(Json::to_cbor(json)));
}

std::string request_for(const Task& task) {
    return cbor_of({task.input.string(), task.output.string(), task.page.string(), task.stamp_folder.string(),
                    task.is_named, task.is_in_place, task.name, task.index.string(),
                    task.earlier ? Json(task.earlier->string()) : Json(), task.mirrored.string()});
}

Task task_of(const std::string& request) {
    const Json json = Json::from_cbor(request);
    const auto path = [&](std::size_t i) { return fs::path(json.at(i).get<std::string>()); };
    return {path(0),    path(1),    path(2),
            path(3),    json.at(4), json.at(5),
            json.at(6), path(7),    json.at(8).is_null() ? std::nullopt : std::optional(path(8)),
            path(9)};
}

[[noreturn]] void serve_tasks(const Invocation& invocation, const Prepare& prepare) {
    serve_jobs([&](const std::string& briefing) -> DoJob {
        const Json shared = Json::from_cbor(briefing);
        set_thread_count(shared.at("threads"));
        return
            [&, planned = PathLedger(shared.at("ledger"))](const std::string& request, const SayStage& say) {
                const Task task = task_of(request);
                // What one job turns out to read must not decide the fate of the worker's next.
                PathLedger ledger = planned;
                FileResult result;
                try {
                    result = work_on(invocation, task, prepare(task.input), ledger, say);
                } catch (const std::exception&) {
                    result = {.exit_code = exit_failed, .error = named_after(task.input, current_error())};
                }
                return cbor_of(result_to_json(result));
            };
    });
}

std::string batch_summary(std::span<const FileResult> results, std::string_view noun) {
    std::size_t written = 0, up_to_date = 0, failed = 0, with_findings = 0;
    for (const FileResult& result : results) {
        written += !result.is_up_to_date && !result.error && !result.written.empty();
        up_to_date += result.is_up_to_date;
        failed += result.exit_code == exit_failed;
        with_findings += result.exit_code == exit_findings;
    }
    const std::size_t withheld = results.size() - written - up_to_date - failed;
    return fmt::format("{}: {} written, {} up to date, {} failed{}{}\n", counted(results.size(), noun),
                       written, up_to_date, failed,
                       withheld > 0 ? fmt::format(", {} not written", withheld) : "",
                       with_findings > 0 ? fmt::format("; {} with findings", with_findings) : "");
}

} // namespace

std::vector<FileResult> run_tasks(const Invocation& invocation, const Planner& make_plan,
                                  const CommonSettings& common, const Prepare& prepare) {
    if (invocation.is_worker) serve_tasks(invocation, prepare);
    const RunPlan plan = make_plan(common);
    const PathLedger ledger = ledger_of(plan, common, prepare);
    check_replaceable(plan.index, false);
    for (const Task& task : plan.tasks) check_replaceable(task.page, false);
    std::vector<const Task*> tasks;
    for (std::size_t i = 0; i < plan.tasks.size(); ++i)
        if (common.shard.takes(i)) tasks.push_back(&plan.tasks[i]);
    for (const fs::path& path : plan.passed_over)
        if (!common.quiet) print_remark(path.string() + ": passed over; export it as FBX or glTF");

    set_thread_count(common.jobs);
    const std::size_t cores = thread_count();
    // Threads' stacks would count against a memory limit, and make it depend on the machine.
    const std::size_t threads =
        common.max_memory_bytes > 0
            ? 1
            : std::max<std::size_t>(cores / std::max<std::size_t>(tasks.size(), 1), 1);
    IsolatedWork work{invocation.arguments, cbor_of({{"threads", threads}, {"ledger", ledger.to_json()}})};
    work.arguments.emplace(work.arguments.begin(), worker_flag);
    work.serve = [&] { serve_tasks(invocation, prepare); };
    for (const Task* task : tasks) work.requests.push_back(request_for(*task));

    std::vector<FileResult> results(tasks.size());
    ProgressLine progress(tasks.size(), !common.quiet);
    std::size_t done = 0;
    std::set<std::string> printed;
    work.finished = [&](std::size_t i, const JobOutcome& outcome) {
        Json said = outcome.failure
                        ? result_to_json({.exit_code = exit_failed,
                                          .error = named_after(tasks[i]->input, *outcome.failure)})
                        : Json::from_cbor(outcome.result);
        for (const char* key : {"text", "json", "findings", "skipped", "extra", "error", "notes"})
            put_flag_names(said[key]);
        FileResult& result = results[i] = result_from_json(said);
        result.task = *tasks[i];
        if (result.error || (!result.is_up_to_date && !result.extra.contains("thumbnail")))
            for (const fs::path& page : {result.task.page, result.task.output}) remove_own_page(page);
        ++done;
        progress.wipe();
        for (const std::string_view line : split(outcome.remarks, '\n'))
            if (!line.empty()) print_remark(line);
        for (const auto& [path, note] : result.notes) {
            const std::string line =
                fmt::format("{}: {} {}: {}", path.string(), name_of(note.kind), note.code, note.message);
            // Under --strict a loss is why the run fails, so it is never held back.
            const bool is_cause = common.is_strict && note.kind == Note::Kind::loss;
            if ((is_cause || (!common.quiet && !result.is_up_to_date)) && printed.insert(line).second)
                print_remark(line);
        }
    };
    work.waiting = [&](std::size_t i, const std::string& stage) {
        progress.show(done, fmt::format("{} {}", stage, tasks[i]->input.filename().string()));
    };
    run_isolated({cores, common.timeout_seconds, common.max_memory_bytes}, work);
    if (!plan.index.empty()) write_index(invocation, plan, results);
    return results;
}

int finish_batch(std::vector<FileResult> results, bool is_tree, const CommonSettings& common,
                 std::string_view noun) {
    for (FileResult& result : results)
        if (!result.error)
            result.json.update({{"output", result.task.output.string()},
                                {"written", !result.written.empty()},
                                {"up_to_date", result.is_up_to_date}});
    const int exit_code = print_results(results, common);
    if (is_tree && common.format == "text" && !common.quiet) print_result(batch_summary(results, noun));
    if (!common.depfile.empty()) write_depfile(common.depfile, results);
    return exit_code;
}

} // namespace morphkit::cli
