#include <doctest/doctest.h>

#include "base/geometry/transform.hpp"
#include "io/fbx/read_fbx.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/shapes.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

const auto property = FbxText::property;
const auto array = FbxText::array;

FbxText small_rig() {
    FbxText file;
    const int geometry = file.square(file.model("Head"));
    const int channel =
        file.channel(file.add("Deformer", "shapes", "BlendShape", "", geometry), "shapes.jawOpen", 25);
    file.shape(channel, "jawOpen", "2", "0,0,0.5");
    const int bone = file.model("Bone");
    file.cluster(file.add("Deformer", "", "Skin", "", geometry), bone, "0,1,2,3", "1,1,1,1");
    file.animate(file.take("Talk", 0, 1), channel, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
    return file;
}

std::string error_reading(const std::string& bytes, const ReadOptions& options = {}) {
    return error_of([&] { read_fbx(bytes_of(bytes), "bad.fbx", options); });
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

} // namespace

TEST_CASE("ASCII and both binary layouts give the same rig") {
    const FbxText file = small_rig();
    const Asset asset = file.read().asset;
    CHECK(asset.meshes.at(0).targets == std::vector<Target>{{"jawOpen", 0.25F}});
    CHECK(is_near(drawn_points(asset, "Head")[2], {1, 1, 0.125F}));
    for (const int version : {7400, 7500})
        CHECK(read_fbx(bytes_of(file.binary(version)), "a.fbx", {}).asset == asset);
    std::string windows = "\xEF\xBB\xBF";
    for (const char letter : file.text()) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    CHECK(read_fbx(bytes_of(windows), "a.fbx", {}).asset == asset);
}

TEST_CASE("an FBX file that is cut short anywhere is refused by name") {
    for (const std::string& whole : {small_rig().text(), small_rig().binary()})
        for (std::size_t size = 0; size < whole.size(); ++size) {
            REQUIRE_MESSAGE(error_reading(whole.substr(0, size)).starts_with("bad.fbx: "), size);
        }
}

TEST_CASE("any damaged byte gives a rig or an Error") {
    std::size_t refused = 0;
    for (const std::string& whole : {small_rig().text(), small_rig().binary()})
        for (std::size_t at = 0; at < whole.size(); ++at)
            for (const char byte : {'\xFF', '9'}) {
                std::string damaged = whole;
                damaged[at] = byte;
                refused += !error_reading(damaged).empty();
            }
    CHECK(refused > 1000);
}

TEST_CASE("bad FBX data is named") {
    const std::string text = small_rig().text();
    CHECK(contains(error_reading(small_rig().binary(6100)), "version 6100"));
    CHECK(contains(error_reading(replaced(text, "7400", "6100")), "export it again"));
    CHECK(contains(error_reading(replaced(text, "*12", "*2000000000")), "vertices are over the limit"));
    CHECK(contains(error_reading(replaced(text, "*4", "*20000")), "does not hold"));
    CHECK(contains(error_reading(replaced(text, "0,1,2,-4", "0,1,2,-9")), "uses point 8 of 4"));
    CHECK(contains(error_reading(replaced(text, "0,0,0.5", "0,0,1.#INF")), "shape \"jawOpen\""));
    CHECK(contains(error_reading(text, {.limits = {.decoded_bytes = 1000}}), "limit of 1.00 KB"));
    CHECK(contains(error_reading(text, {.limits = {.nesting = 2}}), "levels"));

    FbxText loop;
    const int first = loop.model("A");
    loop.connect(first, loop.model("B", "", first));
    CHECK(contains(error_reading(loop.text()), "loop"));
}

TEST_CASE("units go into the vertices, and axes into the roots") {
    FbxText file;
    file.square(file.model("Head", property("Lcl Translation", "0,0,100")));
    const std::string z_up = property("UpAxis", "2") + property("FrontAxis", "1");
    file.settings = z_up + property("FrontAxisSign", "-1");
    Asset asset = file.read().asset;
    CHECK(asset.nodes.size() == 1);
    CHECK(asset.nodes[0].transform.scale == Vec3d{1, 1, 1});
    CHECK(is_near(drawn_points(asset, "Head")[2], {0.01F, 1, -0.01F}));

    file.settings = z_up; // Left-handed.
    asset = file.read().asset;
    CHECK(is_near(drawn_points(asset, "Head")[2], {0.01F, 1, 0.01F}));
    const FlatRig rig = flatten(asset);
    const auto corner = [&](int k) { return rig.positions[rig.triangles[k]]; };
    CHECK(is_near(normalized(cross(corner(1) - corner(0), corner(2) - corner(0))), {0, 1, 0}));
}

TEST_CASE("a root scale that only undoes the unit is folded away") {
    FbxText file;
    file.settings = "";
    file.square(
        file.model("Head", property("Lcl Scaling", "100,100,100") + property("Lcl Translation", "200,0,0")));
    const Asset asset = file.read().asset;
    CHECK(asset.nodes[0].transform.scale == Vec3d{1, 1, 1});
    CHECK(is_near(drawn_points(asset, "Head")[2], {3, 1, 0}));
}

TEST_CASE("pivots, pre-rotation and geometric transforms need no further node") {
    FbxText file;
    const int parent =
        file.model("Parent", property("RotationPivot", "1,0,0") + property("PreRotation", "0,0,90") +
                                 property("GeometricTranslation", "0,0,5"));
    file.square(parent);
    file.square(
        file.model("Child", property("Lcl Rotation", "90,90,0") + property("RotationOrder", "5"), parent));
    const Asset asset = file.read().asset;
    CHECK(asset.nodes.size() == 2);
    CHECK(is_near(drawn_points(asset, "Parent")[0], {1, -1, 5}));
    // About y and then x, (1, 0, 0) becomes (0, 1, 0). The parent's geometric shift does not reach it.
    CHECK(is_near(drawn_points(asset, "Child")[1], {0, -1, 0}));
}

TEST_CASE("each way of inheriting scale is exact, with a helper node only for uneven scale") {
    const auto corner = [](const std::string& scale, const std::string& type, std::size_t node_count) {
        FbxText file;
        const int parent = file.model("Parent", property("Lcl Scaling", scale));
        file.square(file.model("Child",
                               property("InheritType", type) + property("Lcl Translation", "1,0,0") +
                                   property("Lcl Rotation", "0,0,90"),
                               parent));
        const Asset asset = file.read().asset;
        CHECK(asset.nodes.size() == node_count);
        return drawn_points(asset, "Child")[2];
    };
    CHECK(is_near(corner("2,3,1", "1", 2), {0, 3, 0}));
    CHECK(is_near(corner("2,3,1", "0", 3), {-1, 2, 0}));
    CHECK(is_near(corner("2,3,1", "2", 3), {1, 1, 0}));
    CHECK(is_near(corner("2,2,2", "2", 2), {1, 1, 0}));
}

TEST_CASE("an uneven scale that a joint has undone needs no helper further down") {
    FbxText file;
    int parent = file.model("Hip", property("Lcl Scaling", "2,3,1"));
    for (const char* name : {"Knee", "Foot"}) parent = file.model(name, property("InheritType", "2"), parent);
    file.square(parent);
    const Asset asset = file.read().asset;
    CHECK(asset.nodes.size() == 4);
    CHECK(is_near(drawn_points(asset, "Foot")[2], {1, 1, 0}));
    CHECK(contains(asset.materials.at(0).kept, R"("metallicFactor":0)"));
}

TEST_CASE("instances share a mesh unless their geometric transforms differ") {
    FbxText file;
    const int geometry = file.square(file.model("A"));
    file.connect(geometry, file.model("B"));
    file.connect(geometry, file.model("C", property("GeometricScaling", "2,2,2")));
    const Asset asset = file.read().asset;
    CHECK(asset.meshes.size() == 2);
    CHECK(asset.nodes[0].mesh == asset.nodes[1].mesh);
    CHECK(is_near(drawn_points(asset, "C")[2], {2, 2, 0}));
}

TEST_CASE("each material has its own vertices, and points at one place stay apart") {
    FbxText file;
    const int model = file.model("Lips");
    file.add("Material", "Skin", "", "", model);
    file.add("Material", "Teeth", "", "", model);
    file.add("Geometry", "", "Mesh",
             array("Vertices", "0,0,0,1,0,0,0,1,0,0,0,0,1,0,0,0,-1,0") +
                 array("PolygonVertexIndex", "0,1,-3,4,3,-6,0,2,-6") +
                 "LayerElementMaterial: 0 {\nMappingInformationType: \"ByPolygon\"\n" +
                 array("Materials", "0,0,1") + "}\n" +
                 "LayerElementUV: 0 {\nMappingInformationType: "
                 "\"ByPolygonVertex\"\nReferenceInformationType: \"IndexToDirect\"\n" +
                 array("UV", "0.5,0.25") + array("UVIndex", "0,0,0,0,0,0,-1,0,0") + "}\n",
             model);
    const Mesh mesh = file.read().asset.meshes.at(0);
    REQUIRE(mesh.vertex_sets.size() == 2);
    CHECK(mesh.vertex_sets[0].source_points == std::vector<std::uint32_t>{0, 1, 2, 3, 4, 5});
    CHECK(mesh.vertex_sets[1].source_points == std::vector<std::uint32_t>{0, 2, 5});
    CHECK(mesh.primitives[1].material == 1);
    CHECK(mesh.vertex_sets[1].attributes.at(0).values == std::vector<float>{0, 1, 0.5, 0.75, 0.5, 0.75});
}

TEST_CASE("shape names lose their deformer's prefix, unless that makes two alike") {
    FbxText file;
    const int geometry = file.square(file.model("Head"));
    const int first = file.add("Deformer", "Key", "BlendShape", "", geometry);
    const int second = file.add("Deformer", "fix", "BlendShape", "", geometry);
    for (const char* name : {"Key.smile", "Key.001", "brow.L", "jawOpen.jawOpen"}) file.channel(first, name);
    file.channel(second, "fix.smile");
    std::vector<std::string> names;
    const Asset asset = file.read().asset;
    for (const Target& target : asset.meshes[0].targets) names.push_back(target.name);
    CHECK(names == std::vector<std::string>{"smile", "Key.001", "brow.L", "jawOpen", "fix.smile"});
}

TEST_CASE("Blender's FullWeights are a mask, and other programs' are places on the slider") {
    const auto lift = [](const std::string& creator, const std::string& points, const std::string& deltas,
                         const std::string& weights) {
        FbxText file;
        file.creator = creator;
        const int deformer = file.add("Deformer", "", "BlendShape", "", file.square(file.model("Head")));
        file.shape(file.channel(deformer, "up", 100, weights), "up", points, deltas);
        const Asset asset = file.read().asset;
        CHECK(asset.meshes[0].targets.size() == 1);
        return drawn_points(asset, "Head")[2].z;
    };
    CHECK(lift("Blender", "2,1", "0,0,1,0,0,1", "25,100") == doctest::Approx(0.25));
    CHECK(lift("Blender", "2", "0,0,1", "50") == doctest::Approx(0.5));
    CHECK(lift("Maya", "2", "0,0,1", "50") == doctest::Approx(2));
}

TEST_CASE("shapes nested in the geometry are read") {
    FbxText file;
    file.square(file.model("Head"), "Properties70: {\n" + property("up", "50") + "}\nShape: \"up\" {\n" +
                                        array("Indexes", "2") + array("Vertices", "0,0,1") + "}\n");
    CHECK(is_near(drawn_points(file.read().asset, "Head")[2], {1, 1, 0.5F}));
}

TEST_CASE("normal deltas are kept, or recomputed where they are zero") {
    FbxText file;
    const int deformer = file.add("Deformer", "", "BlendShape", "", file.square(file.model("Head")));
    file.shape(file.channel(deformer, "authored"), "", "2", "0,0,1", array("Normals", "0.25,0,0"));
    file.shape(file.channel(deformer, "tilt"), "", "2,3", "0,0,1,0,0,1", array("Normals", "0,0,0,0,0,0"));
    const VertexSet set = file.read().asset.meshes[0].vertex_sets[0];
    CHECK(is_near(set.shapes[0].normals.at(0), {0.25F, 0, 0}));
    for (const Vec3 delta : dense_deltas(set.shapes[1], set.shapes[1].normals, 4))
        CHECK(is_near(Vec3{0, 0, 1} + delta, normalized(Vec3{0, -1, 1})));
}

TEST_CASE("a skin keeps every influence, binds by object and not by name, and holds unweighted points") {
    FbxText file;
    const int skin = file.add("Deformer", "", "Skin", "SkinningType: \"DualQuaternion\"\n",
                              file.square(file.model("Head", property("Lcl Translation", "0,0,7"))));
    for (int bone = 0; bone < 6; ++bone)
        file.cluster(skin, file.model("Head", property("Lcl Translation", std::to_string(bone) + ",4,0")),
                     "0", "0.5", "0,-1,0");
    const Loaded loaded = file.read();
    CHECK(loaded.asset.meshes[0].vertex_sets[0].influences == 8);
    CHECK(is_near(drawn_points(loaded.asset, "Head")[0], {2.5F, 3, 0}));
    CHECK(is_near(drawn_points(loaded.asset, "Head")[2], {1, 1, 7}));
    CHECK(loaded.asset.scenes[0].roots.size() == 1);
    CHECK(has_note(loaded, "fbx/dual-quaternion"));
}

TEST_CASE("what glTF cannot hold is listed, and user properties become extras") {
    FbxText file;
    const int model = file.model("Head", "P: \"lod\", \"int\", \"\", \"A+U\",2,0,9\n");
    file.square(model);
    CHECK(file.read().notes.empty());
    CHECK(file.read().asset.nodes[0].kept == R"({"extras":{"lod":2.0}})");
    file.add("Constraint", "aim", "Aim", "", 0);
    file.add("Geometry", "", "NurbsCurve", "", file.model("Control"));
    file.add("NodeAttribute", "", "Camera", "", file.model("Camera"));
    file.animate(file.take("Take", 0, 1), model, "Visibility", "Visibility", {{0, 1}, {1, 0}});
    const Loaded loaded = file.read();
    for (const char* code : {"fbx/constraint", "fbx/nurbs", "fbx/camera", "fbx/animated-property"})
        CHECK_MESSAGE(has_note(loaded, code), code);
}
