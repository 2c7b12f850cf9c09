#include "io/images/png.hpp"

#include <doctest/doctest.h>

#include "support/files.hpp"

using namespace morphkit;

namespace {

Bitmap gradient(bool opaque) {
    Bitmap bitmap{.width = 7, .height = 5};
    for (unsigned i = 0; i < 4 * 7 * 5; ++i) bitmap.rgba.push_back(opaque && i % 4 == 3 ? 255 : i);
    return bitmap;
}

} // namespace

TEST_CASE("a PNG reads back as it was written, with alpha or without") {
    for (const bool opaque : {false, true})
        CHECK(decode_png(encode_png(gradient(opaque))) == gradient(opaque));
}

TEST_CASE("a PNG that is cut short, or is none, is refused") {
    const Bytes file = encode_png(gradient(false));
    for (const std::size_t size : {std::size_t{0}, std::size_t{20}, file.size() / 2})
        CHECK(test::contains(test::error_of([&] { decode_png(ByteView(file).first(size)); }), "cut short"));
    CHECK(
        test::contains(test::error_of([] { decode_png(bytes_of("<html>Not found</html>")); }), "Not a PNG"));
}
