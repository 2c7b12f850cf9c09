#include "ops/animate/joint_rotations.hpp"

#include <algorithm>

#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/trace/gaze.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/thinning.hpp"
#include "model/vrm/bind_shapes.hpp"
#include "ops/animate/edit_take.hpp"

namespace morphkit {
namespace {

/// `full_look_deg`, to three digits.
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

/// Whether a VRM's gaze goes through its lookAt, and not through eyeLook shapes that turn the eyeballs.
bool uses_look_at(const Face& face, const LookAt& look_at, const Take& take) {
    if (face.shapes["eyeLookOutLeft"].sources.empty() ||
        !(is_live(take, "*EyeYaw") || is_live(take, "*EyePitch") || is_live(take, "eyeLook*")))
        return true;
    return face.anatomy && !face.anatomy->eyes[0].ball.empty()
               ? !do_shapes_turn(face.shapes, *face.anatomy, 0)
               : look_at.turns_bones;
}

/// From the eyes' angles, or else from weights. A weight of 1 is the gaze at which its look preset is whole.
Gaze gaze_of(const Take& take, const LookAt& look_at) {
    const bool has_angles = is_live(take, "*EyeYaw") || is_live(take, "*EyePitch"),
               has_looks = is_live(take, "eyeLook*"), has_presets = is_live(take, "look??*");
    if (!has_angles && !has_looks && !has_presets) return {};
    const auto degrees = [&](const RangeMap& range, float weight) {
        return weight * (look_at.turns_bones ? full_look_deg
                                             : range.most_input_deg / std::max(range.most_output, 1.0F));
    };
    const std::array<std::vector<float>, 4> presets{values_of(take, "lookLeft"), values_of(take, "lookRight"),
                                                    values_of(take, "lookDown"), values_of(take, "lookUp")};
    std::vector<Angles> eyes;
    for (const std::string side : sides)
        if (has_angles ? is_live(take, side + "Eye*") : is_live(take, "eyeLook*" + side))
            eyes.push_back(has_angles ? angles_of(take, side + "Eye") : angles_from_looks(take, side));
    constexpr auto degrees_a_look = static_cast<float>(full_look_radians * degrees_per_radian);
    Gaze gaze;
    for (std::size_t i = 0; i < take.times.size(); ++i) {
        float yaw = eyes.empty() ? presets[0][i] - presets[1][i] : 0,
              pitch = eyes.empty() ? presets[2][i] - presets[3][i] : 0;
        for (const Angles& eye : eyes) {
            yaw += eye.yaw[i] / full_look_radians / static_cast<float>(eyes.size());
            pitch += eye.pitch[i] / full_look_radians / static_cast<float>(eyes.size());
        }
        gaze.yaw.push_back(has_angles ? yaw * degrees_a_look : degrees(look_at.outer, yaw));
        gaze.pitch.push_back(has_angles ? pitch * degrees_a_look
                                        : degrees(pitch > 0 ? look_at.down : look_at.up, pitch));
    }
    return gaze;
}

Angles eye_bone_angles(const LookAt& look_at, const Gaze& gaze, bool is_left) {
    const RangeMap &leftward = is_left ? look_at.outer : look_at.inner,
                   &rightward = is_left ? look_at.inner : look_at.outer;
    Angles angles{.roll = std::vector<float>(gaze.yaw.size())};
    for (std::size_t i = 0; i < gaze.yaw.size(); ++i) {
        angles.yaw.push_back(float((leftward(gaze.yaw[i]) - rightward(-gaze.yaw[i])) / degrees_per_radian));
        angles.pitch.push_back(
            float((look_at.down(gaze.pitch[i]) - look_at.up(-gaze.pitch[i])) / degrees_per_radian));
    }
    return angles;
}

FaceFrame frame_of(const Face& face, const VrmAvatar* avatar) {
    if (face.anatomy) return face.anatomy->frame;
    const float ahead = avatar != nullptr && avatar->is_version_0 ? -1 : 1;
    return {.left = {ahead, 0, 0}, .forward = {0, 0, ahead}, .eye_distance = 0.063F};
}

} // namespace

JointRotations turn_joints(const Asset& asset, const Face& face, const VrmAvatar* avatar, Take& take,
                           bool uses_joints, double tolerance_m) {
    const std::optional<Anatomy>& anatomy = face.anatomy;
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
    const FaceFrame frame = frame_of(face, avatar);
    // How far from its joint a head, and an eyeball, reach, in eye distances.
    constexpr double head_reach = 4, eye_reach = 0.3;
    const int head = avatar != nullptr && avatar->humanoid.contains("head") ? avatar->humanoid.at("head")
                     : anatomy ? head_joint(asset, face.rig, *anatomy)
                               : joint_called_head(asset);
    if (uses_joints && head != none && is_live(take, "Head*")) {
        Angles angles = angles_of(take, "Head");
        // The head's pitch counts upward, unlike the eyes'.
        for (float& pitch : angles.pitch) pitch = -pitch;
        rotations.channels.push_back(rotation_channel(asset, frame, head, take, angles,
                                                      tolerance_m / (head_reach * frame.eye_distance)));
        for (const char* name : {"HeadYaw", "HeadPitch", "HeadRoll"}) use(name);
    }
    const LookAt* look_at = avatar != nullptr && avatar->look_at ? &*avatar->look_at : nullptr;
    const bool is_by_look_at = look_at != nullptr && uses_look_at(face, *look_at, take);
    if (is_by_look_at && (uses_joints || !look_at->turns_bones)) rotations.gaze = gaze_of(take, *look_at);
    if (look_at != nullptr && !rotations.gaze.yaw.empty()) {
        for (const char* glob :
             {"*EyeYaw", "*EyePitch", "eyeLook*", "lookLeft", "lookRight", "lookUp", "lookDown"})
            use(glob);
        for (const bool is_left : {true, false})
            if (const int eye = node_of(avatar->humanoid, is_left ? "leftEye" : "rightEye");
                eye != none && look_at->turns_bones)
                rotations.channels.push_back(rotation_channel(
                    asset, frame, eye, take, eye_bone_angles(*look_at, rotations.gaze, is_left),
                    tolerance_m / (eye_reach * frame.eye_distance)));
    }
    for (std::size_t e = 0; (anatomy || look_at != nullptr) && e < sides.size(); ++e) {
        const std::string side = sides[e];
        const bool has_angles = is_live(take, side + "EyeYaw") || is_live(take, side + "EyePitch"),
                   has_looks = is_live(take, "eyeLook*" + side);
        const int joint = anatomy ? anatomy->eyes[e].joint : none;
        if (has_angles && !has_looks) add_looks_from_angles(take, side);
        if (is_by_look_at) continue;
        if (look_at != nullptr || (anatomy && do_shapes_turn(face.shapes, *anatomy, e))) {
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
