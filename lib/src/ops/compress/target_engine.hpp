#pragma once

#include "io/gltf/plan.hpp"
#include "morphkit/compress.hpp"

namespace morphkit {

/// The options, narrowed to what their engine allows.
struct EncodingOptions : CompressOptions {
    gltf::ViewlessAccessors viewless = gltf::ViewlessAccessors::any;
    bool floats_only = false;
    bool scales_skinned_nodes = false; ///< A step in the bind matrices goes into the mesh's node as well.
};

/// Throws `Error` for a codec that the engine does not load.
EncodingOptions for_engine(const CompressOptions& options);

} // namespace morphkit
