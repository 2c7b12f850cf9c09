#pragma once

#include "pipeline/results.hpp"

namespace morphkit::cli {

/// Writes a rule for each result that has an output, in the form that Make and Ninja read. Each source also
/// gets an empty rule, so that Make goes on when one is deleted. A source whose name one of them would take
/// for syntax is listed by way of a link in the folder "PATH.links". Throws `Error`.
void write_depfile(const fs::path& path, std::span<const FileResult> results);

} // namespace morphkit::cli
