#include <doctest/doctest.h>

#include "base/geometry/transform.hpp"
#include "draw/renderer.hpp"
#include "face/face.hpp"
#include "face/measure/exposure.hpp"
#include "face/measure/gaps.hpp"
#include "face/propose/face_model.hpp"
#include "model/rig/shapes.hpp"
#include "model/skeleton/rebase.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"
#include "support/retargeting.hpp"
#include "support/scans.hpp"

using namespace morphkit;
using namespace morphkit::test;

namespace {

const std::vector<std::string> few_shapes{"jawOpen", "mouthClose", "eye*", "mouthSmile*", "tongueOut"};

bool has_change(const Retargeted& made, std::string_view words) {
    return std::ranges::any_of(made.changes,
                               [&](const std::string& change) { return contains(change, words); });
}

/// The mean difference between a shape on the face and on the same places of the original.
double face_error_mm(const Asset& made, const Asset& truth, const char* shape) {
    const Face face = find_faces(made)[0];
    const FlatRig original = flatten(truth);
    const TriangleTree skin(original.positions, triangles_where(original.triangles, [&](std::uint32_t v) {
                                return v < original.parts[0].vertex_count;
                            }));
    const std::vector<Vec3> ours = deltas_of(made, shape), theirs = deltas_of(truth, shape);
    double sum = 0, count = 0;
    for (const std::uint32_t v : vertices_of(*face.anatomy, Tissue::skin))
        if (const auto hit = skin.closest(face.rig.positions[v], 0.0005F);
            hit && length(hit->point.in(theirs)) > 0.001F) {
            sum += 1000 * length(ours[v] - hit->point.in(theirs));
            ++count;
        }
    return sum / count;
}

/// The share of pixels that differ clearly between two heads at rest, seen from the front.
double changed_share(const Asset& before, const Asset& after) {
    const FaceFrame frame = find_faces(after)[0].anatomy->frame;
    const auto picture = [&](const Asset& asset) {
        const FlatRig rig = flatten(asset);
        return Renderer(rig)
            .draw(rig.positions, engine_paint(asset, rig),
                  {frame.to_world({0, -0.5F, 0}), 2 * frame.eye_distance}, 200, rig.normals)
            .rgba;
    };
    const Bytes a = picture(before), b = picture(after);
    double changed = 0;
    for (std::size_t i = 1; i < a.size(); i += 4) changed += std::abs(a[i] - b[i]) > 40 ? 4 : 0;
    return changed / static_cast<double>(a.size());
}

double lid_gap_mm(const Asset& rig, const std::string& shape) {
    const Face face = find_faces(rig)[0];
    const std::vector<Vec3> posed =
        shape.empty() ? face.rig.positions : displaced(face.rig.positions, face.shapes[shape].deltas);
    return 1000.0 * face.anatomy->frame.eye_distance *
           lid_gap(face.rig, *face.anatomy, face.anatomy->eyes[0], posed).size;
}

} // namespace

TEST_CASE("a scan of a head is opened and rigged as the head was" * doctest::skip(!has_face_model())) {
    for (const auto& [parameters, columns] :
         {std::pair(sample::HeadParameters{}, 360U), std::pair(other_proportions(), 140U)}) {
        const Asset truth = sample::make_head(parameters), scan = scanned(truth, columns);
        const Retargeted made = retarget(built_in_donor(), scan, {.complete = true});
        REQUIRE_MESSAGE(made.asset, made.reason);
        CHECK(made.added.size() == 52);
        for (const char* change :
             {"new lips", "lined", "teeth", "tongue", "left eyeball", "right eye new lids"})
            CHECK(has_change(made, change));
        const Validation verdict = validate(*made.asset);
        CHECK(faults_of(verdict) == "");
        CHECK(verdict.skipped.size() == validate(truth).skipped.size());
        CHECK(face_error_mm(*made.asset, truth, "jawOpen") < 2);
        CHECK(face_error_mm(*made.asset, truth, "mouthSmileLeft") < 1.2);
        CHECK(changed_share(scan, *made.asset) < 0.02);
        for (const Node& node : made.asset->nodes)
            if (node.mesh != none) CHECK(node.skin == 0);
        for (const Mesh& mesh : made.asset->meshes)
            CHECK(mesh.vertex_sets[0].joints.at(4 * (mesh.vertex_sets[0].positions.size() - 1)) == 1);
    }
}

TEST_CASE("a sealed head is refused unless its mesh may change" * doctest::skip(!has_face_model())) {
    const Asset scan = scanned(head(), 140);
    const Retargeted made = retarget(head(), scan);
    CHECK(!made.asset);
    CHECK_MESSAGE(contains(made.reason, "lips are one surface"), made.reason);
    const Retargeted brows = retarget(head(), scan, {.only = {"brow*"}});
    REQUIRE(brows.asset);
    CHECK(brows.asset->meshes[0].vertex_sets[0].positions == scan.meshes[0].vertex_sets[0].positions);
}

TEST_CASE("given landmarks place the new lids and lips") {
    const Retargeted traced = retarget(
        head(), shuffled(without_uvs(bare(sample::make_head({.resolution = 0.8})))), {.only = {"jawOpen"}});
    const Retargeted made =
        retarget(head(), scanned(head(), 200),
                 {.only = few_shapes, .hints = {.landmarks = traced.landmarks}, .complete = true});
    REQUIRE_MESSAGE(made.asset, made.reason);
    for (const char* name : {"upperLip", "mouthLeft", "leftEyeUpper", "rightEyeLower"}) {
        const Vec3 off = made.landmarks.at(name) - traced.landmarks.at(name);
        CHECK_MESSAGE(std::hypot(off.x, off.y) < 0.002F, name);
    }
}

TEST_CASE("only what a head lacks is added") {
    Asset lacking = head();
    const auto completed = [&] {
        return retarget(head(), bare(lacking), {.only = few_shapes, .complete = true});
    };
    CHECK(completed().changes.empty());
    CHECK(bare(completed().asset.value()) == bare(lacking));
    remove_mesh(lacking, "Tongue");
    CHECK(completed().changes == std::vector<std::string>{"added a tongue"});
    for (const char* part : {"UpperTeeth", "LowerTeeth", "Eyes"}) remove_mesh(lacking, part);
    const Retargeted made = completed();
    REQUIRE_MESSAGE(made.asset, made.reason);
    CHECK(has_change(made, "teeth"));
    CHECK(has_change(made, "left eyeball"));
    CHECK(!has_change(made, "new"));
    const std::string faults = faults_of(*made.asset);
    for (const char* family : {"eye/", "mouth/", "teeth/", "tongue/", "mesh/"})
        CHECK_MESSAGE(!contains(faults, family), faults);
}

TEST_CASE("a mouth with no teeth gets no tongueOut, and the report names the remedy") {
    Asset lacking = without_uvs(sample::make_head({.resolution = 0.8}));
    for (const char* part : {"UpperTeeth", "LowerTeeth", "Tongue"}) remove_mesh(lacking, part);
    const Retargeted made = retarget(head(), bare(lacking), {.only = few_shapes});
    CHECK(made.left_out == std::vector<std::string>{"tongueOut"});
    CHECK(std::ranges::count(made.notes, "retarget/no-teeth", &Note::code) == 1);
}

TEST_CASE("a mouth that rests open is found, and opens further") {
    const Asset gaping = frozen(without_uvs(sample::make_head({.resolution = 0.8})), {{"jawOpen", 0.35F}});
    const Retargeted made = retarget(head(), gaping, {.only = few_shapes, .complete = true});
    REQUIRE_MESSAGE(made.asset, made.reason);
    CHECK(made.changes.empty());
    CHECK(std::ranges::count(made.notes, "retarget/open-mouth", &Note::code) == 1);
    CHECK(made.landmarks.at("upperLip").y - made.landmarks.at("lowerLip").y ==
          doctest::Approx(0.009).epsilon(0.25).scale(0));
}

TEST_CASE("eyes that rest shut get no shapes" * doctest::skip(!has_face_model())) {
    const Asset asleep = scanned(frozen(head(), {{"eyeBlinkLeft", 1}, {"eyeBlinkRight", 1}}), 240);
    const Retargeted made =
        retarget(head(), asleep, {.only = few_shapes, .complete = true, .validation = std::nullopt});
    CHECK(contains(retarget(head(), asleep, {.only = few_shapes, .complete = true}).reason,
                   "nothing for eyeBlinkLeft"));
    REQUIRE_MESSAGE(made.asset, made.reason);
    CHECK(!has_change(made, "eye"));
    CHECK(made.left_out.size() == 14);

    const Retargeted woken =
        retarget(head(), asleep, {.only = few_shapes, .complete = true, .open_eyes = true});
    REQUIRE_MESSAGE(woken.asset, woken.reason);
    CHECK(has_change(woken, "opened the left eye"));
    CHECK(woken.left_out.empty());
    CHECK(lid_gap_mm(*woken.asset, "") > 6);
    CHECK(lid_gap_mm(*woken.asset, "eyeBlinkLeft") < 0.2);
}

TEST_CASE("new lids and lips are stitched in with no gap, also on a scan that is torn there" *
          doctest::skip(!has_face_model())) {
    Asset scan = scanned(head(), 200);
    const auto open_edges_on_face = [](const Asset& asset) {
        const FlatRig rig = flatten(asset);
        const Welding points = weld_by_position(rig.positions);
        std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
        for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner) {
            const std::uint32_t from = rig.triangles[corner],
                                to = rig.triangles[corner - corner % 3 + (corner + 1) % 3];
            if (from >= rig.parts[0].vertex_count || rig.positions[from].z < 0.04F ||
                rig.positions[to].z < 0.04F)
                continue;
            const std::uint32_t a = points.point_of[from], b = points.point_of[to];
            if (a != b) balance[std::minmax(a, b)] += a < b ? 1 : -1;
        }
        return std::ranges::count_if(balance, [](const auto& edge) { return edge.second != 0; });
    };
    REQUIRE(open_edges_on_face(scan) == 0);
    const Landmarks marks = retarget(head(), bare(head()), {.only = {"jawOpen"}}).landmarks;
    const std::vector<Vec3>& at = scan.meshes[0].vertex_sets[0].positions;
    std::vector<std::uint32_t>& indices = scan.meshes[0].primitives[0].indices;
    indices = triangles_where(indices, [&](std::uint32_t v) {
        return length(at[v] - marks.at("lowerLip") - Vec3{0.012F, -0.003F, 0}) > 0.003F;
    });
    REQUIRE(open_edges_on_face(scan) > 0);
    const Retargeted made = retarget(head(), scan, {.only = few_shapes, .complete = true});
    REQUIRE_MESSAGE(made.asset, made.reason);
    CHECK(open_edges_on_face(*made.asset) == 0);
}

TEST_CASE("every map of the skin is baked onto new lips, and a normal map keeps its direction" *
          doctest::skip(!has_face_model())) {
    // With U mirrored, a normal that leans toward +U leans toward -X.
    Asset scan = scanned(head(), 140);
    VertexSet& set = scan.meshes[0].vertex_sets[0];
    set.attributes.push_back(set.attributes[0]);
    set.attributes[1].semantic = "TEXCOORD_1";
    for (std::size_t i = 0; i < set.attributes[1].values.size(); i += 2) set.attributes[1].values[i] *= -1;
    scan.images.push_back(
        {"Normals", "image/png", encode_png({1, 1, {192, 128, 238, 255}}), "", {ImageRole::normal}});
    scan.kept = R"({"textures":[{"source":0},{"source":1}]})";
    scan.materials[0].kept =
        R"({"normalTexture":{"index":1,"texCoord":1},"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}})";
    const Retargeted made = retarget(head(), scan, {.only = few_shapes, .complete = true});
    REQUIRE_MESSAGE(made.asset, made.reason);
    const auto baked = std::ranges::find(made.asset->images, "LidsAndLips_normalTexture", &Image::name);
    REQUIRE(baked != made.asset->images.end());
    const Bitmap normals = decode_png(baked->bytes);
    const std::uint8_t* on_lower_lip =
        &normals.rgba[std::size_t{4} * (normals.height * 7 / 8 * normals.width + normals.width / 2)];
    CHECK(std::abs(on_lower_lip[0] - 63) < 6);
    CHECK(std::abs(on_lower_lip[1] - 128) < 12);
    CHECK(contains(made.asset->materials[1].kept, R"("normalTexture":{"index":)"));
    CHECK(!contains(made.asset->materials[1].kept, "texCoord"));
}

TEST_CASE("a blink draws skin over the eye, and the eyeball holds none" * doctest::skip(!has_face_model())) {
    const Retargeted made = retarget(head(), scanned(head(), 200), {.only = few_shapes, .complete = true});
    REQUIRE_MESSAGE(made.asset, made.reason);
    const Face face = find_faces(*made.asset)[0];
    const auto redness_at = [&](const char* shape, Vec3 place) {
        const FaceFrame& frame = face.anatomy->frame;
        const Bytes rgba = Renderer(face.rig)
                               .draw(displaced(face.rig.positions, face.shapes[shape].deltas),
                                     engine_paint(*made.asset, face.rig),
                                     {frame.to_world(place), 0.02F * frame.eye_distance}, 1)
                               .rgba;
        return static_cast<double>(rgba[0]) / rgba[2];
    };
    const double cheek = redness_at("jawOpen", {0.5F, -0.3F, 0});
    CHECK(redness_at("eyeBlinkLeft", {0.5F, 0.02F, 0}) == doctest::Approx(cheek).epsilon(0.08));
    // A sideways look uncovers what lay under the lids.
    CHECK(redness_at("eyeLookOutLeft", {0.42F, 0, 0}) < 1 + (cheek - 1) / 2);
}

TEST_CASE("a flat-shaded head keeps its chin whole") {
    Asset flat = without_uvs(bare(sample::make_head({.resolution = 0.8})));
    Mesh& skin = flat.meshes[0];
    std::vector<std::uint32_t> corners;
    for (Primitive& primitive : skin.primitives)
        for (std::uint32_t& v : primitive.indices) {
            corners.push_back(v);
            v = static_cast<std::uint32_t>(corners.size() - 1);
        }
    skin.vertex_sets[0] = select_vertices(skin.vertex_sets[0], corners);
    const Retargeted made = retarget(head(), flat, {.only = few_shapes});
    REQUIRE_MESSAGE(made.asset, made.reason);
    const Face face = find_faces(*made.asset)[0];
    CHECK(-1000 * delta_at(face.shapes["jawOpen"].deltas, face.anatomy->lips.middle().lower).y ==
          doctest::Approx(26).epsilon(0.1));
    CHECK(!contains(faults_of(*made.asset), "mesh/"));
}

TEST_CASE("a head whose file has no axes or unit is stood upright at life size") {
    const Asset upright = without_uvs(bare(sample::make_head({.resolution = 0.8})));
    Asset lying = upright;
    lying.skins.clear();
    for (Node& node : lying.nodes) node.skin = none;
    for (Mesh& mesh : lying.meshes) {
        VertexSet& set = mesh.vertex_sets[0];
        set = {set.positions, set.normals};
        transform_vertices(
            set, std::vector(set.positions.size(), from_columns({-700, 0, 0}, {0, 0, 700}, {0, 700, 0})));
    }
    const Retargeted made = retarget(head(), lying, {.only = few_shapes, .knows_axes_and_unit = false});
    REQUIRE_MESSAGE(made.asset, made.reason);
    const FaceFrame frame = find_faces(*made.asset)[0].anatomy->frame;
    CHECK(frame.up.y > 0.999F);
    CHECK(frame.forward.z > 0.999F);
    CHECK(1000 * frame.eye_distance == doctest::Approx(64).epsilon(0.02));
    CHECK(travel_mm(*made.asset, "jawOpen", 0) ==
          doctest::Approx(travel_mm(head(), "jawOpen", 0)).epsilon(0.1));
    CHECK(retarget(head(), lying, {.only = few_shapes}).changes.empty());
}

TEST_CASE("on an anime head the jaw takes the tongue and leaves the nape, and a smile shows no teeth through "
          "the chin") {
    sample::HeadParameters parameters = sample::anime_head;
    parameters.resolution = 0.8;
    const Retargeted made = retarget(built_in_donor(), without_uvs(bare(sample::make_head(parameters))));
    REQUIRE_MESSAGE(made.asset, made.reason);
    const Face face = find_faces(*made.asset)[0];
    const Shape& open = face.shapes["jawOpen"].deltas;
    float nape = 0;
    for (std::size_t i = 0; i < open.vertices.size(); ++i)
        if (face.anatomy->frame.to_face(face.rig.positions[open.vertices[i]]).z < -1.6F)
            nape = std::max(nape, length(open.positions[i]));
    CHECK(nape < 0.0002F);
    CHECK(travel_mm(*made.asset, "jawOpen", mesh_index(head(), "Tongue")) > 10);
    const std::vector<Vec3> smiling =
        displaced(displaced(face.rig.positions, face.shapes["mouthSmileLeft"].deltas),
                  face.shapes["mouthSmileRight"].deltas);
    CHECK(ExposureGauge::teeth_through_skin(face, true)(smiling).width == 0);
}

TEST_CASE("a later donor gives only what the first lacks, and gains scale shapes") {
    Asset first = head(), second = head();
    remove_shape(first, "tongueOut");
    scale_shape(second, "jawOpen", 0.5F);
    const Asset target = bare(sample::make_head(other_proportions()));
    const Asset plain = retarget(head(), target).asset.value();
    const Retargeted made =
        retarget_from(std::array{first, second}, target, {.gains = {{"mouthSmile*", 1.5F}}});
    REQUIRE(made.asset);
    CHECK(made.added.size() == 52);
    CHECK(made.replaced.empty());
    CHECK(travel_mm(*made.asset, "jawOpen", 0) == doctest::Approx(travel_mm(plain, "jawOpen", 0)));
    CHECK(travel_mm(*made.asset, "tongueOut", mesh_index(head(), "Tongue")) > 20);
    CHECK(travel_mm(*made.asset, "mouthSmileLeft", 0) ==
          doctest::Approx(1.5 * travel_mm(plain, "mouthSmileLeft", 0)));
    CHECK(faults_of(retarget(head(), target, {.gains = {{"jawOpen", 0.7F}}}).asset.value()) == "");
    CHECK_THROWS_AS(retarget(head(), target, {.gains = {{"jawOpne", 2}}}), Error);
}
