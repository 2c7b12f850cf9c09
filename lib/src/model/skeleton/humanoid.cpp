#include "model/skeleton/humanoid.hpp"

#include <algorithm>

namespace morphkit {

std::span<const HumanBone> human_bones() {
    static const std::vector<HumanBone> bones = [] {
        std::vector<HumanBone> all{{"hips", "", true},      {"spine", "hips", true}, {"chest", "spine"},
                                   {"upperChest", "chest"}, {"neck", "upperChest"},  {"head", "neck", true},
                                   {"jaw", "head"}};
        for (const std::string side : {"left", "right"}) {
            all.insert(all.end(), {{side + "Eye", "head"},
                                   {side + "UpperLeg", "hips", true},
                                   {side + "LowerLeg", side + "UpperLeg", true},
                                   {side + "Foot", side + "LowerLeg", true},
                                   {side + "Toes", side + "Foot"},
                                   {side + "Shoulder", "upperChest"},
                                   {side + "UpperArm", side + "Shoulder", true},
                                   {side + "LowerArm", side + "UpperArm", true},
                                   {side + "Hand", side + "LowerArm", true},
                                   {side + "ThumbMetacarpal", side + "Hand"},
                                   {side + "ThumbProximal", side + "ThumbMetacarpal"},
                                   {side + "ThumbDistal", side + "ThumbProximal"}});
            for (const std::string& finger :
                 {side + "Index", side + "Middle", side + "Ring", side + "Little"})
                all.insert(all.end(), {{finger + "Proximal", side + "Hand"},
                                       {finger + "Intermediate", finger + "Proximal"},
                                       {finger + "Distal", finger + "Intermediate"}});
        }
        return all;
    }();
    return bones;
}

const HumanBone* find_human_bone(std::string_view name) {
    const auto found = std::ranges::find(human_bones(), name, &HumanBone::name);
    return found == human_bones().end() ? nullptr : &*found;
}

int node_of(const Humanoid& humanoid, const std::string& bone) {
    const auto found = humanoid.find(bone);
    return found == humanoid.end() ? none : found->second;
}

std::string bone_above(const Humanoid& humanoid, const std::string& bone) {
    std::string above = find_human_bone(bone)->parent;
    while (!above.empty() && !humanoid.contains(above)) above = find_human_bone(above)->parent;
    return above;
}

std::vector<std::string> missing_bones(const Humanoid& humanoid) {
    std::vector<std::string> missing;
    for (const HumanBone& bone : human_bones())
        if (bone.is_required && !humanoid.contains(bone.name)) missing.push_back(bone.name);
    return missing;
}

} // namespace morphkit
