#include <algorithm>

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "morphkit/validate.hpp"

namespace morphkit {

std::string_view name_of(Severity severity) {
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "info";
}

std::string tally_of(std::span<const Finding> findings) {
    std::vector<std::string> counts;
    for (const Severity severity : {Severity::error, Severity::warning})
        if (const auto count = std::ranges::count(findings, severity, &Finding::severity); count > 0)
            counts.push_back(counted(count, name_of(severity)));
    if (counts.empty()) counts.emplace_back("no errors or warnings");
    if (const auto known = std::ranges::count(findings, true, &Finding::is_in_baseline); known > 0)
        counts.push_back(fmt::format("{} in the baseline", known));
    return joined(counts);
}

bool has_any(std::span<const Finding> findings, Severity at_least) {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
        return finding.severity >= at_least && !finding.is_in_baseline;
    });
}

} // namespace morphkit
