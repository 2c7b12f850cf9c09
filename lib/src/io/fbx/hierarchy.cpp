#include "io/fbx/hierarchy.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/fbx/curves.hpp"

namespace morphkit::fbx {
namespace {

/// The axes in the order in which they turn. The last is FBX's "spheric XYZ".
constexpr std::array<std::array<std::size_t, 3>, 7> rotation_orders{
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}, {0, 1, 2}}};
/// A shear of this share moves a point a metre away by 0.01 mm.
constexpr double least_uneven_share = 1e-5;
/// Each node of such a chain looks at all above it. Real tails and ropes have a few hundred.
constexpr std::size_t longest_compensating_chain = 2000;

Vec3d times(Vec3d a, Vec3d b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

Vec3d reciprocal(Vec3d v) {
    return {v.x == 0 ? 1 : 1 / v.x, v.y == 0 ? 1 : 1 / v.y, v.z == 0 ? 1 : 1 / v.z};
}

bool is_uneven(Vec3d scale) {
    return std::abs(scale.y - scale.x) + std::abs(scale.z - scale.x) > least_uneven_share * std::abs(scale.x);
}

Model read_model(const Object& object, int parent) {
    Model model{.object = &object, .parent = parent};
    const double inherit_type = object.number("InheritType");
    model.inheritance = inherit_type == 0   ? Inheritance::per_axis
                        : inherit_type == 2 ? Inheritance::none
                                            : Inheritance::normal;
    if (object.number("RotationActive") != 0 && object.number("RotationSpaceForLimitOnly") == 0) {
        model.rotation_order = static_cast<int>(std::clamp(object.number("RotationOrder"), 0.0, 6.0));
        model.pre_rotation = euler_rotation(object.vector("PreRotation"), 0);
        model.post_rotation = euler_rotation(object.vector("PostRotation"), 0);
    }
    model.rest = {object.vector("Lcl Translation"),
                  euler_rotation(object.vector("Lcl Rotation"), model.rotation_order),
                  object.vector("Lcl Scaling", {1, 1, 1})};
    model.rotation_offset = object.vector("RotationOffset");
    model.rotation_pivot = object.vector("RotationPivot");
    model.scaling_offset = object.vector("ScalingOffset");
    model.scaling_pivot = object.vector("ScalingPivot");
    return model;
}

const Object* parent_of(const Object& model) {
    for (const auto& [owner, property] : model.owners)
        if (owner->kind == "Model" && property.empty()) return owner;
    return nullptr;
}

void collect_models(const Document& document, Hierarchy& hierarchy) {
    std::vector<std::pair<const Object*, int>> waiting;
    for (const Object& object : document.objects())
        if (object.kind == "Model" && parent_of(object) == nullptr) waiting.emplace_back(&object, none);
    std::ranges::reverse(waiting);
    while (!waiting.empty()) {
        const auto [object, parent] = waiting.back();
        waiting.pop_back();
        const int index = hierarchy.index_of[object] = static_cast<int>(hierarchy.models.size());
        hierarchy.models.push_back(read_model(*object, parent));
        const std::vector<const Object*> children = object->members_of("Model");
        for (auto child = children.rbegin(); child != children.rend(); ++child)
            if (parent_of(**child) == object) waiting.emplace_back(*child, index);
    }
    for (const Object& object : document.objects())
        if (object.kind == "Model" && !hierarchy.index_of.contains(&object))
            fail("the nodes above \"{}\" form a loop", printable(object.name));
}

/// Whether any take scales the model by different amounts along its axes.
bool is_scaled_unevenly_by_a_take(const Document& document, const Model& model) {
    for (const auto& [member, property] : model.object->members) {
        if (property != "Lcl Scaling" || member->kind != "AnimationCurveNode") continue;
        const Track track = read_track(document, *member, model.rest.scale);
        if (is_uneven(track.at(0))) return true;
        for (const Curve& curve : track.curves)
            for (const Key& key : curve.keys)
                if (is_uneven(track.at(key.time))) return true;
    }
    return false;
}

/// The models whose scales multiply into the one that a model ends up with along its own axes.
std::vector<int> scale_sources(const Hierarchy& hierarchy, int model) {
    std::vector<int> sources{model};
    for (const Model* at = &hierarchy.models[model];
         at->inheritance != Inheritance::normal && at->parent != none; at = &hierarchy.models[at->parent])
        if (at->inheritance == Inheritance::per_axis) sources.push_back(at->parent);
    return sources;
}

Vec3d own_scale(const Hierarchy& hierarchy, int model, const std::function<Motion(int)>& motion_of) {
    Vec3d scale{1, 1, 1};
    for (const int source : scale_sources(hierarchy, model)) scale = times(scale, motion_of(source).scale);
    return scale;
}

void add_helper_nodes(const Document& document, Hierarchy& hierarchy, Asset& asset) {
    std::vector<std::optional<bool>> is_ever_uneven(hierarchy.models.size());
    for (std::size_t m = 0; m < hierarchy.models.size(); ++m) {
        const Model& child = hierarchy.models[m];
        if (child.inheritance == Inheritance::normal || child.parent == none) continue;
        check_limit(models_that_place(hierarchy, static_cast<int>(m)).size(), longest_compensating_chain,
                    "nested nodes that compensate scale");
        const bool needs_helper = std::ranges::any_of(scale_sources(hierarchy, child.parent), [&](int above) {
            const Model& model = hierarchy.models[above];
            if (!is_ever_uneven[above])
                is_ever_uneven[above] =
                    is_uneven(model.rest.scale) || is_scaled_unevenly_by_a_take(document, model);
            return is_ever_uneven[above] == true;
        });
        if (!needs_helper) continue;
        hierarchy.models[m].helper_node = static_cast<int>(asset.nodes.size());
        asset.nodes.push_back(
            {.name = hierarchy.models[m].object->name + "_unscaled", .children = {static_cast<int>(m)}});
    }
}

} // namespace

Quat euler_rotation(Vec3d degrees, int order) {
    Quat rotation;
    for (const std::size_t axis : rotation_orders[order]) {
        Vec3d direction;
        direction[axis] = 1;
        if (degrees[axis] != 0)
            rotation = axis_angle(direction, degrees[axis] / degrees_per_radian) * rotation;
    }
    return rotation;
}

Hierarchy read_hierarchy(const Document& document, const ReadOptions& options, Asset& asset) {
    keep_settings(document, options, asset.source);
    Hierarchy hierarchy{space_of(asset.source)};
    collect_models(document, hierarchy);
    for (const Model& model : hierarchy.models) asset.nodes.push_back({.name = model.object->name});
    add_helper_nodes(document, hierarchy, asset);
    Scene& scene = asset.scenes.emplace_back();
    for (int m = 0; m < static_cast<int>(hierarchy.models.size()); ++m) {
        const Model& model = hierarchy.models[m];
        const Placement placement =
            place(hierarchy, m, [&](int other) { return hierarchy.models[other].rest; });
        asset.nodes[m].transform = placement.own;
        if (model.helper_node != none) asset.nodes[model.helper_node].transform = placement.helper;
        (model.parent == none ? scene.roots : asset.nodes[model.parent].children)
            .push_back(model.helper_node != none ? model.helper_node : m);
    }
    return hierarchy;
}

Placement place(const Hierarchy& hierarchy, int index, const std::function<Motion(int)>& motion_of) {
    const Model& model = hierarchy.models[index];
    const Motion motion = motion_of(index);
    Transform own{.rotation =
                      normalized(model.pre_rotation * motion.rotation * conjugate(model.post_rotation)),
                  .scale = motion.scale};
    const Vec3d scaled_origin =
        model.scaling_offset + model.scaling_pivot - times(motion.scale, model.scaling_pivot);
    own.translation = motion.translation + model.rotation_offset + model.rotation_pivot +
                      transform_vector(rotation_matrix(own.rotation), scaled_origin - model.rotation_pivot);

    Transform helper;
    if (model.inheritance != Inheritance::normal && model.parent != none) {
        // The parent's scale moves the child, but is undone before the child turns.
        const Vec3d undo = reciprocal(own_scale(hierarchy, model.parent, motion_of));
        own.scale = own_scale(hierarchy, index, motion_of);
        if (model.helper_node == none)
            own.scale = times(own.scale, undo);
        else
            helper = {.translation = std::exchange(own.translation, {}), .scale = undo};
    }
    return {hierarchy.space.local(own, model.parent == none), hierarchy.space.local(helper, false)};
}

std::vector<int> models_that_place(const Hierarchy& hierarchy, int model) {
    std::vector<int> models{model};
    for (const Model* at = &hierarchy.models[model];
         at->inheritance != Inheritance::normal && at->parent != none; at = &hierarchy.models[at->parent])
        models.push_back(at->parent);
    return models;
}

} // namespace morphkit::fbx
