#include <doctest/doctest.h>

#include "support/fbx.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

/// A square whose x is keyed, in a take from 0 to 4 seconds.
Asset sliding(const std::vector<std::pair<double, double>>& keys, int flags, const std::string& more = "") {
    FbxText file;
    const int model = file.model("Head");
    file.square(model);
    file.animate(file.take("Take", 0, 4), model, "Lcl Translation", "X", keys, flags, more);
    return file.read().asset;
}

doctest::Approx x_at(const Asset& asset, double seconds) {
    return doctest::Approx(drawn_points(asset, "Head", seconds)[0].x).epsilon(2e-4);
}

} // namespace

TEST_CASE("each take is a clip of its name that starts at its LocalStart, with only the keys it needs") {
    FbxText file;
    const int model = file.model("Head");
    file.square(model);
    file.animate(file.take("Walk", 1, 3), model, "Lcl Translation", "X", {{0, 0}, {4, 8}});
    file.animate(file.take("Still", 0, 1), model, "Lcl Translation", "X", {{0, 0}});
    file.take("Empty", 0, 1);
    const Loaded loaded = file.read();
    REQUIRE(loaded.asset.clips.size() == 2);
    CHECK(loaded.asset.clips[1].name == "Still");
    REQUIRE(loaded.asset.clips[0].channels.size() == 1);
    CHECK(loaded.asset.clips[0].channels[0].times == std::vector<float>{0, 2});
    CHECK(x_at(loaded.asset, 0) == 2);
    CHECK(has_note(loaded, "fbx/empty-take"));
}

TEST_CASE("stepped, cubic and weighted keys keep their shape") {
    const Asset stepped = sliding({{0, 0}, {1.01, 5}}, FbxText::stepped);
    CHECK(x_at(stepped, 1.008) == 0);
    CHECK(x_at(stepped, 1.01) == 5);
    CHECK(x_at(sliding({{0, 0}, {1, 1}}, FbxText::cubic_flat), 0.25) == 0.15625);
    // Flat at the ends, and a slope of 1 at the middle key.
    CHECK(x_at(sliding({{0, 0}, {1, 1}, {2, 2}}, FbxText::cubic_auto), 0.5) == 0.375);
    // A leaving slope of 2, as the bits of a float.
    CHECK(x_at(sliding({{0, 0}, {1, 0}}, FbxText::cubic_flat,
                       FbxText::array("KeyAttrDataFloat", "1073741824,0,0,0")),
               0.5) == 0.25);
    // Handles of the whole span and of none put the curve's middle at 7/8 of the time.
    CHECK(x_at(sliding({{0, 0}, {4, 1}}, FbxText::cubic_flat | 0x3000000,
                       FbxText::array("KeyAttrDataFloat", "0,0,9999,0")),
               3.5) == 0.5);
}

TEST_CASE("curves go on past their keys as the file says") {
    const auto beyond = [](const std::string& side, const std::string& type, int repeats, double seconds) {
        const std::string record =
            side + "-Extrapolation: {\nType: " + type + "\nRepetition: " + std::to_string(repeats) + "\n}\n";
        return x_at(sliding({{1, 0}, {2, 1}}, FbxText::linear, record), seconds);
    };
    CHECK(beyond("Post", "C", -1, 3.25) == 1);
    CHECK(beyond("Post", "R", -1, 3.25) == 0.25);
    CHECK(beyond("Post", "R", 1, 3.25) == 1);
    CHECK(beyond("Post", "M", -1, 2.25) == 0.75);
    CHECK(beyond("Post", "A", -1, 3.25) == 2.25);
    CHECK(beyond("Pre", "K", -1, 0.25) == -0.75);
    CHECK(beyond("Pre", "R", -1, 0.25) == 0.25);
}

TEST_CASE("a whole turn between two keys, about a pivot, is followed") {
    FbxText file;
    const int model = file.model("Head", FbxText::property("RotationPivot", "1,0,0"));
    file.square(model);
    file.animate(file.take("Spin", 0, 1), model, "Lcl Rotation", "Z", {{0, 0}, {1, 360}});
    CHECK(is_near(drawn_points(file.read().asset, "Head", 0.25)[0], {1, -1, 0}, 3e-4F));
}

TEST_CASE("a slider passes exactly through its in-betweens, whatever their order in the file") {
    FbxText file;
    const int deformer = file.add("Deformer", "", "BlendShape", "", file.square(file.model("Head")));
    const int channel = file.channel(deformer, "tongueOut", 41, "100,41");
    file.shape(channel, "out", "0", "0,0,2");
    file.shape(channel, "half", "0", "0,1,0");
    file.animate(file.take("Take", 0, 1), channel, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
    const Asset asset = file.read().asset;
    CHECK(asset.meshes[0].targets == std::vector<Target>{{"tongueOut", 0}, {"tongueOut@41", 1, 0, 0.41F}});
    CHECK(is_near(drawn_points(asset, "Head", 0.41)[0], {0, 1, 0}));
    CHECK(is_near(drawn_points(asset, "Head", 0.705)[0], {0, 0.5F, 1}));
    CHECK(asset.clips[0].channels[0].times.size() == 3);
}

TEST_CASE("layers are merged, and that is reported") {
    FbxText file;
    const int model = file.model("Head");
    file.square(model);
    const int base = file.take("Take", 0, 1);
    const int upper = file.add("AnimationLayer", "Upper", "",
                               "Properties70: {\n" + FbxText::property("Weight", "50") + "}\n", base - 1);
    file.animate(base, model, "Lcl Translation", "X", {{0, 0}, {1, 1}});
    file.animate(upper, model, "Lcl Translation", "X", {{0, 0}, {1, 4}});
    const Loaded loaded = file.read();
    CHECK(x_at(loaded.asset, 1) == 3);
    CHECK(has_note(loaded, "fbx/layers"));
}

TEST_CASE("a take of absurd length is refused, unless nothing moves for most of it") {
    for (const double last_key : {1.0, 1e7}) {
        FbxText file;
        file.animate(file.take("Long", 0, 1e7), file.model("Head"), "Lcl Translation", "X",
                     {{0, 0}, {last_key, 1}});
        CHECK(contains(error_of([&] { file.read(); }), "take \"Long\"") == (last_key > 1));
    }
}

namespace {

/// A square bound at the origin to one bone, which has since risen by 1 and rises by 2 more in the take.
struct SkinnedSquare {
    FbxText file;
    int group, mesh, geometry, layer;

    SkinnedSquare(const std::string& application, const std::string& group_at, const std::string& mesh_at) {
        file.application = application;
        group = file.model("Group", FbxText::property("Lcl Translation", group_at));
        mesh = file.model("Head", FbxText::property("Lcl Translation", mesh_at), group);
        geometry = file.square(mesh);
        const int bone = file.model("Bone", FbxText::property("Lcl Translation", "0,1,0"), group);
        const std::string identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";
        const int cluster =
            file.add("Deformer", "", "Cluster",
                     FbxText::array("Indexes", "0,1,2,3") + FbxText::array("Weights", "1,1,1,1") +
                         FbxText::array("Transform", identity) + FbxText::array("TransformLink", identity),
                     file.add("Deformer", "", "Skin", "", geometry));
        file.connect(bone, cluster);
        file.add("Pose", "", "BindPose",
                 "PoseNode: {\nNode: " + std::to_string(group) + "\n" + FbxText::array("Matrix", identity) +
                     "}\n",
                 0);
        layer = file.take("Take", 0, 1);
        file.animate(layer, bone, "Lcl Translation", "Y", {{0, 1}, {1, 3}});
    }
};

} // namespace

TEST_CASE("a skinned mesh that moved after binding is where its program shows it") {
    const Loaded maya = SkinnedSquare("Maya", "0,0,0", "0,0,5").file.read();
    CHECK(is_near(drawn_points(maya.asset, "Head")[0], {0, 1, 5}));
    CHECK(is_near(drawn_points(maya.asset, "Head", 1)[0], {0, 3, 5}));
    CHECK(has_note(maya, "fbx/moved-skin"));
    CHECK(is_near(drawn_points(SkinnedSquare("3ds Max", "0,0,0", "0,0,5").file.read().asset, "Head")[0],
                  {0, 1, 0}));
}

TEST_CASE("a move that a skinned mesh shares with its skeleton counts once") {
    const Loaded whole = SkinnedSquare("Maya", "7,0,0", "0,0,0").file.read();
    CHECK(is_near(drawn_points(whole.asset, "Head")[0], {7, 1, 0}));
    CHECK(whole.notes.empty());
    CHECK(is_near(drawn_points(SkinnedSquare("Maya", "7,0,0", "0,0,5").file.read().asset, "Head")[0],
                  {7, 1, 5}));
}

TEST_CASE("a skinned mesh follows its own curves, and each instance its own node") {
    SkinnedSquare scene("Maya", "0,0,0", "0,0,0");
    scene.file.animate(scene.layer, scene.mesh, "Lcl Translation", "X", {{0, 0}, {1, 4}});
    scene.file.connect(scene.geometry,
                       scene.file.model("Twin", FbxText::property("Lcl Scaling", "1,2,1"), scene.group));
    const Asset asset = scene.file.read().asset;
    CHECK(is_near(drawn_points(asset, "Head", 0.5)[0], {2, 2, 0}));
    CHECK(is_near(drawn_points(asset, "Twin", 1)[0], {0, 6, 0}));
}

TEST_CASE("subdivision, and shape curves on a mesh without faces, are reported as lost") {
    FbxText file;
    file.square(file.model("Cage"), "Smoothness: 0\nPreviewDivisionLevels: 2\n");
    CHECK(file.read().notes.empty());
    file.square(file.model("Smooth"), "Smoothness: 3\nPreviewDivisionLevels: 2\n");
    const int empty = file.add("Geometry", "", "Mesh", "", file.model("Face"));
    file.animate(file.take("Take", 0, 1),
                 file.channel(file.add("Deformer", "", "BlendShape", "", empty), "jawOpen"), "DeformPercent",
                 "DeformPercent", {{0, 0}, {1, 100}});
    CHECK(has_note(file.read(), "fbx/subdivision"));
    CHECK(has_note(file.read(), "fbx/curves-without-mesh"));
}
