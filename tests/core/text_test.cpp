#include <doctest/doctest.h>

#include "base/core/base64.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"
#include "morphkit/error.hpp"
#include "support/files.hpp"

using namespace morphkit;

TEST_CASE("globs match whole names in any letter case") {
    CHECK(matches_glob("eyeBlinkLeft", "EYE*left"));
    CHECK(matches_glob("eye_L", "eye_?*"));
    CHECK_FALSE(matches_glob("eyeBlinkLeft", "eye*Right"));
    CHECK_FALSE(matches_glob("eyeBlinkLeft", "eye"));
}

TEST_CASE("swapped neighbours count as one edit") {
    CHECK(edit_distance("jawOpen", "jwaOpen") == 1);
    CHECK(edit_distance("kitten", "sitting") == 3);
}

TEST_CASE("names from files cannot drive a terminal") {
    CHECK(printable("a\x1b[2J\n\xc2\x9bé") == "a\\x1b[2J\\x0a\\x9bé");
    CHECK(valid_utf8("caf\xe9") == "café");
}

TEST_CASE("sizes are read and written with their units") {
    CHECK(parse_bytes("500KB") == 500'000);
    CHECK(parse_bytes("1.5 MiB") == 1'572'864);
    CHECK(test::contains(test::error_of([] { parse_bytes("big"); }), "not a size"));
    CHECK(format_bytes(12'345) == "12.3 KB");
    CHECK(format_bytes(999'999) == "1.00 MB");
}

TEST_CASE("text is decoded as its byte order mark says") {
    using namespace std::string_view_literals;
    for (const std::string_view file :
         {"é😀"sv, "\xEF\xBB\xBFé😀"sv, "\xFF\xFE\xE9\0\x3D\xD8\0\xDE"sv, "\xFE\xFF\0\xE9\xD8\x3D\xDE\0"sv})
        CHECK(decoded_text(bytes_of(file)) == "é😀");
}

TEST_CASE("base64 goes both ways at every length, and other letters are refused") {
    for (const auto& [plain, coded] : {std::pair<std::string_view, std::string_view>{"", ""},
                                       {"f", "Zg=="},
                                       {"fo", "Zm8="},
                                       {"foo", "Zm9v"},
                                       {"\xFF\xFE\xFD\xFC", "//79/A=="}}) {
        CHECK(encode_base64(bytes_of(plain)) == coded);
        CHECK(as_text(decode_base64(coded)) == plain);
    }
    CHECK(as_text(decode_base64("Zm\r\n8")) == "fo");
    CHECK_THROWS_AS(decode_base64("Z*8="), Error);
}
