#include <doctest/doctest.h>

#include "support/files.hpp"
#include "support/parsers.hpp"

using namespace morphkit;

TEST_CASE("each parser accepts its seeds, and survives them cut at any length") {
    for (const test::Parser& parser : test::parsers()) {
        CAPTURE(std::string(parser.name));
        for (const Bytes& seed : parser.seeds()) {
            CHECK(test::error_of([&] { parser.read(seed); }).empty());
            std::size_t refusals = 0;
            for (auto end = seed.begin(); end != seed.end(); ++end)
                refusals += !test::error_of([&] { parser.read(Bytes(seed.begin(), end)); }).empty();
            CHECK(refusals > 0);
        }
    }
}
