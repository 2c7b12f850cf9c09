#include "report/findings_markdown.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "io/gltf/uri.hpp"
#include "report/findings.hpp"
#include "report/table.hpp"

namespace morphkit {
namespace {

/// A comment holds 65,536 characters.
constexpr std::size_t most_markdown_bytes = 60'000;
constexpr std::size_t most_of_one_rule = 4;

std::string picture_link(const std::string& path) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(path, '/'))
        parts.push_back(gltf::percent_encoded(std::string(part)));
    return path.empty() ? "" : fmt::format(" [Picture]({})", joined(parts, "/"));
}

std::string rig_section(const RigSummary& rig) {
    std::string text = fmt::format("\n### {}\n\n**{}**\n", markdown_escaped(rig.path),
                                   markdown_escaped(rig.verdict)),
                rows;
    std::map<std::string, std::size_t> counts;
    std::vector<std::string> missing;
    for (std::size_t f = 0; f < rig.findings.size(); ++f) {
        const Finding& finding = rig.findings[f];
        if (finding.severity != Severity::info && finding.rule == "names/missing") {
            if (!finding.shape.empty() && std::ranges::count(missing, finding.shape) == 0)
                missing.push_back(finding.shape);
            std::ranges::copy(finding.other_shapes, std::back_inserter(missing));
            if (!finding.shape.empty()) continue;
        }
        if (finding.severity == Severity::info || ++counts[finding.rule] > most_of_one_rule) continue;
        rows += fmt::format("| {} | `{}` | {}{} | {} |\n", name_of(finding.severity), finding.rule,
                            markdown_escaped(finding.message),
                            rig.pictures.empty() ? "" : picture_link(rig.pictures[f]),
                            markdown_escaped(finding.remedy));
    }
    for (const auto& [rule, count] : counts)
        if (count > most_of_one_rule)
            rows += fmt::format("| | `{}` | and {} more | |\n", rule, count - most_of_one_rule);
    if (!missing.empty())
        text += fmt::format("\nAdd these shapes (`names/missing`): {}.\n", markdown_escaped(joined(missing)));
    if (!rows.empty()) text += "\n| Severity | Rule | Finding | Remedy |\n|---|---|---|---|\n" + rows;
    if (const std::vector<std::string> advice = advice_of(rig.findings); !advice.empty())
        text += fmt::format("\nFor the receiver: {}\n", markdown_escaped(joined(advice, " ")));
    return text;
}

} // namespace

std::string findings_markdown(std::string_view totals, std::span<const RigSummary> rigs) {
    std::string text = fmt::format("## morphkit validate\n\n{}\n", totals);
    std::size_t unlisted = 0;
    for (const bool has_passed : {false, true})
        for (const RigSummary& rig : rigs) {
            if (rig.has_passed != has_passed) continue;
            const std::string section = rig_section(rig);
            if (text.size() + section.size() > most_markdown_bytes)
                ++unlisted;
            else
                text += section;
        }
    return unlisted == 0 ? text
                         : text + fmt::format("\nThere is no room for {} more.\n", counted(unlisted, "rig"));
}

} // namespace morphkit
