#pragma once

#include <filesystem>
#include <string>

#include "morphkit/hints.hpp"

namespace morphkit {

/// The file is JSON: {"version": 1, "landmarks": {"chin": [x, y, z], ...}}, in metres.
/// Throws `Error`, which names the file.
Landmarks read_landmarks(const std::filesystem::path& path);

/// The content of such a file.
std::string landmarks_text(const Landmarks& landmarks);

} // namespace morphkit
