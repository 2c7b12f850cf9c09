#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// One text layer, with UsdSkel and UsdPreviewSurface. A .usdz holds its textures, and a .usda has them in a
/// folder beside it.
Encoded encode_usd(const Asset& given, const fs::path& path, const WriteOptions& options);

} // namespace morphkit
