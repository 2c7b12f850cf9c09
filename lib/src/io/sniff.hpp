#pragma once

#include "base/core/files.hpp"

namespace morphkit {

enum class FileFormat { gltf, fbx, obj, houdini, alembic, other };

/// Throws `Error` for an empty file, a Git LFS pointer or an HTML error page.
void refuse_stand_ins(std::string_view content);

/// Tells formats apart by content first and extension second. Throws `Error`, saying what the file is,
/// for one that is known to be no rig or to be a format that morphkit does not read.
FileFormat sniff_format(ByteView bytes, const fs::path& path);

} // namespace morphkit
