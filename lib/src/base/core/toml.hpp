#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/core/files.hpp"

namespace morphkit {

/// The file's tables as JSON, less `version`. Throws `Error` for bad syntax or another version.
nlohmann::json read_versioned_toml(const fs::path& path, int version);

} // namespace morphkit
