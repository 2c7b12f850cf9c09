#include "model/rig/rename.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "model/rig/edit_targets.hpp"
#include "model/rig/shape_poses.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {
namespace {

/// The names that change on one mesh.
NewNames arkit_names(const Mesh& mesh, const Aliases& aliases) {
    const std::vector<NameMatch> matches = match_targets(mesh, aliases);
    std::set<const StandardShape*> wholes;
    NewNames new_names;
    for (int t = 0; t < std::ssize(mesh.targets); ++t) {
        const auto [shape, spelling] = matches[t];
        if (!matches[t].is_known() || shape->group == ShapeGroup::visemes) continue;
        // A second whole copy would double the motion, and a sum has no one slider for an in-between.
        const bool is_left_alone = spelling < Spelling::piece
                                       ? !wholes.insert(shape).second
                                       : std::ranges::count(mesh.targets, t, &Target::in_between_of) > 0;
        if (!is_left_alone && mesh.targets[t].name != shape->name)
            new_names[mesh.targets[t].name] = shape->name;
    }
    return new_names;
}

void rename_on_mesh(Asset& asset, int mesh, const NewNames& new_names) {
    std::set<std::string> old_names;
    std::map<std::string, int> index_of_name;
    std::vector<int> new_index;
    int count = 0;
    for (Target& target : asset.meshes[mesh].targets) {
        const bool is_first = old_names.insert(target.name).second;
        if (is_first && new_names.contains(target.name)) target.name = new_names.at(target.name);
        new_index.push_back(is_first ? index_of_name.try_emplace(target.name, count).first->second : count);
        if (new_index.back() == count) ++count;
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

void rename_targets(Asset& asset, const NewNames& new_names) {
    const NewNames names = with_derived_names(asset, new_names);
    for (int mesh = 0; mesh < std::ssize(asset.meshes); ++mesh) rename_on_mesh(asset, mesh, names);
    rename_shape_references(asset, names);
}

NewNames rename_to_arkit(Asset& asset, const Aliases& aliases) {
    // A name means what it does among its neighbours. A corrective's are the poses, not its mesh's targets.
    const Mesh poses = poses_as_targets(asset);
    NewNames changes = arkit_names(poses, aliases);
    rename_targets(asset, changes);
    const Mesh renamed_poses = poses_as_targets(asset);
    for (int mesh = 0; mesh < std::ssize(asset.meshes); ++mesh) {
        NewNames on_mesh = arkit_names(asset.meshes[mesh], aliases);
        for (const Target& pose : renamed_poses.targets) on_mesh.erase(pose.name);
        changes.insert(on_mesh.begin(), on_mesh.end());
        rename_on_mesh(asset, mesh, with_derived_names(asset, on_mesh));
    }
    return changes;
}

} // namespace morphkit
