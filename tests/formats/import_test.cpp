#include <doctest/doctest.h>

#include "io/points.hpp"
#include "io/shape_folder.hpp"
#include "io/units.hpp"
#include "model/rig/flat_rig.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"
#include <algorithm>

using namespace morphkit;
using namespace morphkit::test;

namespace {

/// Two triangles, 24 units tall, that meet along a line without sharing points. The lower one may drop.
std::string lips(int drop = 0) {
    const std::string y = std::to_string(-drop);
    return "v 0 0 0\nv 15 0 0\nv 0 12 20\nv 0 " + y + " 0\nv 15 " + y + " 0\nv 0 -12 20\nf 1 2 3\nf 5 4 6\n";
}

const std::string ply_header =
    "element vertex 3\nproperty uchar red\nproperty short x\nproperty short y\nproperty short z\n"
    "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";

Loaded import_text(const Scratch& scratch, const std::string& name, const std::string& text,
                   const ReadOptions& options = {}) {
    return read_asset(scratch.write(name, text), options);
}

} // namespace

TEST_CASE("a shape folder becomes one rig in metres, whose closed lips part") {
    const Scratch scratch;
    scratch.write("head_neutral.obj", lips());
    CHECK(!is_shape_folder(scratch.path()));
    scratch.write("jawOpen.obj", lips(2));
    scratch.write("identity001.obj", lips(1));
    CHECK(is_shape_folder(scratch.path()));
    const Loaded loaded = read_shape_folder(scratch.path(), {});
    const Mesh& mesh = loaded.asset.meshes.at(0);
    CHECK(mesh.targets == std::vector<Target>{{"jawOpen"}});
    CHECK(has_note(loaded, "units/guessed"));
    CHECK(has_note(loaded, "shapes/identities"));
    const FlatRig rig = flatten(loaded.asset);
    const std::vector<Vec3> open = morphed_positions(rig, std::vector{1.0F});
    CHECK(is_near(open.at(1), {0.15F, 0, 0}));
    CHECK(is_near(open.at(4), {0.15F, -0.02F, 0}));

    const ReadOptions chosen{
        .metres_per_unit = 1, .neutral = "jawOpen", .include = {"*"}, .exclude = {"HEAD*"}};
    CHECK(read_shape_folder(scratch.path(), chosen).asset.meshes[0].targets ==
          std::vector<Target>{{"identity001"}});

    scratch.write("smile.obj", "v 0 0 0\n");
    CHECK(contains(error_of([&] { read_shape_folder(scratch.path(), {}); }),
                   "smile.obj has 1 vertices, but head_neutral.obj has 6"));
}

TEST_CASE("a folder with no clear neutral asks for one") {
    const Scratch scratch;
    for (const char* name : {"a.obj", "b.obj"}) scratch.write(name, lips());
    CHECK(!is_shape_folder(scratch.path()));
    CHECK(is_shape_folder(scratch.path(), "a.obj"));
    CHECK(contains(error_of([&] { read_shape_folder(scratch.path(), {}); }), "ReadOptions::neutral"));
}

TEST_CASE("units are guessed for heads and for whole figures") {
    const auto guess = [](Vec3 size) {
        std::vector<Note> notes;
        return choose_unit({{}, size}, {}, notes);
    };
    CHECK(guess({0.16F, 0.24F, 0.21F}) == 1);
    CHECK(guess({40, 45, 26}) == 0.01);
    CHECK(guess({14, 18, 10}) == 0.01);
    CHECK(guess({160, 240, 210}) == 0.001);
    CHECK(guess({10, 17, 4}) == 0.1);
    CHECK(guess({170, 180, 30}) == 0.01);
    CHECK(parse_unit("IN") == 0.0254);
    CHECK(contains(error_of([] { parse_unit("cubit"); }), "not a unit"));
}

TEST_CASE("OBJ points are read whatever the blanks and line ends") {
    const std::vector<Vec3> expected{{1, -2, 30}, {4, 5, 6}};
    CHECK(parse_obj_points("\xEF\xBB\xBFv 1 -2 3e1 0.5 0.5 0.5\r\nvn 0 0 1\r\n# v 9\r\n  v\t+4  5\t6") ==
          expected);
    CHECK(parse_obj_points("v 1 -2 30\rv 4 5 6\r") == expected);
    for (const char* bad : {"\nv 1 2\n3", "\nv 1 nan 3", "\nv 1,5 2,5 3,5"})
        CHECK(contains(error_of([&] { parse_obj_points(bad); }), "line 2"));
}

TEST_CASE("PLY points are read in all three encodings, and a short file is refused") {
    const std::vector<Vec3> expected{{0, 0, 0}, {1, 0, 0}, {0, -2, 0}};
    const std::string ascii =
        "ply\nformat ascii 1.0\n" + ply_header + "9 0 0 0\n9 1 0 0\n9 0 -2 0\n3 0 1 2\n";
    const std::string little = "ply\nformat binary_little_endian 1.0\n" + ply_header +
                               std::string("\11\0\0\0\0\0\0\11\1\0\0\0\0\0\11\0\0\376\377\0\0\3\0\1\2", 25);
    const std::string big = "ply\nformat binary_big_endian 1.0\n" + ply_header +
                            std::string("\11\0\0\0\0\0\0\11\0\1\0\0\0\0\11\0\0\377\376\0\0\3\0\1\2", 25);
    const Scratch scratch;
    for (const std::string& file : {ascii, little, big}) {
        CHECK(parse_ply_points(bytes_of(file)) == expected);
        CHECK(import_text(scratch, "a.ply", file, {.metres_per_unit = 1})
                  .asset.meshes.at(0)
                  .vertex_sets[0]
                  .positions == expected);
        CHECK(contains(error_of([&] { import_text(scratch, "a.ply", file.substr(0, file.size() - 3)); }),
                       "cut short"));
    }
}

TEST_CASE("OBJ groups are meshes, unless they share points") {
    const Scratch scratch;
    const Asset asset = import_text(scratch, "a.obj",
                                    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng "
                                    "face\nf 1 2 3\ng teeth\nf 5 6 7\ng neck\nf 2 4 3\n")
                            .asset;
    REQUIRE(asset.meshes.size() == 2);
    CHECK(asset.meshes[0].vertex_sets[0].source_points == std::vector<std::uint32_t>{0, 1, 2, 3});
    CHECK(asset.meshes[1].name == "teeth");
    CHECK(asset.meshes[1].vertex_sets[0].source_points == std::vector<std::uint32_t>{4, 5, 6});
}

TEST_CASE("a material library outside the folder is read only under the root") {
    const Scratch scratch;
    const fs::path library = scratch.write("outer.mtl", "newmtl skin\nKd 1 0 0\n");
    const std::string obj = "mtllib ../outer.mtl\nusemtl skin\n" + lips();
    const Loaded refused = import_text(scratch, "in/a.obj", obj);
    CHECK(refused.sources.size() == 1);
    CHECK(has_note(refused, "file/missing"));
    CHECK(contains(import_text(scratch, "in/a.obj", obj, {.root = scratch.path()}).asset.materials.at(0).kept,
                   "[1,0,0,1]"));
}

TEST_CASE("a DAE morph arrives in metres with +Y up, and parts closed lips") {
    const auto geometry = [](const std::string& id, const std::string& numbers) {
        return "<geometry id='" + id + "' name='" + id + "'><mesh><source id='" + id +
               "-p'><float_array id='" + id + "-a' count='18'>" + numbers +
               "</float_array><technique_common><accessor source='#" + id +
               "-a' count='6' stride='3'><param name='X' type='float'/>"
               "<param name='Y' type='float'/><param name='Z' "
               "type='float'/></accessor></technique_common></source><vertices id='" +
               id + "-v'><input semantic='POSITION' source='#" + id +
               "-p'/></vertices><triangles count='2'><input semantic='VERTEX' source='#" + id +
               "-v' offset='0'/><p>0 1 2 4 3 5</p></triangles></mesh></geometry>";
    };
    const std::string dae =
        "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><unit "
        "meter='0.01'/><up_axis>Z_UP</up_axis></asset><library_geometries>" +
        geometry("lips", "0 0 0 9 0 0 0 0 5 0 0 0 9 0 0 0 0 -5") +
        geometry("jawOpen", "0 0 0 9 0 0 0 0 5 0 0 -2 9 0 -2 0 0 -5") +
        "</library_geometries><library_controllers><controller id='m'><morph source='#lips' "
        "method='NORMALIZED'><source id='t'>"
        "<IDREF_array id='ta' count='1'>jawOpen</IDREF_array><technique_common><accessor source='#ta' "
        "count='1' stride='1'>"
        "<param name='IDREF' type='IDREF'/></accessor></technique_common></source><source "
        "id='w'><float_array id='wa' count='1'>0</float_array>"
        "<technique_common><accessor source='#wa' count='1' stride='1'><param name='MORPH_WEIGHT' "
        "type='float'/></accessor></technique_common>"
        "</source><targets><input semantic='MORPH_TARGET' source='#t'/><input semantic='MORPH_WEIGHT' "
        "source='#w'/></targets></morph></controller>"
        "</library_controllers><library_visual_scenes><visual_scene id='s'><node id='n' "
        "name='Head'><instance_geometry url='#lips'/></node>"
        "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>";
    const FlatRig rig = flatten(import_text(Scratch(), "a.dae", dae).asset);
    REQUIRE(rig.shapes.size() == 1);
    CHECK(rig.shapes[0].name == "jawOpen");
    const std::vector<Vec3> open = morphed_positions(rig, std::vector{1.0F});
    REQUIRE(open.size() == 6);
    CHECK(is_near(open[1], {0.09F, 0, 0}));
    CHECK(is_near(open[3], {0.09F, -0.02F, 0}));
}

TEST_CASE("an OBJ reads the same however it was typed or saved") {
    const Scratch scratch;
    const std::string points = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.5 0.25\n";
    const Asset plain = import_text(scratch, "a.obj", points + "f 1/1 2/1 3/1 4/1\n").asset;
    REQUIRE(plain.meshes.at(0).primitives.at(0).indices.size() == 6);
    std::string utf16 = "\xFF\xFE";
    for (const char letter : points + "f 1/1 2/1 3/1 4/1") utf16 += {letter, '\0'};
    for (const std::string& text :
         {points + " \tf 1/1 2/1 3/1 4/1", points + "f 1/1/0 2/1/0 3/1/0 4/1/0 # a quad\r\n",
          points + "f -4/-1 -3/-1 \\\r\n  -2/1/ -1/1/7\n", "f\t1/1 2/1 3/1 4/1\n" + points,
          "# C:\\art\\\n" + points + "g\nf 1/1 2/1 3/1 4/1\n", utf16}) {
        CAPTURE(text);
        CHECK(import_text(scratch, "a.obj", text).asset == plain);
    }
    for (const auto& [face, cause] : {std::pair{"f 1 2 9", "does not exist"},
                                      {"f 0 1 2", "does not exist"},
                                      {"f 1 2 x", "line 6"},
                                      {"f 1 2 -5", "line 6"},
                                      {"f 1/2 2/2 3/2", "UV 2 of 1"}})
        CHECK(contains(error_of([&, face = face] { import_text(scratch, "a.obj", points + face); }), cause));
}

TEST_CASE("what was looked for in vain is listed") {
    const Scratch scratch;
    const std::string obj = "mtllib m.mtl\nusemtl skin\n" + lips();
    CHECK(std::ranges::count(import_text(scratch, "a.obj", obj).sought, scratch / "m.mtl") == 1);
    scratch.write("m.mtl", "newmtl skin\nmap_Kd -s 2 2 a/b/my skin.png\n");
    scratch.write("a/other", "");
    const std::vector<fs::path> sought = import_text(scratch, "a.obj", obj).sought;
    for (const char* place : {"a/b", "my skin.png", "my skin.tga", "textures"})
        CHECK(std::ranges::count(sought, scratch / place) == 1);
}
