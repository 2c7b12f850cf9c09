#pragma once

#include "formats/gltf/plan.hpp"

namespace morphkit {

/// The content of a GLB file.
Bytes encode_glb(const Asset& asset, const gltf::EncodingPlan& plan);
Bytes encode_glb(const Asset& asset);

/// The files that `save_glb` makes for `path`: itself, and beside a .gltf its .bin.
/// Throws `Error` unless the extension is .glb, .vrm or .gltf.
std::vector<fs::path> gltf_output_files(const fs::path& path);

/// Saves what `encode_glb` returned in the container that the extension asks for.
void save_glb(ByteView glb, const fs::path& path);

} // namespace morphkit
