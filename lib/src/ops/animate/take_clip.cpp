#include "ops/animate/take_clip.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/deform/closing.hpp"
#include "face/propose/life_scale.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/in_betweens.hpp"
#include "model/rig/weight_effect.hpp"
#include "morphkit/vrm.hpp"
#include "ops/animate/body_motion.hpp"
#include "ops/animate/closures.hpp"
#include "ops/animate/compound_curves.hpp"
#include "ops/animate/jaw_joints.hpp"
#include "ops/animate/joint_rotations.hpp"
#include "ops/animate/visemes.hpp"
#include "ops/animate/vrma.hpp"

namespace morphkit {
namespace {

struct Drive {
    const Curve* curve;
    float weight;
};

/// For each mesh and target, the curves that add up to its slider.
using Drives = std::vector<std::vector<std::vector<Drive>>>;

bool is_live(const Curve& curve) {
    return std::ranges::any_of(curve.values, [](float value) { return value != 0; });
}

/// A take on its way to one rig.
struct Playing {
    Face face;
    std::optional<VrmAvatar> avatar;
    Take take;
    std::vector<Curve> given; ///< The take's curves before they were fitted to the rig.
    std::set<std::string> used;
    JointRotations rotations;
    std::vector<std::string> expression_curves; ///< For each of the avatar's expressions.
};

/// On a VRM, a curve that an expression takes reaches the targets through its binds alone.
Drives drives_of(const Asset& asset, const Playing& playing, const Take& take) {
    const Face& face = playing.face;
    const std::vector<std::string>& expressed = playing.expression_curves;
    const auto is_free = [&](const Curve& curve) { return std::ranges::count(expressed, curve.name) == 0; };
    Drives drives;
    for (const Mesh& mesh : asset.meshes) drives.emplace_back(mesh.targets.size());
    for (std::size_t e = 0; playing.avatar && e < expressed.size(); ++e)
        for (const VrmBind& bind : playing.avatar->expressions[e].binds)
            if (!expressed[e].empty())
                drives[bind.mesh][bind.target].push_back({find_curve(take, expressed[e]), bind.weight});
    for (const FaceShape& shape : face.shapes.all)
        if (const Curve* curve = find_curve(take, shape.standard->name); curve != nullptr && is_free(*curve))
            for (const ShapeSource& source : shape.sources)
                if (source.spelling != Spelling::near_miss ||
                    is_slip_of_keys(asset.meshes[source.mesh].targets[source.target].name, *shape.standard))
                    drives[source.mesh][source.target].push_back({curve, source.weight});
    // A target's very own name comes before what it means: a half, or a shape outside the standard.
    const auto bare = [](const std::string& name) {
        // What follows the dot of "Key.001" or "brow.left" is no name.
        const std::string last = lower_case(name.substr(name.find_last_of(".:") + 1));
        const bool is_suffix = last.size() < 2 || last == "left" || last == "right" ||
                               last.find_first_not_of("0123456789") == std::string::npos;
        return is_suffix ? lower_case(name) : last;
    };
    std::map<std::string, const Curve*> by_name;
    for (const Curve& curve : take.curves)
        if (find_standard(curve.name) == nullptr && is_free(curve))
            by_name.try_emplace(bare(curve.name), &curve);
    for (const Curve& curve : take.curves)
        if (find_standard(curve.name) == nullptr && is_free(curve)) by_name[lower_case(curve.name)] = &curve;
    for (std::size_t m = 0; m < asset.meshes.size(); ++m)
        for (std::size_t t = 0; t < drives[m].size(); ++t)
            for (const std::string& key :
                 {bare(asset.meshes[m].targets[t].name), lower_case(asset.meshes[m].targets[t].name)})
                if (const auto found = by_name.find(key); found != by_name.end())
                    drives[m][t] = {{found->second, 1}};
    // A curve for an in-between moves the slider of a mesh that lacks it.
    const std::vector<Target> flat = flat_targets(asset, face.rig);
    for (const int m : drawn_meshes(face.rig)) {
        const std::vector<int>& own = std::ranges::find(face.rig.parts, m, &FlatPart::mesh)->shapes;
        for (int s = 0; s < std::ssize(flat); ++s)
            if (const auto main = std::ranges::find(own, flat[s].in_between_of);
                main != own.end() && std::ranges::count(own, s) == 0 &&
                by_name.contains(lower_case(flat[s].name)))
                drives[m][main - own.begin()].push_back(
                    {by_name[lower_case(flat[s].name)], flat[s].in_between_at});
    }
    return drives;
}

/// Gives the take the mouth curves of the kind that the rig has, if it has only the other kind.
void translate_speech(const Face& face, Take& take, AnimatedClip& result, std::set<std::string>& used) {
    const FaceShapes& shapes = face.shapes;
    const bool rig_has_arkit = !shapes["jawOpen"].sources.empty();
    const bool rig_has_visemes = std::ranges::count_if(viseme_shapes(), [&](const StandardShape& v) {
                                     return !shapes[v].sources.empty();
                                 }) > 2;
    const bool take_has_arkit = find_curve(take, "jawOpen") != nullptr;
    const bool take_has_visemes = std::ranges::any_of(
        viseme_shapes(), [&](const StandardShape& v) { return find_curve(take, v.name) != nullptr; });
    if (take_has_visemes && !rig_has_visemes && rig_has_arkit) {
        for (const StandardShape& viseme : viseme_shapes()) used.emplace(viseme.name);
        add_arkit_from_visemes(take, fitted_recipe(face.rig, face.anatomy, shapes));
        // Saved with both kinds, the take would move a mouth twice.
        std::erase_if(take.curves, [](const Curve& curve) { return curve.name.starts_with("viseme_"); });
        result.notes.push_back({Note::Kind::info, "take/visemes",
                                "the rig has no visemes, so they are mixed from its ARKit shapes"});
    } else if (take_has_visemes && rig_has_arkit && is_vrm(*face.asset)) {
        // A VRM has five vowels. Its ARKit shapes make the consonants.
        VisemeRecipe lacking = fitted_recipe(face.rig, face.anatomy, shapes);
        std::erase_if(lacking, [&](const auto& viseme) { return !shapes[viseme.first].sources.empty(); });
        for (const auto& [viseme, mix] : lacking) used.insert(viseme);
        add_arkit_from_visemes(take, lacking);
        std::erase_if(take.curves, [&](const Curve& curve) { return lacking.contains(curve.name); });
    } else if (take_has_arkit && !take_has_visemes && !rig_has_arkit && rig_has_visemes) {
        for (const StandardShape& shape : arkit_shapes())
            if (is_speech(shape)) used.emplace(shape.name);
        add_visemes_from_arkit(take);
        result.notes.push_back({Note::Kind::info, "take/visemes",
                                "the rig has no jawOpen, so its visemes are fitted to the ARKit curves"});
    }
}

void fit_take(const Face& face, Take& take, const AnimateOptions& options, AnimatedClip& result,
              std::set<std::string>& used) {
    translate_compound_curves(*face.asset, face.shapes, take, used);
    const std::vector<float> closures = spoken_closures(take);
    translate_speech(face, take, result, used);
    if (options.closes_lips)
        close_lips(face, take, result);
    else if (options.closes_lips_in_speech)
        close_spoken_lips(face, closures, take, result);
    if (options.closes_lids) close_lids(face, take, result);
}

Channel weight_channel(const Mesh& mesh, int node, const std::vector<std::vector<Drive>>& drives,
                       const Take& take, const std::vector<float>& defaults) {
    Channel sliders{.node = node,
                    .times = {take.times.begin(), take.times.end()},
                    .width = static_cast<std::uint32_t>(drives.size())};
    for (std::size_t i = 0; i < take.times.size(); ++i)
        for (std::size_t t = 0; t < drives.size(); ++t) {
            float& weight = sliders.values.emplace_back(drives[t].empty() ? defaults[t] : 0);
            for (const Drive& drive : drives[t]) weight += drive.weight * drive.curve->values[i];
        }
    std::vector<bool> is_driven(drives.size());
    for (std::size_t t = 0; t < drives.size(); ++t) is_driven[t] = !drives[t].empty();
    return through_in_betweens(std::move(sliders), passing_targets(mesh.targets, is_driven));
}

double stretch_of(const Asset& asset, std::span<const Mat4> world, int node) {
    double most = 0;
    for (const VertexSet& set : asset.meshes[asset.nodes[node].mesh].vertex_sets) {
        const VertexMatrices matrices(asset, world, node, set);
        for (std::size_t v = 0; v < (matrices.is_skinned() ? set.positions.size() : 1); ++v)
            most = std::max(most, largest_stretch(matrices[v]));
    }
    return most;
}

std::vector<Channel> weight_channels(const Asset& asset, const Drives& drives, const Take& take,
                                     double tolerance_m) {
    std::vector<int> nodes = drawn_nodes(asset);
    std::erase_if(nodes, [&](int node) {
        return std::ranges::all_of(drives[asset.nodes[node].mesh], &std::vector<Drive>::empty);
    });
    const Pose rest = default_pose(asset);
    const std::vector<Mat4> world = world_matrices(asset, rest);
    std::vector<Channel> channels(nodes.size());
    parallel_for(nodes.size(), [&](std::size_t i) {
        const int mesh = asset.nodes[nodes[i]].mesh;
        channels[i] =
            weight_channel(asset.meshes[mesh], nodes[i], drives[mesh], take, rest.weights[nodes[i]]);
        const double stretch = stretch_of(asset, world, nodes[i]);
        if (tolerance_m > 0 && stretch > 0)
            thin_weight_keys(channels[i], WeightEffect(asset.meshes[mesh]), tolerance_m / stretch);
    });
    return channels;
}

void list_leftovers(const Asset& asset, const Drives& drives, const std::vector<Curve>& given,
                    std::set<std::string> used, AnimatedClip& result) {
    std::set<std::string> driven;
    for (std::size_t m = 0; m < drives.size(); ++m) {
        for (std::size_t t = 0; t < drives[m].size(); ++t) {
            for (const Drive& drive : drives[m][t]) used.insert(drive.curve->name);
            if (!drives[m][t].empty() || asset.meshes[m].targets[t].in_between_of != none)
                driven.insert(asset.meshes[m].targets[t].name);
        }
    }
    // A half and its whole stand for each other.
    std::set<const StandardShape*> meanings;
    for (const std::string& name : used) meanings.insert(match_name(name).shape);
    meanings.erase(nullptr);
    for (const Curve& curve : given)
        if (is_live(curve) && !used.contains(curve.name) && !meanings.contains(match_name(curve.name).shape))
            result.unused_curves.push_back(curve.name);
    for (const Mesh& mesh : asset.meshes)
        for (const Target& target : mesh.targets)
            if (driven.insert(target.name).second) result.undriven_shapes.push_back(target.name);
}

/// Fits the take to the rig, and finds what it does to the head, the eyes and a VRM's expressions.
Playing start_playing(const Asset& asset, Face face, Take take, double budget_m,
                      const AnimateOptions& options, AnimatedClip& result) {
    constexpr float surely_percent = 5;
    for (const Curve& curve : take.curves)
        if (find_standard(curve.name) != nullptr && *std::ranges::max_element(curve.values) > surely_percent)
            fail("{} reaches {:.0f}; if its weights are percentages, give the curves '*' a gain of 0.01",
                 curve.name, *std::ranges::max_element(curve.values));
    Playing playing{std::move(face), vrm_avatar(asset), std::move(take)};
    playing.given = playing.take.curves;
    fit_take(playing.face, playing.take, options, result, playing.used);
    const VrmAvatar* avatar = playing.avatar ? &*playing.avatar : nullptr;
    // Joints get a fifth of the budget for the head and as much for the eyes.
    const JointRotations& rotations = playing.rotations =
        turn_joints(asset, playing.face, avatar, playing.take, options.turns_joints, budget_m / 5);
    playing.used.insert(rotations.used_curves.begin(), rotations.used_curves.end());
    result.notes.insert(result.notes.end(), rotations.notes.begin(), rotations.notes.end());
    if (avatar == nullptr) return playing;
    if (avatar->look_at && !avatar->look_at->turns_bones && !rotations.gaze.yaw.empty())
        add_look_presets(*avatar->look_at, rotations.gaze, playing.take);
    playing.expression_curves = curves_of_expressions(*avatar, playing.take, options.hints.aliases);
    playing.used.insert(playing.expression_curves.begin(), playing.expression_curves.end());
    return playing;
}

/// The take's own motion of joints, with the turns of the head, the eyes and the jaw.
std::vector<Channel> joint_channels(const Asset& asset, Playing& playing, const AnimateOptions& options,
                                    AnimatedClip& result) {
    const Take& take = playing.take;
    Humanoid humanoid = marked_humanoid(take);
    std::vector<Channel> body = !options.turns_joints || take.motion.empty() ? std::vector<Channel>{}
                                : humanoid.empty()
                                    ? body_channels(asset, take, result)
                                    : carried_motion(humanoid_rig(take.skeleton, std::move(humanoid)),
                                                     take.motion, humanoid_rig(asset));
    // Joints that came with the curves have the eyes' turn in them already.
    const std::size_t body_count = body.size();
    for (Channel& channel : playing.rotations.channels)
        if (const bool is_turned =
                std::ranges::count(body.begin(), body.begin() + static_cast<std::ptrdiff_t>(body_count),
                                   channel.node, &Channel::node) > 0;
            !is_turned || find_curve(take, "HeadYaw") != nullptr || find_curve(take, "LeftEyeYaw") != nullptr)
            layer_rotation(asset, std::move(channel), body);
    for (Channel& channel : jaw_channels(asset, playing.face, take, options.turns_joints, result.notes))
        if (std::ranges::none_of(body, [&](const Channel& other) {
                return other.node == channel.node && other.property == channel.property;
            })) {
            playing.used.insert("jawOpen");
            body.push_back(std::move(channel));
        }
    return body;
}

/// Returns whether an expression that the take sets changes a material.
bool note_limits_of_clips(const VrmAvatar& avatar, const Playing& playing, AnimatedClip& result) {
    if (avatar.is_version_0)
        result.notes.push_back({Note::Kind::warning, "take/vrm-clip",
                                "the apps of VRM 0.x play no glTF clip; write the take as .vrma for them"});
    std::vector<std::string> names;
    for (std::size_t e = 0; e < avatar.expressions.size(); ++e)
        if (const std::string& curve = playing.expression_curves[e];
            avatar.expressions[e].binds_material && !curve.empty() &&
            is_live(*find_curve(playing.take, curve)))
            names.push_back(avatar.expressions[e].key());
    if (!names.empty())
        result.notes.push_back(
            {Note::Kind::warning, "take/material-binds",
             fmt::format("a clip cannot change colours and textures, as {} would; write the take as .vrma",
                         printable(joined(names)))});
    return !names.empty();
}

[[noreturn]] void fail_for_no_motion(const Playing& playing, const AnimatedClip& result,
                                     const char* lacking) {
    if (playing.given.empty())
        fail("{}", !result.notes.empty() ? result.notes.back().message
                                         : "none of the joints that it moves is in the rig");
    fail("none of its curves, such as \"{}\", names {} of the rig; give a mapping file",
         playing.given.front().name, lacking);
}

} // namespace

TakeClip clip_of_take(const Asset& asset, Take take, double budget_mm, const AnimateOptions& options) {
    TakeClip result{{take.name}, {take.name}};
    const double budget_m = budget_mm / mm_per_metre;
    Playing playing = start_playing(asset, whole_asset_face(asset, options.hints), std::move(take), budget_m,
                                    options, result);
    const Take played = playing.avatar
                            ? as_apps_play(*playing.avatar, playing.expression_curves, playing.take)
                            : playing.take;
    const Drives drives = drives_of(asset, playing, played);
    result.clip.channels = weight_channels(asset, drives, played,
                                           playing.rotations.channels.empty() ? budget_m : budget_m * 3 / 5);
    for (const Channel& channel : result.clip.channels)
        result.keys = std::max(result.keys, channel.times.size());
    for (Channel& channel : joint_channels(asset, playing, options, result)) {
        const std::string& name = asset.nodes[channel.node].name;
        if (std::ranges::count(result.joints, name) == 0) result.joints.push_back(name);
        result.clip.channels.push_back(std::move(channel));
    }
    if (playing.avatar && note_limits_of_clips(*playing.avatar, playing, result) &&
        result.clip.channels.empty())
        fail("{}", result.notes.back().message);
    if (result.clip.channels.empty()) fail_for_no_motion(playing, result, "a shape");
    list_leftovers(asset, drives, playing.given, playing.used, result);
    return result;
}

VrmAnimation vrm_animation(const Asset& asset, Take take, const AnimateOptions& options) {
    const std::optional<VrmAvatar> avatar = vrm_avatar(asset);
    if (!avatar)
        fail(ErrorCode::invalid_options,
             "a .vrma is made for a VRM avatar, and this rig is none; convert it to .vrm first");
    // Apps reach no target but through an expression, so the take is fitted to the expressions alone.
    Face face = whole_asset_face(asset, options.hints);
    Take every_shape{.times = {0}};
    for (const StandardShape& shape : standard_shapes()) curve_named(every_shape, shape.name);
    const std::vector<std::string> expressed =
        curves_of_expressions(*avatar, every_shape, options.hints.aliases);
    float longest_delta_m = 0;
    for (FaceShape& shape : face.shapes.all) {
        if (std::ranges::count(expressed, shape.name()) == 0) shape = {shape.standard};
        longest_delta_m = std::max(longest_delta_m, shape.peak);
    }
    VrmAnimation result{.clip = {take.name}};
    const double budget_m = options.max_error_mm.value_or(life_size_error_mm) / mm_per_metre;
    Playing playing = start_playing(asset, std::move(face), std::move(take), budget_m, options, result.clip);
    Take weights{.times = playing.take.times};
    for (std::size_t e = 0; e < avatar->expressions.size(); ++e) {
        const std::string &key = avatar->expressions[e].key(), &curve = playing.expression_curves[e];
        if (curve.empty() && avatar->expressions[e].is_bound()) result.clip.undriven_shapes.push_back(key);
        if (!curve.empty() && group_of_preset(key) != PresetGroup::look)
            curve_named(weights, key).values = find_curve(playing.take, curve)->values;
    }
    // Each curve has keys of its own, so the errors of the few that act on one place add up.
    constexpr double acting_together = 4, usual_delta_m = 0.03;
    const double tolerance =
        budget_m / acting_together / (longest_delta_m > 0 ? longest_delta_m : usual_delta_m);
    result.file = encode_vrma(asset, weights, playing.rotations.gaze,
                              joint_channels(asset, playing, options, result.clip), tolerance, result.clip);
    if (result.file.empty()) fail_for_no_motion(playing, result.clip, "an expression");
    list_leftovers({}, {}, playing.given, playing.used, result.clip);
    return result;
}

Take fitted_to_rig(const Asset& asset, Take take, const AnimateOptions& options) {
    AnimatedClip report;
    std::set<std::string> used;
    fit_take(whole_asset_face(asset, options.hints), take, options, report, used);
    return take;
}

Take take_of(const Asset& asset, const Clip& clip) {
    std::set<float> moments;
    for (const Channel& channel : clip.channels) {
        if (channel.property != Property::weights || channel.node == none) continue;
        moments.insert(channel.times.begin(), channel.times.end());
        // A take is straight between its frames, so steps and cubic curves need more of them.
        constexpr float finest_s = 1.0F / 120;
        for (std::size_t key = 1;
             channel.interpolation != Interpolation::linear && key < channel.times.size(); ++key) {
            const float from = channel.times[key - 1], span = channel.times[key] - from;
            const int pieces = channel.interpolation == Interpolation::step
                                   ? 0
                                   : static_cast<int>(std::min(span / finest_s, 64.0F));
            for (int piece = 1; piece < pieces; ++piece)
                moments.insert(from + span * static_cast<float>(piece) / static_cast<float>(pieces));
            if (pieces == 0 && span > finest_s) moments.insert(from + span - finest_s / 8);
        }
    }
    Take take{clip.name, {moments.begin(), moments.end()}};
    for (const Channel& channel : clip.channels) {
        if (channel.property != Property::weights || channel.node == none) continue;
        const std::vector<Target>& targets = asset.meshes[asset.nodes[channel.node].mesh].targets;
        std::vector<std::vector<float>> sliders(targets.size(), std::vector<float>(take.times.size()));
        for (std::size_t i = 0; i < take.times.size(); ++i) {
            std::vector<float> weights = sample_channel(channel, take.times[i]);
            to_sliders(weights, targets);
            for (std::size_t t = 0; t < targets.size(); ++t) sliders[t][i] = weights[t];
        }
        for (std::size_t t = 0; t < targets.size(); ++t)
            if (targets[t].in_between_of == none && !targets[t].name.empty())
                if (Curve& curve = curve_named(take, targets[t].name); !is_live(curve))
                    curve.values = std::move(sliders[t]);
    }
    return take;
}

void put_clip(Asset& asset, Clip clip) {
    for (const Channel& channel : clip.channels) {
        Node& node = asset.nodes[channel.node];
        if (channel.property != Property::weights && node.matrix)
            node.transform = decompose(*std::exchange(node.matrix, std::nullopt));
    }
    const auto same = std::ranges::find(asset.clips, clip.name, &Clip::name);
    (same == asset.clips.end() ? asset.clips.emplace_back() : *same) = std::move(clip);
}

} // namespace morphkit
