#include <doctest/doctest.h>

#include <random>

#include "base/core/brotli.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "model/rig/shapes.hpp"
#include "morphkit/audit.hpp"
#include "report/flag_names.hpp"
#include "report/table.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

/// 400 vertices, of which 200 move, with normals; one target of three is empty.
fs::path write_rig(const test::Scratch& scratch) {
    Asset asset = test::grid_asset({"jawOpen", "extra", "nothing"}, 20);
    asset.meshes[0].vertex_sets[0].shapes[2] = {};
    write_asset(asset, scratch / "rig.glb");
    return scratch / "rig.glb";
}

Audit audit_of(const fs::path& path, const AuditOptions& options = {}) {
    return audit(read_asset(path), path, {}, options);
}

} // namespace

TEST_CASE("each engine is charged by its own storage") {
    const test::Scratch scratch;
    const Audit result = audit_of(write_rig(scratch));
    CHECK(result.gpu_bytes.at("three") == 400 * 3 * 32);
    CHECK(result.gpu_bytes.at("godot") == 400 * 3 * 20);
    CHECK(result.gpu_bytes.at("unity") == 200 * 2 * 40);
    CHECK(result.empty_target_gpu_bytes == 400 * 32);
    CHECK(result.still_vertex_gpu_bytes == 200 * 2 * 32);
    CHECK(result.shapes[0].moving_vertices == 200);
    CHECK(result.gltf.bytes == fs::file_size(scratch / "rig.glb"));
    CHECK(audit_of(scratch / "rig.glb", {.max_texture_size = 512}).gpu_bytes.at("three") == 1024 * 3 * 16);
}

TEST_CASE("zero deltas in a dense target count as waste") {
    const test::Scratch scratch;
    Asset asset = test::grid_asset({"jawOpen"}, 20);
    std::vector<Vec3> deltas(400, {0.01F, 0, 0});
    std::fill_n(deltas.begin(), 10, Vec3{});
    asset.meshes[0].vertex_sets[0].shapes[0] = sparse_shape(deltas);
    write_asset(asset, scratch / "rig.glb");
    CHECK(audit_of(scratch / "rig.glb", {.quick = true}).zero_bytes == 10 * 12);
}

TEST_CASE("the Brotli size of a large file is an estimate that sees what repeats far apart") {
    Asset asset = read_asset(test::source_path("samples/head.glb")).asset;
    CHECK(!audit(asset).is_brotli_estimate);
    std::mt19937 random(1);
    Bytes noise(2'000'000);
    for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random());
    asset.images.assign(2, {.mime_type = "image/png", .bytes = noise});
    const Audit audited = audit(asset);
    CHECK(audited.is_brotli_estimate);
    CHECK(double(audited.gltf.brotli_bytes) ==
          doctest::Approx(double(brotli_size(encode_asset(asset, "a.glb").files[0].content))).epsilon(0.1));
}

TEST_CASE("each piece of advice comes true") {
    const test::Scratch scratch;
    const fs::path path = write_rig(scratch), output = scratch / "out.glb";
    const Audit before = audit_of(path);
    CHECK(before.advice.size() == 5);
    for (const Advice& advice : before.advice) {
        std::vector<std::string> arguments{"compress", path, "-o", output};
        const std::string flags = with_flag_names(advice.options);
        for (const std::string_view word : split(flags, ' ')) arguments.emplace_back(word);
        REQUIRE(test::run_morphkit(arguments).status == 0);
        const Audit after = audit_of(output, {.quick = true});
        if (advice.file_bytes_saved > 0)
            CHECK(before.file_bytes - after.file_bytes >= advice.file_bytes_saved);
        else
            CHECK(before.gpu_bytes.at("three") - after.gpu_bytes.at("three") == advice.gpu_bytes_saved);
    }
}

TEST_CASE("a missed budget is exit 1 and a finding, from flags or from the config") {
    const test::Scratch scratch;
    const fs::path path = write_rig(scratch);
    CHECK(test::run_morphkit({"audit", path, "--quick", "--max-gpu", "38400", "--max-targets", "3"}).status ==
          0);
    scratch.write("morphkit.toml", "[audit]\nmax-gpu = \"10KB\"\nengine = \"unity\"\n");
    const test::Run run =
        test::run_morphkit({"audit", scratch.path(), "--quick", "--max-targets", "2", "--format", "json"});
    CHECK(run.status == 1);
    const Json findings = Json::parse(run.out)["files"][0]["findings"];
    REQUIRE(findings.size() == 2);
    CHECK(findings[0]["rule"] == "budget/gpu");
    CHECK(findings[0]["value"] == 16000);
    CHECK(findings[1]["rule"] == "budget/targets");
}

TEST_CASE("names stay text in CSV and Markdown") {
    const Table table{{"name", "n"}, {"=1+1,\"a\" <b>|", "-2"}};
    CHECK(table_csv(table) == "name,n\n\"'=1+1,\"\"a\"\" <b>|\",-2\n");
    CHECK(test::contains(table_markdown(table), "\\<b\\>\\| | -2 |"));
}
