#pragma once

#include <nlohmann/json_fwd.hpp>

#include "morphkit/engines.hpp"

namespace morphkit {

/// One sentence, with no line break: the extensions that a loader needs, and the engines that play the file.
std::string loader_summary(const LoaderSupport& support);

/// A line for each obstacle, with the engines that it stops.
std::string obstacle_lines(const LoaderSupport& support);

/// Adds "required_extensions" and "loaders".
void add_loader_json(const LoaderSupport& support, nlohmann::json& json);

} // namespace morphkit
