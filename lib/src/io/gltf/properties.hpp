#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/core/fail.hpp"
#include "morphkit/asset.hpp"

namespace morphkit::gltf {

// glTF's words for the values of `Property` and `Interpolation`, in their order.
inline constexpr std::array<std::string_view, 4> property_names{"translation", "rotation", "scale",
                                                                "weights"};
inline constexpr std::array<std::string_view, 3> interpolation_names{"STEP", "LINEAR", "CUBICSPLINE"};

/// Any other word gives `Property::other`.
inline Property property_named(std::string_view name) {
    return static_cast<Property>(std::ranges::find(property_names, name) - property_names.begin());
}

inline Interpolation interpolation_named(std::string_view name) {
    const auto found = std::ranges::find(interpolation_names, name);
    if (found == interpolation_names.end()) fail("the interpolation \"{}\" is unknown", name);
    return static_cast<Interpolation>(found - interpolation_names.begin());
}

} // namespace morphkit::gltf
