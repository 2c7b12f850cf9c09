#include "model/names/profiles.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"

namespace morphkit {
namespace {

const UserProfiles built_in{
    {"arkit52", {"*", "!viseme_*"}},
    {"arkit51", {"arkit52", "!tongueOut"}},
    {"speech", {"jaw*", "mouth*", "tongueOut", "cheekPuff"}},
    {"visemes", {"viseme_*"}},
    {"perfect-sync", {"arkit52"}},
};

/// VRChat's limits for each performance rank, from its creator documentation of June 2026. "vrchat" asks for
/// Good, as that does.
struct VrchatRank {
    std::string_view profile;
    std::uint64_t triangles, texture_mb, skinned_meshes, rigid_meshes, material_slots, bones;
};
const std::vector<std::string> vrchat_shapes{"visemes"};
constexpr VrchatRank vrchat_ranks[] = {
    {"vrchat-excellent", 32'000, 40, 1, 4, 4, 75},       {"vrchat", 70'000, 75, 2, 8, 8, 150},
    {"vrchat-medium", 70'000, 110, 8, 16, 16, 256},      {"vrchat-poor", 70'000, 150, 16, 24, 32, 400},
    {"vrchat-mobile-excellent", 7'500, 10, 1, 1, 1, 75}, {"vrchat-mobile", 10'000, 18, 1, 1, 1, 90},
    {"vrchat-mobile-medium", 15'000, 25, 2, 2, 2, 150},  {"vrchat-mobile-poor", 20'000, 40, 2, 2, 4, 150}};

struct Expansion {
    const UserProfiles& profiles;
    std::vector<std::string> open; ///< The profiles that are being expanded.
    bool needs_vrm_expressions = false;
    const VrchatRank* rank = nullptr;

    std::set<std::string> of(const std::string& entry) {
        std::set<std::string> names;
        const auto profile = profiles.find(entry);
        if (profile == profiles.end()) {
            for (const StandardShape& shape : standard_shapes())
                if (matches_glob(shape.name, entry)) names.emplace(shape.name);
            if (names.empty() && entry.find_first_of("*?") != std::string::npos)
                fail("profile \"{}\": no standard shape matches \"{}\"", open.back(), entry);
            return names.empty() ? std::set{entry} : names;
        }
        if (std::ranges::find(open, entry) != open.end()) fail("the profile \"{}\" includes itself", entry);
        open.push_back(entry);
        needs_vrm_expressions = needs_vrm_expressions || entry == "perfect-sync";
        for (const VrchatRank& each : vrchat_ranks)
            if (each.profile == entry && profile->second == vrchat_shapes) rank = &each;
        for (const std::string& item : profile->second) {
            if (!item.starts_with('!'))
                names.merge(of(item));
            else
                for (const std::string& name : of(item.substr(1))) names.erase(name);
        }
        open.pop_back();
        return names;
    }
};

} // namespace

Profile find_profile(const std::string& name, const UserProfiles& users) {
    UserProfiles all = built_in;
    for (const auto& entry : users)
        if (!all.insert(entry).second)
            fail("the profile \"{}\" is built in; give yours another name", entry.first);
    // A profile of the user's that has such a name keeps it.
    for (const VrchatRank& rank : vrchat_ranks) all.emplace(rank.profile, vrchat_shapes);
    if (!all.contains(name)) {
        std::vector<std::string> known;
        for (const auto& entry : all) known.push_back(entry.first);
        fail("the profile \"{}\" is unknown; the nearest is \"{}\"", name, nearest_match(name, known));
    }
    Expansion expansion{all};
    std::set<std::string> names = expansion.of(name);
    Profile profile{.needs_vrm_expressions = expansion.needs_vrm_expressions};
    for (const StandardShape& shape : standard_shapes())
        if (names.erase(std::string(shape.name)) > 0) profile.shapes.push_back(&shape);
    if (const VrchatRank* rank = expansion.rank) {
        profile.needs_blink = true;
        profile.budgets = {.triangles = rank->triangles,
                           .draw_calls = rank->material_slots,
                           .joints = rank->bones,
                           .skinned_meshes = rank->skinned_meshes,
                           .rigid_meshes = rank->rigid_meshes,
                           .compressed_texture_bytes = rank->texture_mb << 20U};
    }
    profile.own_names.assign(names.begin(), names.end());
    return profile;
}

const StandardShape& require_standard(const std::string& name) {
    if (const StandardShape* shape = find_standard(name)) return *shape;
    std::vector<std::string> known;
    for (const StandardShape& shape : standard_shapes()) known.emplace_back(shape.name);
    fail("\"{}\" is no standard shape; the nearest is \"{}\"", name, nearest_match(name, known));
}

void check_aliases(const Aliases& aliases) {
    for (const auto& [delivered, meant] : aliases)
        if (!match_name(meant).is_known()) require_standard(meant);
}

std::string spelt_as(const StandardShape& shape, Convention convention) {
    std::string name(shape.name);
    if (convention == Convention::unreal) name[0] = static_cast<char>(std::toupper(name[0]));
    if (convention != Convention::apple_raw || side_of(shape) == Side::centre || is_sideways(shape))
        return name;
    const std::size_t side = name.find_last_of("LR");
    return name.substr(0, side) + "_" + name[side];
}

} // namespace morphkit
