#pragma once

#include "base/geometry/smooth_field.hpp"
#include "face/deform/surface_binding.hpp"
#include "face/trace/skin.hpp"

namespace morphkit {

/// Carries attachments on the skin. Places are in the face space of `face`, which must outlive this.
class AttachmentMotion {
public:
    AttachmentMotion(const FlatRig& rig, const Anatomy& face);

    /// Moves each attached vertex from its place in `before` as the skin under it has moved since.
    /// Those for which `is_placed` is false start from rest.
    void carry(std::span<const Vec3> before, const std::vector<bool>& is_placed,
               std::vector<Vec3>& posed) const;

    /// Only for a pose that is meant to be seen, which mouthClose alone is not.
    void keep_out_of_skin(std::vector<Vec3>& posed) const;

private:
    struct Seat {
        BoundVertex binding;
        int eye = none;          ///< For a lash, which swings around the eyeball with its lid.
        bool is_outside = false; ///< Whether it stands clear of the skin at rest, and so must stay.
    };

    const Anatomy* face_;
    std::vector<Seat> seats_;
    std::vector<std::uint32_t> outer_skin_;
    std::optional<SmoothField> evening_; ///< Over beards and films, which bridge skin that parts.
};

} // namespace morphkit
