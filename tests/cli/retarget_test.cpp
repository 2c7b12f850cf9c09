#include <doctest/doctest.h>

#include <algorithm>
#include <bit>

#include "base/core/json.hpp"
#include "io/points.hpp"
#include "morphkit/retarget_files.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/retargeting.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

struct TwoHeads : Scratch {
    TwoHeads() {
        write_asset(head(), *this / "donor.glb");
        write_asset(bare(without_uvs(sample::make_head(other_proportions(0.8)))), *this / "head.glb");
    }

    Run retarget(const std::string& flags) const { return run_shell("morphkit retarget " + flags, path()); }
};

/// Binary and big-endian, with a colour between the coordinates and one face.
std::string ply_of(const std::vector<Vec3>& points) {
    std::string text =
        "ply\nformat binary_big_endian 1.0\nelement vertex " + std::to_string(points.size()) +
        "\nproperty float x\nproperty uchar red\nproperty float y\nproperty float z\nelement face 1\n"
        "property list uchar uchar vertex_indices\nend_header\n";
    for (const Vec3 point : points)
        for (std::size_t k = 0; k < 3; ++k) {
            for (int shift = 24; shift >= 0; shift -= 8)
                text += static_cast<char>(std::bit_cast<std::uint32_t>(point[k]) >> shift);
            if (k == 0) text += 'R';
        }
    return text + std::string("\3\0\1\2", 4);
}

} // namespace

TEST_CASE("retarget says what it did, validates, and writes the same for any --jobs") {
    const TwoHeads heads;
    const Run run =
        heads.retarget("--from donor.glb --to head.glb -o one.glb --jobs 1 --strict --format json");
    REQUIRE(run.status == 0);
    const Json file = parse_json(run.out)["files"][0];
    CHECK(file["method"] == "fit");
    CHECK(file["added"].size() == 52);
    CHECK(file["validation"]["accepted"] == true);
    CHECK(contains(heads.retarget("--from donor.glb --to head.glb -o four.glb --jobs 4").out, "accepted"));
    CHECK(read_file(heads / "one.glb") == read_file(heads / "four.glb"));
    CHECK(contains(heads.retarget("--from donor.glb --to head.glb -o x.glb --shapes jawOpen").out,
                   "no faults of its own"));
    CHECK(heads.retarget("--from donor.glb --to head.glb -o head.glb").status == 2);
}

TEST_CASE("retarget exits 1 without a face, and leaves only the page for placing landmarks") {
    const TwoHeads heads;
    write_asset(grid_asset({}, 40), heads / "sheet.glb");
    const Run run = heads.retarget("--from donor.glb --to sheet.glb -o out.glb --html out.html");
    CHECK(run.status == 1);
    CHECK(contains(run.out, "no face was found"));
    CHECK(!fs::exists(heads / "out.glb"));
    CHECK(contains(read_text(heads / "out.html"), "leftEyeInner"));
}

TEST_CASE("a landmark file reads the same with a BOM and CRLF, and a bad one is named") {
    const TwoHeads heads;
    const std::string job = "--from donor.glb --to head.glb --shapes jawOpen -o out.glb ";
    heads.write("chin.json",
                "\xEF\xBB\xBF{\r\n\"version\": 1,\r\n\"landmarks\": {\"chin\": [0, 0.065, 0.09]}\r\n}\r\n");
    REQUIRE(heads.retarget(job + "--landmarks chin.json --write-landmarks all.json").status == 0);
    const Json written = parse_json(read_text(heads / "all.json"));
    CHECK(written["version"] == 1);
    CHECK(written["landmarks"].size() == 14);
    CHECK(written["landmarks"]["chin"][1].get<double>() == doctest::Approx(0.065));
    for (const auto& [text, cause] :
         {std::pair{R"({"version": 2, "landmarks": {}})", "version 2"},
          {R"({"version": 1, "landmarks": {"chinn": [0, 0, 0]}})", "the nearest is \"chin\""},
          {R"({"version": 1, "landmarks": {"chin": [0, 0]}})", "takes a place"}}) {
        heads.write("bad.json", text);
        const Run run = heads.retarget(job + "--landmarks bad.json");
        CHECK(run.status == 2);
        CHECK(contains(run.err, "bad.json"));
        CHECK(contains(run.err, cause));
    }
}

TEST_CASE("retarget streams a folder of PLY shapes into copies of the head's file") {
    const Scratch scratch;
    const std::vector<Vec3> neutral = head().meshes[0].vertex_sets[0].positions;
    const auto moved = [&](float scale, Vec3 shift) {
        std::vector<Vec3> points = neutral;
        for (Vec3& point : points) point = (point.y > 0.15F ? point + shift : point) * scale;
        return points;
    };
    fs::create_directory(scratch / "donor");
    scratch.write("donor/neutral.ply", ply_of(neutral));
    scratch.write("donor/browInnerUp_L.ply", ply_of(moved(1, {0, 0.01F, 0})));
    scratch.write("donor/browInnerUp_R.ply", ply_of(moved(1, {0.02F, 0, 0})));
    scratch.write("head.ply", ply_of(moved(3, {})));
    for (const auto& [method, share] : {std::pair{"frames", 1.0F}, {"delta", 1.0F / 3}}) {
        REQUIRE(
            run_shell(std::string("morphkit retarget --from donor --to head.ply -o out --method ") + method,
                      scratch.path())
                .status == 0);
        const std::vector<Vec3> made = read_points(scratch / "out/browInnerUp.ply"),
                                right = moved(3, Vec3{0.02F, 0.01F, 0} * share);
        float worst = 0;
        for (std::size_t v = 0; v < right.size(); ++v) worst = std::max(worst, length(made.at(v) - right[v]));
        CHECK(worst < 1e-5);
        CHECK(read_text(scratch / "out/browInnerUp.ply") == ply_of(made));
    }
    CHECK(read_text(scratch / "out/neutral.ply") == read_text(scratch / "head.ply"));

    const auto bytes_under = [&](std::uint64_t limit) {
        return streamed_shape_bytes(scratch / "donor", scratch / "head.ply", {}, {}, limit);
    };
    CHECK(bytes_under(1000) ==
          24 * std::ranges::count_if(neutral, [](Vec3 point) { return point.y > 0.15F; }));
    CHECK(bytes_under(1'000'000'000) == 0);

    scratch.write("mixed.ply", ply_of(shuffled(head()).meshes[0].vertex_sets[0].positions));
    CHECK(run_shell("morphkit retarget --from donor --to mixed.ply -o mixed", scratch.path()).status == 1);
    CHECK(!fs::exists(scratch / "mixed"));
    CHECK(run_shell("morphkit retarget --from donor --to head.ply -o donor", scratch.path()).status == 2);
}
