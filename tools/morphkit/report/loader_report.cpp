#include "report/loader_report.hpp"

#include <map>

#include <fmt/format.h>

#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "model/rig/extensions.hpp"
#include <algorithm>

namespace morphkit {

std::string loader_summary(const LoaderSupport& support) {
    std::vector<std::string> players;
    for (const LoaderVerdict& verdict : support.verdicts)
        if (verdict.obstacles.empty()) players.push_back(verdict.engine);
    return printable(fmt::format(
        "needs {}; plays in {}{}{}",
        support.required_extensions.empty() ? "no extension" : joined(support.required_extensions),
        players.size() == support.verdicts.size() ? "every engine"
        : players.empty()                         ? "no known engine"
                                                  : joined(players),
        support.unjudged_extensions.empty() ? "" : ", where they read " + joined(support.unjudged_extensions),
        std::ranges::count(support.required_extensions, morphkit_predictive) > 0
            ? ", with the plug-in of morphkit's web package"
            : ""));
}

std::string obstacle_lines(const LoaderSupport& support) {
    std::map<std::string, std::vector<std::string>> stopped;
    for (const LoaderVerdict& verdict : support.verdicts)
        for (const std::string& obstacle : verdict.obstacles) stopped[obstacle].push_back(verdict.engine);
    std::string text;
    for (const auto& [obstacle, engines] : stopped)
        text += fmt::format("    not in {}: {}\n", joined(engines), obstacle);
    return text;
}

void add_loader_json(const LoaderSupport& support, Json& json) {
    json["required_extensions"] = support.required_extensions;
    json["loaders"] = Json::object();
    for (const LoaderVerdict& verdict : support.verdicts)
        json["loaders"][verdict.engine] = {{"plays", verdict.obstacles.empty()},
                                           {"obstacles", verdict.obstacles}};
}

} // namespace morphkit
