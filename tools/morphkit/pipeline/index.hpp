#pragma once

#include "pipeline/results.hpp"

namespace morphkit::cli {

/// Writes the index of the plan's pages, and removes those pages that the last index listed and no rig now
/// has.
void write_index(const Invocation& invocation, const RunPlan& plan, std::span<const FileResult> results);

} // namespace morphkit::cli
