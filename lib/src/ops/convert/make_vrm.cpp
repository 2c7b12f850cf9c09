#include "morphkit/vrm.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "face/deform/closing.hpp"
#include "face/face.hpp"
#include "face/trace/gaze.hpp"
#include "face/trace/joints.hpp"
#include "model/hybrid/poses_to_shapes.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/shape_poses.hpp"
#include "model/rig/skin_binding.hpp"
#include "model/rig/skinning.hpp"
#include "model/rig/write_back.hpp"
#include "model/skeleton/joint_tree.hpp"
#include "model/skeleton/rebase.hpp"
#include "model/skeleton/t_pose.hpp"
#include "model/vrm/bind_shapes.hpp"
#include "morphkit/convert.hpp"

namespace morphkit {
namespace {

Json vrm_meta(const Asset& asset, const VrmOptions& options) {
    const VrmLicence& licence = options.licence;
    const auto word = [](auto value, std::array<const char*, 3> words) {
        return words[static_cast<std::size_t>(value)];
    };
    Json meta{
        {"name", options.name},
        {"authors", options.authors},
        {"licenseUrl", "https://vrm.dev/licenses/1.0/"},
        {"avatarPermission", word(licence.users, {"onlyAuthor", "onlySeparatelyLicensedPerson", "everyone"})},
        {"commercialUsage", word(licence.commerce, {"personalNonProfit", "personalProfit", "corporation"})},
        {"modification",
         word(licence.modification, {"prohibited", "allowModification", "allowModificationRedistribution"})},
        {"creditNotation", licence.needs_credit ? "required" : "unnecessary"},
        {"allowRedistribution", licence.allows_redistribution},
        {"allowExcessivelyViolentUsage", licence.allows_violence},
        {"allowExcessivelySexualUsage", licence.allows_sex},
        {"allowPoliticalOrReligiousUsage", licence.allows_politics},
        {"allowAntisocialOrHateUsage", licence.allows_hate}};
    if (const Json own = member(member(parse_kept(asset.kept), "asset"), "copyright"); own.is_string())
        meta["copyrightInformation"] = own;
    for (const auto& [key, text] : {std::pair("copyrightInformation", options.copyright),
                                    {"contactInformation", options.contact},
                                    {"otherLicenseUrl", licence.other_url}})
        if (!text.empty()) meta[key] = text;
    return meta;
}

FoundHumanoid required_humanoid(const Asset& asset, const VrmOptions& options) {
    FoundHumanoid found = find_humanoid(asset, options.bones);
    if (const std::vector<std::string> missing = missing_bones(found.bones); !missing.empty())
        fail("it is no VRM avatar, and to become one it needs a whole body; these humanoid bones were not "
             "found: {}; if it has them, name their joints under VrmOptions::bones",
             joined(missing));
    if (options.authors.empty() || std::ranges::count(options.authors, "") > 0)
        fail(ErrorCode::invalid_options, "it is no VRM avatar yet, and to become one it needs an author");
    return found;
}

/// Expressions cannot turn joints, so what joints do under jawOpen goes into the shape.
bool bake_jaw_joints(Asset& asset, const Face& face, const FaceHints& hints) {
    if (!face.anatomy ||
        (!is_jaw_on_joint(*face.anatomy, face.shapes) && face.anatomy->teeth_joint == none &&
         face.anatomy->tongue_joint == none) ||
        (face.shapes["jawOpen"].sources.empty() && !is_jaw_on_joint(*face.anatomy, face.shapes)))
        return false;
    Asset still = asset;
    still.clips.clear();
    const Animated opened =
        animate(std::move(still), {{"open", {0, 1}, {{"jawOpen", {0, 1}}}}}, {.hints = hints});
    if (opened.clips[0].joints.empty()) return false;
    Pose pose = pose_at(opened.asset, opened.asset.clips[0], 1);
    pose.weights = neutral_pose(asset).weights;
    const Shape swing = bones::deltas_between(
        face.rig.positions, posed_positions(opened.asset, face.rig, pose, Skinning::linear));
    add_world_deltas(asset, face.rig, "jawOpen", swing, face.shapes["jawOpen"].sources);
    return true;
}

/// The joints that are seen to turn the eyeballs, whatever they are called.
void settle_eye_bones(const Asset& asset, const Face& face, const VrmOptions& options, Humanoid& humanoid) {
    const JointTree tree(asset);
    for (std::size_t eye = 0; eye < 2; ++eye) {
        const std::string bone = eye == 0 ? "leftEye" : "rightEye";
        if (options.bones.contains(bone)) continue;
        const int joint = face.anatomy ? face.anatomy->eyes[eye].joint : none;
        const auto is_joint = [&](const auto& entry) { return entry.second == joint; };
        if (joint != none && is_skin_joint(asset, joint) && std::ranges::none_of(humanoid, is_joint))
            humanoid[bone] = joint;
        if (humanoid.contains(bone) && tree.carried_weight[humanoid[bone]] == 0) humanoid.erase(bone);
    }
}

/// Apps expect the soles at the origin. An avatar that nearly stands there is left where it is.
Mat4 onto_the_floor(const Asset& asset, const Humanoid& humanoid, std::span<const Mat4> world) {
    const auto place = [&](const char* bone) { return column(world[humanoid.at(bone)], 3); };
    Vec3d soles = (place("leftFoot") + place("rightFoot")) / 2;
    const double height = place("head").y - soles.y;
    for (const int node : drawn_nodes(asset))
        for (const VertexSet& set : asset.meshes[asset.nodes[node].mesh].vertex_sets)
            for (const Vec3 point : posed_positions(set, {}, VertexMatrices(asset, world, node, set)))
                soles.y = std::min<double>(soles.y, point.y);
    constexpr double near_floor = 0.02, near_origin = 0.15; // Of the height.
    const bool is_aside = std::hypot(soles.x, soles.z) > near_origin * height;
    return translation_matrix({is_aside ? -soles.x : 0,
                               std::abs(soles.y) > near_floor * height ? -soles.y : 0,
                               is_aside ? -soles.z : 0});
}

/// Returns where a point of the head's old world space now is, in the head's own.
Vec3d stand_in_t_pose(Asset& asset, const Humanoid& humanoid, Vec3d on_head) {
    const int head = humanoid.at("head");
    on_head = transform_point(inverse(world_matrices(asset, neutral_pose(asset))[head]), on_head);
    TPose pose = t_pose(asset, humanoid);
    const Mat4 shift = onto_the_floor(asset, humanoid, pose.world);
    for (Mat4& world : pose.world) world = shift * world;
    set_rest_pose(asset, humanoid_parents(asset, humanoid), pose.world, shift * pose.facing);
    if (!asset.scenes.empty()) give_skins_a_common_root(asset);
    return transform_point(inverse(rigid_part(pose.world[head])) * pose.world[head], on_head);
}

void describe_humanoid(const Asset& asset, const FoundHumanoid& found, std::vector<Note>& notes) {
    std::vector<std::string> guesses;
    guesses.reserve(found.by_shape.size());
    for (const std::string& bone : found.by_shape)
        guesses.push_back(
            fmt::format("{} is \"{}\"", bone, printable(asset.nodes[found.bones.at(bone)].name)));
    if (!guesses.empty())
        notes.push_back({Note::Kind::info, "vrm/bones", "by the skeleton's shape, " + joined(guesses)});
    const double height_m = column(world_matrices(asset, neutral_pose(asset))[found.bones.at("head")], 3).y;
    if (constexpr double shortest_m = 0.2, tallest_m = 4; height_m < shortest_m || height_m > tallest_m)
        notes.push_back(
            {Note::Kind::warning, "vrm/size",
             fmt::format("its head is {:.2f} m above the floor, so its unit may be wrong", height_m)});
}

} // namespace

std::vector<Note> make_vrm(Asset& asset, const VrmOptions& options) {
    if (is_vrm(asset)) return {};
    std::vector<Note> notes;
    if (!shape_poses(asset).empty()) {
        asset = Asset(*bones::as_shapes(asset));
        notes.push_back(
            {Note::Kind::loss, "bones/undone",
             "VRM expressions cannot drive joints, so the shapes on joints are plain shapes again"});
    }
    FoundHumanoid found = required_humanoid(asset, options);
    Humanoid& humanoid = found.bones;
    // An expression is a straight line to its target.
    std::ranges::move(apply_conversion(asset, {.drop_in_betweens = true}), std::back_inserter(notes));
    const Face face = whole_asset_face(asset, options.hints);
    const VisemeRecipe recipe = fitted_recipe(face.rig, face.anatomy, face.shapes);
    settle_eye_bones(asset, face, options, humanoid);
    if (bake_jaw_joints(asset, face, options.hints))
        notes.push_back(
            {Note::Kind::info, "vrm/jaw", "what joints did under jawOpen is now part of that shape"});
    const bool has_eye_bones = humanoid.contains("leftEye") && humanoid.contains("rightEye");
    const JointTree tree(asset);
    const Vec3d eyes = stand_in_t_pose(
        asset, humanoid,
        face.anatomy    ? to_double(face.anatomy->frame.origin)
        : has_eye_bones ? (tree.places[humanoid["leftEye"]] + tree.places[humanoid["rightEye"]]) / 2
                        : tree.places[humanoid["head"]]);

    Json root = parse_kept(asset.kept);
    Json& vrm = root["extensions"]["VRMC_vrm"] = {{"specVersion", "1.0"}, {"meta", vrm_meta(asset, options)}};
    for (const auto& [bone, node] : humanoid) vrm["humanoid"]["humanBones"][bone] = {{"node", node}};
    for (const double value : {eyes.x, eyes.y, eyes.z})
        vrm["lookAt"]["offsetFromHeadBone"].push_back(short_number(static_cast<float>(value)));
    vrm["lookAt"]["type"] = "expression";
    asset.kept = dump_kept(root);
    declare_extension(asset, "VRMC_vrm", ExtensionUse::used);

    const FaceShapes shapes = face_shapes(asset, flatten(asset), options.hints.aliases);
    std::vector<std::string> names;
    for (const FaceShape& shape : shapes.all)
        if (!shape.sources.empty()) names.push_back(shape.name());
    bind_shapes(asset, shapes, names);
    const std::vector<std::string> presets = bind_presets(asset, shapes, recipe);
    const bool looks_by_bones =
        has_eye_bones && !(face.anatomy && do_shapes_turn(face.shapes, *face.anatomy, 0));
    set_look_at(asset, looks_by_bones);
    describe_humanoid(asset, found, notes);
    const auto perfect_sync = std::ranges::count_if(
        arkit_shapes(), [&](const StandardShape& shape) { return !shapes[shape].sources.empty(); });
    notes.push_back(
        {presets.empty() ? Note::Kind::warning : Note::Kind::info, "vrm/made",
         fmt::format("the VRM has {}, {} and {} of the 52 Perfect Sync expressions{}",
                     counted(humanoid.size(), "humanoid bone"), counted(presets.size(), "preset"),
                     perfect_sync, presets.empty() ? "; retarget gives its face the shapes" : "")});
    return notes;
}

} // namespace morphkit
