#pragma once

#include <string>
#include <string_view>

#include "base/core/files.hpp"

namespace morphkit::gltf {

bool is_data_uri(std::string_view uri);
Bytes decode_data_uri(std::string_view uri);

/// Whether the URI has a scheme or a host, as "https://..." has.
bool is_remote_uri(std::string_view uri);

/// The file that a URI in `gltf_path` names. Throws `Error` unless it lies in that folder or under `root`.
fs::path resolve_uri(std::string_view uri, const fs::path& gltf_path, const fs::path& root);

std::string percent_encoded(std::string_view name);

} // namespace morphkit::gltf
