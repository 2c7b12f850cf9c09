#include "ops/bones/volume_shape.hpp"

#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "model/hybrid/bake_curves.hpp"
#include "model/hybrid/turns.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/point_layout.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/skinning.hpp"
#include "model/rig/thinning.hpp"
#include "ops/bones/measure.hpp"

namespace morphkit::bones {
namespace {

constexpr double least_degrees = 1;
/// The weight is found at this many angles on each side of the bind pose, up to `widest_degrees`.
constexpr int angle_steps = 34;
constexpr double widest_degrees = 170;
/// In mesh space. Rounding stays far below it, as the deltas are worked out in doubles.
constexpr float least_delta = 1e-6F;
/// A share of the largest delta.
constexpr float noise_share = 1e-3F;
constexpr double weight_tolerance = 2e-3;

/// One joint, which turns about one axis while all else stands as in the file.
struct Hinge {
    int joint = none;
    Quat bound;
    Vec3d turn; ///< From the bind rotation to the pose of the shape.

    Pose pose(const Asset& asset, Vec3d by) const {
        Pose pose = neutral_pose(asset);
        pose.transforms[joint].rotation = bound * turn_by(by);
        return pose;
    }
    double degrees_of(const Quat& rotation) const {
        return dot(turn_vector(conjugate(bound) * rotation), normalized(turn)) * degrees_per_radian;
    }
};

Hinge hinge_of(const Asset& asset, const ClipMoment& moment) {
    Hinge hinge{find_node(asset, moment.name)};
    hinge.bound = bind_rotation(asset, hinge.joint);
    const int clip =
        moment.clip.empty() ? none : static_cast<int>(&find_clip(asset, moment.clip) - asset.clips.data());
    std::optional<Turned> turned = furthest_turn(asset, hinge.joint, clip);
    if (moment.seconds) turned = Turned{clip, *moment.seconds};
    const Pose pose =
        turned ? pose_at(asset, asset.clips[turned->clip], turned->seconds) : neutral_pose(asset);
    hinge.turn = turn_vector(conjugate(hinge.bound) * pose.transforms[hinge.joint].rotation);
    if (length(hinge.turn) * degrees_per_radian < least_degrees)
        fail("the joint \"{}\" is not turned from its bind pose, so it loses no volume",
             printable(moment.name));
    return hinge;
}

/// Mesh-space deltas over the vertices of `rig`.
std::vector<Vec3> shortfall(const Asset& asset, const FlatRig& rig, const Pose& pose) {
    const std::vector<Mat4> world = world_matrices(asset, pose);
    std::vector<Vec3> all;
    for (const FlatPart& part : rig.parts)
        std::ranges::copy(dual_quaternion_deltas(asset, world, part.node,
                                                 asset.meshes[part.mesh].vertex_sets[part.vertex_set]),
                          std::back_inserter(all));
    return all;
}

/// The weight that comes closest to dual quaternions at each angle. It grows faster than the angle does.
class WeightCurve {
public:
    explicit WeightCurve(const std::function<float(double degrees)>& weight_at)
        : weights_(2 * angle_steps + 1) {
        parallel_for(weights_.size(), [&](std::size_t i) {
            weights_[i] = weight_at((static_cast<double>(i) / angle_steps - 1) * widest_degrees);
        });
    }

    float operator()(double degrees) const {
        const double at = (std::clamp(degrees / widest_degrees, -1.0, 1.0) + 1) * angle_steps;
        const std::size_t below = std::min(static_cast<std::size_t>(at), weights_.size() - 2);
        return std::lerp(weights_[below], weights_[below + 1],
                         static_cast<float>(at - static_cast<double>(below)));
    }

private:
    std::vector<float> weights_;
};

/// Sets one target's weight through a clip, keeping those of the others.
void key_target(const Asset& asset, Clip& clip, int node, int target, const Channel& turning,
                const std::function<float(const Quat&)>& weight_of) {
    const Channel* old = weights_channel(clip, node);
    std::vector<const Channel*> sources{&turning};
    if (old != nullptr) sources.push_back(old);
    const std::vector<float> shown = default_pose(asset).weights[node];
    Channel keyed{
        .node = node, .times = baking_times(sources), .width = static_cast<std::uint32_t>(shown.size())};
    for (const float time : keyed.times) {
        std::vector<float> row = old != nullptr ? sample_channel(*old, time) : shown;
        const std::vector<float> q = sample_channel(turning, time);
        row[target] = weight_of(normalized(Quat{q[0], q[1], q[2], q[3]}));
        keyed.values.insert(keyed.values.end(), row.begin(), row.end());
    }
    if (old == nullptr) thin_keys(keyed, weight_tolerance);
    put_channel(clip, std::move(keyed));
}

/// Returns the nodes that gained the shape, each with its target.
std::map<int, int> add_shape(Asset& asset, const FlatRig& rig, const std::string& name,
                             std::span<const Vec3> deltas, float shown_weight) {
    std::map<int, int> target_of_node;
    for (const FlatPart& part : rig.parts) {
        Shape shape = sparse_shape(deltas.subspan(part.first_vertex, part.vertex_count));
        if (shape.vertices.empty()) continue;
        Mesh& mesh = asset.meshes[part.mesh];
        if (mesh.targets.empty() || mesh.targets.back().name != name)
            add_target(asset, part.mesh, {name, shown_weight});
        const int target = target_of_node[part.node] = static_cast<int>(mesh.targets.size()) - 1;
        mesh.vertex_sets[part.vertex_set].shapes[target] = std::move(shape);
        if (!asset.nodes[part.node].weights.empty()) asset.nodes[part.node].weights[target] = shown_weight;
        for (Clip& clip : asset.clips)
            for (Channel& channel : clip.channels) {
                if (channel.node != part.node || channel.property != Property::weights) continue;
                const std::size_t parts = channel.interpolation == Interpolation::cubic ? 3 : 1;
                for (std::size_t key = 0; key < channel.times.size(); ++key)
                    channel.values[(parts * key + parts / 2) * channel.width + target] = shown_weight;
            }
    }
    return target_of_node;
}

void add_volume_shape(BonesResult& traded, const Asset& plain, const ClipMoment& moment,
                      std::set<std::size_t>& clips) {
    Asset& asset = traded.asset;
    const Hinge hinge = hinge_of(plain, moment);
    const std::string name = moment.name + "_volume";
    const FlatRig rig = flatten(asset);
    if (std::ranges::find(rig.shapes, name, &FlatShape::name) != rig.shapes.end())
        fail("there is a shape \"{}\" already", printable(name));
    // Other joints that the file leaves bent are not this one's business.
    const std::vector<Vec3> of_others = shortfall(plain, rig, hinge.pose(plain, {}));
    const auto deltas_at = [&](Vec3d turn) {
        std::vector<Vec3> deltas = shortfall(plain, rig, hinge.pose(plain, turn));
        std::ranges::transform(deltas, of_others, deltas.begin(), std::minus<>());
        return deltas;
    };
    std::vector<Vec3> deltas = deltas_at(hinge.turn);
    const float largest = largest_delta(sparse_shape(deltas));
    if (!(largest > least_delta))
        fail("the joint \"{}\" shares no vertex with another, so it loses no volume", printable(moment.name));
    for (Vec3& delta : deltas) delta = length(delta) < noise_share * largest ? Vec3{} : delta;

    const WeightCurve curve([&](double degrees) {
        const std::vector<Vec3> wanted = deltas_at(normalized(hinge.turn) * (degrees / degrees_per_radian));
        double along = 0, squares = 0;
        for (std::size_t v = 0; v < deltas.size(); ++v) {
            along += dot(wanted[v], deltas[v]);
            squares += dot(deltas[v], deltas[v]);
        }
        return static_cast<float>(along / squares);
    });
    const float at_pose = curve(length(hinge.turn) * degrees_per_radian);
    const auto weight_of = [&](const Quat& rotation) { return curve(hinge.degrees_of(rotation)) / at_pose; };
    const std::map<int, int> targets =
        add_shape(asset, rig, name, deltas, weight_of(asset.nodes[hinge.joint].transform.rotation));
    for (std::size_t c = 0; c < plain.clips.size(); ++c)
        for (const Channel& turning : plain.clips[c].channels) {
            if (turning.node != hinge.joint || turning.property != Property::rotation) continue;
            clips.insert(c);
            for (const auto& [node, target] : targets)
                key_target(asset, asset.clips[c], node, target, turning, weight_of);
        }

    const FlatRig shaped = flatten(asset);
    Pose pose = hinge.pose(asset, hinge.turn);
    for (const auto& [node, target] : targets) pose.weights[node][target] = 1;
    traded.shapes.push_back(Comparison(shaped).errors(
        name, posed_positions(plain, rig, hinge.pose(plain, hinge.turn), Skinning::dual_quaternion),
        posed_positions(asset, rig, pose)));
}

} // namespace

int find_node(const Asset& asset, const std::string& name) {
    std::vector<std::string> names;
    for (const Node& node : asset.nodes)
        names.push_back(node.name.empty() ? std::to_string(names.size()) : node.name);
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        fail("there is no joint \"{}\"; the nearest is \"{}\"", printable(name),
             printable(nearest_match(name, names)));
    return static_cast<int>(found - names.begin());
}

void add_volume_shapes(BonesResult& traded, std::span<const ClipMoment> joints) {
    if (joints.empty()) return;
    const Asset plain = traded.asset;
    std::set<std::size_t> clips;
    for (const ClipMoment& moment : joints) add_volume_shape(traded, plain, moment, clips);
    const FlatRig rig = flatten(traded.asset);
    const Comparison comparison(rig);
    for (const std::size_t c : clips)
        traded.clips.push_back(
            comparison.clip_errors(traded.asset, traded.asset.clips[c], [&](double seconds) {
                return posed_positions(plain, rig, pose_at(plain, plain.clips[c], seconds),
                                       Skinning::dual_quaternion);
            }));
}

} // namespace morphkit::bones
