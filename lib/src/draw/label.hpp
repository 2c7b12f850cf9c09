#pragma once

#include <array>
#include <string_view>

#include "io/images/png.hpp"

namespace morphkit {

/// A TrueType font with kana, kanji, Greek and Cyrillic. Empty in a build without one.
extern const std::string_view label_font;

struct LabelBox {
    std::uint32_t left = 0, top = 0, width = 0, height = 0;
};

/// Centres one line of text in a box that lies inside the bitmap. Long text is narrowed, then loses its
/// middle. A character that is neither ASCII nor in `label_font` shows as a question mark.
void draw_label(Bitmap& bitmap, const LabelBox& box, std::string_view text, std::array<std::uint8_t, 3> ink);

} // namespace morphkit
