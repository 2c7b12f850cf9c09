#include "model/skeleton/t_pose.hpp"

#include <algorithm>
#include <set>

#include "base/geometry/transform.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/skinning.hpp"
#include "model/skeleton/joint_tree.hpp"

namespace morphkit {
namespace {

/// Degrees. Within these a part stays as it was modelled, since every turn bends the skin.
constexpr double leg_slack = 3, finger_slack = 5, thumb_slack = 15, palm_slack = 20;

bool descends_from(std::span<const int> parents, int node, int ancestor) {
    for (; node != none; node = parents[node])
        if (node == ancestor) return true;
    return false;
}

/// The nearest axis, if it is within `degrees`.
Vec3d snapped(Vec3d direction, double degrees) {
    for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}})
        for (const double sign : {1, -1})
            if (angle_deg(direction, axis * sign) < degrees) return axis * sign;
    return normalized(direction);
}

/// A file may rest in the first frame of a walk, so the body starts from the pose in which it was bound.
Pose body_as_bound(const Asset& asset, const Humanoid& humanoid) {
    Pose pose = neutral_pose(asset);
    for (const auto& [bone, node] : humanoid)
        if (bone != "hips" && bone != "jaw" && !bone.ends_with("Eye"))
            pose.transforms[node].rotation = bind_rotation(asset, node);
    return pose;
}

struct Figure {
    const Humanoid& humanoid;
    std::vector<int> parents;
    std::vector<Mat4> world;

    bool has(const std::string& bone) const { return humanoid.contains(bone); }
    Vec3d place(const std::string& bone) const { return column(world[humanoid.at(bone)], 3); }

    void turn(const std::string& bone, const Quat& rotation) {
        const Mat4 about_joint =
            translation_matrix(place(bone)) * rotation_matrix(rotation) * translation_matrix(-place(bone));
        for (int node = 0; node < std::ssize(world); ++node)
            if (descends_from(parents, node, humanoid.at(bone))) world[node] = about_joint * world[node];
    }

    /// Turns `bone` until `end` lies in the direction, or within the slack of it. Returns the turn.
    Quat aim(const std::string& bone, const std::string& end, Vec3d direction, double slack_deg = 0) {
        if (!has(bone) || !has(end)) return {};
        const Vec3d now = place(end) - place(bone), axis = cross(normalized(now), direction);
        const Quat rotation =
            axis_angle(length(axis) > 1e-9 ? axis : Vec3d{0, 0, 1},
                       std::max(0.0, angle_deg(now, direction) - slack_deg) / degrees_per_radian);
        turn(bone, rotation);
        return rotation;
    }

    /// The index finger belongs in front of the others. The forearm takes half of the twist.
    void turn_palm_down(const std::string& side) {
        const std::string last = side + (has(side + "LittleProximal") ? "Little" : "Ring") + "Proximal";
        if (!has(side + "IndexProximal") || !has(last)) return;
        const Vec3d across = place(side + "IndexProximal") - place(last);
        const double twist = std::atan2(across.y, across.z);
        if (std::abs(twist) * degrees_per_radian < palm_slack) return;
        for (const char* bone : {"LowerArm", "Hand"}) turn(side + bone, axis_angle({1, 0, 0}, twist / 2));
    }

    void straighten(const std::string& side, Vec3d outward) {
        aim(side + "UpperArm", side + "LowerArm", outward);
        aim(side + "LowerArm", side + "Hand", outward);
        aim(side + "Hand", side + "MiddleProximal", outward, finger_slack);
        turn_palm_down(side);
        for (const std::string& finger : {side + "Index", side + "Middle", side + "Ring", side + "Little"}) {
            aim(finger + "Proximal", finger + "Intermediate", outward, finger_slack);
            aim(finger + "Intermediate", finger + "Distal", outward, finger_slack);
        }
        const Vec3d thumb = normalized(outward + Vec3d{0, 0, 1});
        aim(side + "ThumbMetacarpal", side + "ThumbProximal", thumb, thumb_slack);
        aim(side + "ThumbProximal", side + "ThumbDistal", thumb, thumb_slack);
        // The leg swings as a whole, so that an animal's stays bent, and the sole stays level.
        turn(side + "Foot", conjugate(aim(side + "UpperLeg", side + "Foot", {0, -1, 0}, leg_slack)));
    }
};

} // namespace

std::vector<int> humanoid_parents(const Asset& asset, const Humanoid& humanoid) {
    const JointTree tree(asset);
    std::vector<int> parents = tree.parents;
    std::set<int> bones;
    for (const auto& [bone, node] : humanoid) bones.insert(node);
    const auto carrier_of = [&](int node) {
        for (node = parents[node]; node != none && !bones.contains(node);) node = parents[node];
        return node;
    };
    // Each bone that is already placed is under the right ones only, so no step can close a loop.
    for (const HumanBone& bone : human_bones()) {
        if (!humanoid.contains(bone.name)) continue;
        const int node = humanoid.at(bone.name), wanted = node_of(humanoid, bone_above(humanoid, bone.name));
        if (carrier_of(node) != wanted) parents[node] = wanted;
    }
    std::set<int> joints;
    for (const Skin& skin : asset.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    for (const int node : tree.order)
        if (joints.contains(node) && tree.own_weight[node] > 0 && carrier_of(node) == none &&
            !descends_from(parents, humanoid.at("hips"), node))
            parents[node] = std::ranges::min(
                bones, {}, [&](int bone) { return length(tree.places[bone] - tree.places[node]); });
    return parents;
}

TPose t_pose(const Asset& asset, const Humanoid& humanoid) {
    Figure figure{humanoid, humanoid_parents(asset, humanoid),
                  world_matrices(asset, body_as_bound(asset, humanoid))};
    const auto across = [&](const std::string& pair) {
        return figure.place("left" + pair) - figure.place("right" + pair);
    };
    constexpr double most_stoop_deg = 30, most_sway_deg = 1;
    const Vec3d up =
                    snapped(figure.place("head") - (figure.place("leftFoot") + figure.place("rightFoot")) / 2,
                            most_stoop_deg),
                width = across("UpperLeg") + across("UpperArm"),
                forward = normalized(cross(snapped(width - up * dot(width, up), most_sway_deg), up));
    const Mat4 facing = inverse(from_columns(cross(up, forward), up, forward));
    for (Mat4& world : figure.world) world = facing * world;
    figure.straighten("left", {1, 0, 0});
    figure.straighten("right", {-1, 0, 0});
    return {facing, std::move(figure.world)};
}

} // namespace morphkit
