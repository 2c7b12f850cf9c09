#include "report/rule_reference.hpp"

#include <fmt/format.h>

#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "report/findings.hpp"
#include "report/flag_names.hpp"
#include "report/table.hpp"

namespace morphkit {
namespace {

std::string limit_text(const Rule& rule) {
    switch (rule.unit) {
    case Rule::Unit::no_limit: return {};
    case Rule::Unit::eye_distances:
        return fmt::format("{} of the eye distance ({:.2g} mm at life size)", rule.limit,
                           rule.limit * life_size_mm);
    case Rule::Unit::ratio: return fmt::format("{}", rule.limit);
    case Rule::Unit::percent: return fmt::format("{}%", rule.limit);
    case Rule::Unit::degrees: return fmt::format("{} degrees", rule.limit);
    }
    return {};
}

std::string body_of(const Rule& rule) {
    const std::string limit = rule.unit == Rule::Unit::no_limit ? "" : " Limit: " + limit_text(rule) + ".";
    return fmt::format(
        "{}\n{}\n{}",
        wrapped(fmt::format("{}. Severity: {}.{}", rule.summary, name_of(rule.severity), limit)),
        wrapped(with_flag_names(rule.explanation)), wrapped(fmt::format("Remedy: {}", rule.remedy)));
}

} // namespace

std::string rules_list(std::span<const Rule* const> rules) {
    std::size_t width = 0;
    for (const Rule* rule : rules) width = std::max(width, rule->id.size());
    std::string text;
    for (const Rule* rule : rules)
        text += fmt::format("{:<{}}  {:<9}{}\n", rule->id, width, name_of(rule->severity), rule->summary);
    return text;
}

std::string rule_explanation(const Rule& rule) {
    return fmt::format("{}\n\n{}", rule.id, body_of(rule));
}

std::string rules_markdown(std::span<const Rule* const> rules) {
    std::string text =
        "# Rules\n\n" +
        wrapped("These are the checks of [`validate`](validate.md). `morphkit rules --format markdown` "
                "writes this page. Default lengths scale with the distance between the eyes. A length that "
                "[you set](validate.md#settings) is in millimetres, and is not scaled.") +
        "\n| Rule | Severity | Fires when |\n|---|---|---|\n";
    for (const Rule* rule : rules) {
        std::string anchor(rule->id);
        std::erase(anchor, '/');
        text += fmt::format("| [`{}`](#{}) | {} | {} |\n", rule->id, anchor, name_of(rule->severity),
                            rule->summary);
    }
    for (const Rule* rule : rules) text += fmt::format("\n## {}\n\n{}", rule->id, body_of(*rule));
    return text;
}

Json rules_json(std::span<const Rule* const> rules) {
    constexpr std::array units{"", "eye distances", "ratio", "%", "degrees"};
    Json list = Json::array();
    for (const Rule* rule : rules) {
        Json& entry = list.emplace_back(Json{{"id", rule->id},
                                             {"severity", name_of(rule->severity)},
                                             {"summary", rule->summary},
                                             {"explanation", with_flag_names(rule->explanation)},
                                             {"remedy", rule->remedy}});
        if (rule->unit != Rule::Unit::no_limit)
            entry.update({{"limit", rule->limit}, {"unit", units[static_cast<std::size_t>(rule->unit)]}});
    }
    return list;
}

} // namespace morphkit
