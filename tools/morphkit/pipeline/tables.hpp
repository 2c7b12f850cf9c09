#pragma once

#include <nlohmann/json_fwd.hpp>

#include "morphkit/fix.hpp"

// The tables of morphkit.toml that no flag can give. Each reader throws `Error`.
namespace morphkit::cli {

void read_aliases(const nlohmann::json& table, FaceHints& hints);
void read_anatomy(const nlohmann::json& table, FaceHints& hints);
void read_rules(const nlohmann::json& table, ValidateOptions& options);
void read_profiles(const nlohmann::json& table, ValidateOptions& options);
VisemeRecipe read_viseme_recipe(const nlohmann::json& table);

inline const std::vector<std::pair<std::string, Severity>> severities{
    {"error", Severity::error}, {"warning", Severity::warning}, {"info", Severity::info}};

} // namespace morphkit::cli
