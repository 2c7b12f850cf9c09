#include "io/loader_support.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"
#include "base/geometry/bounds.hpp"
#include "base/geometry/transform.hpp"
#include "io/fit_to_engine.hpp"
#include "io/gltf/document.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/pose.hpp"

namespace morphkit {
namespace {

using gltf::ViewlessAccessors;

bool is_in_engine_table(std::string_view extension) {
    return is_storage_extension(extension) || extension == ext_webp || extension == khr_basisu;
}

/// What a loader must allow to read the targets.
ViewlessAccessors viewless_targets(const Json& root) {
    ViewlessAccessors found = ViewlessAccessors::never;
    const Json& accessors = member(root, "accessors");
    for (const Json& mesh : member(root, "meshes"))
        for (const Json& primitive : member(mesh, "primitives"))
            for (const Json& target : member(primitive, "targets"))
                for (const Json& index : target) {
                    if (!index.is_number_unsigned() || index >= accessors.size()) continue;
                    const Json& accessor = accessors[index.get<std::size_t>()];
                    if (accessor.contains("bufferView")) continue;
                    if (!accessor.contains("sparse")) return ViewlessAccessors::any;
                    found = ViewlessAccessors::if_sparse;
                }
    return found;
}

/// Whether the bind matrices scale some skinned mesh so that its node would place it somewhere else.
bool hides_scale_in_skins(const Asset& asset) {
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    for (const int node : drawn_nodes(asset))
        for (const VertexSet& set : asset.meshes[asset.nodes[node].mesh].vertex_sets) {
            const VertexMatrices matrices(asset, world, node, set);
            if (!matrices.is_skinned() || set.positions.empty()) continue;
            Bounds claimed;
            for (const Vec3 position : set.positions) claimed.add(transform_point(world[node], position));
            const Vec3 drawn = transform_point(matrices[0], set.positions[0]);
            const double ratio = largest_stretch(world[node]) / largest_stretch(matrices[0]);
            if (!claimed.contains(drawn) && (ratio > 2 || ratio < 0.5)) return true;
        }
    return false;
}

} // namespace

LoaderSupport loader_support(ByteView file, const Asset& asset) {
    const Json root = Json::parse(decoded_text(gltf::json_chunk(file)));
    LoaderSupport support;
    for (const Json& name : member(root, "extensionsRequired")) {
        if (!name.is_string()) continue;
        const std::string& extension = support.required_extensions.emplace_back(name);
        if (!is_in_engine_table(extension)) support.unjudged_extensions.push_back(extension);
    }
    const ViewlessAccessors viewless = viewless_targets(root);
    const bool hides_scale = hides_scale_in_skins(asset);
    const std::uint32_t weights = most_skin_weights(asset);
    const bool has_jpeg = std::ranges::count(asset.images, "image/jpeg", &Image::mime_type) > 0;
    for (const Engine& engine : engines()) {
        if (!engine.reads_gltf) continue;
        std::vector<std::string> obstacles;
        if (has_jpeg && !engine.reads_jpeg) obstacles.emplace_back("it has JPEG images");
        for (const std::string& extension : support.required_extensions)
            if ((is_in_engine_table(extension) || engine.id == "core") && !engine.reads(extension))
                obstacles.push_back("it requires " + printable(extension));
        if (viewless > engine.viewless)
            obstacles.emplace_back(engine.viewless == ViewlessAccessors::never
                                       ? "targets have no buffer view"
                                       : "empty targets have no data");
        if (hides_scale && engine.culls_skins_by_node)
            obstacles.emplace_back("a scale in the bind matrices gets skinned meshes culled");
        if (weights > engine.skin_weights)
            obstacles.push_back(fmt::format("vertices have more than {} skin weights", engine.skin_weights));
        support.verdicts.push_back({std::string(engine.id), std::move(obstacles)});
    }
    return support;
}

void require_support(const LoaderSupport& support, const Engine& engine) {
    if (!engine.reads_gltf)
        fail(ErrorCode::invalid_options, "{} does not load glTF; write a .usdz for it", engine.name);
    const std::vector<std::string>& obstacles =
        std::ranges::find(support.verdicts, engine.id, &LoaderVerdict::engine)->obstacles;
    if (obstacles.empty()) return;
    const bool is_webp =
        std::ranges::any_of(obstacles, [](const std::string& text) { return text.ends_with(ext_webp); });
    fail(ErrorCode::invalid_options,
         "{} would not play the result, since {}; try compress() with CompressOptions::engine = {}{}",
         engine.name, joined(obstacles, " and "), engine.id, is_webp ? " and TextureFormat::automatic" : "");
}

} // namespace morphkit
