#include "model/rig/standard_names.hpp"

namespace morphkit {

std::vector<NameMatch> match_targets(const Mesh& mesh, const Aliases& aliases) {
    std::vector<std::string> names;
    names.reserve(mesh.targets.size());
    for (const Target& target : mesh.targets)
        names.push_back(target.in_between_of == none ? aliased(target.name, aliases) : "");
    return match_names(names);
}

std::vector<NameMatch> match_shapes(const Asset& asset, const FlatRig& rig, const Aliases& aliases) {
    std::vector<NameMatch> matches(rig.shapes.size());
    std::vector<bool> is_matched(asset.meshes.size());
    for (const FlatPart& part : rig.parts) {
        if (is_matched[part.mesh]) continue;
        is_matched[part.mesh] = true;
        const std::vector<NameMatch> on_mesh = match_targets(asset.meshes[part.mesh], aliases);
        for (std::size_t t = 0; t < on_mesh.size(); ++t)
            if (matches[part.shapes[t]].shape == nullptr) matches[part.shapes[t]] = on_mesh[t];
    }
    return matches;
}

std::vector<NameMatch> match_expressions(std::span<const VrmExpression> expressions, const Aliases& aliases) {
    std::vector<std::string> keys;
    for (const VrmExpression& expression : expressions) keys.push_back(aliased(expression.key(), aliases));
    std::vector<NameMatch> matches = match_names(keys);
    for (NameMatch& match : matches)
        if (!match.is_known()) match = {};
    return matches;
}

} // namespace morphkit
