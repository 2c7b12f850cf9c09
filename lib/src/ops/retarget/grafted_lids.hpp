#pragma once

#include "face/donor_shapes.hpp"

// Lids that `complete_head` made know how they move. A donor only says how far.
namespace morphkit {

/// In face space.
struct LidMotion {
    Vec3 closing;      ///< Shuts the eye.
    Vec3 lifting;      ///< Raises the lid's edge by the height of the opening.
    float freedom = 0; ///< Its share of the motion that the donor's skin gives it.
    bool is_upper = false;
};

struct GraftedLidVertex {
    int mesh = none;
    std::uint32_t vertex_set = 0, index = 0;
    std::size_t eye = 0; ///< 0 for the left.
    LidMotion motion;    ///< In world space.
};

/// Moves the lids in `posed` as far as `shape` moves the donor's.
void move_grafted_lids(std::span<const GraftedLidVertex> lids, const FlatRig& rig, const Anatomy& head,
                       const Anatomy& donor, const DonorShape& shape, std::vector<Vec3>& posed);

} // namespace morphkit
