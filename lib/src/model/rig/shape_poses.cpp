#include "model/rig/shape_poses.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"

namespace morphkit {
namespace {

constexpr const char* mark_key = "morphkitShapePose";
constexpr int mark_version = 1;

/// Null for a clip that has none.
Json mark_of(const Clip& clip) {
    if (clip.kept.find(mark_key) == std::string::npos) return {};
    Json mark = member(member(parse_kept(clip.kept), "extras"), mark_key);
    if (!mark.is_null() && member(mark, "version") != mark_version)
        fail("the clip \"{}\" is a shape pose of a version other than {}", printable(clip.name),
             mark_version);
    return mark;
}

std::string kept_with(Json mark) {
    mark["version"] = mark_version;
    return dump_kept({{"extras", {{mark_key, std::move(mark)}}}});
}

} // namespace

std::vector<ShapePose> shape_poses(const Asset& asset) {
    std::vector<ShapePose> poses;
    for (int c = 0; c < std::ssize(asset.clips); ++c) {
        const Json mark = mark_of(asset.clips[c]);
        if (mark.is_null() || mark.contains("productOf")) continue;
        const auto number = [&](const char* key) {
            return static_cast<float>(number_or(member(mark, key), 0));
        };
        const Json& main = member(mark, "inBetweenOf");
        poses.push_back({asset.clips[c].name, c, number("defaultWeight"),
                         main.is_string() ? main.get<std::string>() : "", number("inBetweenAt")});
    }
    return poses;
}

Mesh poses_as_targets(const Asset& asset) {
    const std::vector<ShapePose> poses = shape_poses(asset);
    Mesh mesh;
    for (const ShapePose& pose : poses) {
        const auto main = std::ranges::find(poses, pose.in_between_of, &ShapePose::name);
        const bool is_in_between = !pose.in_between_of.empty() && main != poses.end();
        mesh.targets.push_back({pose.name, pose.default_weight,
                                is_in_between ? static_cast<int>(main - poses.begin()) : none,
                                pose.in_between_at});
    }
    return mesh;
}

void add_shape_pose(Asset& asset, ShapePose& pose, std::vector<Channel> channels) {
    Json mark = Json::object();
    if (pose.default_weight != 0) mark["defaultWeight"] = short_number(pose.default_weight);
    if (!pose.in_between_of.empty())
        mark.update({{"inBetweenOf", pose.in_between_of}, {"inBetweenAt", short_number(pose.in_between_at)}});
    pose.clip = static_cast<int>(asset.clips.size());
    asset.clips.push_back({pose.name, std::move(channels), kept_with(mark)});
}

void add_product_pose(Asset& asset, const std::string& first, const std::string& second) {
    asset.clips.push_back(
        {first + "*" + second, {}, kept_with({{"productOf", Json::array({first, second})}})});
}

bool is_pose_clip(const Clip& clip) {
    return !mark_of(clip).is_null();
}

std::vector<std::string> factors_of(const Clip& clip) {
    const Json mark = mark_of(clip);
    std::vector<std::string> factors;
    for (const Json& name : member(mark, "productOf")) factors.push_back(name.is_string() ? name : "");
    return factors;
}

void rename_in_mark(Clip& clip, const std::map<std::string, std::string>& new_names) {
    if (!is_pose_clip(clip)) return;
    Json kept = parse_kept(clip.kept);
    Json& mark = kept["extras"][mark_key];
    const auto rename = [&](Json& name) {
        if (name.is_string() && new_names.contains(name)) name = new_names.at(name);
    };
    if (mark.contains("inBetweenOf")) rename(mark["inBetweenOf"]);
    if (mark.contains("productOf"))
        for (Json& factor : mark["productOf"]) rename(factor);
    clip.kept = dump_kept(kept);
}

} // namespace morphkit
