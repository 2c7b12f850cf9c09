#include "morphkit/fix.hpp"

#include "bones/poses_to_shapes.hpp"
#include "deform/write_back.hpp"
#include "fix/on_joints.hpp"
#include "fix/repair_context.hpp"
#include "rig/edit_targets.hpp"

namespace morphkit {

std::vector<Finding> RepairContext::findings(std::string_view rule) const {
    std::vector<Finding> found = result.validation.findings;
    std::erase_if(found, [&](const Finding& finding) {
        return finding.rule != rule || finding.severity == Severity::info;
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
    if (const std::optional<Asset> shaped = bones::poses_as_shapes(asset))
        return fix_on_joints(std::move(asset), *shaped, options);
    // A cause is repaired before its effects, and names first, so that each shape is one target on a mesh.
    std::vector steps{unify_names, swap_reversed_sides, zero_default_weights};
    if (options.is_unsafe)
        steps.insert(steps.end(), {remove_shared_offset, take_jaw_out_of_mouth_close, seal_lips, mirror_sides,
                                   close_blinks, seat_teeth_and_tongue, carry_attachments});
    steps.push_back(refresh_normals);
    if (options.adds_visemes) steps.push_back(add_visemes);
    steps.push_back(bind_vrm_expressions);

    RepairContext context{options, {std::move(asset)}};
    const auto look_again = [&] {
        context.face = inspect(context.result.asset, options.validation);
        context.result.validation = judge(context.face, options.validation);
    };
    look_again();
    for (const auto step : steps) {
        const std::size_t before = context.result.repairs.size();
        step(context);
        if (context.result.repairs.size() > before) look_again();
    }
    return std::move(context.result);
}

} // namespace morphkit
