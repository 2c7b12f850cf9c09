#pragma once

#include "face/face.hpp"

namespace morphkit {

/// One slider of the donor, under the name that it will have on the head.
struct DonorShape {
    std::string name;
    const StandardShape* standard = nullptr;
    Shape deltas;                             ///< World space, over the donor's flat rig.
    std::vector<std::pair<int, int>> targets; ///< The meshes and targets that it is made of.
    bool is_frame = false;                    ///< A whole pose, from a point cache.

    bool is(std::string_view prefix) const {
        return standard != nullptr && standard->name.starts_with(prefix);
    }
};

/// The standard shapes in their order, then the others. Identity shapes and in-betweens are left out.
std::vector<DonorShape> donor_shapes(const Face& face);

/// Null if there is none of that standard name.
const DonorShape* find_shape(std::span<const DonorShape> shapes, std::string_view name);

} // namespace morphkit
