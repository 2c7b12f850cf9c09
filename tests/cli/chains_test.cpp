#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "morphkit/io.hpp"
#include "morphkit/pose.hpp"
#include "support/faces.hpp"
#include "support/workspace.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

/// A command, and how far it may move a shape that it was not asked to change.
struct Link {
    std::string line; ///< IN stands for the rig.
    double budget_mm = 0;
    bool needs_shapes = false; ///< It refuses a rig whose shapes are on joints.
};

const std::vector<Link> links{{"convert IN"},
                              {"convert IN --rename arkit --morph-normals recompute"},
                              {"convert IN --shapes 'jaw*,mouth*,eye*,brow*'"},
                              {"fix IN --rename apple-raw"},
                              {"fix IN --rename unreal"},
                              {"fix IN --visemes", 0, true},
                              {"compress IN --effort fast --max-error 0.05", 0.1},
                              {"compress IN --effort fast --max-error 0.05 --split-still --drop-empty", 0.1},
                              {"compress IN --lossless --shapes 'jaw*,mouth*,eye*,brow*'"},
                              {"animate IN take.csv"},
                              {"retarget --from head.glb --to IN --shapes mouthPucker"},
                              {"bones IN --jaw --eyes --correctives 0.05", 0.1, true}};

const std::vector<std::string> watched{"jawOpen", "mouthSmileLeft", "eyeBlinkRight", "browInnerUp"};

/// The furthest that a point of `from` is from the nearest of `to`, since commands may reorder and split
/// points.
double farthest_mm(const std::vector<Vec3>& from, std::vector<Vec3> to, double reach_mm) {
    const auto reach = static_cast<float>(reach_mm / 1000);
    std::ranges::sort(to, {}, &Vec3::y);
    float farthest = 0;
    for (const Vec3 point : from) {
        float nearest = 1;
        for (auto near = std::ranges::lower_bound(to, point.y - reach, {}, &Vec3::y);
             near != to.end() && near->y <= point.y + reach; ++near)
            nearest = std::min(nearest, length(*near - point));
        farthest = std::max(farthest, nearest);
    }
    return 1000.0 * farthest;
}

void check_poses_alike(const Asset& before, const Asset& after, double budget_mm) {
    for (const std::string& shape : watched) {
        CAPTURE(shape);
        const std::vector<Vec3> wanted = posed_points(before, {{{shape}}}),
                                got = posed_points(after, {{{shape}}});
        CHECK(farthest_mm(wanted, got, budget_mm) <= budget_mm);
        CHECK(farthest_mm(got, wanted, budget_mm) <= budget_mm);
    }
}

} // namespace

TEST_CASE("random chains of commands leave their inputs, and the shapes that they were not asked to change") {
    constexpr double rounding_mm = 0.01;
    for (unsigned seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const Workspace work;
        work.write("take.csv", "time,jawOpen,eyeBlinkRight\n0,0,0\n0.2,1,0.5\n0.4,0,1\n");
        Asset rig = seed % 4 == 1 ? with_second_head(head(), head(), 0.4F, "_B") : head();
        if (seed % 4 == 2) make_vrm(rig, static_cast<int>(seed / 4 % 2));
        std::string name = seed % 4 == 2 ? "0.vrm" : "0.glb";
        write_asset(rig, work / name);
        if (seed % 4 == 3)
            work.must("morphkit fix 0.glb --rename apple-raw --in-place && morphkit bones 0.glb --jaw --eyes "
                      "--in-place");
        if (seed % 3 == 0) work.must("morphkit animate " + name + " take.csv --name First --in-place");

        for (int step = 1; step <= 4; ++step) {
            const Link& link = links[random() % links.size()];
            const std::string next = std::to_string(step) + (name.ends_with(".vrm") ? ".vrm"
                                                             : random() % 3 == 0    ? ".gltf"
                                                                                    : ".glb");
            std::string line = link.line + " -o " + next;
            line.replace(line.find("IN"), 2, name);
            CAPTURE(line);
            work.must("sha1sum *.* > .sums");
            const Run run = work.run(line);
            CHECK(work.shell("sha1sum -c .sums").status == 0);
            if (run.status == 2 && link.needs_shapes && contains(run.err, "on joints")) continue;
            REQUIRE_MESSAGE(run.status < 2, run.err);
            check_poses_alike(read_asset(work / name).asset, read_asset(work / next).asset,
                              link.budget_mm + rounding_mm);
            name = next;
        }
    }
}
