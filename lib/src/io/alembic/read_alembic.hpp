#pragma once

#include <functional>

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

// The polygon meshes of an Ogawa Alembic file, one after another and in world space. These throw `Error`.
namespace morphkit {

/// Its first frame.
Loaded read_alembic(ByteView bytes, const fs::path& path, const ReadOptions& options);

struct AlembicCache {
    std::vector<double> times;
    std::function<std::vector<Vec3>(std::size_t)> frame; ///< Reads from the file, on any thread.
};

AlembicCache open_alembic(const fs::path& path, const Limits& limits);

} // namespace morphkit
