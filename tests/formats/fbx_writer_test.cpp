#include <doctest/doctest.h>

#include <assimp/Importer.hpp>
#include <assimp/scene.h>

#include "base/core/files.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/point_layout.hpp"
#include "morphkit/animate.hpp"
#include "morphkit/diff.hpp"
#include "support/assets.hpp"
#include "support/faces.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

Asset through_fbx(const Asset& asset) {
    return read_asset(encode_asset(asset, "rig.fbx").files[0].content, "rig.fbx").asset;
}

std::vector<Vec3> points_at(const Asset& asset, const Pose& pose) {
    const FlatRig rig = flatten(asset);
    return points_of(point_layout(asset, rig), posed_positions(asset, rig, pose));
}

double farthest_mm(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
    REQUIRE(a.size() == b.size());
    float most = 0;
    for (std::size_t p = 0; p < a.size(); ++p) most = std::max(most, length(a[p] - b[p]));
    return most * mm_per_metre;
}

/// Point by point, at moments that are mostly between keys.
void check_comes_back(const Asset& asset) {
    const Asset back = through_fbx(asset);
    CHECK(diff(asset, back).max_mm < 0.01);
    CHECK(farthest_mm(points_at(asset, default_pose(asset)), points_at(back, default_pose(back))) < 0.01);
    REQUIRE(back.clips.size() == asset.clips.size());
    for (std::size_t c = 0; c < asset.clips.size(); ++c)
        for (const double share : {0.0, 0.137, 0.5, 0.771, 1.0}) {
            const double seconds = share * duration(asset.clips[c]);
            INFO(asset.clips[c].name, " at ", seconds);
            CHECK(farthest_mm(points_at(asset, pose_at(asset, asset.clips[c], seconds)),
                              points_at(back, pose_at(back, back.clips[c], seconds))) < 0.01);
        }
}

/// A quad with an in-between, on one bone. With `turn`, a take turns the bone.
FbxText rig_on_bone(const std::string& bone_name, double turn, const std::string& take_name = "mixamo.com") {
    FbxText file;
    const int geometry = file.square(file.model("Head")), bone = file.model(bone_name);
    const int channel = file.channel(file.add("Deformer", "shapes", "BlendShape", "", geometry),
                                     "shapes.jawOpen", 25, "50,100");
    file.shape(channel, "half", "1", "0,0.1,0");
    file.shape(channel, "jawOpen", "2", "0,0,0.5");
    file.cluster(file.add("Deformer", "", "Skin", "", geometry), bone, "0,1,2,3", "1,1,1,1");
    if (turn != 0) file.animate(file.take(take_name, 0, 1), bone, "Lcl Rotation", "Z", {{0, 0}, {1, turn}});
    return file;
}

} // namespace

TEST_CASE("an FBX comes back with its quad, in-between, default weight and take") {
    const Asset asset = rig_on_bone("Bone", 90).read().asset, back = through_fbx(asset);
    check_comes_back(asset);
    CHECK(back.meshes[0].targets.size() == 2);
    CHECK(default_pose(back).weights == default_pose(asset).weights);
    const Bytes bytes = encode_asset(asset, "rig.fbx").files[0].content;
    Assimp::Importer assimp;
    const aiScene* scene = assimp.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx");
    REQUIRE(scene != nullptr);
    CHECK(scene->mMeshes[0]->mNumFaces == 1);
    CHECK(scene->mMeshes[0]->mFaces[0].mNumIndices == 4);
    CHECK(scene->mMeshes[0]->mNumAnimMeshes == 2);
    CHECK(scene->mMeshes[0]->mNumBones == 1);
    CHECK(scene->mNumAnimations == 1);
}

TEST_CASE("glTF rigs of any size and transform come back from FBX") {
    CHECK(diff(head(), through_fbx(head())).max_mm < 0.001);
    for (unsigned seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        CHECK(diff(random_rig(seed), through_fbx(random_rig(seed))).max_mm < 0.01);
    }
}

TEST_CASE("a body clip moves the joints of its names, whatever the namespace, and is named after its file") {
    const Scratch scratch;
    const Asset rig = rig_on_bone("hero:Bone", 0).read().asset;
    FbxText walk = rig_on_bone("mixamorig:Bone", 90);
    const Animated made = animate(rig, read_takes(scratch.write("walk.fbx", walk.text())).takes);
    CHECK(made.asset.clips.at(0).name == "walk");
    CHECK(is_near(drawn_points(made.asset, "Head", 1)[3], {-1, 0, 0}));
    const std::vector<Take> alien =
        read_takes(scratch.write("run.fbx", rig_on_bone("Tail", 90).text())).takes;
    CHECK(contains(error_of([&] { animate(rig, alien); }), "joints"));
}

TEST_CASE("every real FBX comes back point for point, under every shape and clip" *
          doctest::test_suite("corpus")) {
    int count = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(corpus_path("fbx"))) {
        if (extension_of(entry.path()) != ".fbx" || contains(entry.path().string(), "_6100_")) continue;
        CAPTURE(entry.path());
        check_comes_back(read_asset(entry.path(), {.convert_images = false}).asset);
        ++count;
    }
    CHECK(count > 0);
}
