#include <algorithm>
#include <memory>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_MAX_DIMENSIONS 16384
#include <stb_image.h>

#include "base/core/fail.hpp"
#include "io/images/decode.hpp"

namespace morphkit {

Bitmap decode_bmp_or_tga(ByteView file) {
    // stb takes missing pixels for black, so a read past the end is noted.
    struct Feed {
        ByteView rest;
        bool is_cut = false;

        ByteView take(std::size_t size) {
            is_cut = is_cut || size > rest.size();
            const ByteView taken = rest.first(std::min(size, rest.size()));
            rest = rest.subspan(taken.size());
            return taken;
        }
    } feed{file};
    const stbi_io_callbacks callbacks{
        [](void* user, char* data, int size) {
            Feed& from = *static_cast<Feed*>(user);
            // A request of its buffer's size only fills that buffer, and may get less.
            const bool is_refill = size == sizeof(stbi__context::buffer_start) && !from.rest.empty();
            const ByteView taken =
                from.take(is_refill ? std::min<std::size_t>(size, from.rest.size()) : size);
            std::ranges::copy(taken, data);
            return static_cast<int>(taken.size());
        },
        [](void* user, int size) { static_cast<Feed*>(user)->take(size); },
        [](void* user) { return int{static_cast<Feed*>(user)->rest.empty()}; }};
    int width = 0, height = 0;
    if (stbi_info_from_memory(file.data(), static_cast<int>(std::min<std::size_t>(file.size(), INT_MAX)),
                              &width, &height, nullptr) == 0)
        fail("it is not a PNG, JPEG, TGA or BMP image");
    constexpr std::uint64_t most_pixels_a_byte = 128;
    if (std::uint64_t(width) * std::abs(std::int64_t{height}) > most_pixels_a_byte * file.size())
        fail("the image is cut short");
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &feed, &width, &height, nullptr, 4), stbi_image_free);
    if (feed.is_cut) fail("the image is cut short");
    if (!pixels) fail("the image cannot be read: {}", stbi_failure_reason());
    Bitmap bitmap = blank_bitmap(width, height);
    std::copy_n(pixels.get(), bitmap.rgba.size(), bitmap.rgba.begin());
    // Many programs leave the fourth byte of a pixel at zero, and mean no alpha by it.
    for (std::size_t alpha = 3; alpha < bitmap.rgba.size(); alpha += 4)
        if (bitmap.rgba[alpha] != 0) return bitmap;
    for (std::size_t alpha = 3; alpha < bitmap.rgba.size(); alpha += 4) bitmap.rgba[alpha] = 255;
    return bitmap;
}

} // namespace morphkit
