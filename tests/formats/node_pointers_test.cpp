#include <doctest/doctest.h>

#include "io/gltf/read_gltf.hpp"
#include "io/gltf/write_gltf.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/pose.hpp"
#include "support/assets.hpp"
#include "support/files.hpp"

using namespace morphkit;

namespace {

Channel pointer_to(const std::string& pointer, std::vector<float> times, std::vector<float> values) {
    const auto width = static_cast<std::uint32_t>(values.size() / times.size());
    return {none,
            Property::other,
            Interpolation::linear,
            std::move(times),
            width,
            std::move(values),
            R"({"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":")" + pointer +
                "\"}}}}"};
}

Asset read_with(std::vector<Channel> channels) {
    Asset asset = test::grid_asset();
    asset.meshes[0].targets[0].default_weight = 0.25F;
    asset.clips.push_back({"clip", std::move(channels)});
    declare_extension(asset, khr_animation_pointer, ExtensionUse::required);
    return read_gltf(encode_glb(asset)).asset;
}

std::vector<float> halfway(const Asset& asset) {
    return pose_at(asset, asset.clips.at(0), 1).weights[0];
}

} // namespace

TEST_CASE("pointers to weights and transforms play as core channels") {
    const Asset whole = read_with({pointer_to("/nodes/0/weights", {0, 2}, {0, 1, 1, 1}),
                                   pointer_to("/nodes/0/translation", {0, 2}, {0, 0, 0, 4, 0, 0})});
    CHECK(halfway(whole) == std::vector{0.5F, 1.0F});
    CHECK(pose_at(whole, whole.clips[0], 1).transforms[0].translation.x == 2);
    CHECK(used_extensions(whole).empty());
    CHECK(halfway(read_with({pointer_to("/meshes/0/weights/1", {0, 2}, {0, 1})})) ==
          std::vector{0.25F, 0.5F});
    CHECK(halfway(read_with({pointer_to("/nodes/0/weights/0", {0, 4}, {0, 1}),
                             pointer_to("/nodes/0/weights/1", {0, 1, 2}, {0, 1, 0})})) ==
          std::vector{0.25F, 1.0F});
}

TEST_CASE("other pointers are kept, and one to nothing is refused") {
    CHECK(used_extensions(read_with({pointer_to("/materials/0/alphaCutoff", {0}, {1})})).size() == 1);
    CHECK(test::contains(test::error_of([] { read_with({pointer_to("/nodes/0/weights/2", {0}, {1})}); }),
                         "does not exist"));
}
