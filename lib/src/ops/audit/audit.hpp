#pragma once

#include <map>

#include "io/morph_memory.hpp"
#include "morphkit/audit.hpp"
#include "ops/audit/volume.hpp"

namespace morphkit {

/// The morph layouts of a rig as its file has them.
std::vector<MorphLayout> delivered_layouts(const Loaded& loaded, const fs::path& path);

std::uint64_t source_bytes(const Loaded& loaded);

} // namespace morphkit
