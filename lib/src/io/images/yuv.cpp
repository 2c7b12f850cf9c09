#include "io/images/yuv.hpp"

#include <algorithm>
#include <vector>

#include "io/images/encode.hpp"
#include "morphkit/math.hpp"

namespace morphkit {
namespace {

// A decoder gives luma_gain * (y - 16) + of_u * (u - 128) + of_v * (v - 128).
constexpr float luma_gain = 1.1644F;
constexpr Vec3 of_u{0, -0.3918F, 2.0172F}, of_v{1.5960F, -0.8130F, 0};
constexpr Vec3 to_u{-0.1482F, -0.2910F, 0.4392F}, to_v{0.4392F, -0.3678F, -0.0714F};

/// Undoes most of the blur of halving and doubling again. The exact inverse would cost more bytes than it
/// gains.
constexpr float sharpening = 0.28F;

std::uint8_t rounded_level(float value) {
    return static_cast<std::uint8_t>(std::min(std::max(value + 0.5F, 0.0F), 255.0F));
}

Vec3 rgb_of(const std::uint8_t* texel) {
    return {float(texel[0]), float(texel[1]), float(texel[2])};
}

struct Chroma {
    float u = 0, v = 0;

    friend Chroma operator+(Chroma a, Chroma b) { return {a.u + b.u, a.v + b.v}; }
    friend Chroma operator*(Chroma a, float factor) { return {a.u * factor, a.v * factor}; }
};

/// The transpose of a decoder's bilinear doubling.
Chroma halved(Chroma before, Chroma first, Chroma second, Chroma after) {
    return (first + second) * 0.375F + (before + after) * 0.125F;
}

Chroma sharpened(Chroma before, Chroma own, Chroma after) {
    return own * (1 + 2 * sharpening) + (before + after) * -sharpening;
}

/// Row `y` of the bitmap's chroma at half its width. Past an edge, the edge goes on.
void halve_row(const Bitmap& bitmap, std::int64_t y, std::vector<Chroma>& half) {
    const std::size_t last = bitmap.width - 1;
    const std::uint8_t* row =
        &bitmap.rgba[4 * std::clamp<std::int64_t>(y, 0, bitmap.height - 1) * bitmap.width];
    const auto at = [&](std::size_t x) {
        const Vec3 colour = rgb_of(row + 4 * std::min(x, last));
        return Chroma{dot(colour, to_u), dot(colour, to_v)};
    };
    Chroma before = at(0), first = before;
    for (std::size_t x = 0; x < half.size(); ++x) {
        const Chroma second = at(2 * x + 1), after = at(2 * x + 2);
        half[x] = halved(before, first, second, after);
        before = second;
        first = after;
    }
}

void fill_chroma(const Bitmap& bitmap, YuvImage& image) {
    const std::size_t width = (bitmap.width + 1) / 2, height = (bitmap.height + 1) / 2;
    image.u.resize(width * height);
    image.v.resize(width * height);
    std::array<std::vector<Chroma>, 4> rows;
    rows.fill(std::vector<Chroma>(width));
    halve_row(bitmap, -1, rows[2]);
    halve_row(bitmap, 0, rows[3]);
    std::vector<Chroma> soft(width), above, own, below(width);
    for (std::size_t y = 0; y <= height; ++y) {
        if (y < height) {
            std::swap(rows[0], rows[2]);
            std::swap(rows[1], rows[3]);
            for (const std::int64_t k : {1, 2}) halve_row(bitmap, 2 * std::int64_t(y) + k, rows[1 + k]);
            for (std::size_t x = 0; x < width; ++x)
                soft[x] = halved(rows[0][x], rows[1][x], rows[2][x], rows[3][x]);
            for (std::size_t x = 0; x < width; ++x)
                below[x] = sharpened(soft[x > 0 ? x - 1 : 0], soft[x], soft[std::min(x + 1, width - 1)]);
        }
        for (std::size_t x = 0; y > 0 && x < width; ++x) {
            const Chroma chroma = sharpened(above[x], own[x], below[x]);
            image.u[(y - 1) * width + x] = rounded_level(chroma.u + 128);
            image.v[(y - 1) * width + x] = rounded_level(chroma.v + 128);
        }
        above = y == 0 ? below : own;
        own = below;
    }
}

/// Luma has all the texels, so it makes up for what the chroma that a decoder will see has missed.
void fill_luma(const Bitmap& bitmap, Vec3 weights, YuvImage& image) {
    const std::size_t width = (bitmap.width + 1) / 2, height = (bitmap.height + 1) / 2;
    const Vec3 shares = weights / ((weights.x + weights.y + weights.z) * luma_gain);
    const float per_u = dot(shares, of_u), per_v = dot(shares, of_v);
    image.y.resize(std::size_t{bitmap.width} * bitmap.height);
    std::vector<float> tints(width + 2);
    for (std::size_t y = 0; y < bitmap.height; ++y) {
        const std::size_t own = y / 2 * width, next = (y % 2 == 1 ? std::min(y / 2 + 1, height - 1)
                                                                  : std::max<std::size_t>(y / 2, 1) - 1) *
                                                      width;
        for (std::size_t x = 0; x < width; ++x)
            tints[x + 1] = per_u / 4 * float(3 * image.u[own + x] + image.u[next + x] - 512) +
                           per_v / 4 * float(3 * image.v[own + x] + image.v[next + x] - 512) - 16;
        tints.front() = tints[1];
        tints.back() = tints[width];
        const std::uint8_t* from = &bitmap.rgba[4 * y * bitmap.width];
        std::uint8_t* to = &image.y[y * bitmap.width];
        const float* tint = tints.data();
        for (std::size_t x = 0, end = bitmap.width; x < end; ++x)
            to[x] = rounded_level(dot(rgb_of(from + 4 * x), shares) - 0.75F * tint[x / 2 + 1] -
                                  0.25F * tint[x / 2 + 2 * (x % 2)]);
    }
}

} // namespace

YuvImage to_yuv(const Bitmap& bitmap, std::array<float, 3> weights) {
    YuvImage image{bitmap.width, bitmap.height};
    fill_chroma(bitmap, image);
    fill_luma(bitmap, {weights[0], weights[1], weights[2]}, image);
    if (is_opaque(bitmap)) return image;
    image.alpha.resize(image.y.size());
    for (std::size_t texel = 0; texel < image.alpha.size(); ++texel)
        image.alpha[texel] = bitmap.rgba[4 * texel + 3];
    return image;
}

} // namespace morphkit
