#include "ops/fix/on_joints.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "face/face.hpp"
#include "model/names/profiles.hpp"
#include "model/rig/rename.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {

Fixed fix_on_joints(Asset asset, const FixOptions& options) {
    if (options.is_unsafe || options.adds_visemes)
        fail(ErrorCode::invalid_options, "its shapes are on joints, so only their names can be repaired; run "
                                         "fix before bones, or after baking the joints to shapes");
    const Asset shaped = *whole_asset_face(asset, options.validation.hints, Search::never).asset;
    Fixed fixed = fix(shaped, options);
    std::erase_if(fixed.repairs, [](const Repair& repair) { return repair.rule != "names/spelling"; });
    const FlatRig before = flatten(shaped), after = flatten(fixed.asset);
    const std::vector<NameMatch> meanings = match_shapes(shaped, before, options.validation.hints.aliases);
    NewNames new_names;
    for (std::size_t s = 0; s < meanings.size(); ++s)
        if (const std::string& name = before.shapes[s].name;
            options.rename && meanings[s].shape != nullptr &&
            std::ranges::find(after.shapes, name, &FlatShape::name) == after.shapes.end())
            new_names[name] = spelt_as(*meanings[s].shape, *options.rename);
    rename_targets(asset, new_names);
    fixed.validation = validate(asset, options.validation);
    fixed.asset = std::move(asset);
    return fixed;
}

} // namespace morphkit
