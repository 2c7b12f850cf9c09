#include "ops/bones/face_joints.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/bounds.hpp"
#include "face/deform/jaw.hpp"
#include "face/proportions.hpp"
#include "model/hybrid/turns.hpp"

namespace morphkit::bones {
namespace {

/// In eye distances: a part that travels less stands still.
constexpr double least_travel = 0.002;
/// Teeth that travel this share of the chin's way are on the jawbone.
constexpr float following_share = 0.5F;
/// How firmly the usual hinge holds. A shape that hardly turns the jaw says little about it.
constexpr double hinge_doubt = 0.003;

/// The point nearest to `guess` that the motion moves least.
Vec3d hinge_of(const Mat4& motion, Vec3d guess) {
    Mat4 normal;
    Vec3d pull;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3d change = column(motion, i) - column(Mat4{}, i);
        for (std::size_t k = 0; k < 3; ++k)
            normal(i, k) = dot(change, column(motion, k) - column(Mat4{}, k)) + (i == k ? hinge_doubt : 0);
        pull[i] = dot(change, guess - transform_point(motion, guess));
    }
    return guess + transform_vector(inverse(normal), pull);
}

/// No motion at all if it would barely move `probe`.
Motion motion_unless_idle(const Anatomy& anatomy, Vec3d pivot, const Mat4& matrix, Vec3d probe) {
    const double least = least_travel * anatomy.frame.eye_distance;
    Motion motion = motion_about(pivot, matrix);
    if (length(turn_vector(motion.rotation)) * length(probe - pivot) < least) motion.rotation = {};
    if (length(motion.shift) < least) motion.shift = {};
    return motion;
}

/// The anchor that holds most of these vertices.
std::uint32_t anchor_of(const Gathered& gathered, std::span<const std::uint32_t> vertices) {
    std::vector<double> held(gathered.problem.anchor_count);
    for (const std::uint32_t v : vertices)
        if (gathered.point_of[v] != none)
            for (const JointWeight& share : gathered.problem.points[gathered.point_of[v]].shares)
                held[share.joint] += share.weight;
    return static_cast<std::uint32_t>(std::ranges::max_element(held) - held.begin());
}

std::vector<std::uint32_t> points_of(const Gathered& gathered, std::span<const std::uint32_t> vertices) {
    std::set<std::uint32_t> points;
    for (const std::uint32_t v : vertices)
        if (gathered.point_of[v] != none) points.insert(gathered.point_of[v]);
    return {points.begin(), points.end()};
}

/// The lower teeth, if they go with the chin; otherwise nothing.
std::vector<std::uint32_t> riding_teeth(const Anatomy& anatomy, const Shape& open, float chin_travel) {
    std::vector<std::uint32_t> teeth = vertices_of(anatomy, Tissue::lower_teeth);
    float travel = 0;
    for (const SurfacePoint& incisor : anatomy.lower_incisors) travel += length(delta_at(open, incisor));
    if (!(travel > following_share * chin_travel * static_cast<float>(anatomy.lower_incisors.size())))
        teeth.clear();
    return teeth;
}

} // namespace

NewJoint jaw_joint(const InputRig& input, const Anatomy& anatomy, const Gathered& gathered) {
    const FlatRig& rig = input.rig;
    const Shape& open = input.face[input.face["jawOpen"].peak > 0 ? "jawOpen" : "viseme_aa"].deltas;
    const float chin_travel = anatomy.chin ? length(delta_at(open, *anatomy.chin)) : 0;
    if (!anatomy.chin || chin_travel < least_travel * anatomy.frame.eye_distance)
        fail("a jaw joint needs a jawOpen that moves the chin");
    const std::vector<std::uint32_t> teeth = riding_teeth(anatomy, open, chin_travel);
    const auto track = [&](const Shape& shape) {
        return teeth.empty() ? track_jaw(rig, anatomy, shape) : track_rigidly(rig, shape, teeth);
    };
    // Lips drag the chin's skin about, so without teeth only the shapes that are meant to move the jaw count.
    std::set<int> of_jaw;
    for (const FaceShape& shape : input.face.all)
        if (shape.standard->group == ShapeGroup::jaw || shape.standard->group == ShapeGroup::visemes)
            for (const int flat : flat_shapes_of(input, shape)) of_jaw.insert(flat);

    NewJoint joint{.name = "jaw",
                   .anchor = anchor_of(gathered, {&*anatomy.chin, 1}),
                   .pivot = hinge_of(track(open), to_double(anatomy.frame.to_world(jaw_hinge)))};
    for (const int shape : gathered.shapes) {
        const Mat4 matrix =
            teeth.empty() && !of_jaw.contains(shape) ? Mat4{} : track(rig.shapes[shape].deltas);
        joint.motions.push_back(
            motion_unless_idle(anatomy, joint.pivot, matrix, to_double(rig.positions[*anatomy.chin])));
    }
    return joint;
}

std::vector<NewJoint> eye_joints(const InputRig& input, const Anatomy& anatomy, const Gathered& gathered,
                                 std::vector<Note>& notes) {
    if (anatomy.eyes[0].ball.empty() && anatomy.eyes[1].ball.empty())
        fail("eye joints need eyeballs, and none were found; name them under FaceHints::anatomy");
    std::vector<NewJoint> joints;
    for (const auto& [name, eye] : {std::pair{"eyeLeft", &anatomy.eyes[0]}, {"eyeRight", &anatomy.eyes[1]}}) {
        if (eye->ball.empty()) continue;
        Bounds bounds;
        for (const std::uint32_t v : eye->ball) bounds.add(input.rig.positions[v]);
        NewJoint joint{
            .name = name,
            .anchor = anchor_of(gathered, eye->ball),
            .pivot = to_double(eye->sphere ? anatomy.frame.to_world(eye->sphere->centre) : bounds.centre()),
            .rigid_points = points_of(gathered, eye->ball),
            .is_shared = false};
        bool is_moved = false;
        for (const int shape : gathered.shapes) {
            const Mat4 matrix = track_rigidly(input.rig, input.rig.shapes[shape].deltas, eye->ball);
            const Motion& motion = joint.motions.emplace_back(
                motion_unless_idle(anatomy, joint.pivot, matrix, to_double(bounds.max)));
            is_moved = is_moved || motion.rotation != Quat{} || motion.shift != Vec3d{};
        }
        if (is_moved || eye->joint == none)
            joints.push_back(std::move(joint));
        else
            notes.push_back({Note::Kind::info, "bones/eye-joint",
                             fmt::format("\"{}\" already turns an eyeball that no shape moves",
                                         printable(input.asset.nodes[eye->joint].name))});
    }
    return joints;
}

} // namespace morphkit::bones
