#include "rig/rename.hpp"

#include <algorithm>
#include <utility>

#include "rig/edit_targets.hpp"
#include "rig/standard_names.hpp"

namespace morphkit {
namespace {

void rename_mesh(Asset& asset, int mesh, std::map<std::string, std::string>& changes) {
    std::vector<Target>& targets = asset.meshes[mesh].targets;
    const std::vector<NameMatch> matches = match_targets(asset.meshes[mesh]);

    std::map<const StandardShape*, int> index_of_shape;
    std::map<const StandardShape*, bool> has_whole;
    std::vector<int> new_index(targets.size());
    int count = 0;
    for (std::size_t t = 0; t < targets.size(); ++t) {
        const auto [shape, spelling] = matches[t];
        const bool is_arkit = matches[t].is_known() && shape->group != ShapeGroup::visemes;
        // A second whole copy would double the motion, and a sum has no one slider for an in-between.
        const bool is_copy = is_arkit && spelling < Spelling::piece && std::exchange(has_whole[shape], true);
        const bool has_in_between =
            std::ranges::find(targets, static_cast<int>(t), &Target::in_between_of) != targets.end();
        if (!is_arkit || is_copy || (has_in_between && spelling >= Spelling::piece)) {
            new_index[t] = count++;
            continue;
        }
        const auto [entry, is_first] = index_of_shape.try_emplace(shape, count);
        new_index[t] = is_first ? count++ : entry->second;
        if (targets[t].name != shape->name)
            rename_target(asset.meshes[mesh], static_cast<int>(t), changes[targets[t].name] = shape->name);
    }
    renumber_targets(asset, mesh, new_index);
}

} // namespace

void rename_target(Mesh& mesh, int target, const std::string& name) {
    const std::string old_name = std::exchange(mesh.targets[target].name, name);
    for (Target& other : mesh.targets)
        if (other.in_between_of == target && other.name.starts_with(old_name + "@"))
            other.name.replace(0, old_name.size(), name);
}

std::map<std::string, std::string> rename_to_arkit(Asset& asset) {
    std::map<std::string, std::string> changes;
    for (int mesh = 0; mesh < static_cast<int>(asset.meshes.size()); ++mesh)
        rename_mesh(asset, mesh, changes);
    return changes;
}

} // namespace morphkit
