#include "pipeline/runner.hpp"

#include "core/parallel.hpp"
#include "pipeline/depfile.hpp"
#include "pipeline/index.hpp"
#include "pipeline/path_ledger.hpp"
#include "pipeline/progress.hpp"
#include "pipeline/stamp.hpp"
#include "pipeline/terminal.hpp"
#include "platform/isolation.hpp"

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
    if (!task.stamp_folder.empty()) stamp.emplace(task, prepared.common.applied.recipe);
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

std::string batch_summary(std::span<const FileResult> results) {
    std::size_t written = 0, up_to_date = 0, failed = 0, with_findings = 0;
    for (const FileResult& result : results) {
        written += !result.is_up_to_date && !result.error && !result.written.empty();
        up_to_date += result.is_up_to_date;
        failed += result.exit_code == exit_failed;
        with_findings += result.exit_code == exit_findings;
    }
    const std::size_t withheld = results.size() - written - up_to_date - failed;
    return fmt::format("{}: {} written, {} up to date, {} failed{}{}\n", counted(results.size(), "rig"),
                       written, up_to_date, failed,
                       withheld > 0 ? fmt::format(", {} not written", withheld) : "",
                       with_findings > 0 ? fmt::format("; {} with findings", with_findings) : "");
}

} // namespace

std::vector<FileResult> run_tasks(const Invocation& invocation, const RunPlan& plan,
                                  const CommonSettings& common, const Prepare& prepare) {
    PathLedger ledger = ledger_of(plan, common, prepare);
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
    const auto job = [&](std::size_t i, const SayStage& say) {
        set_thread_count(threads);
        FileResult result;
        try {
            result = work_on(invocation, *tasks[i], prepare(tasks[i]->input), ledger, say);
        } catch (const std::exception&) {
            result = {.exit_code = exit_failed, .error = named_after(tasks[i]->input, current_error())};
        }
        // Unlike JSON, CBOR keeps a name that is not UTF-8.
        return std::string(as_text(Json::to_cbor(result_to_json(result))));
    };

    std::vector<FileResult> results(tasks.size());
    ProgressLine progress(tasks.size(), !common.quiet);
    std::size_t done = 0;
    std::set<std::string> printed;
    const auto finished = [&](std::size_t i, const JobOutcome& outcome) {
        FileResult& result = results[i] =
            outcome.failure ? FileResult{.exit_code = exit_failed,
                                         .error = named_after(tasks[i]->input, *outcome.failure)}
                            : result_from_json(Json::from_cbor(outcome.result));
        result.task = *tasks[i];
        ++done;
        progress.wipe();
        for (const std::string_view line : split(outcome.remarks, '\n'))
            if (!line.empty()) print_remark(line);
        for (const auto& [path, note] : result.notes) {
            const std::string line =
                fmt::format("{}: {} {}: {}", path.string(), name_of(note.kind), note.code, note.message);
            if (!common.quiet && !result.is_up_to_date && printed.insert(line).second) print_remark(line);
        }
    };
    const auto waiting = [&](std::size_t i, const std::string& stage) {
        progress.show(done, fmt::format("{} {}", stage, tasks[i]->input.filename().string()));
    };
    run_isolated(tasks.size(), {cores, common.timeout_seconds, common.max_memory_bytes},
                 {job, finished, waiting});
    if (!plan.index.empty()) write_index(invocation, plan, results);
    return results;
}

int finish_batch(std::vector<FileResult> results, const RunPlan& plan, const CommonSettings& common) {
    for (FileResult& result : results)
        if (!result.error)
            result.json.update({{"output", result.task.output.string()},
                                {"written", !result.written.empty()},
                                {"up_to_date", result.is_up_to_date}});
    const int exit_code = print_results(results, common);
    if (plan.is_tree && common.format == "text" && !common.quiet) print_result(batch_summary(results));
    if (!common.depfile.empty()) write_depfile(common.depfile, results);
    return exit_code;
}

} // namespace morphkit::cli
