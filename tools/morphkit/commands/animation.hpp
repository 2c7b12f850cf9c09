#pragma once

#include "morphkit/animate.hpp"
#include "pipeline/runner.hpp"

// What `animate` and `solve` share: where takes go, and how finely.
namespace morphkit::cli {

void declare_animation(Flags& flags, AnimateOptions& options, CommonSettings& common);

/// Writes the takes as clips of the rig, or the one take as CSV, and says what drives what.
FileResult save_takes(Job& job, Asset asset, const std::vector<Take>& takes, AnimateOptions options);

} // namespace morphkit::cli
