#pragma once

#include <map>

#include "morphkit/audit.hpp"
#include "ops/audit/morph_memory.hpp"
#include "ops/audit/volume.hpp"

namespace morphkit {

/// The morph layouts of a rig as its file has them.
std::vector<MorphLayout> delivered_layouts(const Loaded& loaded, const fs::path& path);

std::uint64_t source_bytes(const Loaded& loaded);
std::string_view name_of(DataKind kind);

} // namespace morphkit
