#include "io/usd/write_usd.hpp"

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "io/engines.hpp"
#include "io/usd/stage.hpp"
#include "model/hybrid/poses_to_shapes.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/shape_poses.hpp"
#include "model/rig/visibility.hpp"
#include "morphkit/version.hpp"

namespace morphkit {
namespace usd {
namespace {

void note_scene_losses(Stage& stage, std::span<const int> nodes) {
    const Asset& asset = stage.asset;
    std::vector<std::string> lost = used_extensions(asset);
    std::erase_if(lost, [](const std::string& name) {
        return name == "KHR_texture_transform" || name == "KHR_materials_emissive_strength" ||
               name == ext_webp;
    });
    if (!lost.empty())
        note_loss(stage.notes, "usd/extensions", "USD has no place for " + printable(joined(lost)));
    if (asset.clips.size() > 1)
        note_loss(stage.notes, "usd/clips",
                  fmt::format("USD plays one clip, so of the {} only the last, \"{}\", is written",
                              asset.clips.size(), printable(asset.clips.back().name)));
    if (asset.scenes.size() > 1) note_loss(stage.notes, "usd/scenes", "its scenes become one");
    for (int node = 0; node < std::ssize(asset.nodes); ++node) {
        const Json kept = parse_kept(asset.nodes[node].kept);
        if (kept.contains("camera")) note_loss(stage.notes, "usd/camera", "cameras are left out");
        if (const Json& extras = member(kept, "extras"); extras.size() > extras.count("morphkit"))
            note_loss(stage.notes, "usd/extras", "the extras of nodes are left out");
        if (asset.nodes[node].mesh != none && std::ranges::count(nodes, node) == 0)
            note_loss(stage.notes, "usd/hidden", "hidden meshes and lower levels of detail are left out");
    }
}

void add_layer_header(Stage& stage) {
    Layer& layer = stage.layer;
    layer.line("#usda 1.0\n(\n    customLayerData = {{\n        string creator = \"morphkit {}\"", version());
    // JSON's escapes are USD's too.
    if (const Json line = member(member(parse_kept(stage.asset.kept), "asset"), "copyright");
        line.is_string())
        layer.line("        string copyright = {}", dump_json(printable(line.get<std::string>())));
    layer.line("    }}\n    defaultPrim = \"Rig\"\n    metersPerUnit = 1\n    upAxis = \"Y\"");
    if (stage.clip != nullptr)
        layer.line("    timeCodesPerSecond = {0}\n    framesPerSecond = {0}\n    startTimeCode = 0\n    "
                   "endTimeCode = {1:.9g}",
                   time_codes_per_second, duration(*stage.clip) * time_codes_per_second);
    layer.line(")\n");
}

} // namespace
} // namespace usd

Encoded encode_usd(const Asset& given, const fs::path& path, const WriteOptions& options) {
    using namespace usd;
    if (const std::string& id = options.engine;
        !id.empty() && engine_named(id).reads_gltf && id != "blender" && id != "unreal" && id != "unity")
        fail(ErrorCode::invalid_options, "{} loads glTF, and the output is USD", engine_named(id).name);
    const std::shared_ptr<const Asset> shaped = bones::as_shapes(given);
    const Asset& asset = *shaped;
    const bool is_archive = extension_of(path) == ".usdz";
    const std::string stem = Names().add(path.stem().string(), "rig");
    Stage stage{asset, asset.clips.empty() ? nullptr : &asset.clips.back(),
                is_archive ? "textures" : stem + "_textures"};
    if (!shape_poses(given).empty())
        note_loss(stage.notes, "bones/undone", "the shapes that were on joints are plain blend shapes again");
    std::vector<int> nodes = drawn_nodes(asset);
    const std::vector<Visibility> visibility = node_visibility(asset);
    std::erase_if(nodes, [&](int node) { return visibility[node] != Visibility::shown; });
    std::vector<Channel> weights;
    if (stage.clip != nullptr)
        std::ranges::copy_if(stage.clip->channels, std::back_inserter(weights),
                             [](const Channel& channel) { return channel.property == Property::weights; });
    stage.weight_times = linear_key_times(weights);
    plan_skeleton(stage, nodes);

    add_layer_header(stage);
    stage.layer.line("def SkelRoot \"Rig\" (kind = \"component\")");
    stage.layer.open("");
    for (const char* reserved : {"Skeleton", "Materials"}) stage.prim_names.add(reserved, "");
    for (const int node : nodes) add_mesh(stage, node);
    add_skeleton(stage);
    add_materials(stage);
    stage.layer.close();
    note_scene_losses(stage, nodes);

    const std::string& text = stage.layer.text();
    std::vector<EncodedFile> files{
        {is_archive ? fs::path(stem + ".usda") : path, {text.begin(), text.end()}}};
    for (auto& [image, file] : stage.textures)
        files.push_back({is_archive ? file.path : path.parent_path() / file.path, std::move(file.content)});
    if (is_archive) files = {{path, usdz_archive(files)}};
    return {std::move(files), std::move(stage.notes)};
}

} // namespace morphkit
