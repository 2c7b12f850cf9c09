#include <algorithm>

#include "base/geometry/transform.hpp"
#include "io/usd/stage.hpp"
#include "model/skeleton/joint_tree.hpp"

namespace morphkit::usd {
namespace {

bool is_near(const Mat4& a, const Mat4& b, double tolerance) {
    return std::ranges::equal(a.values, b.values,
                              [&](double x, double y) { return std::abs(x - y) < tolerance; });
}

/// Returns each node's joint, or `none` for a node that moves nothing.
std::vector<int> add_joints(Stage& stage, std::span<const int> nodes, Names& names) {
    const Asset& asset = stage.asset;
    const std::vector<int>& parents = stage.rebase.parents;
    std::vector<bool> is_needed(asset.nodes.size());
    const auto need = [&](int node) {
        for (; node != none && !is_needed[node]; node = parents[node]) is_needed[node] = true;
    };
    for (const int node : nodes) {
        const Node& drawn = asset.nodes[node];
        if (drawn.skin != none) std::ranges::for_each(asset.skins[drawn.skin].joints, need);
        if (drawn.skin == none ||
            std::ranges::count(asset.meshes[drawn.mesh].vertex_sets, 0U, &VertexSet::influences) > 0)
            need(node);
    }
    stage.joints.push_back({none, names.add("root", ""), Mat4{}});
    std::vector<int> joint_of(asset.nodes.size(), none);
    for (const int node : parents_first(asset)) {
        if (!is_needed[node]) continue;
        joint_of[node] = static_cast<int>(stage.joints.size());
        const std::string above = stage.joints[parents[node] == none ? 0 : joint_of[parents[node]]].path;
        stage.joints.push_back({node, above + "/" + names.add(asset.nodes[node].name, "joint")});
    }
    return joint_of;
}

std::vector<Mat4> joint_locals(const Stage& stage, const Pose& pose) {
    const std::vector<Mat4> of_nodes = stage.rebase.locals(world_matrices(stage.asset, pose));
    std::vector<Mat4> locals;
    locals.reserve(stage.joints.size());
    for (const Joint& joint : stage.joints)
        locals.push_back(joint.node == none ? Mat4{} : of_nodes[joint.node]);
    return locals;
}

/// The lists of translations, rotations and scales.
std::array<std::string, 3> pose_lists(Stage& stage, const Pose& pose) {
    std::vector<Vec3> translations, scales;
    std::string rotations;
    for (const Mat4& local : joint_locals(stage, pose)) {
        const Transform parts = decompose(local);
        if (constexpr double least_shear = 1e-3; !is_near(to_matrix(parts), local, least_shear))
            note_loss(stage.notes, "usd/shear", "joints that turn under an uneven scale lose their shear");
        const Quat& q = parts.rotation;
        translations.push_back(to_float(parts.translation));
        scales.push_back(to_float(parts.scale));
        rotations += fmt::format("{}({}, {}, {}, {})", rotations.empty() ? "" : ", ", float(q.w), float(q.x),
                                 float(q.y), float(q.z));
    }
    return {list_of(translations), "[" + rotations + "]", list_of(scales)};
}

/// `values` has the one at rest, and then one for each time.
void add_samples(Layer& layer, std::string_view attribute, std::span<const float> times,
                 std::span<const std::string> values) {
    const bool is_still = std::ranges::count(values, values[0]) == std::ssize(values);
    layer.line("{} = {}", attribute, values[0]);
    if (is_still) return;
    layer.open(fmt::format("{}.timeSamples = ", attribute));
    for (std::size_t i = 0; i < times.size(); ++i)
        if (i == 0 || i + 1 == times.size() || values[i] != values[i + 1] || values[i + 1] != values[i + 2])
            layer.line("{:.9g}: {},", times[i] * time_codes_per_second, values[i + 1]);
    layer.close();
}

void add_animation(Stage& stage, const std::string& joint_list) {
    Layer& layer = stage.layer;
    std::vector<Channel> moving;
    if (stage.clip != nullptr)
        std::ranges::copy_if(stage.clip->channels, std::back_inserter(moving), moves_node);
    const std::vector<float> times = linear_key_times(moving);
    const Clip motion{.channels = std::move(moving)};
    std::array<std::vector<std::string>, 3> lists;
    for (std::size_t i = 0; i <= times.size(); ++i) {
        std::array<std::string, 3> posed = pose_lists(
            stage, i == 0 ? neutral_pose(stage.asset) : pose_at(stage.asset, motion, times[i - 1]));
        for (std::size_t k = 0; k < lists.size(); ++k) lists[k].push_back(std::move(posed[k]));
    }
    layer.open_prim("SkelAnimation", "Animation");
    // RealityKit is said to ignore an animation whose joints are not all of the skeleton's.
    layer.line("uniform token[] joints = {}", joint_list);
    add_samples(layer, "float3[] translations", times, lists[0]);
    add_samples(layer, "quatf[] rotations", times, lists[1]);
    add_samples(layer, "half3[] scales", times, lists[2]);
    std::vector<std::string> tokens, weights;
    tokens.reserve(stage.sliders.size());
    for (const Slider& slider : stage.sliders) tokens.push_back(slider.token);
    for (std::size_t i = 0; i <= stage.weight_times.size(); ++i) {
        std::vector<float> row;
        row.reserve(tokens.size());
        for (const Slider& slider : stage.sliders) row.push_back(slider.values[i]);
        weights.push_back(list_of(row));
    }
    if (!tokens.empty()) {
        layer.line("uniform token[] blendShapes = {}", list_of(tokens));
        add_samples(layer, "float[] blendShapeWeights", stage.weight_times, weights);
    }
    layer.close();
}

} // namespace

void plan_skeleton(Stage& stage, std::span<const int> nodes) {
    const Asset& asset = stage.asset;
    const std::vector<Mat4> world = world_matrices(asset, neutral_pose(asset));
    stage.rebase.parents = parents_of(asset);
    for (const Mat4& matrix : world)
        stage.rebase.after.push_back(determinant(matrix) == 0 ? Mat4{}
                                                              : inverse(matrix) * rigid_part(matrix));
    Names names;
    const std::vector<int> joint_of = add_joints(stage, nodes, names);
    // A joint has one bind pose in USD, and in glTF one for each skin. A child that never moves holds
    // another.
    const auto bound = [&](int node, const Mat4& bind) {
        constexpr double same_bind = 1e-5;
        Joint& joint = stage.joints[joint_of[node]];
        if (!joint.bind) joint.bind = bind;
        if (is_near(*joint.bind, bind, same_bind)) return joint_of[node];
        stage.joints.push_back({none, joint.path + "/" + names.add("bind", ""), bind});
        return static_cast<int>(stage.joints.size()) - 1;
    };
    for (const bool wants_skins : {true, false})
        for (const int node : nodes) {
            if ((asset.nodes[node].skin != none) != wants_skins) continue;
            Skin skin = wants_skins ? asset.skins[asset.nodes[node].skin] : Skin{};
            if (joint_of[node] != none) {
                skin.joints.push_back(node);
                skin.inverse_binds.emplace_back();
            }
            const auto known = std::ranges::find_if(
                skin.joints, [&](int joint) { return stage.joints[joint_of[joint]].bind.has_value(); });
            const std::size_t anchor = known == skin.joints.end() ? 0 : known - skin.joints.begin();
            const Mat4& after = stage.rebase.after[skin.joints[anchor]];
            const Mat4 at_bind = stage.joints[joint_of[skin.joints[anchor]]].bind.value_or(
                rigid_part(world[skin.joints[anchor]]));
            Binding& binding = stage.bindings[node] = {at_bind * inverse(after) * skin.inverse_binds[anchor]};
            for (std::size_t j = 0; j < skin.joints.size(); ++j)
                binding.joints.push_back(
                    bound(skin.joints[j], binding.bind_from_mesh * inverse(skin.inverse_binds[j]) *
                                              stage.rebase.after[skin.joints[j]]));
        }
    for (Joint& joint : stage.joints)
        if (!joint.bind) joint.bind = rigid_part(world[joint.node]);
}

void add_skeleton(Stage& stage) {
    std::vector<std::string> paths;
    std::vector<Mat4> binds;
    for (const Joint& joint : stage.joints) {
        paths.push_back(joint.path);
        binds.push_back(joint.bind.value_or(Mat4{}));
    }
    Layer& layer = stage.layer;
    layer.open_prim("Skeleton", "Skeleton", R"("SkelBindingAPI")");
    layer.line("uniform token[] joints = {}", list_of(paths));
    layer.line("uniform matrix4d[] bindTransforms = {}", list_of(binds));
    layer.line("uniform matrix4d[] restTransforms = {}",
               list_of(joint_locals(stage, neutral_pose(stage.asset))));
    layer.line("rel skel:animationSource = </Rig/Skeleton/Animation>");
    add_animation(stage, list_of(paths));
    layer.close();
}

} // namespace morphkit::usd
