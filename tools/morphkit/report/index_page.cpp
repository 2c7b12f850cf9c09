#include "report/index_page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "io/gltf/uri.hpp"
#include "ops/preview/page.hpp"
#include "report/findings.hpp"

namespace morphkit {
namespace {

std::string link_to(const std::string& file_name) {
    return fmt::format("<a href=\"{}\">", gltf::percent_encoded(file_name));
}

/// The first of each rule, so that fifty of one kind do not hide the others.
std::string worst_findings(std::span<const Finding> findings) {
    constexpr std::size_t most_listed = 3;
    std::vector<std::string> rules;
    std::string items;
    std::size_t unlisted = 0;
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::info) continue;
        if (rules.size() == most_listed || std::ranges::find(rules, finding.rule) != rules.end()) {
            ++unlisted;
            continue;
        }
        rules.push_back(finding.rule);
        items += fmt::format("<li><b class=\"{}\">{}</b> {}</li>", name_of(finding.severity),
                             xml_escaped(finding.rule), xml_escaped(finding.message));
    }
    if (unlisted > 0) items += fmt::format("<li class=\"info\">and {} more</li>", unlisted);
    return items.empty() ? "" : "<ul>" + items + "</ul>";
}

std::string index_row(const IndexEntry& entry) {
    const std::string title = xml_escaped(entry.title);
    return fmt::format("<li>{}<div><h2>{}</h2><p class=\"verdict {}\">{}</p>{}</div></li>\n",
                       entry.thumbnail.empty()
                           ? "<span></span>"
                           : fmt::format(R"(<img alt="" src="data:image/jpeg;base64,{}">)", entry.thumbnail),
                       entry.file_name.empty() ? title : link_to(entry.file_name) + title + "</a>",
                       entry.outcome == IndexEntry::Outcome::passed ? "passed" : "error",
                       (entry.outcome == IndexEntry::Outcome::failed ? "failed: " : "") +
                           xml_escaped(entry.verdict),
                       worst_findings(entry.findings));
}

} // namespace

std::string index_page(std::string_view heading, std::span<const IndexEntry> entries) {
    using enum IndexEntry::Outcome;
    const auto count = [&](IndexEntry::Outcome outcome) {
        return std::ranges::count(entries, outcome, &IndexEntry::outcome);
    };
    std::string rows;
    for (const IndexEntry::Outcome outcome : {failed, rejected, passed})
        for (const IndexEntry& entry : entries)
            if (entry.outcome == outcome) rows += index_row(entry);
    // The totals use the word of the verdicts below them.
    const bool is_judged = std::ranges::any_of(entries, [](const IndexEntry& entry) {
        return entry.verdict.starts_with("accepted") || entry.verdict.starts_with("rejected");
    });
    return page_head() +
           fmt::format("<body>\n<main id=\"index\">\n<h1>{}</h1>\n<p id=\"totals\">{}: {} {}, {} "
                       "rejected, {} failed</p>\n<ol>\n{}</ol>\n</main>\n</body>\n</html>\n",
                       xml_escaped(heading), counted(entries.size(), "rig"), count(passed),
                       is_judged ? "accepted" : "passed", count(rejected), count(failed), rows);
}

bool index_lists(std::string_view index, const std::string& file_name) {
    return index.find(" id=\"index\">") != std::string_view::npos &&
           index.find(link_to(file_name)) != std::string_view::npos;
}

} // namespace morphkit
