#pragma once

#include <nlohmann/json_fwd.hpp>

#include "ops/audit/audit.hpp"
#include "report/table.hpp"

namespace morphkit {

/// Lists only the heaviest shapes unless `lists_all_shapes`.
std::string audit_text(const Audit& audit, const fs::path& path, const Engine& engine, bool lists_all_shapes);

nlohmann::json audit_json(const Audit& audit);

/// For a table with a row for each file. Sizes are plain numbers unless `is_for_people`.
std::vector<std::string> audit_headings(const Engine& engine);
std::vector<std::string> audit_row(const Audit& audit, const fs::path& path, const Engine& engine,
                                   bool is_for_people);

} // namespace morphkit
