#pragma once

#include <optional>

#include "animate/edit_take.hpp"
#include "core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

inline constexpr int mapping_version = 1;

/// Reads a TOML file of mapping rules. Throws `Error`.
std::vector<MappingRule> read_mapping(const fs::path& path);

struct LoadedTakes {
    std::vector<Take> takes;
    std::vector<Note> notes;
    std::vector<fs::path> sources;
};

/// The take in a file, or one for each clip of a rig, with the edits made. Throws `Error`.
LoadedTakes load_takes(const fs::path& path, std::optional<double> fps, const ReadOptions& read,
                       const TakeEdits& edits);

} // namespace morphkit
