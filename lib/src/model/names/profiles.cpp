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

struct Expansion {
    const UserProfiles& profiles;
    std::vector<std::string> open; ///< The profiles that are being expanded.
    bool needs_vrm_expressions = false;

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
