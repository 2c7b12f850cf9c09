#include "morphkit/diff.hpp"

#include <algorithm>

#include "face/face.hpp"
#include "model/rig/skeleton_changes.hpp"
#include "ops/diff/other_changes.hpp"
#include "ops/diff/vertex_changes.hpp"
#include "ops/preview/sheet.hpp"

namespace morphkit {
namespace {

/// Single precision at the height of a head. Less than this is no change.
constexpr double rounding_mm = 0.002;

std::vector<std::string> clips_only_in(const Asset& asset, const Asset& other) {
    std::vector<std::string> names;
    for (const Clip& clip : asset.clips)
        if (std::ranges::find(other.clips, clip.name, &Clip::name) == other.clips.end())
            names.push_back(clip.name);
    return names;
}

ShapeChange change_of(const FlatRig& before, const FlatRig& after, const ShapeDifference& pair,
                      double tolerance_mm) {
    using enum ShapeChange::Status;
    const std::string& name =
        pair.after == none ? before.shapes[pair.before].name : after.shapes[pair.after].name;
    const std::string& old_name = pair.before == none ? name : before.shapes[pair.before].name;
    const bool is_changed = pair.change_mm > tolerance_mm;
    const ShapeChange::Status status = pair.before == none  ? added
                                       : pair.after == none ? removed
                                       : name != old_name   ? renamed
                                       : is_changed         ? changed
                                                            : same;
    return {name, old_name, status, is_changed, pair.distances};
}

} // namespace

Diff diff(const Asset& before, const Asset& after, const DiffOptions& options) {
    const Face old = whole_asset_face(before, {options.hints.aliases}, Search::never),
               now = whole_asset_face(after, options.hints, Search::never);
    const Asset &earlier = *old.asset, &later = *now.asset;
    const FlatRig &old_rig = old.rig, &new_rig = now.rig;
    const double tolerance_mm = std::max(options.tolerance_mm, rounding_mm);
    const Difference difference = difference_of(old_rig, new_rig, tolerance_mm, options.hints.aliases);
    Diff result{.neutral = difference.neutral,
                .max_mm = difference.max_mm,
                .is_within_tolerance = difference.max_mm <= tolerance_mm,
                .triangles_before = old_rig.triangles.size() / 3,
                .triangles_after = new_rig.triangles.size() / 3,
                .removed_clips = clips_only_in(earlier, later),
                .added_clips = clips_only_in(later, earlier),
                .other_changes = other_changes(earlier, later, options.hints)};
    for (const ShapeDifference& pair : difference.shapes) {
        const ShapeChange::Status status =
            result.shapes.emplace_back(change_of(old_rig, new_rig, pair, tolerance_mm)).status;
        if (status == ShapeChange::Status::removed || status == ShapeChange::Status::renamed)
            result.is_within_tolerance = false;
    }
    constexpr double joint_rounding_mm = 0.02, joint_rounding_deg = 0.1;
    std::vector<OtherChange> rigging = vertex_changes(old, now, difference);
    for (const JointChange& joint :
         skeleton_changes(earlier, later, std::max(tolerance_mm, joint_rounding_mm), joint_rounding_deg))
        rigging.push_back({OtherChange::Kind::joint, joint.name, change_text(joint)});
    result.is_within_tolerance = result.is_within_tolerance && rigging.empty();
    std::ranges::move(rigging, std::back_inserter(result.other_changes));
    // Clips alone have nothing to draw.
    if (options.picture && !old_rig.triangles.empty() && !new_rig.triangles.empty())
        result.picture = picture_of(
            draw_difference(portrait_of(earlier, {options.hints.aliases}, options.picture->is_clay),
                            portrait_of(later, options.hints, options.picture->is_clay), difference,
                            rounding_mm, sheet_options(*options.picture, 3)));
    return result;
}

} // namespace morphkit
