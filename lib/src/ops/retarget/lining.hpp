#pragma once

#include "ops/retarget/correspondence.hpp"

namespace morphkit {

/// What the unmatched skin inside the mouth is.
struct Lining {
    /// A vertex inside a lip or cheek, and the outer skin on the other side of the flesh.
    struct Backing {
        std::uint32_t vertex = 0;
        SurfacePoint outer;
        float share = 0; ///< Of that skin's motion, which is less where the flesh is thick.
    };

    std::vector<Backing> backings;
    /// For each vertex, whether it is of teeth, gums or a tongue that are one surface with the skin.
    std::vector<bool> is_bony;
};

Lining find_lining(const Anatomy& head, const Places& places);

} // namespace morphkit
