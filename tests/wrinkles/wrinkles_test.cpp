#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "face/wrinkles/pores.hpp"
#include "face/wrinkles/wrinkle_baker.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/sliders.hpp"
#include "morphkit/pose.hpp"
#include "morphkit/preview.hpp"
#include "support/files.hpp"
#include "support/textures.hpp"

using namespace morphkit;

namespace {

constexpr std::uint32_t map_px = 512;
using Unwrap = std::function<std::array<float, 2>(Vec3 at, bool is_right_half)>;

std::array<float, 2> upright(Vec3 at, bool) {
    return {0.5F + 4 * at.x, 0.5F - 4 * at.y};
}

/// A flat 0.2 m square in two halves that meet at x = 0. The shape "push" strains it along a direction.
Asset sheet(Vec3 direction, float strain, const Unwrap& unwrap = upright,
            Asset asset = test::grid_asset({"push"})) {
    constexpr std::uint32_t columns = 6, rows = 11;
    VertexSet set{.attributes = {{.semantic = "TEXCOORD_0", .width = 2}}};
    std::vector<std::uint32_t> indices;
    std::vector<Vec3> deltas;
    for (std::uint32_t v = 0; v < 2 * columns * rows; ++v) {
        const std::uint32_t half = v / (columns * rows), column = v % columns, row = v / columns % rows;
        const Vec3 at{0.02F * (float(column + 5 * half) - 5), 0.02F * (float(row) - 5), 0};
        set.positions.push_back(at);
        deltas.push_back(direction * (strain * dot(at, direction)));
        for (const float uv : unwrap(at, half == 1)) set.attributes[0].values.push_back(uv);
        if (column + 1 < columns && row + 1 < rows)
            indices.insert(indices.end(), {v, v + 1, v + columns, v + 1, v + columns + 1, v + columns});
    }
    set.shapes = {sparse_shape(deltas)};
    asset.meshes[0].targets = {{.name = "push"}};
    asset.meshes[0].vertex_sets = {set};
    asset.meshes[0].primitives[0].indices = indices;
    return asset;
}

Bitmap map_of(const Asset& asset, const std::vector<Slider>& sliders, WrinkleOptions options = {}) {
    const test::Scratch scratch;
    options.map_px = options.map_px.value_or(map_px);
    FileSet files;
    write_pose(files, scratch / "map.png", asset, {.sliders = sliders, .wrinkles = options});
    files.commit();
    return decode_png(read_file(scratch / "map.png"));
}

Vec3 slope_in(const Bitmap& map, std::array<float, 2> uv) {
    const auto texel = [&](float at) { return static_cast<std::size_t>(at * float(map.width)); };
    return slope_of_colour(&map.rgba[4 * (texel(uv[1]) * map.width + texel(uv[0]))]);
}

/// The root mean square of the slope along a direction of tangent space.
float roughness(const Bitmap& map, Vec3 direction) {
    double sum = 0;
    for (std::size_t at = 0; at < map.rgba.size(); at += 4)
        sum += std::pow(dot(slope_of_colour(&map.rgba[at]), direction), 2);
    return static_cast<float>(std::sqrt(4 * sum / double(map.rgba.size())));
}

bool is_flat(const Bitmap& map) {
    return roughness(map, {1, 0, 0}) + roughness(map, {0, 1, 0}) == 0;
}

Asset sample_head() {
    return read_asset(test::source_path("samples/head.glb")).asset;
}

} // namespace

TEST_CASE("wrinkles lie across the compression, as long lines") {
    for (const float degrees : {0.0F, 30.0F, 90.0F, 135.0F}) {
        CAPTURE(degrees);
        const Vec3 across{std::cos(degrees / 57.3F), std::sin(degrees / 57.3F), 0},
            along{-across.y, across.x, 0};
        const Bitmap map = map_of(sheet(across, -0.15F), {{"push"}});
        CHECK(roughness(map, across) > 0.05F);
        CHECK(roughness(map, across) > 4 * roughness(map, along));
        // Noise would be as unlike itself 4 mm along a line as across it.
        double ahead = 0, aside = 0;
        for (int i = -80; i < 80; ++i)
            for (int j = -8; j < 8; ++j) {
                const Vec3 at = across * (0.0007F * float(i)) + along * (0.007F * float(j));
                const auto slope = [&](Vec3 place) { return slope_in(map, upright(place, false)); };
                ahead += length(slope(at + along * 0.004F) - slope(at));
                aside += length(slope(at + across * 0.004F) - slope(at));
            }
        CHECK(aside > 3 * ahead);
    }
}

TEST_CASE("a wrinkle is a furrow of the depth that was asked for, with green pointing up") {
    for (const double depth_mm : {0.5, 1.5}) {
        const Bitmap map =
            map_of(sheet({0, 1, 0}, -0.15F), {{"push"}}, {.depth_mm = depth_mm, .map_px = 1024});
        // Up a column, the steepest fall must come just before the steepest rise, at the furrow's floor.
        float deepest_mm = 0;
        for (int column = -5; column < 5; ++column) {
            constexpr float texel_mm = 250.0F / 1024;
            std::vector<float> slopes;
            for (int row = -320; row < 320; ++row) {
                // The mean along a little of the line evens out the pores.
                float& slope = slopes.emplace_back();
                for (int k = 0; k < 12; ++k)
                    slope +=
                        slope_in(map, upright(Vec3{float(40 * column + k), float(row), 0} * (texel_mm / 1000),
                                              false))
                            .y /
                        12;
            }
            const auto rise = std::ranges::max_element(slopes.begin() + 40, slopes.end() - 40);
            CHECK(*std::min_element(rise - 12, rise) < -0.5F * *rise);
            float height = 0;
            for (auto at = rise - 6; at < rise + 22; ++at) height += std::max(*at, 0.0F) * texel_mm;
            deepest_mm = std::max(deepest_mm, height);
        }
        CHECK(deepest_mm == doctest::Approx(depth_mm).epsilon(0.25).scale(0));
    }
}

TEST_CASE("with no strain the map is flat, and stretch makes no lines") {
    CHECK(is_flat(map_of(sheet({1, 0, 0}, -0.15F), {})));
    CHECK(is_flat(map_of(sample_head(), {})));
    CHECK(roughness(map_of(sheet({1, 0, 0}, 0.15F), {{"push"}}), {1, 0, 0}) < 0.02F);
}

TEST_CASE("lines stay in place as they deepen, and another seed moves them") {
    const Asset asset = sheet({0, 1, 0}, -0.1F);
    const Bitmap full = map_of(asset, {{"push"}}), half = map_of(asset, {{"push", 0.5F}}),
                 other = map_of(asset, {{"push"}}, {.seed = 1});
    const auto likeness = [&](const Bitmap& map) {
        double sum = 0;
        for (std::size_t at = 0; at < map.rgba.size(); at += 4)
            sum += slope_of_colour(&map.rgba[at]).y * slope_of_colour(&full.rgba[at]).y;
        return sum / (map_px * map_px) / (roughness(map, {0, 1, 0}) * roughness(full, {0, 1, 0}));
    };
    CHECK(likeness(half) > 0.98);
    CHECK(roughness(half, {0, 1, 0}) < 0.8F * roughness(full, {0, 1, 0}));
    CHECK(likeness(other) < 0.5);
}

TEST_CASE("wrinkles cross a seam with no step, into an island that is turned or flipped") {
    for (const float flip : {1.0F, -1.0F}) {
        const Unwrap cut = [&](Vec3 at, bool is_right) {
            return is_right ? std::array{0.7F + 2 * at.y, 0.5F + 2 * flip * at.x}
                            : std::array{0.3F + 2 * at.x, 0.5F - 2 * at.y};
        };
        const Bitmap map =
            map_of(sheet(normalized(Vec3{0.5F, 1, 0}), -0.15F, cut), {{"push"}}, {.map_px = 1000});
        double step = 0, size = 0;
        for (int i = -170; i < 170; ++i) {
            const Vec3 at{0, 0.0005F * (float(i) + 0.5F), 0};
            // On the seam itself, where filtering reads the margin of either island.
            const Vec3 left = slope_in(map, cut(at + Vec3{0.0002F, 0, 0}, false)),
                       right = slope_in(map, cut(at - Vec3{0.0002F, 0, 0}, true));
            step += length(Vec3{-flip * right.y, right.x, 0} - left);
            size += length(left);
        }
        CHECK(size > 10);
        CHECK(step < 0.03 * size);
    }
}

TEST_CASE("wrinkles are laid over the material's own normal map, which stretch smooths") {
    const Bitmap tilted = test::painted(64, [](int, int) { return test::Texel{158, 128, 251, 255}; });
    const Asset textured = test::textured_grid(R"({"normalTexture": {"index": 0}})", {tilted});
    const float own = slope_of_colour(tilted.rgba.data()).x;
    const Asset pushed = sheet({0, 1, 0}, -0.15F, upright, textured);
    CHECK(map_of(pushed, {}, {.map_px = 64}) == tilted);
    const Bitmap map = map_of(pushed, {{"push"}});
    CHECK(roughness(map, {0, 1, 0}) > 0.05F);
    CHECK(roughness(map, {1, 0, 0}) == doctest::Approx(-own).epsilon(0.05).scale(0));
    CHECK(slope_in(map_of(sheet({0, 1, 0}, 0.25F, upright, textured), {{"push"}}), {0.5F, 0.5F}).x ==
          doctest::Approx(own / 2).epsilon(0.15).scale(0));
}

TEST_CASE("pores narrow under compression and flatten under stretch") {
    const auto steepness = [](const Tensor& compression, const Tensor& stretch) {
        Vec3 sum;
        for (int i = 0; i < 200; ++i)
            for (int j = 0; j < 200; ++j) {
                const Vec3 slope =
                    pore_slope(Vec3{float(i), float(j), 3} * 0.11F, compression, stretch, 0.1F, 0);
                sum += {std::abs(slope.x), std::abs(slope.y), 0};
            }
        return sum;
    };
    const Tensor along_x = Tensor::along({1, 0, 0}, 0.25F);
    const Vec3 pinched = steepness(along_x, {}), drawn = steepness({}, along_x);
    CHECK(steepness({}, {}) == Vec3{});
    CHECK(pinched.x > 1.4F * pinched.y);
    CHECK(drawn.y > 1.2F * drawn.x);
    CHECK(drawn.x < pinched.x / 2);
}

TEST_CASE("a surface with no UVs or mirrored ones gets no map, and is still drawn") {
    const Asset mirrored = sheet({0, 1, 0}, -0.15F, [](Vec3 at, bool) {
        return upright({std::abs(at.x), at.y, 0}, false);
    });
    CHECK(test::contains(test::error_of([&] { map_of(mirrored, {{"push"}}); }), "mirrored"));
    Asset bare = mirrored;
    bare.meshes[0].vertex_sets[0].attributes.clear();
    CHECK(test::contains(test::error_of([&] { map_of(bare, {{"push"}}); }), "no UVs"));
    PreviewOptions options{.picture = {.tile_px = 128}, .sliders = {{"push"}}};
    const Bytes smooth = contact_sheet(bare, options).picture.png;
    options.wrinkles.emplace();
    CHECK(contact_sheet(bare, options).picture.png != smooth);
}

TEST_CASE("UVs outside the unit square give the same map") {
    const Unwrap shifted = [](Vec3 at, bool) { return upright(at + Vec3{0.25F, 0.25F, 0}, false); };
    CHECK(roughness(map_of(sheet({0, 1, 0}, -0.15F, shifted), {{"push"}}), {0, 1, 0}) ==
          doctest::Approx(roughness(map_of(sheet({0, 1, 0}, -0.15F), {{"push"}}), {0, 1, 0})));
}

TEST_CASE("a tension map is of the skin that most shapes move, and not of a beard that one carries far") {
    const Unwrap tiles = [](Vec3 at, bool is_right) {
        return upright(at + Vec3{is_right ? 0.25F : 0.5F, 0, 0}, false);
    };
    Asset asset = sheet({0, 1, 0}, -0.1F, tiles);
    VertexSet& set = asset.meshes[0].vertex_sets[0];
    std::vector<Vec3> squeeze(set.positions.size()), carry(set.positions.size());
    for (std::size_t v = 0; v < squeeze.size() / 2; ++v) {
        squeeze[v] = {0, -0.1F * set.positions[v].y, 0};
        carry[v + squeeze.size() / 2] = {0, 0, 0.05F};
    }
    set.shapes = {sparse_shape(squeeze), sparse_shape(squeeze), sparse_shape(carry)};
    asset.meshes[0].targets = {{.name = "push"}, {.name = "again"}, {.name = "carry"}};
    const test::Scratch scratch;
    FileSet files;
    write_pose(files, scratch / "map.png", asset,
               {.sliders = {{"push"}}, .tension = TensionOptions{.map_px = 100}});
    files.commit();
    CHECK(decode_png(read_file(scratch / "map.png")).rgba[4 * (50 * 100 + 30)] == 102);
}

TEST_CASE("a face wrinkles where people do, and only on its skin") {
    const Asset head = sample_head();
    const Wrinkles wrinkles(head, {}, {});
    const FlatRig& rig = wrinkles.face().rig;
    const Anatomy& anatomy = wrinkles.face().anatomy.value();
    struct Case {
        std::vector<Slider> sliders;
        Bounds region;
        std::size_t across_axis;
    };
    for (const Case& each : std::vector<Case>{
             {{{"browInnerUp"}}, {{-0.5F, 0.5F, -0.5F}, {0.5F, 1.2F, 1}}, 1},
             {{{"browDownLeft"}, {"browDownRight"}}, {{-0.15F, 0.15F, -0.3F}, {0.15F, 0.6F, 1}}, 0},
             {{{"eyeSquintLeft"}}, {{0.75F, -0.15F, -0.7F}, {1.2F, 0.1F, 1}}, 1},
             {{{"mouthSmileLeft"}}, {{0.45F, -1.4F, -0.5F}, {0.9F, -1, 1}}, 0}}) {
        CAPTURE(each.sliders[0].name);
        const Relief relief =
            wrinkles.relief(morphed_positions(rig, slider_weights(head, rig, each.sliders)));
        Vec3 sum;
        float steepest = 0, off_skin = 0;
        for (std::uint32_t t = 0; t < rig.triangle_materials.size(); ++t) {
            const TrianglePoint middle{t, Vec3{1, 1, 1} / 3};
            const SurfacePoint place = wrinkles.place_of(middle);
            const Vec3 slope = wrinkles.slope(relief, middle, 0.001F);
            const auto is_off = [&](std::uint32_t v) {
                return anatomy.tissues[v] != Tissue::skin || anatomy.lips.distance_of(v) < 0.03F;
            };
            if (std::ranges::all_of(place.vertices, is_off)) off_skin += length(slope);
            if (!each.region.contains(place.in(anatomy.at))) continue;
            sum += {std::hypot(slope.x, slope.z), std::abs(slope.y), 0};
            steepest = std::max(steepest, length(slope));
        }
        CHECK(steepest > 0.1F);
        CHECK(sum[each.across_axis] > sum[1 - each.across_axis]);
        CHECK(off_skin == 0);
    }
}

TEST_CASE("turning the head and blinking make no crow's feet or furrows") {
    const Asset head = sample_head();
    const Wrinkles wrinkles(head, {}, {});
    const FlatRig& rig = wrinkles.face().rig;
    std::vector<Vec3> posed = rig.positions;
    for (Vec3& at : posed) at = {at.x + 1, 0.8F * at.y - 0.6F * at.z, 0.6F * at.y + 0.8F * at.z};
    CHECK(std::ranges::max(wrinkles.relief(posed).depths) == 0);
    const Muscles muscles(wrinkles.face().anatomy.value(), rig);
    const auto strongest = [&](const char* shape) {
        float most = 0;
        for (const MuscleSqueeze& squeeze : muscles.squeezes(
                 morphed_positions(rig, slider_weights(head, rig, std::vector<Slider>{{shape}}))))
            most = std::max(most, squeeze.compression);
        return most;
    };
    CHECK(strongest("eyeBlinkLeft") < strongest("eyeSquintLeft") / 3);
}

TEST_CASE("a rig's files, played as the manual says, come near the exact map") {
    const test::Scratch scratch;
    const std::string head = test::source_path("samples/head.glb");
    const test::Run run = test::run_morphkit(
        {"pose", head, "--wrinkles", "--map-size", "512", "-o", scratch / "set", "--format", "json"});
    REQUIRE(run.status == 0);
    const Json report = parse_json(run.out)["files"][0],
               set = parse_json(test::read_text(scratch / "set/wrinkles.json"));
    CHECK(set["version"] == 1);
    CHECK(report["error_deg"] > 0);
    CHECK(report["error_deg"] < 0.6 * report["relief_deg"].get<double>());

    const Bitmap exact = map_of(sample_head(), {{"browInnerUp"}, {"mouthSmileLeft"}});
    std::vector<Vec3> misses;
    for (std::size_t at = 0; at < exact.rgba.size(); at += 4)
        misses.push_back(slope_of_colour(&exact.rgba[at]));
    const auto energy = [&] {
        double sum = 0;
        for (const Vec3 miss : misses) sum += dot(miss, miss);
        return sum;
    };
    const double unplayed = energy();
    for (const Json& region : set["regions"]) {
        const auto image = [&](const Json& name) {
            return decode_png(read_file(scratch / "set" / name.get<std::string>()));
        };
        const Bitmap map = image(set["maps"][region["map"].get<std::size_t>()]), mask = image(region["mask"]);
        const float weight = std::min(1.0F, region["drivers"].value("browInnerUp", 0.0F) +
                                                region["drivers"].value("mouthSmileLeft", 0.0F));
        const std::size_t channel = region["channel"];
        for (std::size_t texel = 0; texel < misses.size(); ++texel) {
            const std::size_t coarse = texel / map_px / 4 * mask.width + texel % map_px / 4;
            misses[texel] -= slope_of_colour(&map.rgba[4 * texel]) *
                             (weight * float(mask.rgba[4 * coarse + channel]) / 255);
        }
    }
    CHECK(energy() < 0.25 * unplayed);
}

TEST_CASE("a clip gives a map for each frame, and wrong requests are refused") {
    const test::Scratch scratch;
    scratch.write("take.csv", "time,browInnerUp\n0,0\n1,1\n");
    const std::string head = test::source_path("samples/head.glb");
    REQUIRE(test::run_morphkit({"animate", head, scratch / "take.csv", "-o", scratch / "rig.glb"}).status ==
            0);
    REQUIRE(test::run_morphkit({"pose", scratch / "rig.glb", "--clip", "0", "--fps", "1", "--wrinkles",
                                "--map-size", "256", "-o", scratch / "frames"})
                .status == 0);
    CHECK(is_flat(decode_png(read_file(scratch / "frames/frame_0000.png"))));
    CHECK(!is_flat(decode_png(read_file(scratch / "frames/frame_0001.png"))));
    for (const auto& [flags, complaint] : std::vector<std::pair<std::string, std::string>>{
             {"--wrinkles -o a.obj", "normal maps"},
             {"--wrinkles --tension -o a.png", "either"},
             {"--wrinkle-depth 1 -o a.obj", "needs --wrinkles"},
             {"--wrinkles --wrinkle-depth 0 -o a.png", "above zero"},
             {"--wrinkles --map-size 99999 -o a.png", "size"}}) {
        const test::Run run = test::run_shell("morphkit pose rig.glb " + flags, scratch.path());
        CHECK(run.status == 2);
        CHECK(test::contains(run.err, complaint));
    }
}
