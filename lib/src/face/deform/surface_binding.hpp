#pragma once

#include "face/anatomy.hpp"
#include "model/rig/flat_rig.hpp"

// Barycentric binding of lashes, brows and beards to the skin.
namespace morphkit {

/// One vertex of an attachment, and the place on the skin that carries it.
struct BoundVertex {
    std::uint32_t vertex = 0;
    SurfacePoint anchor;
    bool is_root = false; ///< Whether it lies on the skin there, rather than standing out from it.
};

/// Each root is bound to the nearest skin. Any other vertex takes the anchor of the root that it grows from,
/// since the tip of an upper lash may well be nearest to the lower lid. Ascending by vertex.
std::vector<BoundVertex> bind_to_skin(const FlatRig& rig, const Anatomy& anatomy,
                                      const Attachment& attachment);

/// `shape` with the bound vertices moved as their anchors move.
Shape with_bound_motion(const Shape& shape, std::span<const BoundVertex> bindings);

} // namespace morphkit
