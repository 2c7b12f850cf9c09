#pragma once

#include "pipeline/job.hpp"

namespace morphkit::cli {

/// A command's settings for one input, whose nearest morphkit.toml may be its own, and the work that they ask
/// for.
struct PreparedWork {
    CommonSettings common;
    std::function<FileResult(Job&)> work;
};

using Planner = std::function<RunPlan(const CommonSettings&)>;

/// Plans and checks every path, then has workers run each task of the shard that is not up to date, and
/// prints notes and progress. Writes the index of the pages too. In a worker it serves tasks, and never
/// returns.
std::vector<FileResult> run_tasks(const Invocation& invocation, const Planner& make_plan,
                                  const CommonSettings& common,
                                  const std::function<PreparedWork(const fs::path&)>& prepare);

/// The same for a `Settings` that has the member `common`.
template <typename Settings>
std::vector<FileResult> run_tasks(const Invocation& invocation, const Planner& make_plan,
                                  const Settings& settings, FileResult (*work)(Job&, const Settings&)) {
    return run_tasks(invocation, make_plan, settings.common, [&](const fs::path& input) {
        auto own = std::make_shared<const Settings>(settings_near<Settings>(invocation, input));
        return PreparedWork{own->common, [own, work](Job& job) { return work(job, *own); }};
    });
}

/// Prints the results of a command that writes rigs, and writes the depfile. Returns the worst exit code.
int finish_batch(std::vector<FileResult> results, bool is_tree, const CommonSettings& common,
                 std::string_view noun = "rig");

/// All of a command that writes a rig for each that it reads.
template <typename Settings>
int run_batch(const Invocation& invocation, const Settings& settings,
              FileResult (*work)(Job&, const Settings&)) {
    bool is_tree = false;
    const auto make_plan = [&](const CommonSettings& common) {
        RunPlan plan = plan_batch(common);
        is_tree = plan.is_tree;
        return plan;
    };
    std::vector<FileResult> results = run_tasks(invocation, make_plan, settings, work);
    return finish_batch(std::move(results), is_tree, settings.common);
}

/// All of a command that has one result, which is about `input`.
template <typename Settings>
int run_one(const Invocation& invocation, const fs::path& input, const Settings& settings,
            FileResult (*work)(Job&, const Settings&)) {
    const auto prepare = [&](const fs::path&) {
        return PreparedWork{settings.common, [&](Job& job) { return work(job, settings); }};
    };
    return print_results(run_tasks(invocation, std::bind_front(plan_one, input), settings.common, prepare),
                         settings.common);
}

} // namespace morphkit::cli
