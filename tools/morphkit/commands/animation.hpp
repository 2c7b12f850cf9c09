#pragma once

#include "morphkit/animate.hpp"
#include "pipeline/runner.hpp"

// What `animate` and `solve` share: where takes go, and how finely.
namespace morphkit::cli {

void declare_animation(Flags& flags, std::optional<double>& max_error_mm, std::string_view usual_mm,
                       CommonSettings& common);

/// Writes the takes as clips of the rig, or the one take as CSV, and says what drives what.
FileResult save_takes(Job& job, Asset asset, const std::vector<Take>& takes, AnimateOptions options);

} // namespace morphkit::cli
