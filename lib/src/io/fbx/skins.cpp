#include "io/fbx/skins.hpp"

#include <algorithm>
#include <limits>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "model/rig/polygons.hpp"

namespace morphkit::fbx {
namespace {

/// The file's "Transform" takes the mesh's node to the bone's space at bind time: it is the inverse bind.
Mat4 inverse_bind_of(const Document& document, const Object& cluster, const Space& space) {
    const std::optional<Mat4> bone_from_mesh = read_matrix(document, cluster["Transform"]);
    if (!bone_from_mesh) fail("the bind matrix of \"{}\" is missing or not finite", printable(cluster.name));
    return space.matrix() * *bone_from_mesh * inverse(space.matrix());
}

void add_influences(const Document& document, const Object& cluster, std::uint16_t joint,
                    std::size_t point_count, std::vector<Influence>& influences) {
    const auto points = document.array<std::int32_t>(cluster["Indexes"]);
    const auto weights = document.array<double>(cluster["Weights"]);
    if (points.size() != weights.size())
        fail("the joint \"{}\" has {} weights for {} points", printable(cluster.name), weights.size(),
             points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (static_cast<std::size_t>(points[i]) >= point_count || !std::isfinite(weights[i]))
            fail("the joint \"{}\" has a weight of {} on point {} of {}", printable(cluster.name), weights[i],
                 points[i], point_count);
        if (weights[i] > 0) influences.push_back({static_cast<std::uint32_t>(points[i]), joint, weights[i]});
    }
}

} // namespace

std::optional<Mat4> read_matrix(const Document& document, const Record& record) {
    const auto numbers = document.array<double>(record);
    Mat4 matrix;
    if (numbers.size() != matrix.values.size() ||
        !std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); }))
        return std::nullopt;
    std::ranges::copy(numbers, matrix.values.begin());
    return matrix;
}

std::optional<BoundSkin> read_skin(const Document& document, const Object& geometry,
                                   const Hierarchy& hierarchy, std::size_t point_count, Mesh& mesh,
                                   std::vector<Note>& notes) {
    const std::vector<const Object*> skins = geometry.members_of("Deformer", "Skin");
    if (skins.empty()) return std::nullopt;
    if (skins.size() > 1)
        notes.push_back({Note::Kind::loss, "fbx/stacked-skins",
                         fmt::format("only the first of its {} skins is kept", skins.size())});
    const std::string_view method = (*skins[0])["SkinningType"].text();
    if (method == "DualQuaternion" || method == "Blend")
        notes.push_back({Note::Kind::loss, "fbx/dual-quaternion",
                         "its dual-quaternion skin became linear, so joints that bend or twist lose volume"});

    Skin skin;
    std::optional<Mat4> world_from_mesh;
    std::vector<Influence> influences;
    std::size_t boneless = 0;
    for (const Object* cluster : skins[0]->members_of("Deformer", "Cluster")) {
        const Object* bone = cluster->first_member("Model");
        boneless += bone == nullptr && (*cluster)["Indexes"].exists();
        if (bone == nullptr || (!(*cluster)["Transform"].exists() && !(*cluster)["Indexes"].exists()))
            continue;
        const int node = hierarchy.index_of.at(bone);
        const std::size_t joint = std::ranges::find(skin.joints, node) - skin.joints.begin();
        if (joint == skin.joints.size()) {
            check_limit(joint + 1, std::numeric_limits<std::uint16_t>::max() - 1, "joints");
            skin.joints.push_back(node);
            skin.inverse_binds.push_back(inverse_bind_of(document, *cluster, hierarchy.space));
            const std::optional<Mat4> world_from_bone = read_matrix(document, (*cluster)["TransformLink"]);
            if (world_from_bone && !world_from_mesh)
                world_from_mesh = hierarchy.space.world(*world_from_bone) * skin.inverse_binds.back();
        }
        add_influences(document, *cluster, static_cast<std::uint16_t>(joint), point_count, influences);
    }
    if (boneless > 0)
        notes.push_back(
            {Note::Kind::loss, "fbx/missing-joint",
             fmt::format("the weights of {} that the file lacks were left out", counted(boneless, "joint"))});
    if (influences.empty()) return std::nullopt;
    if (set_point_influences(mesh, std::move(influences), static_cast<std::uint16_t>(skin.joints.size()))) {
        skin.joints.push_back(none);
        skin.inverse_binds.emplace_back();
    }
    return BoundSkin{std::move(skin), world_from_mesh};
}

} // namespace morphkit::fbx
