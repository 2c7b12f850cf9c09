#include "io/fbx_writer/write_fbx.hpp"

#include <set>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx_writer/scene.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shape_poses.hpp"
#include "model/rig/source_polygons.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit {
namespace fbx_writer {

Object Document::add(const std::string& kind, std::string_view name, std::string_view family,
                     std::string_view type) {
    Id id = 1'000'000;
    ++counts[kind];
    for (const auto& [other, count] : counts) id += count;
    std::string label(name);
    std::erase(label, '\0');
    return {id, objects.add(kind, id, label + std::string("\0\1", 2) + std::string(family), type)};
}

void Document::connect(Id member, Id owner, std::string_view property) {
    if (property.empty())
        connections.add("C", "OO", member, owner);
    else
        connections.add("C", "OP", member, owner, property);
}

Mat4 Document::in_file(const Mat4& world) const {
    return inverse(space.world({}) * space.matrix()) * world * space.matrix();
}

namespace {

void add_user_properties(Document& document, const Node& node, Element& model) {
    const Json kept = parse_kept(node.kept), &extras = member(kept, "extras");
    for (auto item = extras.begin(); extras.is_object() && item != extras.end(); ++item) {
        if (item.key() == "morphkit") continue;
        const bool is_vector = item->is_array() && item->size() == 3 &&
                               std::all_of(item->begin(), item->end(), std::mem_fn(&Json::is_number));
        if (item->is_string())
            model.property(item.key(), "KString", "", "U", item->get<std::string>());
        else if (item->is_boolean())
            model.property(item.key(), "Bool", "", "A+U", std::int32_t{item->get<bool>()});
        else if (item->is_number())
            model.property(item.key(), "Number", "", "A+U", item->get<double>());
        else if (is_vector)
            model.property(item.key(), "Vector", "", "A+U", (*item)[0].get<double>(),
                           (*item)[1].get<double>(), (*item)[2].get<double>());
        else
            note_loss(document.notes, "fbx/extras",
                      "FBX has no place for extras of nodes that are lists or objects");
    }
    if (kept.contains("camera")) note_loss(document.notes, "fbx/camera", "cameras are left out");
}

void add_lod_properties(const Node& node, Element& group) {
    const Json kept = parse_kept(node.kept);
    for (const Json& each : kept["extras"]["morphkit"]["lodGroup"]) {
        if (!each.is_array() || each.size() != 4 || !each[0].is_string() || !each[1].is_string() ||
            !each[2].is_number() || !each[3].is_string())
            continue;
        const std::string name = each[0], type = each[1], unit = each[3];
        const double value = std::clamp(each[2].get<double>(), -1e9, 1e9);
        if (type == "Distance")
            group.property(name, type, "", "", static_cast<float>(value), unit);
        else if (type == "bool" || type == "enum" || type == "int")
            group.property(name, type, "", "", static_cast<std::int32_t>(value));
        else
            group.property(name, type, "Number", "", value);
    }
}

void add_model(Document& document, int index, bool has_mesh, bool is_bone,
               const std::vector<bool>& is_hidden) {
    const Node& node = document.asset.nodes[index];
    const char* type = has_mesh ? "Mesh" : is_lod_group(node) ? "LodGroup" : is_bone ? "LimbNode" : "Null";
    const auto [id, model] =
        document.add("Model", node.name.empty() ? fmt::format("node{}", index) : node.name, "Model", type);
    const Transform own = node.matrix ? decompose(*node.matrix) : node.transform;
    constexpr double least_shear = 1e-5;
    if (node.matrix && std::abs(largest_stretch(inverse(to_matrix(own)) * *node.matrix) - 1) > least_shear)
        note_loss(document.notes, "fbx/shear",
                  fmt::format("the shear of node \"{}\" is left out", printable(node.name)));
    const Transform local = document.space.in_file(own, document.parents[index] == none);
    model.add("Version", 232);
    model.property("InheritType", "enum", "", "", 1);
    model.property("DefaultAttributeIndex", "int", "Integer", "", 0);
    model.vector_property("Lcl Translation", "Lcl Translation", local.translation);
    model.vector_property("Lcl Rotation", "Lcl Rotation", euler_degrees(local.rotation));
    model.vector_property("Lcl Scaling", "Lcl Scaling", local.scale);
    if (is_hidden[index])
        model.property("Visibility", "Visibility", "", "A", 0.0);
    else if (document.parents[index] != none && is_hidden[document.parents[index]])
        model.property("Visibility Inheritance", "Visibility Inheritance", "", "", 0);
    add_user_properties(document, node, model);
    model.add("Shading", true);
    model.add("Culling", "CullingOff");
    document.models[index] = id;
    document.connect(id, document.parents[index] == none ? 0 : document.models[document.parents[index]]);
    if (has_mesh) return;
    const auto [attribute_id, attribute] = document.add("NodeAttribute", node.name, "NodeAttribute", type);
    if (is_lod_group(node))
        add_lod_properties(node, attribute);
    else
        attribute.add("TypeFlags", is_bone ? "Skeleton" : "Null");
    document.connect(attribute_id, id);
}

/// For each node that gets a geometry, the nodes whose meshes go into it.
std::map<int, std::vector<int>> geometries_of(const Asset& asset, const std::vector<bool>& is_hidden) {
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    const auto is_plain = [&](int node) {
        const auto moves_it = [&](const Channel& channel) {
            return channel.node == node && channel.property != Property::weights;
        };
        return asset.nodes[node].skin == none && std::ranges::none_of(asset.clips, [&](const Clip& clip) {
                   return std::ranges::any_of(clip.channels, moves_it);
               });
    };
    std::map<int, std::vector<int>> geometries;
    std::map<const SourceMesh*, int> lead_of_source;
    for (const int node : drawn_nodes(asset)) {
        const SourceMesh* source = source_of(asset, asset.meshes[asset.nodes[node].mesh]);
        const int lead = lead_of_source.try_emplace(source, node).first->second;
        const bool joins = source != nullptr && asset.nodes[lead].mesh != asset.nodes[node].mesh &&
                           world[lead] == world[node] && is_plain(lead) && is_plain(node);
        geometries[joins ? lead : node].push_back(node);
    }
    for (int node = 0; node < std::ssize(asset.nodes); ++node)
        if (is_hidden[node] && asset.nodes[node].mesh != none) geometries[node] = {node};
    return geometries;
}

void add_nodes(Document& document) {
    const Asset& asset = document.asset;
    // A mesh that no scene holds is hidden too.
    std::vector<bool> is_hidden;
    for (const Visibility state : node_visibility(asset))
        is_hidden.push_back(state > Visibility::lower_lod || asset.nodes[is_hidden.size()].mesh != none);
    for (const int node : drawn_nodes(asset)) is_hidden[node] = false;
    const std::map<int, std::vector<int>> geometries = geometries_of(asset, is_hidden);
    std::vector<int> waiting;
    for (int node = static_cast<int>(asset.nodes.size()); node-- > 0;)
        if (document.parents[node] == none) waiting.push_back(node);
    std::vector<bool> is_bone(asset.nodes.size());
    for (const Skin& skin : asset.skins)
        for (const int joint : skin.joints) is_bone[joint] = true;
    while (!waiting.empty()) {
        const int index = waiting.back(), parent = document.parents[index];
        const Node& node = asset.nodes[index];
        waiting.pop_back();
        waiting.insert(waiting.end(), node.children.rbegin(), node.children.rend());
        if (node.mesh != none && !geometries.contains(index) && node.children.empty() && !is_bone[index])
            continue;
        is_bone[index] = is_bone[index] || std::ranges::count(asset.source.bone_names, node.name) > 0 ||
                         (asset.source.settings.empty() && parent != none && is_bone[parent]);
        add_model(document, index, geometries.contains(index), is_bone[index], is_hidden);
    }
    for (const auto& [lead, nodes] : geometries) add_geometry(document, nodes);
    if (document.bind_pose.empty()) return;
    Element& pose = document.add("Pose", "BindPose", "Pose", "BindPose").element;
    pose.add("Type", "BindPose");
    pose.add("Version", 100);
    pose.add("NbPoseNodes", static_cast<std::int32_t>(document.bind_pose.size()));
    for (const auto& [node, world] : document.bind_pose) {
        Element& entry = pose.add("PoseNode");
        entry.add("Node", document.models[node]);
        entry.add("Matrix", document.in_file(world));
    }
}

void note_losses(Document& document) {
    const Json root = parse_kept(document.asset.kept);
    std::vector<std::string> lost;
    for (const Json& name : member(root, "extensionsUsed"))
        if (name.is_string() && name != "KHR_texture_transform" &&
            name != "KHR_materials_emissive_strength" && name != "KHR_node_visibility" &&
            !name.get<std::string>().starts_with("EXT_texture_"))
            lost.push_back(name);
    if (!lost.empty())
        note_loss(document.notes, "fbx/extensions", "FBX has no place for " + printable(joined(lost)));
    const Asset& asset = document.asset;
    if (!asset.source.folded.empty())
        note_loss(document.notes, "fbx/rewritten",
                  "it looks and moves as its source, but has lost " + joined(asset.source.folded));
    const auto has_extras = [](const auto& object) { return parse_kept(object.kept).contains("extras"); };
    if (has_extras(asset) || std::ranges::any_of(asset.meshes, has_extras) ||
        std::ranges::any_of(asset.scenes, has_extras) || std::ranges::any_of(asset.clips, has_extras))
        note_loss(document.notes, "fbx/extras", "only nodes keep their extras");
    constexpr int nearest_filter = 9728;
    for (const Json& sampler : member(root, "samplers"))
        if (member(sampler, "magFilter") == nearest_filter)
            note_loss(document.notes, "fbx/material", "textures lose their nearest-texel filter");
    for (int m = 0; m < std::ssize(asset.meshes); ++m)
        if (std::ranges::count(asset.nodes, m, &Node::mesh) == 0)
            note_loss(document.notes, "fbx/unused", "meshes that no node has are left out");
    for (int m = 0; m < std::ssize(asset.materials); ++m)
        if (!document.materials.contains(m))
            note_loss(document.notes, "fbx/unused", "materials that no face has are left out");
    if (asset.scenes.size() > 1) note_loss(document.notes, "fbx/scenes", "its scenes become one");
    if (!shape_poses(document.asset).empty())
        note_loss(document.notes, "fbx/extras",
                  "the shapes that are on joints become plain takes, which morphkit will not know as shapes");
}

void add_metadata(const Asset& asset, Element& header) {
    const Json about = member(parse_kept(asset.kept), "asset");
    const auto text_of = [](const Json& value) { return value.is_string() ? value.get<std::string>() : ""; };
    if (about.empty()) return;
    Element& info = header.add("SceneInfo", std::string_view("GlobalInfo\0\1SceneInfo", 21), "UserData");
    info.add("Type", "UserData");
    info.add("Version", 100);
    Element& metadata = info.add("MetaData");
    metadata.add("Version", 100);
    for (const char* field : fbx::metadata_fields)
        metadata.add(field, text_of(member(member(about, "extras"), lower_case(field))));
    info.property("Copyright", "KString", "", "U", text_of(member(about, "copyright")));
}

void add_header(Element& root, const Asset& asset, double frames_per_second) {
    Element& header = root.add("FBXHeaderExtension");
    header.add("FBXHeaderVersion", 1003);
    header.add("FBXVersion", 7400);
    header.add("EncryptionType", 0);
    // A fixed time, so that the same rig gives the same bytes.
    Element& stamp = header.add("CreationTimeStamp");
    for (const auto& [field, value] : {std::pair("Version", 1000),
                                       {"Year", 1970},
                                       {"Month", 1},
                                       {"Day", 1},
                                       {"Hour", 10},
                                       {"Minute", 0},
                                       {"Second", 0},
                                       {"Millisecond", 0}})
        stamp.add(field, value);
    header.add("Creator", "morphkit");
    add_metadata(asset, header);
    root.add("FileId", Bytes{0x28, 0xB3, 0x2A, 0xEB, 0xB6, 0x24, 0xCC, 0xC2, 0xBF, 0xC8, 0xB0, 0x2A, 0xA9,
                             0x2B, 0xFC, 0xF1});
    root.add("CreationTime", "1970-01-01 10:00:00:000");
    root.add("Creator", "morphkit");

    constexpr double thirty_a_second = 6;
    std::map<std::string, double> settings = asset.source.settings;
    if (frames_per_second != fbx::frames_per_second(asset.source)) {
        const auto& rates = fbx::rate_of_time_mode;
        const auto* mode = std::find(&rates[1], rates.data() + rates.size(), frames_per_second);
        settings["TimeMode"] = static_cast<double>(mode == rates.data() + rates.size() ? fbx::custom_time_mode
                                                                                       : mode - rates.data());
        settings["CustomFrameRate"] = frames_per_second;
    }
    settings.insert({{"CoordAxis", 0},
                     {"UpAxis", 1},
                     {"FrontAxis", 2},
                     {"CoordAxisSign", 1},
                     {"UpAxisSign", 1},
                     {"FrontAxisSign", 1},
                     {"UnitScaleFactor", 1},
                     {"TimeMode", thirty_a_second}});
    settings["OriginalUnitScaleFactor"] = settings["UnitScaleFactor"];
    Element& global = root.add("GlobalSettings");
    global.add("Version", 1000);
    for (const auto& [name, value] : settings) {
        const auto whole = static_cast<std::int32_t>(std::clamp(value, -1e6, 1e6));
        if (name == "TimeMode")
            global.property(name, "enum", "", "", whole);
        else if (name.find("Axis") != std::string::npos)
            global.property(name, "int", "Integer", "", whole);
        else
            global.property(name, "double", "Number", "", value);
    }
    Element& documents = root.add("Documents");
    documents.add("Count", 1);
    documents.add("Document", Id{1}, "Scene", "Scene").add("RootNode", Id{0});
    root.add("References");
}

} // namespace
} // namespace fbx_writer

Encoded encode_fbx(const Asset& asset, const fs::path& path, const WriteOptions& options) {
    using namespace fbx_writer;
    if (const std::string& engine = options.engine; !engine.empty() && engine != "unity" &&
                                                    engine != "unreal" && engine != "blender" &&
                                                    engine != "godot")
        fail(ErrorCode::invalid_options, "WriteOptions::engine = {} loads glTF, and the output is FBX",
             engine);
    const auto has_in_betweens = [](const Mesh& mesh) {
        return std::ranges::any_of(mesh.targets,
                                   [](const Target& target) { return target.in_between_of != none; });
    };
    if (options.engine == "blender" && std::ranges::any_of(asset.meshes, has_in_betweens)) {
        Asset plain = asset;
        const std::vector<DroppedInBetween> dropped = drop_in_betweens(plain);
        Encoded encoded = encode_fbx(plain, path, options);
        encoded.notes.push_back(
            {Note::Kind::loss, "shapes/in-between",
             fmt::format("Blender refuses in-betweens; without the {}, vertices stray by up to {:.2f} mm",
                         dropped.size(),
                         std::ranges::max(dropped, {}, &DroppedInBetween::error_mm).error_mm)});
        return encoded;
    }
    Document document{.asset = asset,
                      .space = fbx::space_of(asset.source),
                      .parents = parents_of(asset),
                      .models = std::vector<Id>(asset.nodes.size()),
                      .frames_per_second = frame_rate_of(asset)};
    document.takes.add("Current", "");
    add_nodes(document);
    std::set<std::string> names;
    for (const Clip& clip : asset.clips) {
        std::string name = clip.name.empty() ? "Take" : clip.name;
        for (int repeat = 2; !names.insert(name).second; ++repeat)
            name = fmt::format("{} {}", clip.name.empty() ? "Take" : clip.name, repeat);
        add_take(document, clip, name);
    }
    note_losses(document);

    Element root;
    add_header(root, asset, document.frames_per_second);
    Element& definitions = root.add("Definitions");
    definitions.add("Version", 100);
    document.counts["GlobalSettings"] = 1;
    std::int32_t total = 0;
    for (const auto& [kind, count] : document.counts) total += count;
    definitions.add("Count", total);
    for (const auto& [kind, count] : document.counts) definitions.add("ObjectType", kind).add("Count", count);
    for (Element* section : {&document.objects, &document.connections, &document.takes})
        root.add("") = std::move(*section);
    return {{{path, root.file()}}, std::move(document.notes)};
}

} // namespace morphkit
