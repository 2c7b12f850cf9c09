#pragma once

#include "io/gltf/plan.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// The content of a GLB file.
Bytes encode_glb(const Asset& asset, const gltf::EncodingPlan& plan);
Bytes encode_glb(const Asset& asset);

/// A GLB's content as a .gltf file and the .bin beside it.
std::vector<EncodedFile> split_glb(ByteView glb, const fs::path& path);

} // namespace morphkit
