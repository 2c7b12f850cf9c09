#pragma once

#include <nlohmann/json_fwd.hpp>

#include "ops/validate/rule.hpp"

// The table of rules, for people and for programs.
namespace morphkit {

/// One line for each.
std::string rules_list(std::span<const Rule* const> rules);

std::string rule_explanation(const Rule& rule);

/// The page docs/rules.md.
std::string rules_markdown(std::span<const Rule* const> rules);

nlohmann::json rules_json(std::span<const Rule* const> rules);

} // namespace morphkit
