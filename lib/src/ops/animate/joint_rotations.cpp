#include "ops/animate/joint_rotations.hpp"

#include <algorithm>

#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/thinning.hpp"
#include "ops/animate/edit_take.hpp"

namespace morphkit {
namespace {

/// What ARKit reports as an eye's rotation at an eyeLook weight of 1: 35 degrees.
constexpr float full_look_radians = 0.611F;
constexpr std::array<const char*, 2> sides{"Left", "Right"};

std::vector<float> values_of(const Take& take, const std::string& name) {
    const Curve* curve = find_curve(take, name);
    return curve != nullptr ? curve->values : std::vector<float>(take.times.size());
}

bool is_live(const Take& take, const std::string& glob) {
    return std::ranges::any_of(take.curves, [&](const Curve& curve) {
        return matches_glob(curve.name, glob) &&
               std::ranges::count(curve.values, 0.0F) < std::ssize(curve.values);
    });
}

/// Radians about the face's up, left and forward axes.
struct Angles {
    std::vector<float> yaw, pitch, roll;
};

Angles angles_of(const Take& take, const std::string& part) {
    return {values_of(take, part + "Yaw"), values_of(take, part + "Pitch"), values_of(take, part + "Roll")};
}

/// The eyeLook curves that turn an eye toward its left and right, and down and up.
std::array<std::string, 4> look_names(const std::string& side) {
    const bool is_left = side == "Left";
    return {(is_left ? "eyeLookOut" : "eyeLookIn") + side, (is_left ? "eyeLookIn" : "eyeLookOut") + side,
            "eyeLookDown" + side, "eyeLookUp" + side};
}

Angles angles_from_looks(const Take& take, const std::string& side) {
    const auto [left, right, down, up] = look_names(side);
    const auto between = [&](const std::string& plus, const std::string& minus) {
        std::vector<float> radians = values_of(take, plus);
        const std::vector<float> less = values_of(take, minus);
        for (std::size_t i = 0; i < radians.size(); ++i)
            radians[i] = full_look_radians * (radians[i] - less[i]);
        return radians;
    };
    return {between(left, right), between(down, up), std::vector<float>(take.times.size())};
}

void add_looks_from_angles(Take& take, const std::string& side) {
    const Angles angles = angles_of(take, side + "Eye");
    const std::array<std::string, 4> names = look_names(side);
    for (std::size_t n = 0; n < names.size(); ++n) {
        std::vector<float>& weights = curve_named(take, names[n]).values;
        for (std::size_t i = 0; i < weights.size(); ++i)
            weights[i] = std::max(0.0F, (n % 2 == 0 ? 1.0F : -1.0F) * (n < 2 ? angles.yaw : angles.pitch)[i] /
                                            full_look_radians);
    }
}

/// Live Link Face records shapes as a mirror shows them, and rotations as they are. Left so, the lids
/// would look one way and the eyeballs the other.
bool are_rotations_mirrored(const Take& take) {
    const std::vector<float> left = angles_from_looks(take, "Left").yaw,
                             right = angles_from_looks(take, "Right").yaw;
    const std::vector<float> left_yaw = values_of(take, "LeftEyeYaw"),
                             right_yaw = values_of(take, "RightEyeYaw");
    double as_given = 0, mirrored = 0;
    for (std::size_t i = 0; i < left.size(); ++i) {
        as_given += left[i] * left_yaw[i] + right[i] * right_yaw[i];
        mirrored -= left[i] * right_yaw[i] + right[i] * left_yaw[i];
    }
    return mirrored > as_given;
}

int joint_called_head(const Asset& asset) {
    for (const Skin& skin : asset.skins)
        for (const int joint : skin.joints)
            if (matches_glob(asset.nodes[joint].name, "*head")) return joint;
    return none;
}

Channel rotation_channel(const Asset& asset, const FaceFrame& frame, int node, const Take& take,
                         const Angles& angles, double tolerance_rad) {
    // The face's axes in the space of the joint's parent, where its rotation acts.
    const int parent = parents_of(asset)[node];
    const Mat4 from_world =
        parent == none ? Mat4() : inverse(world_matrices(asset, neutral_pose(asset))[parent]);
    const auto turn = [&](Vec3 axis, double radians) {
        return axis_angle(transform_vector(from_world, to_double(axis)),
                          determinant(from_world) < 0 ? -radians : radians);
    };
    const Quat rest = asset.nodes[node].matrix ? decompose(*asset.nodes[node].matrix).rotation
                                               : asset.nodes[node].transform.rotation;
    Channel channel{.node = node,
                    .property = Property::rotation,
                    .times = {take.times.begin(), take.times.end()},
                    .width = 4};
    for (std::size_t i = 0; i < take.times.size(); ++i) {
        const Quat q = normalized(turn(frame.up, angles.yaw[i]) * turn(frame.left, angles.pitch[i]) *
                                  turn(frame.forward, angles.roll[i]) * rest);
        channel.values.insert(channel.values.end(), {float(q.x), float(q.y), float(q.z), float(q.w)});
    }
    if (tolerance_rad > 0) thin_keys(channel, tolerance_rad);
    return channel;
}

bool do_shapes_turn(const FaceShapes& shapes, const Anatomy& anatomy, std::size_t eye) {
    constexpr float least_travel = 0.02F; // In eye distances. A real turn is five times that.
    const FaceShape& look = shapes[std::string("eyeLookOut") + sides[eye]];
    return std::ranges::any_of(anatomy.eyes[eye].ball, [&](std::uint32_t v) {
        return length(delta_at(look.deltas, v)) > least_travel * anatomy.frame.eye_distance;
    });
}

} // namespace

JointRotations turn_joints(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes,
                           const std::optional<Anatomy>& anatomy, Take& take, bool uses_joints,
                           double tolerance_m) {
    JointRotations rotations;
    if (are_rotations_mirrored(take)) {
        mirror_rotations(take);
        rotations.notes.push_back(
            {Note::Kind::info, "take/mirrored-rotations",
             "its eye rotations mirror its eyeLook curves, so rotations were reflected to agree"});
    }
    const auto use = [&](const std::string& glob) {
        for (const Curve& curve : take.curves)
            if (matches_glob(curve.name, glob)) rotations.used_curves.push_back(curve.name);
    };
    const FaceFrame frame = anatomy ? anatomy->frame : FaceFrame{.eye_distance = 0.063F};
    // How far from its joint a head, and an eyeball, reach, in eye distances.
    constexpr double head_reach = 4, eye_reach = 0.3;
    const int head = anatomy ? head_joint(asset, rig, *anatomy) : joint_called_head(asset);
    if (uses_joints && head != none && is_live(take, "Head*")) {
        Angles angles = angles_of(take, "Head");
        // The head's pitch counts upward, unlike the eyes'.
        for (float& pitch : angles.pitch) pitch = -pitch;
        rotations.channels.push_back(rotation_channel(asset, frame, head, take, angles,
                                                      tolerance_m / (head_reach * frame.eye_distance)));
        for (const char* name : {"HeadYaw", "HeadPitch", "HeadRoll"}) use(name);
    }
    for (std::size_t e = 0; anatomy && e < sides.size(); ++e) {
        const std::string side = sides[e];
        const bool has_angles = is_live(take, side + "EyeYaw") || is_live(take, side + "EyePitch"),
                   has_looks = is_live(take, "eyeLook*" + side);
        const int joint = anatomy->eyes[e].joint;
        if (has_angles && !has_looks) add_looks_from_angles(take, side);
        if (do_shapes_turn(shapes, *anatomy, e)) {
            use(side + "Eye*");
        } else if (uses_joints && joint != none && (has_angles || has_looks)) {
            rotations.channels.push_back(
                rotation_channel(asset, frame, joint, take,
                                 has_angles ? angles_of(take, side + "Eye") : angles_from_looks(take, side),
                                 tolerance_m / (eye_reach * frame.eye_distance)));
            use(side + "Eye*");
            use("eyeLook*" + side);
        }
    }
    return rotations;
}

} // namespace morphkit
