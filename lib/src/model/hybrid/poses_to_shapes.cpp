#include "model/hybrid/poses_to_shapes.hpp"

#include <algorithm>
#include <numeric>

#include "base/core/parallel.hpp"
#include "base/geometry/fits.hpp"
#include "model/hybrid/bake_curves.hpp"
#include "model/hybrid/joint_weights.hpp"
#include "model/hybrid/turns.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/point_layout.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/thinning.hpp"
#include "model/rig/write_back.hpp"

namespace morphkit::bones {
namespace {

/// A share of the rig's reach from the origin: what rounding leaves of no motion.
constexpr float position_rounding = 4e-7F;
/// How far from a joint its turn is weighed against its shift.
constexpr double turn_arm_m = 0.01;
/// Poses that are mixes of others, as visemes are, leave the weights open. This picks the smallest.
constexpr double weight_cost = 1e-5;
constexpr int refinements = 3;
constexpr double solved_weight_tolerance = 1e-3;

int target_named(const Mesh& mesh, const std::string& name) {
    const auto found = std::ranges::find(mesh.targets, name, &Target::name);
    return found == mesh.targets.end() ? none : static_cast<int>(found - mesh.targets.begin());
}

int ensure_target(Asset& asset, int mesh, const std::string& name) {
    const int target = target_named(asset.meshes[mesh], name);
    return target != none ? target : add_target(asset, mesh, {name});
}

/// Shapes add up by themselves, so the correctives for products of poses go.
void remove_products(Asset& shaped, const Asset& jointed, std::span<const ShapePose> poses) {
    for (const Clip& clip : jointed.clips) {
        if (!is_pose_clip(clip) || std::ranges::find(poses, clip.name, &ShapePose::name) != poses.end())
            continue;
        for (int mesh = 0; mesh < std::ssize(shaped.meshes); ++mesh) {
            std::vector<bool> is_removed;
            for (const Target& target : shaped.meshes[mesh].targets)
                is_removed.push_back(target.name == clip.name);
            remove_targets(shaped, mesh, is_removed);
        }
    }
}

/// Gives back default weights and in-betweens. A shape that moves nothing goes on the mesh with most.
void restore_targets(Asset& asset, const FlatRig& rig, std::span<const ShapePose> poses) {
    const std::vector<int> meshes = drawn_meshes(rig);
    const auto has = [&](int mesh, const std::string& name) {
        return target_named(asset.meshes[mesh], name) != none;
    };
    const int fullest =
        *std::ranges::max_element(meshes, {}, [&](int mesh) { return asset.meshes[mesh].targets.size(); });
    for (const ShapePose& pose : poses) {
        if (std::ranges::none_of(meshes, [&](int mesh) { return has(mesh, pose.name); }))
            add_target(asset, fullest, {pose.name});
        for (const int mesh : meshes) {
            if (pose.in_between_of.empty() || !(has(mesh, pose.name) || has(mesh, pose.in_between_of)))
                continue;
            const int main = ensure_target(asset, mesh, pose.in_between_of),
                      own = ensure_target(asset, mesh, pose.name);
            asset.meshes[mesh].targets[own].in_between_of = main;
            asset.meshes[mesh].targets[own].in_between_at = pose.in_between_at;
        }
    }
    for (const ShapePose& pose : poses)
        for (Node& node : asset.nodes) {
            const int target = node.mesh == none ? none : target_named(asset.meshes[node.mesh], pose.name);
            if (target == none) continue;
            asset.meshes[node.mesh].targets[target].default_weight = pose.default_weight;
            if (!node.weights.empty()) node.weights[target] = pose.default_weight;
        }
}

/// Finds the weights whose mix stands the joints as a clip does.
class WeightSolver {
public:
    WeightSolver(const Asset& asset, std::span<const ShapePose> poses)
        : mixer_(asset, poses), joints_(mixer_.joints()), neutral_(mixer_({})),
          world_(world_matrices(asset, neutral_)), gram_(poses.size() * poses.size()) {
        for (std::size_t p = 0; p < poses.size(); ++p) columns_.push_back(state_of(mixer_.only(p)));
        double largest = 1e-30;
        for (std::size_t i = 0; i < gram_.size(); ++i)
            largest = std::max(largest, gram_[i] = product(i / poses.size(), columns_[i % poses.size()]));
        for (std::size_t p = 0; p < poses.size(); ++p) {
            double& diagonal = gram_[p * (poses.size() + 1)];
            diagonal += weight_cost * std::max(diagonal, weight_cost * largest);
        }
    }

    /// Turns do not quite add up, so the linear answer is refined against the true mix.
    std::vector<float> operator()(const Pose& pose) const {
        const std::vector<double> wanted = state_of(pose);
        std::vector<float> weights(columns_.size());
        for (int round = 0; round < refinements; ++round) {
            std::vector<double> miss = state_of(mixer_(weights)), steps, matrix = gram_;
            std::ranges::transform(wanted, miss, miss.begin(), std::minus<>());
            for (std::size_t p = 0; p < weights.size(); ++p) steps.push_back(product(p, miss));
            solve_symmetric(matrix, steps);
            for (std::size_t p = 0; p < weights.size(); ++p) weights[p] += static_cast<float>(steps[p]);
        }
        return weights;
    }

private:
    double product(std::size_t pose, const std::vector<double>& state) const {
        return std::inner_product(state.begin(), state.end(), columns_[pose].begin(), 0.0);
    }

    /// The joints' offsets from the neutral, in metres.
    std::vector<double> state_of(const Pose& pose) const {
        std::vector<double> state;
        for (const int joint : joints_) {
            const Transform &from = neutral_.transforms[joint], &to = pose.transforms[joint];
            for (const Vec3d v : {(to.translation - from.translation) * length(column(world_[joint], 0)),
                                  turn_vector(conjugate(from.rotation) * to.rotation) * turn_arm_m})
                state.insert(state.end(), {v.x, v.y, v.z});
        }
        return state;
    }

    PoseMixer mixer_;
    std::vector<int> joints_;
    Pose neutral_;
    std::vector<Mat4> world_;
    std::vector<std::vector<double>> columns_;
    std::vector<double> gram_;
};

/// A corrective's curve is the shape's own weight, where the joints only allow an estimate.
void take_corrective_weights(const Asset& jointed, std::span<const ShapePose> poses, const Clip& clip,
                             const Pose& pose, std::vector<float>& weights) {
    for (const Channel& channel : clip.channels) {
        if (channel.node == none || channel.property != Property::weights) continue;
        for (std::size_t p = 0; p < poses.size(); ++p)
            if (const int target =
                    target_named(jointed.meshes[jointed.nodes[channel.node].mesh], poses[p].name);
                target != none)
                weights[p] = pose.weights[channel.node][target];
    }
}

/// Replaces the channels of `clip` that move the poses' joints. `old` is the same clip on `jointed`.
void rewrite_clip(const Asset& shaped, Clip& clip, const Asset& jointed, const Clip& old,
                  std::span<const ShapePose> poses, const WeightSolver& solver) {
    const std::vector<int> joints = PoseMixer(jointed, poses).joints();
    const auto moves_joint = [&](const Channel& channel) {
        return std::ranges::binary_search(joints, channel.node);
    };
    if (std::ranges::none_of(old.channels, moves_joint)) return;
    std::vector<const Channel*> sources;
    for (const Channel& channel : old.channels)
        if (moves_joint(channel) || channel.property == Property::weights) sources.push_back(&channel);
    const std::vector<float> times = baking_times(sources);
    std::vector<Pose> frames(times.size());
    parallel_for(times.size(), [&](std::size_t f) {
        const Pose pose = pose_at(jointed, old, times[f]);
        std::vector<float> weights = solver(pose);
        take_corrective_weights(jointed, poses, old, pose, weights);
        frames[f].weights = pose_at(shaped, clip, times[f]).weights;
        for (std::size_t node = 0; node < shaped.nodes.size(); ++node)
            for (std::size_t p = 0; p < poses.size() && shaped.nodes[node].mesh != none; ++p)
                if (const int target = target_named(shaped.meshes[shaped.nodes[node].mesh], poses[p].name);
                    target != none)
                    frames[f].weights[node][target] = weights[p];
    });
    std::erase_if(clip.channels,
                  [&](const Channel& c) { return moves_joint(c) || c.property == Property::weights; });
    for (int node = 0; node < std::ssize(shaped.nodes); ++node) {
        if (frames[0].weights[node].empty()) continue;
        Channel& channel = clip.channels.emplace_back(
            Channel{.node = node,
                    .times = times,
                    .width = static_cast<std::uint32_t>(frames[0].weights[node].size())});
        for (const Pose& frame : frames)
            std::ranges::copy(frame.weights[node], std::back_inserter(channel.values));
        thin_keys(channel, solved_weight_tolerance);
    }
}

} // namespace

Shape deltas_between(std::span<const Vec3> from, std::span<const Vec3> to) {
    std::vector<Vec3> deltas(from.size());
    for (std::size_t v = 0; v < deltas.size(); ++v)
        if (length(to[v] - from[v]) > position_rounding * length(from[v])) deltas[v] = to[v] - from[v];
    return sparse_shape(deltas);
}

Asset with_poses_as_shapes(const Asset& asset, std::span<const ShapePose> poses) {
    const PoseMixer mixer(asset, poses);
    const Pose neutral = mixer({});
    Asset shaped = asset;
    for (const int joint : mixer.joints()) shaped.nodes[joint].transform = neutral.transforms[joint];
    std::vector<const Clip*> old_clips;
    shaped.clips.clear();
    for (const Clip& clip : asset.clips)
        if (!is_pose_clip(clip)) shaped.clips.push_back(*old_clips.emplace_back(&clip));
    remove_products(shaped, asset, poses);

    const FlatRig rig = flatten(shaped);
    std::vector<Shape> deltas(poses.size());
    parallel_for(poses.size(), [&](std::size_t p) {
        deltas[p] = deltas_between(rig.positions, posed_positions(asset, rig, mixer.only(p)));
    });
    for (const FlatPart& part : rig.parts)
        for (const ShapePose& pose : poses)
            if (const int target = target_named(shaped.meshes[part.mesh], pose.name); target != none)
                shaped.meshes[part.mesh].vertex_sets[part.vertex_set].shapes[target] = {};
    for (std::size_t p = 0; p < poses.size(); ++p) add_world_deltas(shaped, rig, poses[p].name, deltas[p]);
    restore_targets(shaped, rig, poses);

    const WeightSolver solver(asset, poses);
    for (std::size_t c = 0; c < old_clips.size(); ++c)
        rewrite_clip(shaped, shaped.clips[c], asset, *old_clips[c], poses, solver);
    detach(shaped, mixer.joints());
    return shaped;
}

std::shared_ptr<const Asset> as_shapes(const Asset& asset) {
    const std::vector<ShapePose> poses = shape_poses(asset);
    if (poses.empty() || drawn_nodes(asset).empty()) return {std::shared_ptr<void>(), &asset};
    return std::make_shared<Asset>(with_poses_as_shapes(asset, poses));
}

} // namespace morphkit::bones
