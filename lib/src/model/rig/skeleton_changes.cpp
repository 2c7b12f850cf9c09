#include "model/rig/skeleton_changes.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/geometry/transform.hpp"
#include "model/rig/pose.hpp"

namespace morphkit {
namespace {

struct NamedJoint {
    std::string parent; ///< The nearest joint above it.
    Mat4 world;
};

std::map<std::string, NamedJoint> joints_by_name(const Asset& asset, const std::set<std::string>& names) {
    const std::vector<int> parents = parents_of(asset);
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    std::set<int> in_skins;
    for (const Skin& skin : asset.skins) in_skins.insert(skin.joints.begin(), skin.joints.end());
    std::map<std::string, NamedJoint> joints;
    for (int node = 0; node < std::ssize(asset.nodes); ++node) {
        const std::string& name = asset.nodes[node].name;
        // A mesh may share its name with a joint.
        if (!names.contains(name) ||
            (!in_skins.contains(node) && (joints.contains(name) || asset.nodes[node].mesh != none)))
            continue;
        int above = parents[node];
        while (above != none && !names.contains(asset.nodes[above].name)) above = parents[above];
        joints[name] = {above == none ? "" : asset.nodes[above].name, world[node]};
    }
    return joints;
}

} // namespace

std::vector<JointChange> skeleton_changes(const Asset& before, const Asset& after, double tolerance_mm,
                                          double tolerance_deg) {
    using enum JointChange::Kind;
    std::set<std::string> names;
    for (const Asset* asset : {&before, &after})
        for (const Skin& skin : asset->skins)
            for (const int joint : skin.joints) names.insert(asset->nodes[joint].name);
    names.erase("");
    const std::map<std::string, NamedJoint> old = joints_by_name(before, names),
                                            now = joints_by_name(after, names);
    std::vector<JointChange> changes;
    for (const std::string& name : names) {
        if (!old.contains(name) || !now.contains(name)) {
            changes.push_back({old.contains(name) ? removed : added, name});
            continue;
        }
        const NamedJoint &a = old.at(name), &b = now.at(name);
        // A parent that was renamed is a change of its own.
        const bool is_reparented = a.parent != b.parent && (a.parent.empty() || now.contains(a.parent));
        JointChange change{is_reparented ? reparented : moved, name, a.parent, b.parent,
                           mm_per_metre * length(column(a.world, 3) - column(b.world, 3))};
        for (const std::size_t axis : {0, 1})
            change.turn_deg =
                std::max(change.turn_deg, angle_deg(column(a.world, axis), column(b.world, axis)));
        if (is_reparented || change.shift_mm > tolerance_mm || change.turn_deg > tolerance_deg)
            changes.push_back(change);
    }
    return changes;
}

std::string change_text(const JointChange& change) {
    const auto quoted = [](const std::string& name) {
        return name.empty() ? "no joint" : fmt::format("\"{}\"", name);
    };
    switch (change.kind) {
    case JointChange::Kind::removed: return "is missing";
    case JointChange::Kind::added: return "is new";
    case JointChange::Kind::reparented:
        return fmt::format("is under {}, not {}", quoted(change.new_parent), quoted(change.old_parent));
    case JointChange::Kind::moved: break;
    }
    return fmt::format("rests {:.1f} mm and {:.1f} degrees off", change.shift_mm, change.turn_deg);
}

} // namespace morphkit
