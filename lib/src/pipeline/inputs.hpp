#pragma once

#include "pipeline/discovery.hpp"

namespace morphkit {

/// The rigs that files, folders and globs name, each once, for a command that writes no rig. In a glob, `*`
/// and `?` stay within one name and `**` stands for any number of folders. A file that does not exist is
/// listed, to fail when it is read. Throws `Error` for a folder or a glob that yields no rig.
FoundRigs find_inputs(std::span<const fs::path> inputs, const fs::path& neutral = {});

/// The inputs, with each glob replaced by what it matches. Throws `Error` for one that matches nothing.
std::vector<fs::path> expand_globs(std::span<const fs::path> inputs);

} // namespace morphkit
