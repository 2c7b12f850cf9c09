#include <doctest/doctest.h>

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "model/generator/head.hpp"
#include "model/names/standard.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/shapes.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("no rule fires on a sound head, and none is skipped") {
    for (const sample::HeadParameters& parameters :
         {sample::HeadParameters{},
          {.width = 1.15, .height = 0.9, .eye_size = 1.15, .resolution = 0.6},
          {.width = 0.88, .height = 1.15, .resolution = 2}}) {
        const Validation validation = validate(sample::make_head(parameters));
        CHECK(faults_of(validation) == "");
        CHECK(validation.skipped.empty());
        CHECK(validation.present_shapes == 52);
    }
}

TEST_CASE("shape/dead is judged over the whole rig") {
    Asset rig = head();
    scale_shape(rig, "tongueOut", 0, "Head");
    CHECK(faults_of(rig) == "");
    scale_shape(rig, "mouthSmileLeft", 0.001F);
    CHECK(faults_of(rig) == "shape/dead mouthSmileLeft");
}

TEST_CASE("a still gaze is no fault if a joint turns that eye") {
    Asset rig = head();
    scale_shape(rig, "eyeLookInLeft", 0);
    CHECK(faults_of(rig) == "shape/dead eyeLookInLeft");
    add_joint(rig, "LeftEye", {}, "Eyes", [](Vec3 at) { return at.x > 0 ? 1.0F : 0; });
    CHECK(faults_of(rig) == "");
    CHECK(contains(finding_of(validate(rig), "shape/dead").message, "LeftEye"));
}

TEST_CASE("shape/copy blames the shape that fits its name less") {
    Asset rig = head();
    scale_shape(rig, "mouthFrownLeft", 0);
    add_to_shape(rig, "mouthFrownLeft", "mouthSmileLeft", 0.7F);
    CHECK(faults_of(rig) == "shape/copy mouthFrownLeft");
}

TEST_CASE("lids may follow the gaze with a share of the blink") {
    Asset rig = head();
    for (const std::string side : {"Left", "Right"}) {
        scale_shape(rig, "eyeLookDown" + side, 0);
        add_to_shape(rig, "eyeLookDown" + side, "eyeBlink" + side, 0.3F);
    }
    CHECK(faults_of(rig) == "");
}

TEST_CASE("shape/side finds each swapped pair, and only warns of mouthLeft") {
    for (const StandardShape& shape : arkit_shapes()) {
        if (side_of(shape) != Side::left) continue;
        Asset rig = head();
        const std::string left(shape.name), right(mirror_of(shape).name);
        rename_shapes(rig, {{left, right}, {right, left}});
        const Validation validation = validate(rig);
        CHECK(faults_of(validation) == "shape/side " + left + ", shape/side " + right);
        CHECK(finding_of(validation, "shape/side").severity ==
              (left == "mouthLeft" ? Severity::warning : Severity::error));
    }
}

TEST_CASE("each of the 52 is caught when it is inverted") {
    for (const StandardShape& shape : arkit_shapes()) {
        // Lips may be pressed in too many ways to call one of them inverted.
        if (shape.name.starts_with("mouthPress")) continue;
        Asset rig = head();
        scale_shape(rig, shape.name, -1);
        const std::string rule = is_sideways(shape)           ? "shape/side"
                                 : shape.name == "mouthClose" ? "mouth/close"
                                                              : "shape/direction";
        const std::string faults = faults_of(rig);
        CHECK_MESSAGE((faults == rule + " " + std::string(shape.name) ||
                       (is_sideways(shape) && faults.starts_with("shape/copy"))),
                      shape.name, ": ", faults);
    }
}

TEST_CASE("shape/direction finds shapes that trade names") {
    Asset rig = head();
    rename_shapes(rig, {{"eyeLookInLeft", "eyeLookUpLeft"},
                        {"eyeLookUpLeft", "eyeLookInLeft"},
                        {"cheekPuff", "browInnerUp"},
                        {"browInnerUp", "cheekPuff"}});
    CHECK(faults_of(rig) == "shape/direction browInnerUp, shape/direction cheekPuff, shape/direction "
                            "eyeLookInLeft, shape/direction eyeLookUpLeft");
}

TEST_CASE("shape/asymmetric names the weaker side") {
    Asset rig = head();
    scale_shape(rig, "browDownRight", 0.75F);
    CHECK(faults_of(rig) == "");
    scale_shape(rig, "browDownRight", 0.5F);
    CHECK(faults_of(rig) == "shape/asymmetric browDownRight");
    CHECK(finding_of(validate(rig), "shape/asymmetric").value.value() ==
          doctest::Approx(1 / 0.375).epsilon(0.01));
}

TEST_CASE("shape/stray finds motion in another region, or on the other side") {
    Asset rig = head();
    add_to_shape(rig, "mouthFunnel", "browInnerUp", 0.1F);
    CHECK(faults_of(rig) == "");
    add_to_shape(rig, "mouthFunnel", "browInnerUp");
    add_to_shape(rig, "mouthSmileLeft", "mouthSmileRight");
    CHECK(faults_of(rig) == "shape/stray mouthFunnel, shape/stray mouthSmileLeft");
}

TEST_CASE("one offset in many shapes is one finding") {
    Asset rig = head();
    for (const StandardShape& shape : arkit_shapes())
        edit_shape(
            rig, shape.name,
            [](Vec3 at, Vec3 delta) {
                return delta + (at.z < -0.04F ? Vec3{0, 0.007F, 0} : Vec3{});
            },
            "Head");
    CHECK(faults_of(rig) == "shape/stray");
    CHECK(finding_of(validate(rig), "shape/stray").value.value() == doctest::Approx(7).epsilon(0.01));
}

TEST_CASE("shape/spike finds a vertex that flies off or stays behind") {
    for (const auto& [name, factor] : {std::pair{"cheekPuff", 4.0F}, {"jawOpen", 0.0F}}) {
        Asset rig = head();
        Mesh& mesh = rig.meshes[mesh_index(rig, "Head")];
        Shape& shape =
            mesh.vertex_sets[0]
                .shapes[std::ranges::find(mesh.targets, name, &Target::name) - mesh.targets.begin()];
        *std::ranges::max_element(shape.positions, {}, [](Vec3 delta) { return length(delta); }) *= factor;
        CHECK(faults_of(rig) == std::string("shape/spike ") + name);
    }
}

TEST_CASE("shape/range finds a shape at the wrong scale") {
    Asset rig = head();
    scale_shape(rig, "jawForward", 10);
    CHECK(contains(faults_of(rig), "shape/range jawForward"));
}

TEST_CASE("mesh/seam-crack finds a seam whose sides move apart") {
    Asset rig = head();
    Mesh& mesh = rig.meshes[mesh_index(rig, "Head")];
    const VertexSet whole = mesh.vertex_sets[0];
    // The left half becomes a vertex set of its own, as for another material.
    std::vector<std::uint32_t> left, right;
    const std::vector<std::uint32_t> triangles = triangles_of(mesh, 0);
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
        auto& half = whole.positions[triangles[i]].x + whole.positions[triangles[i + 1]].x +
                                 whole.positions[triangles[i + 2]].x >
                             0
                         ? left
                         : right;
        half.insert(half.end(), &triangles[i], &triangles[i] + 3);
    }
    mesh.vertex_sets.clear();
    mesh.primitives.clear();
    for (const std::vector<std::uint32_t>& half : {left, right}) {
        Primitive& primitive =
            mesh.primitives.emplace_back(Primitive{static_cast<std::uint32_t>(mesh.vertex_sets.size())});
        for (std::uint32_t corner = 0; corner < half.size(); ++corner) primitive.indices.push_back(corner);
        mesh.vertex_sets.push_back(select_vertices(whole, half));
    }
    CHECK(faults_of(rig) == "");
    const auto target = std::ranges::find(mesh.targets, "browInnerUp", &Target::name) - mesh.targets.begin();
    for (Vec3& delta : mesh.vertex_sets[0].shapes[target].positions) delta *= 0.7F;
    CHECK(faults_of(rig) == "mesh/seam-crack browInnerUp");
}

TEST_CASE("normals/stale warns of wrong deltas, and only notes a rig that has none") {
    Asset rig = head();
    Mesh& mesh = rig.meshes[mesh_index(rig, "Head")];
    mesh.vertex_sets[0]
        .shapes[std::ranges::find(mesh.targets, "jawOpen", &Target::name) - mesh.targets.begin()]
        .normals.clear();
    CHECK(faults_of(rig) == "normals/stale jawOpen");
    remove_normal_deltas(mesh);
    CHECK(faults_of(rig) == "normals/stale");
    for (Mesh& each : rig.meshes) remove_normal_deltas(each);
    CHECK(finding_of(validate(rig), "normals/stale").severity == Severity::info);
}

TEST_CASE("rig/default-weights minds expressions, not body shapes") {
    Asset rig = head();
    add_to_shape(rig, "slim", "cheekPuff", -1);
    Mesh& mesh = rig.meshes[mesh_index(rig, "Head")];
    mesh.targets.back().default_weight = 0.5F;
    CHECK(faults_of(rig) == "");
    mesh.targets[0].default_weight = 0.2F;
    CHECK(faults_of(rig) == "rig/default-weights");
}

TEST_CASE("a head at another scale or turn gets that finding and no other") {
    const auto faults_at = [](const Transform& transform) {
        Asset rig = head();
        place(rig, transform);
        return faults_of(rig);
    };
    CHECK(faults_at({{5, 1, -3}, axis_angle({0, 1, 0}, 0.2), {1.4, 1.4, 1.4}}) == "");
    CHECK(faults_at({.scale = {100, 100, 100}}) == "rig/scale");
    CHECK(faults_at({.scale = {0.01, 0.01, 0.01}}) == "rig/scale");
    CHECK(faults_at({.rotation = axis_angle({1, 0, 0}, std::numbers::pi / 2)}) == "rig/orientation");
    CHECK(faults_at({.rotation = axis_angle(normalized(Vec3d{1, 2, 0.5}), 2.1)}) == "rig/orientation");
}

TEST_CASE("a skin whose halves miss by a rounding error raises nothing") {
    Asset rig = head();
    split_skin_halves(rig);
    CHECK(faults_of(rig) == "");
}

TEST_CASE("brows that float over still skin are judged by themselves") {
    Asset rig = head();
    remove_shape(rig, "brow*", "Head");
    remove_shape(rig, "brow*", "Lashes");
    CHECK(faults_of(rig) == "");
    scale_shape(rig, "browInnerUp", -1);
    CHECK(faults_of(rig) == "shape/direction browInnerUp");
}
