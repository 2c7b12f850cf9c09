#include "ops/diff/other_changes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "io/materials/texture_uses.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {
namespace {

using Kind = OtherChange::Kind;

/// Calls `visit(key, before, after)` for each key of either map, with null for a side that lacks it.
template <typename Value, typename Visit>
void for_each_pair(const std::map<std::string, Value>& before, const std::map<std::string, Value>& after,
                   Visit visit) {
    for (const auto& [key, value] : before)
        visit(key, &value, after.contains(key) ? &after.at(key) : nullptr);
    for (const auto& [key, value] : after)
        if (!before.contains(key)) visit(key, static_cast<const Value*>(nullptr), &value);
}

struct MaterialFacts {
    std::map<std::string, Json> properties;     ///< By JSON pointer, less those at their defaults.
    std::map<std::string, const Bytes*> images; ///< By slot.
};

bool is_default_property(const std::string& key, const Json& value) {
    if (value.is_null() || key.ends_with("/index") || key.starts_with("/extras")) return true;
    if (key.find("/baseColorFactor") != std::string::npos || key.ends_with("/metallicFactor") ||
        key.ends_with("/roughnessFactor") || key.ends_with("Texture/scale") ||
        key.ends_with("Texture/strength"))
        return value == 1;
    if (key.starts_with("/emissiveFactor") || key.ends_with("/texCoord")) return value == 0;
    return (key == "/alphaMode" && value == "OPAQUE") || (key == "/doubleSided" && value == false) ||
           (key == "/alphaCutoff" && value == 0.5);
}

std::map<std::string, MaterialFacts> material_facts(const Asset& asset) {
    std::map<std::string, MaterialFacts> facts;
    const std::vector<TextureUse> uses = texture_uses(asset);
    for (int m = 0; m < std::ssize(asset.materials); ++m) {
        std::string name = asset.materials[m].name;
        if (name.empty() || facts.contains(name)) name += fmt::format("#{}", m);
        MaterialFacts& material = facts[name];
        const Json flat = parse_kept(asset.materials[m].kept).flatten();
        for (const auto& item : flat.items())
            if (!is_default_property(item.key(), item.value()))
                material.properties[item.key()] = item.value();
        for (const TextureUse& use : uses)
            if (use.material == m)
                material.images.try_emplace(use.slot.substr(use.slot.rfind('/') + 1),
                                            &asset.images[use.image].bytes);
    }
    return facts;
}

std::string property_changes(const MaterialFacts& before, const MaterialFacts& after) {
    constexpr double rounding = 1e-3;
    std::vector<std::string> changes;
    for_each_pair(before.properties, after.properties,
                  [&](std::string key, const Json* old, const Json* now) {
                      if (old != nullptr && now != nullptr &&
                          (*old == *now || (old->is_number() && now->is_number() &&
                                            std::abs(old->get<double>() - now->get<double>()) < rounding)))
                          return;
                      const auto text = [](const Json* value) {
                          return value == nullptr     ? "the default"
                                 : value->is_number() ? plain_number(value->get<double>())
                                                      : dump_json(*value);
                      };
                      key.erase(0, key.starts_with("/pbrMetallicRoughness/") ? key.find('/', 1) + 1 : 1);
                      changes.push_back(fmt::format("{} {} became {}", key, text(old), text(now)));
                  });
    return joined(changes, "; ");
}

/// Empty if the texels are the same.
std::string image_change(const Bytes& old_file, const Bytes& new_file) {
    if (old_file == new_file) return {};
    if (old_file.empty() || new_file.empty())
        return new_file.empty() ? "its file is missing" : "its file is no longer missing";
    Bitmap old, now;
    try {
        old = decode_image(old_file);
        now = decode_image(new_file);
    } catch (const Error&) {
        return "changed, in a format that cannot be compared";
    }
    const bool is_resized = old.width != now.width || old.height != now.height;
    const std::string sizes =
        is_resized ? fmt::format("{}x{} became {}x{}; ", old.width, old.height, now.width, now.height) : "";
    if (is_resized) now = resized(now, old.width, old.height);
    double squares = 0;
    for (std::size_t at = 0; at < old.rgba.size(); ++at)
        squares += (old.rgba[at] - now.rgba[at]) * (old.rgba[at] - now.rgba[at]);
    if (squares == 0) return is_resized ? sizes + "alike" : "";
    // Over three channels, since alpha is seldom there to differ.
    return fmt::format("{}{:.1f} dB over all texels", sizes,
                       10 * std::log10(255.0 * 255 * 0.75 * double(old.rgba.size()) / squares));
}

/// What a clip drives, by the names that both rigs know.
struct ClipState {
    std::map<std::string, float> weights;
    std::map<std::string, Transform> nodes;
};

class ClipPlayer {
public:
    ClipPlayer(const Asset& asset, const Clip& clip, const Aliases& aliases) : asset_(asset), clip_(clip) {
        for (const Mesh& mesh : asset.meshes) meanings_.push_back(match_targets(mesh, aliases));
    }

    ClipState at(double seconds) const {
        const Pose pose = pose_at(asset_, clip_, seconds);
        ClipState state;
        for (std::size_t n = 0; n < asset_.nodes.size(); ++n) {
            const Node& node = asset_.nodes[n];
            if (node.mesh == none && !node.name.empty()) state.nodes[node.name] = pose.transforms[n];
            for (std::size_t t = 0; node.mesh != none && t < pose.weights[n].size(); ++t) {
                const NameMatch& meaning = meanings_[node.mesh][t];
                float& weight = state.weights[meaning.is_known() ? std::string(meaning.shape->name)
                                                                 : asset_.meshes[node.mesh].targets[t].name];
                if (std::abs(pose.weights[n][t]) > std::abs(weight)) weight = pose.weights[n][t];
            }
        }
        return state;
    }

private:
    const Asset& asset_;
    const Clip& clip_;
    std::vector<std::vector<NameMatch>> meanings_;
};

std::vector<float> moments_of(const Clip& a, const Clip& b) {
    constexpr std::size_t most_moments = 20'000;
    std::set<float> keys;
    for (const Clip* clip : {&a, &b})
        for (const Channel& channel : clip->channels) keys.insert(channel.times.begin(), channel.times.end());
    std::vector<float> moments;
    std::size_t at = 0;
    for (const float key : keys)
        if (at++ % (1 + keys.size() / most_moments) == 0) moments.push_back(key);
    return moments;
}

std::string clip_change(const Asset& before, const Clip& old, const Asset& after, const Clip& now,
                        const Aliases& aliases) {
    struct Worst {
        double least; ///< Below this it is rounding.
        std::string_view unit;
        double size = 0, seconds = 0;
        std::string name;
    } weight{0.002, ""}, shift{0.02, " mm"}, turn{0.05, " degrees"};
    const ClipPlayer old_player(before, old, aliases), new_player(after, now, aliases);
    for (const float seconds : moments_of(old, now)) {
        const ClipState was = old_player.at(seconds), is = new_player.at(seconds);
        const auto offer = [&](Worst& worst, double size, const std::string& name) {
            if (size > worst.size) worst = {worst.least, worst.unit, size, seconds, name};
        };
        for (const auto& [name, value] : was.weights)
            if (is.weights.contains(name)) offer(weight, std::abs(is.weights.at(name) - value), name);
        for (const auto& [name, transform] : was.nodes) {
            if (!is.nodes.contains(name)) continue;
            const Transform& other = is.nodes.at(name);
            offer(shift, mm_per_metre * length(other.translation - transform.translation), name);
            const Mat4 a = rotation_matrix(transform.rotation), b = rotation_matrix(other.rotation);
            offer(turn,
                  std::max(angle_deg(column(a, 0), column(b, 0)), angle_deg(column(a, 1), column(b, 1))),
                  name);
        }
    }
    std::vector<std::string> changes;
    if (std::abs(duration(old) - duration(now)) > 1e-3)
        changes.push_back(fmt::format("{:.2f} s became {:.2f} s", duration(old), duration(now)));
    for (const Worst* worst : {&weight, &shift, &turn})
        if (worst->size > worst->least)
            changes.push_back(fmt::format("{} is {}{} off at {:.2f} s", worst->name,
                                          plain_number(worst->size), worst->unit, worst->seconds));
    return joined(changes, "; ");
}

} // namespace

std::vector<OtherChange> other_changes(const Asset& before, const Asset& after, const FaceHints& hints) {
    std::vector<OtherChange> changes;
    const auto add = [&](Kind kind, const std::string& name, const std::string& what) {
        if (!what.empty()) changes.push_back({kind, name, what});
    };
    for_each_pair(material_facts(before), material_facts(after),
                  [&](const std::string& name, const MaterialFacts* old, const MaterialFacts* now) {
                      if (old == nullptr || now == nullptr)
                          return add(Kind::material, name, old == nullptr ? "added" : "removed");
                      add(Kind::material, name, property_changes(*old, *now));
                      for_each_pair(
                          old->images, now->images,
                          [&](const std::string& slot, const Bytes* const* was, const Bytes* const* is) {
                              add(Kind::texture, fmt::format("{} {}", name, slot),
                                  was == nullptr  ? "added"
                                  : is == nullptr ? "removed"
                                                  : image_change(**was, **is));
                          });
                  });
    for (const Clip& clip : before.clips)
        if (const auto twin = std::ranges::find(after.clips, clip.name, &Clip::name);
            twin != after.clips.end())
            add(Kind::clip, clip.name, clip_change(before, clip, after, *twin, hints.aliases));
    return changes;
}

} // namespace morphkit
