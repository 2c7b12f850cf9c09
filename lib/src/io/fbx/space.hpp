#pragma once

#include "io/fbx/document.hpp"

namespace morphkit::fbx {

/// The way from a file's units and axes to metres with +Y up. Lengths are scaled wherever they occur, so no
/// node carries the unit; only the roots take the turn of the axes.
struct Space {
    double scale = 1;         ///< For vertices, and for translations below a root.
    double root_scale = 1;    ///< A scale that the roots had, which `scale` now holds in their place.
    bool is_mirrored = false; ///< A left-handed file has x negated throughout.
    Quat root_rotation;

    Mat4 matrix() const;
    /// A node's world matrix in the file, as the asset has it.
    Mat4 world(const Mat4& in_file) const;
    Transform local(Transform transform, bool is_root) const;

    /// The reverse of `local`.
    Transform in_file(Transform transform, bool is_root) const;
};

/// Fills in `settings`, with the unit of the options if they have one, and `do_roots_undo_unit`.
void keep_settings(const Document& document, const ReadOptions& options, SourceFile& source);

/// Centimetres with +Y up, where the settings do not say.
Space space_of(const SourceFile& source);

} // namespace morphkit::fbx
