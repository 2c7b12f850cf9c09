#include <doctest/doctest.h>
#include <set>

#include "base/core/json.hpp"
#include "morphkit/error.hpp"
#include "support/parsers.hpp"

using namespace morphkit;

namespace {

bool is_refused(const test::Parser& parser, ByteView bytes) {
    try {
        parser.read(bytes);
        return false;
    } catch (const Error& error) {
        CHECK_MESSAGE(error.code() != ErrorCode::internal_error, std::string(error.what()));
        return true;
    }
}

} // namespace

TEST_CASE("each parser accepts its seeds, and survives them cut at any length") {
    for (const test::Parser& parser : test::parsers()) {
        CAPTURE(std::string(parser.name));
        for (const Bytes& seed : parser.seeds()) {
            CHECK_NOTHROW(parser.read(seed));
            std::size_t refusals = 0;
            for (auto end = seed.begin(); end != seed.end(); ++end)
                refusals += is_refused(parser, Bytes(seed.begin(), end));
            // Any start of an MTL file is one too.
            CHECK((refusals > 0 || parser.name == "mtl"));
        }
    }
}

TEST_CASE("a JSON value of the wrong type is the file's fault, wherever it stands") {
    for (const test::Parser& parser : test::parsers())
        for (const Bytes& seed : parser.seeds()) {
            const Json whole = Json::parse(as_text(seed), nullptr, false);
            if (!whole.is_structured()) continue;
            std::set<std::string> places;
            const Json leaves = whole.flatten();
            for (const auto& leaf : leaves.items())
                for (Json::json_pointer at(leaf.key()); !at.empty(); at.pop_back())
                    places.insert(at.to_string());
            for (const std::string& place : places)
                for (const Json& value :
                     Json::parse(R"([null, true, -1, 1e30, "a", [], [[]], {}, {"a": 1}])")) {
                    INFO(std::string(parser.name), " ", place, " = ", value.dump());
                    Json changed = whole;
                    changed[Json::json_pointer(place)] = value;
                    is_refused(parser, bytes_of(changed.dump()));
                }
        }
}
