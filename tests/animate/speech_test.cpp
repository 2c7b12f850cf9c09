#include <doctest/doctest.h>

#include <cmath>

#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "face/measure/gap_model.hpp"
#include "face/measure/gaps.hpp"
#include "model/rig/point_layout.hpp"
#include "morphkit/animate.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

/// Two seconds of one curve, which leaves `usual` for `peak` at the first second, for about 0.1 s.
Take take_with_peak(const std::string& name, double usual, double peak) {
    Take take{"take", {}, {{name}}};
    for (int frame = 0; frame <= 120; ++frame) {
        take.times.push_back(frame / 60.0);
        take.curves[0].values.push_back(
            float(std::lerp(usual, peak, std::exp(-std::pow((frame - 60) / 4.0, 2)))));
    }
    return take;
}

double lip_gap_mm(const Face& face, const Take& take, std::size_t frame) {
    return lip_gap(face.rig, *face.anatomy, posed_at(face.rig, face.shapes, take, frame)).size *
           face.anatomy->frame.eye_distance * mm_per_metre;
}

double farthest_mm(const Face& face, const Take& a, const Take& b, std::size_t frame) {
    const std::vector<Vec3> p = posed_at(face.rig, face.shapes, a, frame),
                            q = posed_at(face.rig, face.shapes, b, frame);
    float most = 0;
    for (std::size_t v = 0; v < p.size(); ++v) most = std::max(most, length(p[v] - q[v]));
    return most * mm_per_metre;
}

} // namespace

TEST_CASE("lips that nearly close are made to meet, and the rest of the take stays") {
    const Asset head = test::head();
    const Face face = whole_asset_face(head, {});
    const Take raw = take_with_peak("jawOpen", 0.5, 0.1),
               mended = fitted_to_rig(head, raw, {.closes_lips = true});
    CHECK(lip_gap_mm(face, raw, 60) > 1.5);
    CHECK(lip_gap_mm(face, mended, 60) < 0.3);
    for (const std::size_t frame : {0, 50, 70, 120}) CHECK(farthest_mm(face, raw, mended, frame) == 0);
    CHECK(animate(head, {raw}, {.closes_lips = true}).clips[0].lip_closures == 1);
}

TEST_CASE("lips that pass through each other are rejected, and parted") {
    const Asset head = test::head();
    const Take raw = take_with_peak("mouthClose", 0, 1);
    CHECK(test::contains(test::faults_of(head, {.takes = {raw}}), "take/lip-overlap"));
    CHECK(test::faults_of(head, {.takes = {fitted_to_rig(head, raw, {.closes_lips = true})}}).empty());
}

TEST_CASE("a blink that falls short is made whole, and a faint one is left") {
    const auto peak_after = [](double peak) {
        const Take take =
            fitted_to_rig(test::head(), take_with_peak("eyeBlinkLeft", 0, peak), {.closes_lids = true});
        CHECK(take.curves[0].values[30] < 1e-6F);
        return take.curves[0].values[60];
    };
    CHECK(peak_after(0.7) > 0.95F);
    CHECK(peak_after(0.3) == 0.3F);
}

TEST_CASE("rounding starts sooner, and ends when it did") {
    const Take raw = take_with_peak("mouthPucker", 0, 1), led = edited(raw, {.rounding_lead_s = 0.1});
    CHECK(led.curves[0].values[54] == doctest::Approx(1));
    CHECK(led.curves[0].values[64] == raw.curves[0].values[64]);
}

TEST_CASE("a take of visemes is saved for an ARKit rig with one kind of curve, and PP shuts its lips") {
    const Asset head = test::head();
    const Take take = fitted_to_rig(head, take_with_peak("viseme_PP", 0, 1));
    CHECK(find_curve(take, "viseme_PP") == nullptr);
    CHECK(lip_gap_mm(whole_asset_face(head, {}), take, 60) < 0.3);
}

TEST_CASE("teeth that only a joint moves open with jawOpen, or the report says that they will not") {
    Asset head = test::head();
    test::scale_shape(head, "jawOpen", 0, "LowerTeeth");
    const Take take = take_with_peak("jawOpen", 0, 1);
    CHECK(animate(head, {take}).clips[0].notes.at(0).code == "take/jaw-stays");

    test::add_joint(head, "Jaw", {0, 0.13F, 0}, "LowerTeeth", [](Vec3) { return 1.0F; });
    const auto opened = [&](const Asset& rig) {
        const Asset moving = animate(rig, {take}).asset;
        return posed_positions(moving, flatten(moving), pose_at(moving, moving.clips.back(), 1));
    };
    const std::vector<Vec3> by_joint = opened(head), by_shape = opened(test::head());
    float most_m = 0;
    for (std::size_t v = 0; v < by_joint.size(); ++v)
        most_m = std::max(most_m, length(by_joint[v] - by_shape[v]));
    CHECK(most_m < 0.004F);
}

TEST_CASE("every closure in real speech meets on real rigs, and other frames stay" *
          doctest::test_suite("corpus")) {
    for (const char* rig :
         {"glb/ready-player-me/male.glb", "glb/metaperson/female.glb", "fbx/rocketbox/female.fbx"}) {
        const Asset asset = read_asset(test::corpus_path(rig), {.convert_images = false}).asset;
        const Face face = whole_asset_face(asset, {});
        for (const char* name : {"takes/azure/speech.json", "takes/lam/speech.json"}) {
            INFO(rig, " ", name);
            const Take raw = read_takes(test::corpus_path(name)).takes[0],
                       mended = fitted_to_rig(asset, raw, {.closes_lips = true});
            const std::vector<float> gaps = lip_model(face.rig, *face.anatomy, face.shapes).gaps(raw);
            const std::vector<std::size_t> closures = find_lip_closures(raw.times, gaps);
            REQUIRE(!closures.empty());
            for (const std::size_t frame : closures) CHECK(lip_gap_mm(face, mended, frame) < 0.6);
            for (std::size_t frame = 0; frame < gaps.size(); ++frame) {
                const auto is_near = [&](std::size_t c) {
                    return std::abs(raw.times[c] - raw.times[frame]) < 0.1;
                };
                if (std::ranges::none_of(closures, is_near))
                    CHECK(farthest_mm(face, raw, mended, frame) < 0.1);
            }
        }
    }
}
