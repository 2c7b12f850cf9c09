#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace morphkit {

// Both take and give values from 0 to 1.

inline float linear_of_srgb(float value) {
    value = std::clamp(value, 0.0F, 1.0F);
    return value <= 0.04045F ? value / 12.92F : static_cast<float>(std::pow((value + 0.055) / 1.055, 2.4));
}

inline float srgb_of_linear(float value) {
    value = std::clamp(value, 0.0F, 1.0F);
    return value <= 0.0031308F ? value * 12.92F
                               : static_cast<float>(1.055 * std::pow(value, 1 / 2.4) - 0.055);
}

/// Other formats store vertex colours as sRGB, and glTF as linear light. Alpha is linear in all.
inline void make_linear(std::span<float> rgba) {
    for (std::size_t i = 0; i < rgba.size(); ++i)
        if (i % 4 != 3) rgba[i] = linear_of_srgb(rgba[i]);
}

} // namespace morphkit
