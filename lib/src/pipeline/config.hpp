#pragma once

#include <optional>

#include <nlohmann/json_fwd.hpp>

#include "core/files.hpp"

namespace morphkit {

inline constexpr int config_version = 1;

/// The morphkit.toml in the folder of `input`, or in the nearest folder above it.
std::optional<fs::path> nearest_config(const fs::path& input);

/// The file's tables as JSON, less `version`. Throws `Error` for bad syntax or another version.
nlohmann::json read_versioned_toml(const fs::path& path, int version);
nlohmann::json read_config(const fs::path& path);

} // namespace morphkit
