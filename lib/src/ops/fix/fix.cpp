#include "morphkit/fix.hpp"

#include "model/rig/edit_targets.hpp"
#include "model/rig/shape_poses.hpp"
#include "model/rig/write_back.hpp"
#include "ops/fix/on_joints.hpp"
#include "ops/fix/repairer.hpp"

namespace morphkit {

std::vector<Finding> RepairContext::findings(std::string_view rule) const {
    std::vector<Finding> found = verdict.findings;
    std::erase_if(found, [&](const Finding& finding) {
        return finding.rule != rule || finding.severity == Severity::info || spared.contains(finding.shape);
    });
    return found;
}

std::vector<const FaceShape*> RepairContext::shapes_found_by(std::string_view rule) const {
    std::vector<const FaceShape*> shapes;
    for (const Finding& finding : findings(rule))
        if (const StandardShape* standard = find_standard(finding.shape))
            shapes.push_back(&face.shapes[*standard]);
    return shapes;
}

void RepairContext::reshape(const FaceShape& shape, const Shape& deltas) {
    // A mesh that gains the shape gets the name that the others have for it.
    std::string name = spelt_as(*shape.standard, options.rename.value_or(Convention::arkit));
    if (!shape.sources.empty() && shape.sources[0].spelling < Spelling::piece)
        name = result.asset.meshes[shape.sources[0].mesh].targets[shape.sources[0].target].name;
    add_world_deltas(result.asset, face.rig, name, add_shapes(deltas, shape.deltas, -1), shape.sources);
}

Fixed fix(Asset asset, const FixOptions& options) {
    if (!shape_poses(asset).empty()) return fix_on_joints(std::move(asset), options);
    Repairer repairer(std::move(asset), options);
    // A cause is repaired before its effects, and names first, so that each shape is one target on a mesh.
    for (const RepairStep step : {scale_vrm_weights, unify_names, rebind_vrm_expressions})
        repairer.apply(step);
    repairer.attempt(swap_reversed_sides);
    repairer.apply(rebind_vrm_expressions);
    repairer.apply(zero_default_weights);
    if (options.is_unsafe)
        for (const RepairStep step : {remove_shared_offset, take_jaw_out_of_mouth_close, seal_lips,
                                      mirror_sides, close_blinks, seat_teeth_and_tongue, carry_attachments})
            repairer.attempt(step);
    repairer.attempt(refresh_normals);
    if (options.adds_visemes) repairer.apply(add_visemes);
    repairer.apply(bind_vrm_expressions);
    return repairer.finish();
}

} // namespace morphkit
