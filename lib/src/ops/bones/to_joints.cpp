#include <algorithm>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/measure/gaps.hpp"
#include "model/hybrid/bake_curves.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/vrm.hpp"
#include "ops/bones/attach.hpp"
#include "ops/bones/correctives.hpp"
#include "ops/bones/face_joints.hpp"
#include "ops/bones/measure.hpp"

namespace morphkit::bones {
namespace {

/// What thinning the keys of baked curves may add to the error.
constexpr double curve_tolerance_m = 1e-4;

/// The shapes that are traded, and the pose for each.
struct Poses {
    std::vector<int> shapes;
    std::vector<ShapePose> poses;

    /// The size of the list if the shape is not traded.
    std::size_t index_of(int shape) const { return std::ranges::find(shapes, shape) - shapes.begin(); }
};

/// Any joint may move any vertex of the face, so a corrective may be needed on a mesh that lacked the shape.
void share_targets(InputRig& input, const std::vector<bool>& moves) {
    for (FlatPart& part : input.rig.parts) {
        const auto same_mesh = std::ranges::find(input.rig.parts, part.mesh, &FlatPart::mesh);
        if (&*same_mesh != &part) {
            part.shapes = same_mesh->shapes;
            continue;
        }
        const bool is_moved = std::ranges::any_of(input.rig.parts, [&](const FlatPart& other) {
            const auto first = moves.begin() + other.first_vertex, end = first + other.vertex_count;
            return other.mesh == part.mesh && std::find(first, end, true) != end;
        });
        for (int shape = 0; is_moved && shape < std::ssize(input.rig.shapes); ++shape)
            if (std::ranges::find(part.shapes, shape) == part.shapes.end()) {
                add_target(input.asset, part.mesh, {input.rig.shapes[shape].name});
                part.shapes.push_back(shape);
            }
    }
}

std::string pose_name(const FlatRig& rig, int shape) {
    const std::string& name = rig.shapes[shape].name;
    if (name.empty()) return std::to_string(shape);
    const auto before = std::ranges::count(std::span(rig.shapes).first(shape), name, &FlatShape::name);
    return before == 0 ? name : fmt::format("{} {}", name, before + 1);
}

ShapePose pose_for(const InputRig& input, int shape) {
    ShapePose pose{pose_name(input.rig, shape)};
    const Pose shown = default_pose(input.asset);
    for (const FlatPart& part : input.rig.parts) {
        const std::size_t t = std::ranges::find(part.shapes, shape) - part.shapes.begin();
        if (t == part.shapes.size() || input.set_of(part).shapes[t].vertices.empty()) continue;
        if (pose.default_weight == 0) pose.default_weight = shown.weights[part.node][t];
        if (const Target& target = input.asset.meshes[part.mesh].targets[t]; target.in_between_of != none) {
            pose.in_between_of = pose_name(input.rig, part.shapes[target.in_between_of]);
            pose.in_between_at = target.in_between_at;
        }
    }
    return pose;
}

Poses add_poses(BonesResult& traded, const InputRig& input, std::span<const int> shapes,
                const SkinSolution& solution, std::span<const int> nodes) {
    Asset& asset = traded.asset;
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    Poses all{{shapes.begin(), shapes.end()}};
    for (std::size_t s = 0; s < shapes.size(); ++s) {
        ShapePose& pose = all.poses.emplace_back(pose_for(input, shapes[s]));
        for (std::size_t c = 0; c < input.asset.clips.size(); ++c)
            if (asset.clips[c].name == pose.name) {
                asset.clips[c].name += " (clip)";
                traded.notes.push_back(
                    {Note::Kind::info, "bones/renamed-clip",
                     fmt::format("the clip \"{0}\" is now \"{0} (clip)\"", printable(pose.name))});
            }
        std::vector<Channel> channels;
        for (std::size_t j = 0; j < nodes.size(); ++j)
            for (Channel& channel :
                 motion_channels(asset, nodes[j], world[nodes[j]], solution.joints[j].motions[s]))
                channels.push_back(std::move(channel));
        add_shape_pose(asset, pose, std::move(channels));
    }
    return all;
}

bool is_empty(const Mesh& mesh, std::size_t target) {
    return std::ranges::all_of(mesh.vertex_sets,
                               [&](const VertexSet& set) { return set.shapes[target].vertices.empty(); });
}

/// Has `clip` raise one corrective of a part, and hold the others at zero.
void key_corrective(const Asset& asset, const FlatPart& part, const Poses& all, std::size_t target,
                    Clip& clip) {
    const std::vector<float> shown = default_pose(asset).weights[part.node];
    std::vector<float> neutral = shown;
    for (std::size_t t = 0; t < part.shapes.size(); ++t)
        if (all.index_of(part.shapes[t]) < all.shapes.size()) neutral[t] = 0;
    if (neutral == shown && is_empty(asset.meshes[part.mesh], target)) return;
    std::vector<float> posed = neutral;
    posed[target] = 1;
    clip.channels.push_back(two_keys(part.node, Property::weights, neutral, posed));
}

/// Replaces each traded shape by what the joints miss of it.
void reduce_to_correctives(Asset& asset, const InputRig& input, const Poses& all,
                           const JointOptions& options) {
    const PoseMixer mixer(asset, all.poses);
    for (const FlatPart& part : input.rig.parts)
        parallel_for(part.shapes.size(), [&](std::size_t t) {
            const std::size_t index = all.index_of(part.shapes[t]);
            // Where joints do most of the work they do the shading too: normal deltas would double the
            // memory.
            if (index < all.shapes.size())
                asset.meshes[part.mesh].vertex_sets[part.vertex_set].shapes[t] =
                    corrective(asset, mixer.only(index), input, {&part.shapes[t], 1}, part,
                               *options.correctives_mm / mm_per_metre, options.count == 0);
        });
    for (const FlatPart& part : input.rig.parts)
        for (std::size_t t = 0; t < part.shapes.size() && part.vertex_set == 0; ++t) {
            const std::size_t index = all.index_of(part.shapes[t]);
            if (index == all.shapes.size()) continue;
            // The poses carry the in-betweens now, and a corrective may outlast the one that it belonged to.
            Target& target = asset.meshes[part.mesh].targets[t];
            target = {all.poses[index].name, target.default_weight};
            key_corrective(asset, part, all, t, asset.clips[all.poses[index].clip]);
        }
}

/// An open jaw turns whatever is added to the lips, so mouthClose would no longer shut them. This adds the
/// difference, as a corrective for the two together.
void add_lip_seal(Asset& asset, const InputRig& input, const Poses& all, double tolerance_m) {
    std::vector<int> shapes;
    std::vector<float> weights(all.poses.size());
    for (const char* name : {"jawOpen", "mouthClose"}) {
        const std::vector<int> own = flat_shapes_of(input, input.face[name]);
        if (own.size() != 1 || all.index_of(own[0]) == weights.size()) return;
        weights[all.index_of(shapes.emplace_back(own[0]))] = 1;
    }
    const Pose pose = PoseMixer(asset, all.poses)(weights);
    std::vector<std::pair<const FlatPart*, Shape>> seals;
    for (const FlatPart& part : input.rig.parts)
        if (Shape seal = corrective(asset, pose, input, shapes, part, tolerance_m, false);
            !seal.vertices.empty())
            seals.emplace_back(&part, std::move(seal));
    if (seals.empty()) return;
    add_product_pose(asset, all.poses[all.index_of(shapes[0])].name, all.poses[all.index_of(shapes[1])].name);
    for (auto& [part, seal] : seals) {
        Mesh& mesh = asset.meshes[part->mesh];
        const bool is_new = mesh.targets.size() == part->shapes.size();
        if (is_new) add_target(asset, part->mesh, {asset.clips.back().name});
        mesh.vertex_sets[part->vertex_set].shapes.back() = std::move(seal);
        if (is_new) key_corrective(asset, *part, all, part->shapes.size(), asset.clips.back());
    }
}

/// Returns how many correctives are left.
std::size_t remove_spent_targets(Asset& asset, const InputRig& input, const Poses& all,
                                 bool keeps_correctives) {
    std::set<std::string> correctives;
    for (const FlatPart& part : input.rig.parts) {
        if (part.vertex_set > 0) continue;
        const Mesh& mesh = asset.meshes[part.mesh];
        std::vector<bool> is_removed(mesh.targets.size());
        for (std::size_t t = 0; t < is_removed.size(); ++t) {
            const bool is_traded =
                t >= part.shapes.size() || all.index_of(part.shapes[t]) < all.shapes.size();
            is_removed[t] = is_empty(mesh, t) || (is_traded && !keeps_correctives);
            if (is_traded && !is_removed[t]) correctives.insert(mesh.targets[t].name);
        }
        remove_targets(asset, part.mesh, is_removed);
    }
    return correctives.size();
}

/// glTF allows no clip without a channel, so one that has none holds a joint still.
void fill_empty_clips(Asset& asset, const InputRig& input, int joint) {
    const Vec3 at = to_float(asset.nodes[joint].transform.translation);
    const std::vector place{at.x, at.y, at.z};
    for (std::size_t c = 0; c < asset.clips.size(); ++c) {
        if (!asset.clips[c].channels.empty()) continue;
        Channel& still =
            asset.clips[c].channels.emplace_back(two_keys(joint, Property::translation, place, place));
        if (c < input.asset.clips.size())
            still.times[1] = std::max(static_cast<float>(duration(input.asset.clips[c])), 1e-3F);
    }
}

/// Stands the joints as the default weights had the face. Every pose must then say where their neutral is.
void show_default_weights(Asset& asset, const Poses& all) {
    std::vector<float> weights;
    std::map<std::pair<int, Property>, Channel> displaced;
    for (const ShapePose& pose : all.poses) {
        if (weights.emplace_back(pose.default_weight) == 0) continue;
        for (Channel channel : asset.clips[pose.clip].channels) {
            std::copy_n(channel.values.begin(), channel.width, channel.values.begin() + channel.width);
            if (channel.property != Property::weights) displaced[{channel.node, channel.property}] = channel;
        }
    }
    for (const ShapePose& pose : all.poses) {
        auto lacking = displaced;
        std::vector<Channel>& channels = asset.clips[pose.clip].channels;
        for (const Channel& channel : channels) lacking.erase({channel.node, channel.property});
        for (const auto& entry : lacking) channels.push_back(entry.second);
    }
    const Pose shown = PoseMixer(asset, all.poses)(weights);
    for (const auto& entry : displaced)
        asset.nodes[entry.first.first].transform = shown.transforms[entry.first.first];
}

void measure_gaps(BonesResult& traded, const InputRig& input, const Anatomy& anatomy, const Poses& all,
                  const Comparison& comparison) {
    const auto measure = [&](std::initializer_list<const char*> names, const auto& gap_in) {
        std::vector<float> weights(all.poses.size());
        std::vector<Vec3> before = input.rig.positions;
        for (const char* name : names) {
            if (input.face[name].peak == 0) return;
            for (const int shape : flat_shapes_of(input, input.face[name])) {
                if (all.index_of(shape) == weights.size()) return;
                weights[all.index_of(shape)] = 1;
                before = displaced(std::move(before), input.rig.shapes[shape].deltas);
            }
        }
        const std::vector<Vec3> after =
            comparison.positions(traded.asset, PoseMixer(traded.asset, all.poses)(weights));
        const double to_mm = mm_per_metre * anatomy.frame.eye_distance;
        traded.gaps.push_back({*names.begin(), to_mm * gap_in(before).size, to_mm * gap_in(after).size});
    };
    for (const std::size_t side : {0, 1})
        if (!anatomy.eyes[side].lids.contacts.empty())
            measure({side == 0 ? "eyeBlinkLeft" : "eyeBlinkRight"}, [&](std::span<const Vec3> posed) {
                return lid_gap(input.rig, anatomy, anatomy.eyes[side], posed);
            });
    if (!anatomy.lips.contacts.empty())
        measure({"mouthClose", "jawOpen"},
                [&](std::span<const Vec3> posed) { return lip_gap(input.rig, anatomy, posed); });
}

void measure(BonesResult& traded, const InputRig& input, const Poses& all, const Comparison& comparison,
             std::span<const std::size_t> baked_clips) {
    const Asset& asset = traded.asset;
    const PoseMixer mixer(asset, all.poses);
    traded.shapes.resize(all.shapes.size());
    parallel_for(all.shapes.size(), [&](std::size_t s) {
        traded.shapes[s] = comparison.errors(
            all.poses[s].name, displaced(input.rig.positions, input.rig.shapes[all.shapes[s]].deltas),
            comparison.positions(asset, mixer.only(s)));
    });
    for (const std::size_t c : baked_clips)
        traded.clips.push_back(comparison.clip_errors(asset, asset.clips[c], [&](double seconds) {
            return comparison.positions(input.asset, pose_at(input.asset, input.asset.clips[c], seconds));
        }));
    if (input.anatomy) measure_gaps(traded, input, *input.anatomy, all, comparison);
}

void check(const Asset& asset, const JointOptions& options) {
    if (options.influences < 1 || options.influences > most_influences)
        fail("a vertex takes from 1 to {} influences, not {}", most_influences, options.influences);
    if (options.count == 0 && !options.makes_jaw && !options.makes_eyes) fail("no joints were asked for");
    if (!shape_poses(asset).empty())
        fail("its shapes are on joints already; start from the original, or from what joints_to_shapes() "
             "makes of this");
}

void add_face_joints(const InputRig& input, const JointOptions& options, Gathered& gathered,
                     std::vector<Note>& notes) {
    if (!input.anatomy) {
        if (options.makes_jaw || options.makes_eyes)
            fail("no face was found, which jaw and eye joints need; validate() says what it lacks");
        notes.push_back({options.contact_weight > 0 ? Note::Kind::warning : Note::Kind::info, "bones/no-face",
                         "no face was found, so lids and lips were neither measured nor favoured"});
        return;
    }
    if (options.makes_eyes) gathered.problem.given = eye_joints(input, *input.anatomy, gathered, notes);
    if (options.makes_jaw) gathered.problem.given.push_back(jaw_joint(input, *input.anatomy, gathered));
    if (options.contact_weight > 0) stress_contacts(input, options.contact_weight, gathered);
}

} // namespace

BonesResult shapes_to_joints(Asset asset, const JointOptions& options) {
    check(asset, options);
    part_instances(asset, options.makes_eyes);
    InputRig input = input_rig_of(std::move(asset), options.hints);
    std::vector<bool> moves = moving_vertices(input.rig);
    if (std::ranges::find(moves, true) == moves.end()) fail("it has no shape that moves anything");
    if (options.makes_eyes && input.anatomy)
        for (const Eye& eye : input.anatomy->eyes)
            for (const std::uint32_t v : eye.ball) moves[v] = moves[v] || eye.joint == none;
    const FlatRig delivered = input.rig;
    const Anchors anchors = find_anchors(input, moves);
    if (options.correctives_mm) share_targets(input, moves);

    BonesResult traded{input.asset};
    Gathered gathered = gather(input, anchors, moves, options.influences, traded.notes);
    add_face_joints(input, options, gathered, traded.notes);
    const SkinSolution solution = decompose_skin(gathered.problem, options.count);
    if (solution.joints.empty()) fail("no joint would move anything that a shape moves");

    const std::vector<int> nodes = attach(traded.asset, input, anchors, gathered, solution, traded.notes);
    for (const int node : nodes) traded.joints.push_back(traded.asset.nodes[node].name);
    const Poses all = add_poses(traded, input, gathered.shapes, solution, nodes);
    if (options.correctives_mm) {
        reduce_to_correctives(traded.asset, input, all, options);
        add_lip_seal(traded.asset, input, all, *options.correctives_mm / mm_per_metre);
    }
    traded.correctives = remove_spent_targets(traded.asset, input, all, options.correctives_mm.has_value());
    std::vector<std::size_t> baked_clips;
    for (std::size_t c = 0; c < input.asset.clips.size(); ++c)
        if (bake_curves(traded.asset, all.poses, input.rig, all.shapes, input.asset.clips[c],
                        curve_tolerance_m, traded.asset.clips[c]))
            baked_clips.push_back(c);
    fill_empty_clips(traded.asset, input, nodes[0]);
    show_default_weights(traded.asset, all);
    if (std::ranges::any_of(vrm_expressions(input.asset),
                            [](const VrmExpression& e) { return !e.binds.empty(); }))
        traded.notes.push_back({Note::Kind::loss, "bones/vrm-expressions",
                                "VRM expressions cannot drive joints; the application must play the clips"});
    measure(traded, input, all, Comparison(delivered), baked_clips);
    return traded;
}

} // namespace morphkit::bones
