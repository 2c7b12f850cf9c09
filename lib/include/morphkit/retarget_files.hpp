#pragma once

#include "morphkit/file_set.hpp"
#include "morphkit/point_cache.hpp"
#include "morphkit/retarget.hpp"

// Retargets what may not fit in memory, a shape or a frame at a time.
namespace morphkit {

/// Transfers the shapes of the shape folder `donor` to `head`, a binary PLY file with the same vertex order,
/// and writes them to the folder `output` as copies of that file. It holds one shape at a time and makes no
/// corrections. The result has no asset; if it has no shapes either, its reason says why. Throws `Error`.
Retargeted stream_shapes(FileSet& written, const std::filesystem::path& donor,
                         const std::filesystem::path& head, const std::filesystem::path& output,
                         const ReadOptions& read, const RetargetOptions& options);

/// The least that the shapes of `donor` would take in a GLB of `head`, counted without loading the rig, and
/// only until it passes `limit_bytes`. Zero unless `stream_shapes` could take the two and they may pass it.
std::uint64_t streamed_shape_bytes(const std::filesystem::path& donor, const std::filesystem::path& head,
                                   const ReadOptions& read, const RetargetOptions& options,
                                   std::uint64_t limit_bytes);

struct CacheRetargetOptions {
    RetargetOptions retarget; ///< Its method, corrections, landmarks and hints apply.
    CacheScale scale;
    std::string layer; ///< A clip of the head or the donor, whose shapes are added.
};

/// Plays a cache of the donor on the head, without the rigid motion of the skull, and writes it as a .pc2
/// file or a folder of PLY frames. The result has no asset. If the donor fits poorly, nothing is added to
/// `written` and the reason says why. Throws `Error`.
Retargeted retarget_cache(FileSet& written, const std::filesystem::path& output, Asset donor,
                          const Asset& head, const PointCache& cache,
                          const CacheRetargetOptions& options = {});

} // namespace morphkit
