#include "morphkit/audit.hpp"

#include "pipeline/runner.hpp"
#include "pipeline/terminal.hpp"
#include "pipeline/validation.hpp"
#include "report/audit_report.hpp"
#include "report/findings.hpp"

namespace morphkit::cli {
namespace {

struct AuditSettings {
    AuditOptions options;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.toggle("--quick", options.quick, "Leave out Brotli sizes and advice");
        flags.count("--max-texture-size", options.max_texture_size,
                    "The GPU's widest texture (default: 16384)");
        declare_budgets(flags, options.budgets, options.engine);
        common.declare_inputs(flags);
        common.declare(flags, {"csv", "markdown"});
    }
};

std::vector<RuleText> rules_of(const Budgets& budgets) {
    std::vector<RuleText> rules;
    if (budgets.file_bytes)
        rules.push_back({"budget/file", "The file is within --max-size",
                         "It counts the files that the input refers to."});
    if (budgets.gpu_bytes)
        rules.push_back({"budget/gpu", "Morph memory is within --max-gpu",
                         "It is that of the engine chosen with --engine."});
    if (budgets.gpu_total_bytes)
        rules.push_back({"budget/gpu-total", "All GPU memory is within --max-gpu-total",
                         "It counts morphs, textures with their mipmaps, vertices and indices."});
    if (budgets.triangles)
        rules.push_back({"budget/triangles", "The triangles are within --max-triangles",
                         "Each instance of a mesh counts."});
    if (budgets.draw_calls)
        rules.push_back({"budget/draw-calls", "The draw calls are within --max-draw-calls",
                         "Each material of each mesh is one."});
    if (budgets.targets)
        rules.push_back({"budget/targets", "No mesh has more than --max-targets",
                         "Engines limit the targets of one mesh."});
    return rules;
}

FileResult audit_one(Job& job, const AuditSettings& settings) {
    const fs::path& path = job.task.input;
    const Loaded loaded = job.load();
    job.stage("auditing");
    AuditOptions options = settings.options;
    options.hints = job.hints_for(loaded.asset);
    const Audit audited = audit(loaded, path, job.settings.read, options);
    if (!job.task.page.empty()) {
        std::vector<Finding> shown = audited.findings;
        std::ranges::copy(validate(loaded.asset, configured_validation(job, loaded.asset)).findings,
                          std::back_inserter(shown));
        const bool is_over = has_any(audited.findings, Severity::error);
        job.show(job.task.page, loaded, path, shown,
                 {.verdict = fmt::format("{}{} in the file, {} of morphs on the GPU in {}",
                                         is_over                             ? "over budget: "
                                         : rules_of(options.budgets).empty() ? ""
                                                                             : "within budget: ",
                                         format_bytes(audited.file_bytes),
                                         format_bytes(audited.gpu_bytes.at(memory_model(options.engine).id)),
                                         memory_model(options.engine).name),
                  .is_rejected = is_over,
                  .opens_on = PageOptions::Section::audit},
                 &audited);
    }
    FileResult result{.exit_code = has_any(audited.findings, Severity::error) ? exit_findings : exit_done,
                      .text = (job.settings.quiet ? ""
                                                  : audit_text(audited, path, memory_model(options.engine),
                                                               job.settings.verbose)) +
                              coloured_findings(path, audited.findings),
                      .json = audit_json(audited),
                      .findings = audited.findings};
    result.json["findings"] = findings_json(audited.findings);
    // A table has one engine and one format, whatever is asked for beside each rig.
    const auto run = settings_of<AuditSettings>(job.invocation);
    result.extra["row"] =
        audit_row(audited, path, memory_model(run.options.engine), run.common.format != "csv");
    return result;
}

void print_table(std::span<const FileResult> results, const AuditSettings& settings) {
    Table table{audit_headings(memory_model(settings.options.engine))};
    const std::size_t columns = table[0].size();
    table[0].emplace_back("status");
    for (const FileResult& result : results) {
        std::vector<std::string> faults;
        if (result.error) faults.emplace_back("failed");
        for (const Finding& finding : result.findings) {
            faults.push_back(finding.rule);
            print_remark(
                fmt::format("{}: {}: {}", result.task.input.string(), finding.rule, finding.message));
        }
        std::vector<std::string>& row =
            table.emplace_back(result.extra.value("row", std::vector<std::string>()));
        row.resize(columns);
        row[0] = result.task.input.string();
        row.push_back(faults.empty() ? "ok" : joined(faults, " "));
    }
    print_result(settings.common.format == "csv" ? table_csv(table) : table_markdown(table));
}

int run_audit(const Invocation& invocation) {
    const auto settings = settings_of<AuditSettings>(invocation);
    const std::vector<FileResult> results = run_tasks(invocation, plan_reading, settings, audit_one);
    if (settings.common.format == "csv" || settings.common.format == "markdown")
        print_table(results, settings);
    return print_results(results, settings.common, {.rules = rules_of(settings.options.budgets)});
}

} // namespace

Command audit_command() {
    return {"audit",
            "Show where the bytes go: on disk, on the wire and on each engine's GPU",
            {"hero.glb", "avatars/ --max-gpu 8MB --quick"},
            "engine quick html format",
            flags_of<AuditSettings>,
            run_audit};
}

} // namespace morphkit::cli
