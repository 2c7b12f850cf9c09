#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/face.hpp"
#include "face/trace/skin.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/mesh_normals.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/write_back.hpp"
#include "morphkit/retarget.hpp"

namespace morphkit {
namespace {

Shape blend_of(const FlatRig& rig, const std::map<std::string, double>& weights) {
    std::vector<std::string> names;
    names.reserve(rig.shapes.size());
    for (const FlatShape& shape : rig.shapes) names.push_back(shape.name);
    if (names.empty()) fail("the donor has no shapes");
    Shape blend;
    for (const auto& [name, weight] : weights) {
        const auto found = std::ranges::find(rig.shapes, name, &FlatShape::name);
        if (found == rig.shapes.end())
            fail("the donor has no shape \"{}\"; the nearest is \"{}\"", printable(name),
                 printable(nearest_match(name, names)));
        blend = add_shapes(blend, found->deltas, static_cast<float>(weight));
    }
    return blend;
}

/// Moves a part as one body: to where the blend takes it, or with the skin around it if the blend leaves it
/// behind.
void reseat(const FlatRig& rig, const Anatomy& anatomy, std::span<const std::uint32_t> part,
            std::vector<Vec3>& deltas) {
    const Bounds bounds = bounds_of(rig.positions, part);
    const bool is_left_behind =
        std::ranges::all_of(part, [&](std::uint32_t v) { return deltas[v] == Vec3{}; });
    std::vector<std::uint32_t> guides(part.begin(), part.end());
    if (is_left_behind) {
        constexpr float guide_reach = 0.6F; // As a share of the size of the part.
        guides = vertices_of(anatomy, Tissue::skin);
        std::erase_if(guides, [&](std::uint32_t v) {
            return length(rig.positions[v] - bounds.centre()) > guide_reach * length(bounds.size());
        });
    }
    std::vector<Vec3> from, to;
    for (const std::uint32_t v : guides) {
        from.push_back(rig.positions[v]);
        to.push_back(rig.positions[v] + deltas[v]);
    }
    const Mat4 motion = fit_rigid(from, to, std::vector<float>(from.size(), 1));
    for (const std::uint32_t v : part)
        deltas[v] = transform_point(motion, rig.positions[v]) - rig.positions[v];
}

} // namespace

Asset make_identity(Asset donor, const std::map<std::string, double>& weights, const FaceHints& hints) {
    const Face face = whole_asset_face(donor, hints);
    if (face.is_on_joints()) donor = *face.asset;
    const FlatRig& rig = face.rig;
    const Shape blend = blend_of(rig, weights);
    std::vector<Vec3> deltas = dense_deltas(blend, blend.positions, rig.positions.size());
    if (const std::optional<Anatomy>& anatomy = face.anatomy)
        for (const auto& part :
             {anatomy->eyes[0].ball, anatomy->eyes[1].ball, vertices_of(*anatomy, Tissue::upper_teeth),
              vertices_of(*anatomy, Tissue::lower_teeth)})
            if (!part.empty()) reseat(rig, *anatomy, part, deltas);

    const auto remove_all_targets = [&](int mesh) {
        remove_targets(donor, mesh, std::vector<bool>(donor.meshes[mesh].targets.size(), true));
    };
    for (int mesh = 0; mesh < std::ssize(donor.meshes); ++mesh) remove_all_targets(mesh);
    add_world_deltas(donor, rig, "identity", sparse_shape(deltas));
    for (int mesh = 0; mesh < std::ssize(donor.meshes); ++mesh) {
        if (donor.meshes[mesh].targets.empty()) continue;
        recompute_normal_deltas(donor.meshes[mesh]);
        for (VertexSet& set : donor.meshes[mesh].vertex_sets) bake_shape(set, Shape(set.shapes.front()), 1);
        remove_all_targets(mesh);
    }
    std::erase_if(donor.clips, [](const Clip& clip) { return clip.channels.empty(); });
    return donor;
}

} // namespace morphkit
