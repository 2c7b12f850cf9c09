#pragma once

#include "face/anatomy.hpp"
#include "rig/flat_rig.hpp"

// Lashes, brows and beards that ride on the skin.
namespace morphkit {

/// One vertex of an attachment, and the place on the skin that carries it.
struct Rider {
    std::uint32_t vertex = 0;
    SurfacePoint mount;
    bool is_root = false; ///< Whether it lies on the skin there, rather than standing out from it.
};

/// Each root is mounted on the nearest skin. Any other vertex takes the mount of the root that it grows
/// from, since the tip of an upper lash may well be nearest to the lower lid. Ascending by vertex.
std::vector<Rider> mount_on_skin(const FlatRig& rig, const Anatomy& anatomy, const Attachment& attachment);

/// `shape` with the riders moved as their mounts move.
Shape with_riders_carried(const Shape& shape, std::span<const Rider> riders);

} // namespace morphkit
