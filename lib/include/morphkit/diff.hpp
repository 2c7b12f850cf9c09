#pragma once

#include "morphkit/hints.hpp"
#include "morphkit/picture.hpp"

namespace morphkit {

struct Distances {
    double max_mm = 0;
    double mean_mm = 0;
};

struct ShapeChange {
    enum class Status { same, changed, renamed, added, removed };
    std::string name;
    std::string old_name; ///< The same, unless it was renamed.
    Status status = Status::same;
    bool is_changed = false; ///< A renamed shape may be changed too.
    /// Between the two poses at weight 1, over the vertices that either moves. For a shape that only one
    /// rig has, how far it moves them.
    Distances distances;
};

/// Something beside the shapes that is not as it was.
struct OtherChange {
    enum class Kind { material, texture, clip, joint, uvs, normals, weights };
    Kind kind = Kind::material;
    std::string
        name; ///< For a texture, the material's name and its slot. For UVs, normals and weights, the mesh's.
    std::string what; ///< Such as "added", or "1024x1024 became 512x512; 31.2 dB".
};

struct DiffOptions {
    double tolerance_mm = 0; ///< A shape that is off by no more, or only by rounding, is the same.
    std::optional<PictureOptions> picture;
    FaceHints hints;
};

struct Diff {
    Distances neutral;
    std::vector<ShapeChange> shapes; ///< Those of the earlier rig in order, then the added ones.
    double max_mm = 0;               ///< Over the neutral and the shapes that both have.
    /// No vertex is further off than the tolerance, no shape was removed or renamed, and the skeleton, skin
    /// weights, UVs and normals are as they were.
    bool is_within_tolerance = true;
    std::size_t triangles_before = 0, triangles_after = 0;
    std::vector<std::string> removed_clips, added_clips;
    Picture picture; ///< If asked for: the most changed shapes, side by side and as heat.
    std::vector<OtherChange> other_changes; ///< Materials, textures and clips have no part in the tolerance.
};

/// Pairs vertices by place and motion, whatever their order. Throws `Error` if only one rig draws something.
Diff diff(const Asset& before, const Asset& after, const DiffOptions& options = {});

} // namespace morphkit
