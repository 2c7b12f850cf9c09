#pragma once

#include "core/files.hpp"
#include "morphkit/retarget.hpp"

namespace morphkit {

/// Transfers the shapes of the shape folder `donor` to `head`, a binary PLY file with the same vertex order,
/// and writes them to the folder `output` as copies of that file. It holds one shape at a time and makes no
/// corrections. The result has no asset; if it has no shapes either, its reason says why. Throws `Error`.
Retargeted stream_shapes(const fs::path& donor, const fs::path& head, const fs::path& output,
                         const ReadOptions& read, const RetargetOptions& options);

/// The least that the shapes of `donor` would take in a GLB of `head`, counted without loading the rig, and
/// only until it passes `limit_bytes`. Zero unless `stream_shapes` could take the two and they may pass it.
std::uint64_t streamed_shape_bytes(const fs::path& donor, const fs::path& head, const ReadOptions& read,
                                   const RetargetOptions& options, std::uint64_t limit_bytes);

} // namespace morphkit
