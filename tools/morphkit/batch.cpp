#include "batch.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/gltf/write_gltf.hpp"
#include "pipeline/depfile.hpp"
#include "pipeline/inputs.hpp"
#include "pipeline/isolation.hpp"
#include "pipeline/stamp.hpp"
#include "progress.hpp"
#include "rig/vrm.hpp"
#include "terminal.hpp"

namespace morphkit::cli {
namespace {

/// Settings that say how a run goes, not what it makes.
const std::vector<std::string> without_effect{"",        "output",     "in-place", "force",
                                              "timeout", "max-memory", "shard",    "depfile",
                                              "format",  "jobs",       "quiet"};

/// The command and the settings that apply to one input, from flags and from morphkit.toml alike.
std::string recipe_for(const Invocation& invocation, const fs::path& input) {
    std::string recipe(invocation.command->name);
    Flags recorders;
    for (const Flags::Flag& flag : invocation.command->flags().all()) {
        if (std::ranges::find(without_effect, config_key(flag)) != without_effect.end()) continue;
        const auto record = [&recipe, &flag](const std::string& value) {
            recipe += "\n" + flag.name + "=" + value;
        };
        Flags::Flag& recorder = recorders.custom(flag.name, record, "", "");
        recorder.kind = flag.kind;
        recorder.step = flag.step;
        recorder.is_path = flag.is_path;
        recorder.set_table = [record](const Json& table) { record(dump_json(table)); };
    }
    apply_settings(recorders, invocation, input);
    return recipe;
}

/// The files that settings name, such as a baseline, count as sources; folders to search do not.
void add_setting_files(const fs::path& input, const std::string& recipe, std::vector<fs::path>& sources) {
    std::error_code ignored;
    for (const std::string_view line : split(recipe, '\n'))
        if (const fs::path value = line.substr(line.find('=') + 1);
            line.starts_with('-') && fs::is_regular_file(value, ignored))
            sources.push_back(value);
    if (fs::is_directory(input, ignored)) sources.push_back(input);
}

// What a worker hands back, and a stamp keeps. It leaves out the output's path, which the stamp outlives.
Json report_of(FileResult result, std::span<const fs::path> sources) {
    result.json.erase("output");
    Json paths = Json::array();
    for (const fs::path& source : sources) paths.push_back(source.string());
    return {
        {"exit_code", result.exit_code}, {"text", result.text}, {"json", result.json}, {"sources", paths}};
}

struct Batch {
    const Invocation& invocation;
    const BatchSettings& settings;
    bool is_tree;
    const std::function<CommonSettings(const fs::path&)>& settings_for;
    const BatchJob& job;
};

Json work_on(const Batch& batch, const BatchItem& item) {
    const std::vector<fs::path> outputs = gltf_output_files(item.output);
    const CommonSettings common = batch.settings_for(item.input);
    const std::string recipe = recipe_for(batch.invocation, item.input);
    std::optional<Stamp> stamp;
    if (batch.is_tree) {
        stamp.emplace(item, batch.settings.output, recipe, common.read);
        const std::optional<std::string> saved = batch.settings.force ? std::nullopt : stamp->saved_report();
        if (Json report = Json::parse(saved.value_or(""), nullptr, false); report.is_object()) {
            report["json"]["up_to_date"] = true;
            return report;
        }
    }
    return naming_file(item.input, [&] {
        Loaded loaded = load(item.input, common);
        if (!batch.settings.in_place) refuse_to_overwrite(outputs, loaded.sources);
        if (extension_of(item.output) == ".vrm" && !is_vrm(loaded.asset))
            fail("it is no VRM avatar, so write it as .glb");
        std::vector<fs::path> sources = loaded.sources;
        add_setting_files(item.input, recipe, sources);
        const bool missed_files = std::ranges::any_of(
            loaded.notes, [](const Note& note) { return note.code.ends_with("/missing"); });
        Json report = report_of(batch.job(item, std::move(loaded)), sources);
        if (stamp && fs::exists(item.output)) {
            // Findings are shown again on every run; a file that is fine needs no line.
            Json kept = report;
            if (kept["exit_code"] == exit_done) kept["text"] = "";
            stamp->save(sources, missed_files, dump_json(kept));
        }
        return report;
    });
}

FileResult result_of(const BatchItem& item, const JobOutcome& outcome, Dependencies& dependencies) {
    if (!outcome.failure.empty()) {
        const bool is_named = outcome.failure.starts_with(item.input.string() + ": ") ||
                              outcome.failure.starts_with(item.output.string() + ": ");
        return {.path = item.input,
                .exit_code = exit_failed,
                .error = is_named ? outcome.failure : item.input.string() + ": " + outcome.failure};
    }
    const Json report = Json::parse(outcome.result);
    FileResult result{item.input, report.value("exit_code", 0), report.value("text", ""),
                      member(report, "json")};
    result.json["output"] = item.output.string();
    result.json["up_to_date"] = result.json.value("up_to_date", false);
    dependencies.output = item.output;
    for (const Json& source : member(report, "sources"))
        dependencies.sources.emplace_back(source.get<std::string>());
    return result;
}

void write_depfile(const Invocation& invocation, const fs::path& path, std::span<const BatchItem> items,
                   std::vector<Dependencies> rules) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (const std::optional<fs::path> config = config_for(invocation, items[i].input))
            rules[i].sources.push_back(*config);
        refuse_to_overwrite({&path, 1}, rules[i].sources);
        refuse_to_overwrite({&path, 1}, {&items[i].input, 1});
    }
    std::erase_if(rules, [](const Dependencies& rule) { return rule.output.empty(); });
    write_file(path, bytes_of(depfile_text(rules)));
}

std::string batch_summary(std::span<const FileResult> results) {
    std::size_t failed = 0, skipped = 0, with_findings = 0;
    for (const FileResult& result : results) {
        failed += result.exit_code == exit_failed;
        with_findings += result.exit_code == exit_findings;
        skipped += member(result.json, "up_to_date") == true;
    }
    return fmt::format("{}: {} written, {} up to date, {} failed{}\n", counted(results.size(), "rig"),
                       results.size() - failed - skipped, skipped, failed,
                       with_findings > 0 ? fmt::format("; {} with findings", with_findings) : "");
}

} // namespace

void BatchSettings::declare(Flags& flags) {
    flags.group("Inputs and outputs");
    flags.paths("INPUT", inputs, "Rig files, shape folders, trees of them, or globs");
    flags.path("-o,--output", output, "A .glb, .gltf or .vrm file, or a folder that mirrors the inputs")
        .is_required = true;
    flags.toggle("--in-place", in_place, "Allow an output to replace its input, which is then the default");
    flags.toggle("--force", force, "Also write the outputs in a folder that are up to date");
    flags.number("--timeout", timeout_seconds, "SECONDS",
                 "Fail a file that takes longer (default: 1800; 0 for none)");
    flags.size("--max-memory", max_memory_bytes, "Fail a file that needs more, such as 2GB");
    flags.custom(
        "--shard", [this](const std::string& text) { shard = parse_shard(text); }, "I/N",
        "Do only the I-th of N equal shares, counting from 1");
    flags.path("--depfile", depfile, "List the files that were read, for Ninja or Make");
}

int run_batch(const Invocation& invocation, const BatchSettings& batch, const CommonSettings& common,
              const std::function<CommonSettings(const fs::path&)>& settings_for, const BatchJob& job) {
    const BatchPlan plan = plan_batch(expand_globs(batch.inputs), batch.output, common.read.neutral);
    for (const BatchItem& item : plan.items)
        if (!batch.depfile.empty() &&
            fs::absolute(batch.depfile).lexically_normal() == fs::absolute(item.output).lexically_normal())
            fail("{}: it cannot be both an output and the depfile", item.output.string());
    const std::vector<BatchItem> items = items_of_shard(plan.items, batch.shard);
    for (const fs::path& path : plan.passed_over)
        if (!common.quiet) print_remark(path.string() + ": passed over; export it as FBX or glTF");

    set_thread_count(common.jobs);
    const std::size_t cores = thread_count();
    // Threads' stacks would count against a memory limit, and make it depend on the machine.
    const std::size_t threads =
        batch.max_memory_bytes > 0 ? 1
                                   : std::max<std::size_t>(cores / std::max<std::size_t>(items.size(), 1), 1);
    const auto work = [&](std::size_t i) {
        set_thread_count(threads);
        return dump_json(work_on({invocation, batch, plan.is_tree, settings_for, job}, items[i]));
    };
    std::vector<FileResult> results(items.size());
    std::vector<Dependencies> dependencies(items.size());
    {
        const ProgressBar bar(items.size(), !common.quiet);
        std::size_t done = 0;
        run_isolated(items.size(), {cores, batch.timeout_seconds, batch.max_memory_bytes}, work,
                     [&](std::size_t i, const JobOutcome& outcome) {
                         results[i] = result_of(items[i], outcome, dependencies[i]);
                         bar.wipe();
                         for (const std::string_view line : split(outcome.remarks, '\n'))
                             if (!line.empty()) print_remark(line);
                         bar.show(++done);
                     });
    }
    const int exit_code = print_results(results, common);
    if (plan.is_tree && common.format == "text" && !common.quiet) print_result(batch_summary(results));
    if (!batch.depfile.empty()) write_depfile(invocation, batch.depfile, items, std::move(dependencies));
    return exit_code;
}

} // namespace morphkit::cli
