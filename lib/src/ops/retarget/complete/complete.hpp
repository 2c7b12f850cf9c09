#pragma once

#include "face/trace/skin.hpp"
#include "ops/retarget/grafted_lids.hpp"

namespace morphkit {

struct Completed {
    Asset asset;
    std::vector<std::string> changes;  ///< Such as "added a tongue". With none, the asset is as it came.
    std::string refusal;               ///< Why the head could not be completed. The rest is then void.
    std::array<bool, 2> is_eye_shut{}; ///< Left, then right. Such an eye is left sealed.
    Landmarks marks;                   ///< Of the lids and lips that were grafted.
    std::vector<GraftedLidVertex> lids;
};

/// Grafts lids and lips where they are sealed, and adds the lining, teeth, tongue and eyeballs that the head
/// lacks. `rig` was flattened from `head`, and `face` traced on it.
Completed complete_head(const Asset& head, const FlatRig& rig, const Anatomy& face, bool opens_shut_eyes);

/// Whether the mouth has teeth of its own.
bool has_teeth(const Anatomy& face);

} // namespace morphkit
