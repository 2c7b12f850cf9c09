#include <doctest/doctest.h>

#include "base/geometry/transform.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/take.hpp"
#include "morphkit/animate.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

Take take_from_text(const std::string& name, const std::string& text, const Limits& limits = {}) {
    const Scratch scratch;
    return read_takes(scratch.write(name, text), {}, {.limits = limits}).takes.at(0);
}

std::string refusal_of(const std::string& text, const Limits& limits = {}) {
    return error_of([&] { take_from_text("take.csv", text, limits); });
}

/// Hips with a spine and a leg, and a head on the spine. Each joint has these world axes.
std::vector<Node> skeleton_with(const std::array<Quat, 4>& axes) {
    const std::array<Vec3d, 4> places{{{0, 1, 0}, {0, 1.3, 0}, {0, 1.6, 0.05}, {0.1, 0.9, 0}}};
    std::vector<Node> nodes{{"hips", {1, 3}}, {"spine", {2}}, {"head"}, {"leg"}};
    const std::vector<int> parents = parents_of({.nodes = nodes});
    const auto world = [&](int n) { return n == none ? Mat4{} : to_matrix({places[n], axes[n]}); };
    for (int n = 0; n < 4; ++n) nodes[n].transform = decompose(inverse(world(parents[n])) * world(n));
    return nodes;
}

Channel held_rotation(int node, const Quat& q) {
    return {node,
            Property::rotation,
            Interpolation::linear,
            {0},
            4,
            {float(q.x), float(q.y), float(q.z), float(q.w)}};
}

} // namespace

TEST_CASE("a body clip plays alike whatever its bones' axes, and whatever pose its file rests in") {
    const Quat bend = axis_angle({1, 0, 0}, 0.6), roll = axis_angle({0, 1, 0}, 1.2),
               other = axis_angle({1, 2, 3}, 2);
    const Asset rig{.nodes = skeleton_with({})};
    Pose wanted = neutral_pose(rig);
    wanted.transforms[1].rotation = bend;
    for (const std::array<Quat, 4>& axes :
         {std::array<Quat, 4>{}, {roll, roll, roll, roll}, {other, roll, bend, other}})
        for (const bool rests_bent : {false, true}) {
            Take take{"bow", {0}, {}, skeleton_with(axes)};
            const Quat bent = conjugate(axes[0]) * bend * axes[1];
            if (rests_bent) take.skeleton[1].transform.rotation = bent;
            take.motion = {held_rotation(1, bent)};
            const Asset played = animate(rig, {take}).asset;
            const std::vector<Mat4> got = world_matrices(played, pose_at(played, played.clips[0], 0)),
                                    want = world_matrices(rig, wanted);
            for (std::size_t n = 0; n < got.size(); ++n)
                CHECK(length(transform_point(got[n], Vec3d{0.1, 0.2, 0.3}) -
                             transform_point(want[n], Vec3d{0.1, 0.2, 0.3})) < 1e-4);
        }
}

TEST_CASE("frames with no face keep their time") {
    const Take take = take_from_text("take.json", R"([{"timestampMs": 0, "faceBlendshapes": []},
        {"timestampMs": 1000, "faceBlendshapes": [{"categories": [{"categoryName": "jawOpen", "score": 0.5}]}]},
        {"timestampMs": 1500, "faceBlendshapes": []}, {"timestampMs": 2000, "faceBlendshapes": []}])");
    CHECK(take.times == std::vector<double>{0, 1, 2});
    CHECK(take.curves.at(0).values == std::vector<float>{0, 0.5F, 0.5F});
}

TEST_CASE("one stray phoneme is named, and does not change the alphabet") {
    CHECK(contains(refusal_of("start,phoneme\n0,sh\n0.1,iy\n0.2,oov\n"),
                   "\"oov\" at 0.2 s is no phoneme of ARPAbet"));
    CHECK(contains(refusal_of("start,phoneme\n0,sh\n0.1,ch\n0.2,ʃ\n"), "\"ʃ\""));
    CHECK(contains(refusal_of("start,phoneme\n0,ʃ\n0.1,ɪ\n0.2,oov\n"),
                   "\"oov\" at 0.2 s is no phoneme of IPA"));
    CHECK(refusal_of("start,phoneme\n0,ʃ\n0.1,ei\n0.2,tʰ\n") == "");
}

TEST_CASE("a curve drives a mistyped shape, but not one that may mean something else") {
    const Take take{"take", {0}, {{"eyeBlinkRight", {1}}, {"mouthSmileLeft", {1}}, {"Key.001", {1}}}};
    const Animated played = animate(grid_asset({"eyeBlinkTight", "mouthSmlieLeft", "Other.001"}), {take});
    CHECK(played.asset.clips[0].channels.at(0).values == std::vector<float>{0, 1, 0});
}

TEST_CASE("a table with semicolons and decimal commas may have many curves") {
    const Take take = take_from_text(
        "take.csv", "time;a;b;c;d\n0,0;0,1;0,2;0,3;-0,4\n0,5;0,5;0,6;0,7;0,8\n1,0;0,5;0,6;0,7;0,9\n");
    CHECK(find_curve(take, "d")->values == std::vector{-0.4F, 0.8F, 0.9F});
}

TEST_CASE("a take that would lose much of itself is refused") {
    CHECK(contains(refusal_of("time,jawOpen,mouthClose\n0,0,NaN\n1,1,NaN\n"), "mouthClose"));
    std::string rounded = "time,jawOpen\n";
    for (int frame = 0; frame < 60; ++frame) rounded += std::to_string(frame / 30) + ",0.5\n";
    CHECK(contains(refusal_of(rounded), "more decimals"));
}

TEST_CASE("speech obeys the limit on frames") {
    const std::string text = "time,viseme\n0,aa\n1,PP\n2,sil\n";
    CHECK(contains(refusal_of(text, {.frames = 100}), "frames"));
    CHECK(refusal_of(text, {.frames = 200}) == "");
}
