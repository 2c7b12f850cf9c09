#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "morphkit/math.hpp"

namespace morphkit {

/// World-space places by name, such as "chin".
using Landmarks = std::map<std::string, Vec3>;

/// The file is JSON: {"version": 1, "landmarks": {"chin": [x, y, z], ...}}, in metres.
/// Throws `Error`, which names the file.
Landmarks read_landmarks(const std::filesystem::path& path);

/// The content of such a file.
std::string landmarks_text(const Landmarks& landmarks);

} // namespace morphkit
