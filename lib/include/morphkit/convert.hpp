#pragma once

#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

enum class MorphNormals { keep, recompute, remove };

enum class AlphaMode { opaque, mask, blend };

struct ConvertOptions {
    MorphNormals morph_normals = MorphNormals::keep;
    bool drop_in_betweens = false;
    bool rename_to_arkit = false;
    /// Unless empty, only these shapes stay: globs, or groups such as "arkit52" and "speech".
    std::vector<std::string> shapes;
    FaceHints hints;
    /// For the materials whose names match each glob. One that matches none gets a warning.
    std::vector<std::pair<std::string, AlphaMode>> alpha_modes;
};

/// The changes that a conversion may make to a rig between reading and writing it. Returns what it did.
std::vector<Note> apply_conversion(Asset& asset, const ConvertOptions& options);

} // namespace morphkit
