#pragma once

#include "base/core/json.hpp"
#include "io/takes/read_take.hpp"

// What the lip sync tools of 2D animation write. Each is absent for a file of another kind, and throws
// `Error` for a broken one of its own.
namespace morphkit {

/// Moho's switch data, which does not state its `fps`, Papagayo's project, and Rhubarb's XML.
std::optional<LoadedTake> parse_cartoon_text(std::string_view text, std::optional<double> fps);

/// Papagayo-NG's project.
std::optional<LoadedTake> parse_papagayo_json(const Json& root);

} // namespace morphkit
