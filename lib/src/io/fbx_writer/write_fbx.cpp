#include "io/fbx_writer/write_fbx.hpp"

#include <set>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx_writer/scene.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shape_poses.hpp"
#include "model/rig/source_polygons.hpp"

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

void Document::note_loss(std::string code, std::string message) {
    if (std::ranges::count(notes, message, &Note::message) == 0)
        notes.push_back({Note::Kind::loss, std::move(code), std::move(message)});
}

Mat4 Document::in_file(const Mat4& world) const {
    return inverse(space.world({}) * space.matrix()) * world * space.matrix();
}

namespace {

void add_user_properties(Document& document, const Node& node, Element& model) {
    const Json kept = parse_kept(node.kept), &extras = member(kept, "extras");
    for (auto item = extras.begin(); extras.is_object() && item != extras.end(); ++item) {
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
            document.note_loss("fbx/extras",
                               "FBX has no place for extras of nodes that are lists or objects");
    }
    if (kept.contains("camera")) document.note_loss("fbx/camera", "cameras are left out");
}

void add_model(Document& document, int index, bool has_mesh, bool is_bone) {
    const Node& node = document.asset.nodes[index];
    const char* type = has_mesh ? "Mesh" : is_bone ? "LimbNode" : "Null";
    const auto [id, model] =
        document.add("Model", node.name.empty() ? fmt::format("node{}", index) : node.name, "Model", type);
    const Transform own = node.matrix ? decompose(*node.matrix) : node.transform;
    constexpr double least_shear = 1e-5;
    if (node.matrix && std::abs(largest_stretch(inverse(to_matrix(own)) * *node.matrix) - 1) > least_shear)
        document.note_loss("fbx/shear",
                           fmt::format("the shear of node \"{}\" is left out", printable(node.name)));
    const Transform local = document.space.in_file(own, document.parents[index] == none);
    model.add("Version", 232);
    model.property("InheritType", "enum", "", "", 1);
    model.property("DefaultAttributeIndex", "int", "Integer", "", 0);
    model.vector_property("Lcl Translation", "Lcl Translation", local.translation);
    model.vector_property("Lcl Rotation", "Lcl Rotation", euler_degrees(local.rotation));
    model.vector_property("Lcl Scaling", "Lcl Scaling", local.scale);
    add_user_properties(document, node, model);
    model.add("Shading", true);
    model.add("Culling", "CullingOff");
    document.models[index] = id;
    document.connect(id, document.parents[index] == none ? 0 : document.models[document.parents[index]]);
    if (has_mesh) return;
    const auto [attribute_id, attribute] = document.add("NodeAttribute", node.name, "NodeAttribute", type);
    attribute.add("TypeFlags", is_bone ? "Skeleton" : "Null");
    document.connect(attribute_id, id);
}

/// For each node that gets a geometry, the nodes whose meshes go into it.
std::map<int, std::vector<int>> geometries_of(const Asset& asset) {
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
    return geometries;
}

void add_nodes(Document& document) {
    const Asset& asset = document.asset;
    const std::map<int, std::vector<int>> geometries = geometries_of(asset);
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
        add_model(document, index, geometries.contains(index), is_bone[index]);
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

void note_extensions(Document& document) {
    const Json root = parse_kept(document.asset.kept);
    std::vector<std::string> lost;
    for (const Json& name : member(root, "extensionsUsed"))
        if (name.is_string() && name != "KHR_texture_transform" &&
            !name.get<std::string>().starts_with("EXT_texture_"))
            lost.push_back(name);
    if (!lost.empty())
        document.note_loss("fbx/extensions", "FBX has no place for " + printable(joined(lost)));
    if (document.asset.scenes.size() > 1) document.note_loss("fbx/scenes", "its scenes become one");
    if (!shape_poses(document.asset).empty())
        document.note_loss(
            "fbx/extras",
            "the shapes that are on joints become plain takes, which morphkit will not know as shapes");
}

void add_header(Element& root, const SourceFile& source) {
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
    root.add("FileId", Bytes{0x28, 0xB3, 0x2A, 0xEB, 0xB6, 0x24, 0xCC, 0xC2, 0xBF, 0xC8, 0xB0, 0x2A, 0xA9,
                             0x2B, 0xFC, 0xF1});
    root.add("CreationTime", "1970-01-01 10:00:00:000");
    root.add("Creator", "morphkit");

    constexpr double thirty_a_second = 6;
    std::map<std::string, double> settings = source.settings;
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
        fail(ErrorCode::invalid_options, "--engine {} loads glTF, and the output is FBX", engine);
    Document document{.asset = asset,
                      .space = fbx::space_of(asset.source),
                      .parents = parents_of(asset),
                      .models = std::vector<Id>(asset.nodes.size())};
    document.takes.add("Current", "");
    add_nodes(document);
    std::set<std::string> names;
    for (const Clip& clip : asset.clips) {
        std::string name = clip.name.empty() ? "Take" : clip.name;
        for (int repeat = 2; !names.insert(name).second; ++repeat)
            name = fmt::format("{} {}", clip.name.empty() ? "Take" : clip.name, repeat);
        add_take(document, clip, name);
    }
    note_extensions(document);

    Element root;
    add_header(root, asset.source);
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
