#pragma once

#include <vector>

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// The OBJ and PLY files directly in a folder, sorted by name.
std::vector<fs::path> mesh_files_in(const fs::path& folder);

/// Whether `path` is a folder of two or more OBJ or PLY files, of which `neutral` or its name marks one
/// as the neutral. Any other folder is a tree of separate inputs.
bool is_shape_folder(const fs::path& path, const fs::path& neutral = {});

struct ShapeFiles {
    fs::path neutral;
    std::vector<fs::path> shapes;
};

/// The files that `read_shape_folder` would read. Throws `Error`.
ShapeFiles shape_files(const fs::path& folder, const ReadOptions& options, std::vector<Note>& notes);

/// One rig: the neutral mesh, and a shape for each other file, named after it. Throws `Error`.
Loaded read_shape_folder(const fs::path& folder, const ReadOptions& options);

} // namespace morphkit
