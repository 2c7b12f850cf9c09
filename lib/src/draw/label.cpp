#include "draw/label.hpp"

#include <algorithm>
#include <string>

#include <boost/locale/encoding_utf.hpp>
#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#include <stb_truetype.h>

#include "base/core/text.hpp"
#include "morphkit/math.hpp"

namespace morphkit {
namespace {

// A glyph is its character, then strokes parted by spaces. A stroke is a run of points of two digits:
// x from 0 to 4, and y with the baseline at 2, small letters up to 6 and capitals up to 8.
// clang-format off
constexpr std::string_view glyphs[] = {
    "!0804 0202", "\"0806 2826", "#1812 3832 0646 0444", "$4717061535443303 2921", "%0248 0818170708 3343423233",
    "&42161728373604031222 2244", "'0806", "(29070321", ")09272301", "*2723 0644 0446", "+2723 0545", ",131201",
    "-0535", ".0202", "/0139", "0120307183847433212 3614", "1172822 0242", "207183847460242", "307183847463525 354443321203",
    "432380444", "5480805364543321203", "63818070312324344351504", "7084812", "815060718384746351504031232434435",
    "91232434738180706153546", ":0606 0202", ";1616 131201", "<470543", "=0646 0444", ">074503", "?07183847462524 2222",
    "@4212030718384744242646", "A022842 1434", "B02083847463505 3544433202", "C4738180703123243", "D02082847433202",
    "E48080242 0535", "F480802 0535", "G47381807031232434525", "H0802 4842 0545", "I0828 1812 0222", "J3833221203",
    "K0802 4804 1542", "L080242", "M0208244842", "N02084248", "O120307183847433212", "P02083847463505",
    "Q120307183847433212 2441", "R02083847463505 2542", "S473818070615354443321203", "T0848 2822", "U080312324348",
    "V082248", "W0812263248", "X0842 4802", "Y082548 2522", "Z08480242", "[29090121", "\\0931", "]09292101", "^062846",
    "_0141", "`0817", "a16364542 441403123243", "b0802 0516364543321203", "c461605031242", "d4842 4536160503123243",
    "e044445361605031242", "f38281712 0636", "g46413010 4536160503123243", "h0802 0516364542", "i0602 0808",
    "j161100 1818", "k0802 3603 1442", "l080312", "m0602 05162522 25364542", "n0602 0516364542", "o120305163645433212",
    "p0600 0516364543321203", "q4640 4536160503123243", "r0602 051636", "s4616051434433202", "t18132232 0636",
    "u0603123243 4642", "v062246", "w0612253246", "x0642 4602", "y0622 461000", "z06460242", "{29181605141221", "|0901",
    "}09181625141201", "~05163445"};
// clang-format on

constexpr float line_units = 13;  ///< The height of a line, in steps of the glyphs' grid.
constexpr float slimness = 0.85F; ///< The width of a step against its height.
constexpr float least_slimness = 0.58F;
constexpr float letter_gap = 1.9F;
constexpr float space_width = 3;
constexpr float pen_radius = 0.42F;

struct Stroke {
    Vec3 from, to;
    float radius = pen_radius;
};

struct Line {
    std::vector<Stroke> strokes;
    float width = 0;
};

/// Hatches the font's glyph with thin strokes. False if it has none.
bool add_font_glyph(Line& line, char32_t letter) {
    stbtt_fontinfo font;
    if (label_font.empty() || stbtt_InitFont(&font, bytes_of(label_font).data(), 0) == 0) return false;
    const int glyph = stbtt_FindGlyphIndex(&font, static_cast<int>(letter));
    if (glyph == 0) return false;
    constexpr float em_pixels = 40, em_units = 9, step = em_units / em_pixels;
    const float scale = stbtt_ScaleForMappingEmToPixels(&font, em_pixels);
    int left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetGlyphBitmapBox(&font, glyph, scale, scale, &left, &top, &right, &bottom);
    const int width = right - left, height = bottom - top;
    Bytes ink(static_cast<std::size_t>(width) * height);
    stbtt_MakeGlyphBitmap(&font, ink.data(), width, height, width, scale, scale, glyph);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            if (ink[y * width + x] < 128) continue;
            const Vec3 from{line.width + step * float(x), 1.6F - step * float(top + y), 0};
            line.strokes.push_back({from, from + Vec3{step / 2, 0, 0}, step / 2});
        }
    line.width += step * float(width) + letter_gap;
    return true;
}

Line lay_out(std::u32string_view text) {
    Line line;
    for (char32_t letter : text) {
        if (letter > '~' && add_font_glyph(line, letter)) continue;
        if (letter < ' ' || letter > '~') letter = '?';
        if (letter == ' ') {
            line.width += space_width;
            continue;
        }
        const float left = line.width;
        for (const std::string_view stroke : split(glyphs[letter - '!'].substr(1), ' ')) {
            const auto point = [&](std::size_t i) {
                return Vec3{left + static_cast<float>(stroke[i] - '0'),
                            static_cast<float>(stroke[i + 1] - '0'), 0};
            };
            for (std::size_t i = 0; i + 3 < stroke.size(); i += 2) {
                line.strokes.push_back({point(i), point(i + 2)});
                line.width = std::max({line.width, point(i).x + letter_gap, point(i + 2).x + letter_gap});
            }
        }
    }
    return line;
}

Line fitted_line(std::string_view text, float most_width) {
    const std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(valid_utf8(text));
    Line line = lay_out(letters);
    // Names differ most at their ends, as in "...Left" and "...Right".
    std::size_t kept = std::min(letters.size(), static_cast<std::size_t>(most_width));
    while (line.width > most_width && kept-- > 0)
        line =
            lay_out(letters.substr(0, kept / 4) + U".." + letters.substr(letters.size() - kept + kept / 4));
    return line;
}

void draw_stroke(Vec3 from, Vec3 to, float radius, const LabelBox& box, std::vector<float>& cover) {
    const auto range = [&](float a, float b, std::uint32_t size) {
        return std::pair(std::max(0, static_cast<int>(std::min(a, b) - radius - 1)),
                         std::min(static_cast<int>(size), static_cast<int>(std::max(a, b) + radius + 2)));
    };
    const auto [left, right] = range(from.x, to.x, box.width);
    const auto [top, bottom] = range(from.y, to.y, box.height);
    const Vec3 along = to - from;
    const bool is_dot = along == Vec3{};
    for (int y = top; y < bottom; ++y) {
        for (int x = left; x < right; ++x) {
            const Vec3 offset = Vec3{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0} - from;
            const float share = is_dot ? 0 : std::clamp(dot(offset, along) / dot(along, along), 0.F, 1.F);
            const float inside = (is_dot ? 1.4F : 1) * radius + 0.5F - length(offset - along * share);
            float& pixel = cover[y * box.width + x];
            pixel = std::clamp(inside, pixel, 1.F);
        }
    }
}

} // namespace

void draw_label(Bitmap& bitmap, const LabelBox& box, std::string_view text, std::array<std::uint8_t, 3> ink) {
    if (box.height == 0) return;
    const auto width = static_cast<float>(box.width), height = static_cast<float>(box.height);
    const float unit = height / line_units;
    const Line line = fitted_line(text, width / (unit * least_slimness));
    if (line.strokes.empty()) return;
    const float across = std::min(unit * slimness, width / line.width);
    const float left = (width - across * (line.width - letter_gap)) / 2;
    const auto place = [&](Vec3 p) { return Vec3{left + across * p.x, height / 2 - unit * (p.y - 4.5F), 0}; };
    std::vector<float> cover(std::size_t{box.width} * box.height);
    for (const auto& [from, to, radius] : line.strokes)
        draw_stroke(place(from), place(to), radius * unit, box, cover);
    for (std::size_t i = 0; i < cover.size(); ++i) {
        std::uint8_t* pixel =
            &bitmap.rgba[4 * ((box.top + i / box.width) * bitmap.width + box.left + i % box.width)];
        for (std::size_t c = 0; c < 3; ++c)
            pixel[c] = static_cast<std::uint8_t>(std::lround(pixel[c] + cover[i] * (ink[c] - pixel[c])));
    }
}

} // namespace morphkit
