#include "audit/budgets.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "pages.hpp"
#include "report/audit_report.hpp"
#include "report/findings.hpp"
#include "terminal.hpp"
#include "validation.hpp"

namespace morphkit::cli {
namespace {

struct AuditSettings {
    std::vector<fs::path> inputs;
    AuditOptions options;
    Budgets budgets;
    bool verbose = false;
    fs::path html;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.paths("INPUT", inputs, "Rig files, shape folders, trees of them, or globs");
        flags.toggle("-v,--verbose", verbose, "List every shape");
        flags.toggle("--quick", options.quick, "Leave out Brotli sizes and advice");
        std::vector<std::pair<std::string, const Engine*>> choices;
        for (const Engine& engine : engines()) choices.emplace_back(engine.id, &engine);
        flags.choice("--engine", options.engine, choices, "For budgets, waste and advice (default: three)");
        flags.count("--max-texture-size", options.max_texture_size,
                    "The GPU's widest texture (default: 16384)");
        Pages::declare(flags, html);
        flags.group("Budgets");
        flags.size("--max-file", budgets.file_bytes, "Exit 1 if the file is larger");
        flags.size("--max-gpu", budgets.gpu_bytes, "Exit 1 if morph data takes more GPU memory");
        flags.count("--max-targets", budgets.targets, "Exit 1 if a mesh has more targets");
        std::vector<std::string> formats{"csv", "markdown"};
        formats.insert(formats.end(), ci_formats.begin(), ci_formats.end());
        common.declare(flags, formats);
    }
};

std::vector<RuleText> rules_of(const Budgets& budgets) {
    std::vector<RuleText> rules;
    if (budgets.file_bytes)
        rules.push_back({"budget/file", "The file is within --max-file",
                         "It counts the files that the input refers to."});
    if (budgets.gpu_bytes)
        rules.push_back({"budget/gpu", "Morph memory is within --max-gpu",
                         "It is that of the engine chosen with --engine."});
    if (budgets.targets)
        rules.push_back({"budget/targets", "No mesh has more than --max-targets",
                         "Engines limit the targets of one mesh."});
    return rules;
}

int run_audit(const Invocation& invocation) {
    const auto settings = settings_of<AuditSettings>(invocation);
    const std::vector<fs::path> rigs = rigs_named(settings.inputs, settings.common);
    const std::string& format = settings.common.format;
    FindingsReport report{std::vector<FileFindings>(rigs.size()), rules_of(settings.budgets)};
    Table table(rigs.size());
    Pages pages(settings.html, rigs);
    const std::vector<FileResult> results = attempt_each(rigs, settings.common, [&](const fs::path& path) {
        const auto own = settings_near<AuditSettings>(invocation, path);
        if (own.options.max_texture_size == 0) fail("--max-texture-size must be above zero");
        const Loaded loaded = load(path, own.common);
        const Audit audited = audit(loaded, path, own.common.read, own.options);
        const std::size_t index = &path - rigs.data();
        const std::vector<Finding>& findings = report.files[index].findings =
            check_budgets(audited, own.budgets, *own.options.engine);
        table[index] = audit_row(audited, path, *settings.options.engine, format != "csv");
        if (pages.is_wanted()) {
            const ValidateOptions options = configured_validation(invocation, path);
            std::vector<Finding> shown = validate(loaded.asset, options).findings;
            shown.insert(shown.begin(), findings.begin(), findings.end());
            pages.write(path, loaded, own.common.read, options.anatomy, shown);
        }
        FileResult result{.exit_code = has_any(findings, Severity::error) ? exit_findings : exit_done};
        result.text = (own.common.quiet ? "" : audit_text(audited, path, *own.options.engine, own.verbose)) +
                      coloured_findings(path, findings);
        result.json = audit_json(audited);
        result.json.update({{"findings", findings_json(findings)}, {"notes", notes_json(loaded.notes)}});
        return result;
    });
    pages.write_index(results);
    if (format == "csv" || format == "markdown") {
        std::vector<std::string> headings = audit_headings(*settings.options.engine);
        for (std::size_t i = 0; i < rigs.size(); ++i) {
            std::vector<std::string> faults;
            if (!results[i].error.empty()) faults.emplace_back("failed");
            for (const Finding& finding : report.files[i].findings) faults.push_back(finding.rule);
            table[i].resize(headings.size());
            table[i][0] = rigs[i].string();
            table[i].push_back(faults.empty() ? "ok" : joined(faults, " "));
        }
        headings.emplace_back("status");
        table.insert(table.begin(), headings);
        print_result(format == "csv" ? table_csv(table) : table_markdown(table));
        for (std::size_t i = 0; i < rigs.size(); ++i)
            for (const Finding& finding : report.files[i].findings)
                print_remark(fmt::format("{}: {}: {}", rigs[i].string(), finding.rule, finding.message));
    }
    return print_findings(results, std::move(report), settings.common);
}

} // namespace

Command audit_command() {
    return {"audit", "Show where the bytes go: on disk, on the wire and on each engine's GPU",
            "morphkit audit hero.glb\n  morphkit audit avatars/ --max-gpu 8MB --quick",
            flags_of<AuditSettings>, run_audit};
}

} // namespace morphkit::cli
