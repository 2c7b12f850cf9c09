#include "support/parsers.hpp"

#include "base/core/fail.hpp"
#include "face/landmarks.hpp"
#include "io/fbx/read_fbx.hpp"
#include "io/gltf/read_gltf.hpp"
#include "io/gltf/stored_layout.hpp"
#include "io/gltf/write_gltf.hpp"
#include "io/images/decode.hpp"

#include "commands/commands.hpp"
#include "io/assimp/collada_morphs.hpp"
#include "io/images/encode.hpp"
#include "io/predictive/decoder.hpp"
#include "io/takes/read_take.hpp"
#include "io/write_mesh.hpp"
#include "morphkit/compress.hpp"
#include "morphkit/point_cache.hpp"
#include "ops/compress/predictive_encoder.hpp"
#include "ops/validate/baseline.hpp"
#include "support/assets.hpp"
#include "support/fbx.hpp"
#include "support/files.hpp"
#include "support/film_formats.hpp"
#include "support/textures.hpp"

#include <cstring>

namespace morphkit::test {
namespace {

using namespace std::string_view_literals;

/// Low, so that a size which a file merely claims costs little time.
const ReadOptions tight{
    .limits = {.decoded_bytes = 20'000'000, .vertices = 20'000, .targets = 200, .frames = 5000}};

const Scratch& workspace() {
    static const Scratch scratch;
    return scratch;
}

std::vector<Bytes> as_files(std::initializer_list<std::string_view> texts) {
    std::vector<Bytes> files;
    for (const std::string_view text : texts) files.emplace_back(text.begin(), text.end());
    return files;
}

/// What was read must also be safe to pose and to write.
void use(const Asset& asset) {
    const FlatRig rig = flatten(asset);
    for (const Clip& clip : asset.clips) flatten(asset, pose_at(asset, clip, 0.5));
    encode_asset(asset, "rig.glb");
    encode_asset(asset, "rig.fbx");
}

std::vector<Bytes> gltf_seeds() {
    Asset asset = grid_asset({"jawOpen", "mouthClose"}, 3);
    const Asset textured = textured_grid(colour_material, {painted(2, skin_tone)});
    std::tie(asset.materials, asset.images, asset.kept) =
        std::tie(textured.materials, textured.images, textured.kept);
    asset.meshes[0].primitives[0].material = 0;
    add_two_joint_skin(asset);
    asset.clips = {{"Talk", {{0, Property::weights, Interpolation::linear, {0, 1}, 2, {0, 0, 1, 0.5F}}}}};
    std::vector<Bytes> seeds{encode_glb(asset)};
    for (const Codec codec : {Codec::meshopt, Codec::draco, Codec::uncoded, Codec::predictive})
        seeds.push_back(compress(asset, {.codec = codec}).glb);
    // As text, a change of length does not break the container.
    write_asset(asset, workspace() / "seed.gltf");
    seeds.push_back(read_file(workspace() / "seed.gltf"));
    return seeds;
}

void read_as_gltf(ByteView bytes) {
    static const std::vector<Bytes> beside_their_buffer = gltf_seeds();
    use(read_gltf(bytes, workspace() / "seed.gltf", tight).asset);
    if (as_text(bytes).starts_with("glTF")) stored_layout(bytes);
}

constexpr std::uint32_t predicted_side = 6, predicted_targets = 3;

/// The coordinates come last in the input, so that damage reaches the mesh as well as the stream.
std::vector<Bytes> predictive_seeds() {
    const FlatRig grid = flatten(grid_asset({"a", "b", "c"}, predicted_side));
    PredictiveInput input{{&grid.positions[0].x, predicted_side * predicted_side, grid.triangles.data(),
                           static_cast<std::uint32_t>(grid.triangles.size())},
                          1e-3,
                          1,
                          56};
    for (const FlatShape& shape : grid.shapes) {
        std::vector<Allowance>& allowances = input.allowances.emplace_back();
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i)
            allowances.push_back({shape.deltas.vertices[i],
                                  i % 5 == 0 ? Allowance::Kind::fixed : Allowance::Kind::region,
                                  false,
                                  {64, 0, 640},
                                  shape.deltas.positions[i] * 6e5F,
                                  56});
    }
    Bytes seed = encode_predictive(input);
    std::ranges::copy(bytes_of(grid.positions), std::back_inserter(seed));
    return {seed};
}

void read_as_predictive(ByteView bytes) {
    static const FlatRig grid = flatten(grid_asset({}, predicted_side));
    std::vector<float> positions(3 * grid.positions.size());
    const std::size_t tail = positions.size() * sizeof(float);
    if (bytes.size() < tail) fail("it is cut short");
    std::memcpy(positions.data(), &bytes[bytes.size() - tail], tail);
    const predictive::Surface surface{positions.data(), predicted_side * predicted_side,
                                      grid.triangles.data(),
                                      static_cast<std::uint32_t>(grid.triangles.size())};
    std::vector<std::uint64_t> memory(predictive::memory_needed(surface.vertex_count, predicted_targets) / 8 +
                                      1);
    if (!predictive::decode(
            bytes.data(), bytes.size() - tail, surface, predicted_targets, memory.data(),
            [](void*, const std::uint32_t*, const float*, std::uint32_t) {}, nullptr))
        fail("it is damaged");
}

std::vector<Bytes> fbx_seeds() {
    FbxText file;
    const int model = file.model("Head", FbxText::property("RotationPivot", "1,0,0"));
    const int geometry = file.square(model);
    const int channel = file.channel(file.add("Deformer", "shapes", "BlendShape", "", geometry),
                                     "shapes.jawOpen", 25, "50,100");
    file.shape(channel, "half", "1", "0,0.1,0");
    file.shape(channel, "jawOpen", "2", "0,0,0.5");
    file.add("Material", "Skin", "", "", model);
    const int bone = file.model("Bone");
    file.cluster(file.add("Deformer", "", "Skin", "", geometry), bone, "0,1,2,3", "1,1,1,1");
    const int layer = file.take("Talk", 0, 1);
    file.animate(layer, channel, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
    file.animate(layer, bone, "Lcl Rotation", "Y", {{0, 0}, {0.5, 20}, {1, 0}}, FbxText::cubic_auto);
    return as_files({file.text(), file.binary(7400), file.binary(7500)});
}

void read_as_fbx(ByteView bytes) {
    use(read_fbx(bytes, workspace() / "rig.fbx", tight).asset);
}

constexpr std::string_view triangle_obj = "v 0 0 0\nv 0.2 0 0\nv 0 0.2 0.1\nvt 0 0\nf 1/1 2/1 3/1\n";

std::vector<Bytes> shape_seeds() {
    return as_files(
        {triangle_obj,
         "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
         "end_header\n0 0 0\n0.2 0 0\n0 0.2 0.2\n",
         "ply\nformat binary_big_endian 1.0\nelement other 1\nproperty list uchar uchar n\n"
         "element vertex 3\nproperty char x\nproperty uchar y\nproperty short z\n"
         "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
         "\1\7\0\0\0\0\1\0\0\0\0\1\0\1\3\0\1\2"sv});
}

void read_as_shape(ByteView bytes) {
    const fs::path kind = as_text(bytes).starts_with("ply") ? "ply" : "obj";
    workspace().write(kind / "neutral.obj", triangle_obj);
    workspace().write(kind / ("jawOpen." + kind.string()), as_text(bytes));
    use(read_asset(workspace() / kind, tight).asset);
}

std::vector<Bytes> take_seeds() {
    return as_files(
        {"Timecode,JawOpen,HeadYaw\n10:00:00:56.5,0.1,0\n10:00:00:58.5,0.2,0\n10:00:01:00.5,0.3,-0.1\n",
         "Take 1\r\n\r\n\"time\";\"jawOpen\"\r\n0;0,5\r\n0,1;50%\r\n", "time,viseme\n0,aa\n0.5,PP\n",
         "\xFF\xFEt\0i\0m\0e\0\t\0a\0\n\0001\0\t\0002\0"sv, "0.00\tX\n0.10\tA\n",
         "start,end,phoneme\n0,0.1,M\n0.1,0.3,AY1\n", "Timecode,a\n00:00:59;29,0\n00:01:00;02,1\n",
         "\"ooTextFile\" \"IntervalTier\" \"phones\" 0 1 2 0 0.5 \"m\" 0.5 1 \"a\"\n",
         R"([{"time":0,"type":"viseme","value":"p"},{"time":90,"type":"viseme","value":"a"}])",
         R"({"mouthCues":[{"start":0,"end":0.1,"value":"A"}]})", R"([{"audioOffset":500000,"visemeId":21}])",
         R"({"exportFps":30,"facsNames":["jawOpen","a"],"weightMat":[[0,1],[0.5,0]]})",
         R"([{"time":0,"blendshapes":{"jawOpen":0.1}},{"time":0.1,"blendshapes":{"jawOpen":0.2}}])",
         R"([{"timestampMs":0,"faceBlendshapes":[{"categories":[{"categoryName":"jawOpen","score":0.5}]}]}])"});
}

void read_as_take(ByteView bytes) {
    read_take(workspace().write("take.json", as_text(bytes)), {}, tight.limits);
}

std::vector<Bytes> cache_seeds() {
    save_pc2(workspace() / "seed.pc2", 2, 3, [](std::size_t f) {
        return std::vector<Vec3>{{float(f), 0, 0}, {0, 1, 0}};
    });
    std::vector<Bytes> seeds = as_files({"\0\0\0\2\0\0\0\1\0\0\0\0\x3F\0\0\0"sv});
    seeds[0].resize(seeds[0].size() + 2 * sizeof(Vec3));
    seeds.push_back(read_file(workspace() / "seed.pc2"));
    return seeds;
}

void read_as_cache(ByteView bytes) {
    const PointCache cache(workspace().write("cache.mdd", as_text(bytes)), tight.limits);
    for (std::size_t f = 0; f < cache.frame_count(); ++f) cache.frame(f);
}

const std::vector<Vec3> corners{{0, 0, 0}, {0.2F, 0, 0}, {0, 0.2F, 0.1F}};

std::vector<Bytes> houdini_seeds() {
    const std::string bgeo = bgeo_file(corners, {0, 1, 2});
    return as_files({geo_file(corners, {0, 1, 2}), bgeo, blosc_packed(bgeo)});
}

void read_as_houdini(ByteView bytes) {
    use(read_asset(bytes, workspace() / "mesh.bgeo", tight).asset);
}

std::vector<Bytes> alembic_seeds() {
    return as_files({alembic_file({corners, corners}, 24, {0, 1, 2})});
}

void read_as_alembic(ByteView bytes) {
    use(read_asset(bytes, workspace() / "mesh.abc", tight).asset);
    const PointCache cache(workspace().write("cache.abc", as_text(bytes)), tight.limits);
    cache.frame(cache.frame_count() - 1);
}

std::vector<Bytes> image_seeds() {
    std::vector<Bytes> seeds =
        as_files({"\0\0\x0A\0\0\0\0\0\0\0\0\0\2\0\2\0\x18\0\x82\1\2\3\0\4\5\6"sv,
                  "BM\x3A\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\1\0\0\0\1\0\x18\0\0\0\0\0\4\0\0\0"
                  "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\2\3\0"sv});
    const Bitmap skin = painted(4, skin_tone);
    seeds.insert(seeds.end(),
                 {encode_png(skin), encode_jpeg(skin, 80, true), encode_lossless_webp(skin, 100)});
    return seeds;
}

void read_as_image(ByteView bytes) {
    image_damage(bytes);
    decode_image(bytes);
}

std::vector<Bytes> landmark_seeds() {
    return as_files({R"({"version":1,"landmarks":{"chin":[0,1.5,0.1],"leftEyeInner":[2e-2,1.6,0.1]}})"});
}

void read_as_landmarks(ByteView bytes) {
    read_landmarks(workspace().write("landmarks.json", as_text(bytes)));
}

std::vector<Bytes> collada_seeds() {
    return as_files(
        {"<COLLADA><library_geometries><geometry id='a' name='b'/></library_geometries><library_controllers>"
         "<controller id='m'><morph source='#a' "
         "method='RELATIVE'><source><IDREF_array>a</IDREF_array></source>"
         "<source><float_array>0.5</float_array></source></morph></controller></library_controllers>"
         "<library_visual_scenes><visual_scene><node id='n'><instance_controller "
         "url='#m'/></node></visual_scene>"
         "</library_visual_scenes></COLLADA>"});
}

/// Only our part of the reading: the rest is Assimp's.
void read_as_collada(ByteView bytes) {
    imported::prepare_collada(as_text(bytes), tight.limits.nesting);
}

std::vector<Bytes> mtl_seeds() {
    return as_files({"newmtl skin\nKd 1 0.5 0.5\nKe 0 0 2\nd 0.5\nNs 20\nillum 4\nTf 1 1 1\n"
                     "map_Kd -s 2 2 -o 0.5 -clamp on \"a b.png\"\nbump -bm 2 c.png\n"});
}

void read_as_mtl(ByteView bytes) {
    workspace().write("mesh.mtl", as_text(bytes));
    const std::string obj = "mtllib mesh.mtl\nusemtl skin\n" + std::string(triangle_obj);
    use(read_asset(bytes_of(obj), workspace() / "mesh.obj", tight).asset);
}

std::vector<Bytes> settings_seeds() {
    return as_files({"version = 1\nprofile = \"arkit52\"\nengine = \"three\"\nlimit = "
                     "[\"frames=9\"]\n[compress]\nmax-error = 0.2\n"
                     "[rule]\n\"rig/scale\" = \"off\"\n\"lod/mismatch\" = { limit = 3 }\n[anatomy]\nmouth = "
                     "[0, 1.5, 0.1]\n"});
}

void read_as_settings(ByteView bytes) {
    const fs::path config = workspace().write("settings/morphkit.toml", as_text(bytes));
    for (const cli::Command& command : cli::commands())
        if (command.name == "validate" || command.name == "compress") {
            cli::Invocation invocation{.commands = cli::commands(), .command = &command, .config = config};
            for (const cli::Flags::Flag& flag : command.flags().all())
                if (flag.is_required) invocation.given[flag.name] = {};
            cli::apply_settings(command.flags(), invocation, {});
        }
}

std::vector<Bytes> baseline_seeds() {
    return as_files(
        {R"({"version":1,"rigs":{"a.glb":[{"rule":"rig/scale","shape":"a","face":"b","value":2,"unit":"mm"}]}})"});
}

void read_as_baseline(ByteView bytes) {
    Baseline::read(workspace().write("baseline.json", as_text(bytes))).findings_of(workspace() / "v2/a.glb");
}

/// As in the commands, a library's exception becomes an `Error` that names the file.
template <void (*Read)(ByteView)>
void named(ByteView bytes) {
    naming_file("input", [&] { Read(bytes); });
}

} // namespace

std::span<const Parser> parsers() {
    static const std::vector<Parser> all{
        {"gltf", gltf_seeds, named<read_as_gltf>},
        {"predictive", predictive_seeds, named<read_as_predictive>},
        {"fbx", fbx_seeds, named<read_as_fbx>},
        {"shapes", shape_seeds, named<read_as_shape>},
        {"takes", take_seeds, named<read_as_take>},
        {"caches", cache_seeds, named<read_as_cache>},
        {"houdini", houdini_seeds, named<read_as_houdini>},
        {"alembic", alembic_seeds, named<read_as_alembic>},
        {"images", image_seeds, named<read_as_image>},
        {"landmarks", landmark_seeds, named<read_as_landmarks>},
        {"collada", collada_seeds, named<read_as_collada>},
        {"mtl", mtl_seeds, named<read_as_mtl>},
        {"settings", settings_seeds, named<read_as_settings>},
        {"baselines", baseline_seeds, named<read_as_baseline>},
    };
    return all;
}

} // namespace morphkit::test
