#include "model/rig/vrm.hpp"

#include <map>
#include <set>

#include "base/core/json.hpp"
#include "base/core/text.hpp"

namespace morphkit {
namespace {

/// The value at a JSON pointer, or null.
Json* find(Json& root, const std::string& pointer) {
    const Json::json_pointer path(pointer);
    return root.contains(path) ? &root[path] : nullptr;
}

int index_in(const Json& object, const char* key) {
    const Json& value = member(object, key);
    return value.is_number_integer() && value >= 0 && value < 1e9 ? value.get<int>() : none;
}

/// The presets of VRM 0.x that 1.0 calls something else.
const std::map<std::string, std::string> renamed_presets{{"unknown", ""},
                                                         {"a", "aa"},
                                                         {"i", "ih"},
                                                         {"u", "ou"},
                                                         {"e", "ee"},
                                                         {"o", "oh"},
                                                         {"blink_l", "blinkLeft"},
                                                         {"blink_r", "blinkRight"},
                                                         {"joy", "happy"},
                                                         {"sorrow", "sad"},
                                                         {"fun", "relaxed"},
                                                         {"lookup", "lookUp"},
                                                         {"lookdown", "lookDown"},
                                                         {"lookleft", "lookLeft"},
                                                         {"lookright", "lookRight"}};

std::string preset_of(const Json& group) {
    const Json& preset = member(group, "presetName");
    const std::string name = preset.is_string() ? lower_case(preset.get<std::string>()) : "";
    return renamed_presets.contains(name) ? renamed_presets.at(name) : name;
}

std::string version_0_preset(const std::string& preset) {
    for (const auto& [old_name, name] : renamed_presets)
        if (name == preset) return old_name;
    return preset;
}

/// Calls `visit(name, preset, binds)` for each expression. `binds` may be null.
template <typename Visit>
void for_each_expression(Json& root, Visit visit) {
    const auto binds_in = [](Json& expression, const char* key) {
        return member(expression, key).is_array() ? &expression[key] : nullptr;
    };
    if (Json* groups = find(root, "/extensions/VRM/blendShapeMaster/blendShapeGroups")) {
        for (Json& group : *groups) {
            const Json& name = member(group, "name");
            visit(name.is_string() ? name.get<std::string>() : "", preset_of(group),
                  binds_in(group, "binds"));
        }
    }
    for (const std::string kind : {"preset", "custom"})
        if (Json* expressions = find(root, "/extensions/VRMC_vrm/expressions/" + kind))
            for (const auto& item : expressions->items())
                visit(item.key(), std::string(), binds_in(item.value(), "morphTargetBinds"));
}

/// Version 0.x names a mesh and weighs in percent; 1.0 names a node.
VrmBind read_bind(const Asset& asset, const Json& bind) {
    const bool is_version_1 = bind.contains("node");
    const int node = index_in(bind, "node");
    int mesh =
        node != none && node < std::ssize(asset.nodes) ? asset.nodes[node].mesh : index_in(bind, "mesh");
    if (mesh >= std::ssize(asset.meshes)) mesh = none;
    const Json& weight = member(bind, "weight");
    return {mesh, index_in(bind, "index"),
            weight.is_number() ? weight.get<float>() / (is_version_1 ? 1.0F : 100.0F) : 0};
}

void copy_annotation(Json* annotations, const char* key, int from, int to) {
    if (annotations == nullptr || !annotations->is_array()) return;
    const auto has = [&](int index) {
        return std::find_if(annotations->begin(), annotations->end(),
                            [&](const Json& entry) { return index_in(entry, key) == index; });
    };
    if (has(from) == annotations->end() || has(to) != annotations->end()) return;
    Json copy = *has(from);
    copy[key] = to;
    annotations->push_back(copy);
}

} // namespace

bool is_vrm(const Asset& asset) {
    if (asset.kept.find("\"VRM") == std::string::npos) return false;
    const Json root = parse_kept(asset.kept);
    return member(root, "extensions").contains("VRM") || member(root, "extensions").contains("VRMC_vrm");
}

bool is_vrm_0(const Asset& asset) {
    return is_vrm(asset) && !member(parse_kept(asset.kept), "extensions").contains("VRMC_vrm");
}

std::vector<VrmExpression> vrm_expressions(const Asset& asset) {
    std::vector<VrmExpression> expressions;
    Json root = parse_kept(asset.kept);
    for_each_expression(root, [&](const std::string& name, const std::string& preset, const Json* binds) {
        VrmExpression& expression = expressions.emplace_back(VrmExpression{name, {}, preset});
        for (std::size_t i = 0; binds != nullptr && i < binds->size(); ++i)
            expression.binds.push_back(read_bind(asset, (*binds)[i]));
    });
    return expressions;
}

void set_vrm_expression(Asset& asset, const VrmExpression& expression) {
    const bool is_version_0 = is_vrm_0(asset);
    Json binds = Json::array();
    for (const VrmBind& bind : expression.binds) {
        if (is_version_0)
            binds.push_back(
                {{"mesh", bind.mesh}, {"index", bind.target}, {"weight", short_number(100 * bind.weight)}});
        for (std::size_t node = 0; !is_version_0 && node < asset.nodes.size(); ++node)
            if (asset.nodes[node].mesh == bind.mesh)
                binds.push_back(
                    {{"node", node}, {"index", bind.target}, {"weight", short_number(bind.weight)}});
    }
    Json root = parse_kept(asset.kept);
    if (is_version_0) {
        Json& groups = root["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"];
        const auto found = std::find_if(groups.begin(), groups.end(), [&](const Json& group) {
            return member(group, "name") == expression.name && preset_of(group) == expression.preset;
        });
        Json& group = found != groups.end()
                          ? *found
                          : groups.emplace_back(Json{{"name", expression.name},
                                                     {"presetName", version_0_preset(expression.preset)},
                                                     {"materialValues", Json::array()},
                                                     {"isBinary", false}});
        group["binds"] = binds;
    } else {
        Json& kinds = root["extensions"]["VRMC_vrm"]["expressions"];
        const char* kind = !expression.preset.empty() || member(kinds, "preset").contains(expression.name)
                               ? "preset"
                               : "custom";
        kinds[kind][expression.name]["morphTargetBinds"] = binds;
    }
    asset.kept = dump_kept(root);
}

void renumber_vrm_binds(Asset& asset, int mesh, std::span<const int> new_index) {
    if (!is_vrm(asset)) return;
    Json root = parse_kept(asset.kept);
    for_each_expression(root, [&](const std::string&, const std::string&, Json* binds) {
        if (binds == nullptr) return;
        Json renumbered = Json::array();
        std::set<std::pair<int, int>> bound; // Merged targets must not be applied twice.
        for (Json bind : *binds) {
            const VrmBind read = read_bind(asset, bind);
            if (read.mesh == mesh && read.target != none && read.target < std::ssize(new_index)) {
                const int target = new_index[read.target];
                if (target == none || !bound.emplace(index_in(bind, "node"), target).second) continue;
                bind["index"] = target;
            }
            renumbered.push_back(bind);
        }
        *binds = renumbered;
    });
    asset.kept = dump_kept(root);
}

void copy_vrm_annotation(Asset& asset, int from_node, int to_node) {
    if (!is_vrm(asset)) return;
    Json root = parse_kept(asset.kept);
    copy_annotation(find(root, "/extensions/VRM/firstPerson/meshAnnotations"), "mesh",
                    asset.nodes[from_node].mesh, asset.nodes[to_node].mesh);
    copy_annotation(find(root, "/extensions/VRMC_vrm/firstPerson/meshAnnotations"), "node", from_node,
                    to_node);
    asset.kept = dump_kept(root);
}

bool is_found_by_apps(const VrmExpression& expression, std::string_view shape) {
    return lower_case(expression.key()) == lower_case(shape);
}

float weight_correction(const Asset& asset, const VrmExpression& expression) {
    constexpr float percent = 100, most_exaggerated = 2;
    float most = 0;
    for (const VrmBind& bind : expression.binds) most = std::max(most, bind.weight);
    if (most > most_exaggerated) return is_vrm_0(asset) ? 1 : 1 / percent;
    return most > 0 && most <= least_vrm_weight && is_vrm_0(asset) ? percent : 1;
}

} // namespace morphkit
