#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "morphkit/io.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;
using test::contains;
namespace fs = std::filesystem;

namespace {

test::Run compress_under(const std::string& config, const std::vector<std::string>& flags = {}) {
    const test::Scratch scratch;
    scratch.write("morphkit.toml", config);
    write_asset(test::grid_asset(), scratch / "rigs/a.glb");
    std::vector<std::string> arguments{
        "compress", scratch / "rigs/a.glb", "-o", scratch / "out.glb", "--format", "json"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return test::run_morphkit(arguments);
}

double budget_of(const test::Run& run) {
    return Json::parse(run.out)["files"][0]["budget_mm"];
}

} // namespace

TEST_CASE("a flag beats the command's table, which beats the top level") {
    CHECK(budget_of(compress_under("max-error = 0.3\n")) == 0.3);
    const std::string both =
        "\xEF\xBB\xBFversion = 1\r\nmax-error = 0.3\r\n[compress]\r\nmax-error = 0.2\r\n";
    CHECK(budget_of(compress_under(both)) == 0.2);
    CHECK(budget_of(compress_under(both, {"--max-error", "0.05"})) == 0.05);
}

TEST_CASE("a bad setting is exit 2 with its cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"[compress]\nmax-eror = 1\n", "the nearest is \"max-error\""},
        {"[compres]\n", "the nearest is \"compress\""},
        {"[compress]\ncodec = \"zip\"\n", "not one of meshopt"},
        {"[compress]\nmax-error = 0,1\n", "line 2"},
        {"[rules]\n\"shape/dead\" = \"off\"\n", "belong in the table [rule]"},
        {"version = \"1\"\n", "without quotes"},
        {"version = 3\n", "version 3"}};
    for (const auto& entry : cases) {
        const test::Run run = compress_under(entry.first);
        CHECK(run.status == 2);
        CHECK(contains(run.err, "morphkit.toml"));
        CHECK(contains(run.err, entry.second));
    }
    CHECK(contains(compress_under("", {"--max-error", "-1"}).err, "below zero"));
}

TEST_CASE("compress says when its result is larger than the input") {
    const test::Scratch scratch;
    const auto text_of = [&](const std::string& input, const char* output, const char* codec) {
        return test::run_morphkit({"compress", input, "-o", scratch / output, "--codec", codec}).out;
    };
    CHECK(!contains(text_of(test::source_path("samples/head.glb"), "small.glb", "meshopt"), "larger"));
    CHECK(contains(text_of(scratch / "small.glb", "large.glb", "none"), "larger than the input"));
}

TEST_CASE("an error names the file at fault, and no other") {
    const test::Scratch scratch;
    const std::string take = scratch.write("take.csv", "time,a\n0,x\n1,1\n");
    const test::Run run = test::run_morphkit(
        {"animate", test::source_path("samples/head.glb"), take, "-o", scratch / "out.glb"});
    CHECK(run.err == "morphkit: " + take + ": row 2: a is \"x\", not a number\n");
}

TEST_CASE("an input is replaced only with --in-place") {
    const test::Scratch scratch;
    const fs::path path = scratch / "a.glb";
    write_asset(test::grid_asset(), path);
    const std::string before = test::read_text(path);
    CHECK(test::run_morphkit({"compress", path, "-o", path}).status == 2);
    CHECK(test::read_text(path) == before);
    CHECK(test::run_morphkit({"compress", path, "-o", path, "--in-place"}).status == 0);
    CHECK(test::read_text(path) != before);
}

TEST_CASE("convert chains validation, and repeats its verdict for an output that is up to date") {
    const test::Scratch scratch;
    const auto convert = [&] {
        return test::run_morphkit({"convert", test::source_path("samples/faulty.glb"), "-o",
                                   scratch / "out.glb", "--validate", "--compress"});
    };
    const test::Run first = convert();
    CHECK(first.status == 1);
    CHECK(contains(first.out, "teeth/follow-jaw"));
    CHECK(fs::exists(scratch / "out.glb"));
    CHECK(convert().status == 1);
}
