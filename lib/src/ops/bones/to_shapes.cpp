#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "face/trace/joints.hpp"
#include "model/hybrid/poses_to_shapes.hpp"
#include "model/hybrid/turns.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/point_layout.hpp"
#include "model/rig/write_back.hpp"
#include "ops/bones/input_rig.hpp"
#include "ops/bones/measure.hpp"
#include "ops/bones/volume_shape.hpp"

namespace morphkit::bones {
namespace {

/// A turn about an axis of face space that belongs to a standard shape.
struct UsualTurn {
    const char* shape;
    Vec3 axis;
    double degrees;
};

/// The shapes of public rigs turn eyeballs by 20° to 26°, and jaws by 16° or more.
constexpr std::array<std::array<UsualTurn, 4>, 2> eye_turns{{
    {{{"eyeLookUpLeft", {1, 0, 0}, -25},
      {"eyeLookDownLeft", {1, 0, 0}, 25},
      {"eyeLookInLeft", {0, 1, 0}, -25},
      {"eyeLookOutLeft", {0, 1, 0}, 25}}},
    {{{"eyeLookUpRight", {1, 0, 0}, -25},
      {"eyeLookDownRight", {1, 0, 0}, 25},
      {"eyeLookInRight", {0, 1, 0}, 25},
      {"eyeLookOutRight", {0, 1, 0}, -25}}},
}};
constexpr UsualTurn jaw_turn{"jawOpen", {1, 0, 0}, 18};
/// In eye distances: an eyeball that travels less under a shape is not turned by it.
constexpr float least_ball_travel = 0.01F;

/// The poses that go into shapes, by the shapes' names.
class Baking {
public:
    explicit Baking(const InputRig& input) : input_(&input), neutral_(neutral_pose(input.asset)) {}

    void add_moment(const std::string& shape, const Clip& clip, double seconds) {
        const Pose shown = default_pose(input_->asset), moment = pose_at(input_->asset, clip, seconds);
        Pose& pose = pose_of(shape);
        for (const Channel& channel : clip.channels) {
            if (channel.node == none) continue;
            pose.transforms[channel.node] = moment.transforms[channel.node];
            for (std::size_t t = 0; t < channel.width && channel.property == Property::weights; ++t)
                pose.weights[channel.node][t] =
                    moment.weights[channel.node][t] - shown.weights[channel.node][t];
        }
    }

    void add_turn(const std::string& shape, int joint, Vec3d world_axis, double degrees) {
        Pose& pose = pose_of(shape);
        const Mat4 world = world_matrices(input_->asset, pose)[joint];
        const Vec3d axis =
            transform_vector(inverse(world), world_axis) * std::copysign(1.0, determinant(world));
        Quat& rotation = pose.transforms[joint].rotation;
        rotation = rotation * axis_angle(axis, degrees / degrees_per_radian);
    }

    const std::vector<std::pair<std::string, Pose>>& poses() const { return poses_; }

private:
    Pose& pose_of(const std::string& shape) {
        const auto found = std::ranges::find(poses_, shape, [](const auto& entry) { return entry.first; });
        return found != poses_.end() ? found->second : poses_.emplace_back(shape, neutral_).second;
    }

    const InputRig* input_;
    Pose neutral_;
    std::vector<std::pair<std::string, Pose>> poses_;
};

/// The targets of that name, or else those that spell the same standard shape.
std::vector<ShapeSource> sources_of(const InputRig& input, const std::string& name) {
    std::vector<ShapeSource> sources;
    for (const int mesh : drawn_meshes(input.rig)) {
        const std::vector<Target>& targets = input.asset.meshes[mesh].targets;
        if (const auto found = std::ranges::find(targets, name, &Target::name); found != targets.end())
            sources.push_back({mesh, static_cast<int>(found - targets.begin())});
    }
    const NameMatch match = match_name(name);
    return sources.empty() && match.shape != nullptr && match.spelling < Spelling::piece
               ? input.face[*match.shape].sources
               : sources;
}

/// With the shape that it goes into at full weight.
Pose with_shape(Pose pose, const Asset& asset, std::span<const ShapeSource> sources) {
    for (const ShapeSource& source : sources)
        for (std::size_t node = 0; node < asset.nodes.size(); ++node)
            if (asset.nodes[node].mesh == source.mesh) pose.weights[node][source.target] = source.weight;
    return pose;
}

void bake_pose(BonesResult& traded, const InputRig& input, const std::string& asked, const Pose& pose) {
    const std::vector<ShapeSource> sources = sources_of(input, asked);
    // A mesh that gains the shape spells it as the others do.
    const std::string name =
        sources.empty() ? asked : input.asset.meshes[sources[0].mesh].targets[sources[0].target].name;
    const auto positions = [&](const Asset& asset, const Pose& at, std::span<const ShapeSource> raised) {
        return posed_positions(asset, input.rig, with_shape(at, asset, raised));
    };
    const std::vector<Vec3> wanted = positions(input.asset, pose, sources);
    const Shape change = deltas_between(positions(input.asset, neutral_pose(input.asset), sources), wanted);
    if (change.vertices.empty()) fail("the pose for \"{}\" moves nothing", printable(asked));
    add_world_deltas(traded.asset, input.rig, name, change, sources);

    std::vector<ShapeSource> raised = sources;
    for (const int mesh : drawn_meshes(input.rig))
        for (int t = 0; t < std::ssize(traded.asset.meshes[mesh].targets); ++t)
            if (t >= std::ssize(input.asset.meshes[mesh].targets) &&
                traded.asset.meshes[mesh].targets[t].name == name)
                raised.push_back({mesh, t});
    const FlatRig shaped = flatten(traded.asset);
    traded.shapes.push_back(
        Comparison(shaped).errors(name, wanted, positions(traded.asset, neutral_pose(traded.asset), raised)));
}

void add_usual_turns(const InputRig& input, const Anatomy& anatomy, Baking& baking,
                     std::vector<Note>& notes) {
    const auto add = [&](const UsualTurn& turn, int joint) {
        const bool is_posed = std::ranges::any_of(baking.poses(), [&](const auto& entry) {
            return match_name(entry.first).shape == find_standard(turn.shape);
        });
        if (is_posed) return;
        baking.add_turn(turn.shape, joint, to_double(anatomy.frame.vector_to_world(turn.axis)), turn.degrees);
        notes.push_back(
            {Note::Kind::info, "bones/usual-angle",
             fmt::format("{} turns \"{}\" by {}°; BakeOptions::turns chooses another angle", turn.shape,
                         printable(input.asset.nodes[joint].name), std::abs(turn.degrees))});
    };
    for (const std::size_t side : {0, 1})
        for (const UsualTurn& turn : eye_turns[side]) {
            const Eye& eye = anatomy.eyes[side];
            const bool is_turned = std::ranges::any_of(eye.ball, [&](std::uint32_t v) {
                return length(delta_at(input.face[turn.shape].deltas, v)) >
                       least_ball_travel * anatomy.frame.eye_distance;
            });
            if (eye.joint != none && !is_turned) add(turn, eye.joint);
        }
    if (is_jaw_on_joint(anatomy, input.face)) add(jaw_turn, anatomy.jaw_joint);
}

/// Clips that are named as standard shapes, and then the eyes and the jaw. Returns those clips' names.
std::vector<std::string> add_usual_poses(const InputRig& input, Baking& baking, std::vector<Note>& notes) {
    std::vector<std::string> clips;
    for (const Clip& clip : input.asset.clips) {
        const auto moves_node = [](const Channel& channel) { return channel.property < Property::weights; };
        if (!match_name(clip.name).is_known() || std::ranges::none_of(clip.channels, moves_node)) continue;
        baking.add_moment(clips.emplace_back(clip.name), clip, duration(clip));
    }
    if (input.anatomy) add_usual_turns(input, *input.anatomy, baking, notes);
    return clips;
}

BonesResult unbaked(const Asset& asset, std::span<const ShapePose> poses) {
    BonesResult traded{with_poses_as_shapes(asset, poses)};
    const Asset& shaped = traded.asset;
    const FlatRig rig = flatten(shaped);
    const Comparison comparison(rig);
    const PoseMixer mixer(asset, poses);
    for (std::size_t p = 0; p < poses.size(); ++p) {
        const Shape& shape = std::ranges::find(rig.shapes, poses[p].name, &FlatShape::name)->deltas;
        traded.shapes.push_back(comparison.errors(poses[p].name, comparison.positions(asset, mixer.only(p)),
                                                  displaced(rig.positions, shape)));
    }
    auto rewritten = shaped.clips.begin();
    for (const Clip& old : asset.clips) {
        if (is_pose_clip(old)) continue;
        if (const Clip& clip = *rewritten++; clip.channels != old.channels)
            traded.clips.push_back(comparison.clip_errors(shaped, clip, [&](double seconds) {
                return comparison.positions(asset, pose_at(asset, old, seconds));
            }));
    }
    return traded;
}

/// A node that holds a matrix ignores its pose.
void split_matrices(Asset& asset) {
    for (Node& node : asset.nodes) {
        const Transform parts = decompose(node.matrix.value_or(Mat4{}));
        const auto is_near = [](double a, double b) { return std::abs(a - b) < 1e-6; };
        if (!node.matrix || !std::ranges::equal(to_matrix(parts).values, node.matrix->values, is_near))
            continue;
        node.transform = parts;
        node.matrix.reset();
    }
}

} // namespace

BonesResult joints_to_shapes(Asset asset, const BakeOptions& options) {
    if (drawn_nodes(asset).empty()) fail("there is no geometry to bake");
    const bool is_automatic = options.poses.empty() && options.turns.empty() && options.volumes.empty();
    if (const std::vector<ShapePose> poses = shape_poses(asset); !poses.empty()) {
        if (is_automatic) return unbaked(asset, poses);
        fail("its shapes are on joints; run joints_to_shapes() alone first");
    }
    BonesResult traded{std::move(asset)};
    split_matrices(traded.asset);
    part_instances(traded.asset, true);

    const InputRig input = input_rig_of(traded.asset, options.hints);
    Baking baking(input);
    const std::vector<std::string> spent =
        is_automatic ? add_usual_poses(input, baking, traded.notes) : std::vector<std::string>();
    for (const ClipMoment& moment : options.poses) {
        const Clip& clip = find_clip(input.asset, moment.clip.empty() ? moment.name : moment.clip);
        baking.add_moment(moment.name, clip, moment.seconds.value_or(duration(clip)));
    }
    for (const JointTurn& turn : options.turns)
        baking.add_turn(turn.shape, find_node(input.asset, turn.joint), turn.axis, turn.degrees);
    for (const auto& [name, pose] : baking.poses()) bake_pose(traded, input, name, pose);
    std::erase_if(traded.asset.clips,
                  [&](const Clip& clip) { return std::ranges::count(spent, clip.name) > 0; });

    add_volume_shapes(traded, options.volumes);
    if (traded.shapes.empty())
        fail(
            "there is nothing to bake: no clip is named as a shape, and no joint does the work of eyeLook or "
            "jawOpen; name a pose with BakeOptions::poses, BakeOptions::turns or BakeOptions::volumes");
    return traded;
}

} // namespace morphkit::bones
