#pragma once

#include <functional>

#include <nlohmann/json_fwd.hpp>

#include "base/core/files.hpp"

namespace morphkit {

/// The file's tables as JSON, less `version`, which is 1 if it is left out. `upgrade` is called for each
/// version from the file's to the one before `newest`. Throws `Error` for bad syntax or an unknown version.
nlohmann::json read_versioned_toml(const fs::path& path, int newest,
                                   const std::function<void(int, nlohmann::json&)>& upgrade = {});

} // namespace morphkit
