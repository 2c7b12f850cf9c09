#pragma once

#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

enum class MorphNormals { keep, recompute, remove };

struct ConvertOptions {
    MorphNormals morph_normals = MorphNormals::keep;
    bool drop_in_betweens = false;
    bool rename_to_arkit = false;
    /// Unless empty, only these shapes stay: globs, or groups such as "arkit52" and "speech".
    std::vector<std::string> shapes;
    FaceHints hints;
};

/// The changes that a conversion may make to a rig between reading and writing it. Returns what it did.
std::vector<Note> apply_conversion(Asset& asset, const ConvertOptions& options);

} // namespace morphkit
