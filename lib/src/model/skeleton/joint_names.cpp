#include "model/skeleton/joint_names.hpp"

#include <cctype>
#include <map>
#include <set>

#include "base/core/text.hpp"

namespace morphkit {
namespace {

/// Less the namespace, split at separators, capitals and digits, in lower case.
std::vector<std::string> tokens_of(std::string_view name) {
    name.remove_prefix(name.find_last_of(":|") + 1);
    const auto is = [&](int (*test)(int), std::size_t i) {
        return i < name.size() && test(static_cast<unsigned char>(name[i])) != 0;
    };
    std::vector<std::string> tokens;
    bool is_in_token = false;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool starts = !is_in_token || is(std::isdigit, i) != is(std::isdigit, i - 1) ||
                            (is(std::isupper, i) && (is(std::islower, i - 1) || is(std::islower, i + 1)));
        is_in_token = !is(std::ispunct, i) && !is(std::isspace, i);
        if (is_in_token) (starts ? tokens.emplace_back() : tokens.back()) += lower_case(name.substr(i, 1));
    }
    return tokens;
}

/// Words that say what kind of node it is, and whatever nearly all of this rig's joints are called.
std::set<std::string> filler_words(const Asset& asset) {
    std::set<std::string> fillers{"mixamorig", "bip", "cc",  "base",  "def",  "deform", "j",
                                  "c",         "adj", "jnt", "joint", "bone", "bind",   "armature"};
    std::set<int> joints;
    for (const Skin& skin : asset.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    std::map<std::string, std::size_t> counts;
    for (const int joint : joints) {
        const std::vector<std::string> tokens = tokens_of(asset.nodes[joint].name);
        for (const std::string& token : std::set(tokens.begin(), tokens.end())) ++counts[token];
    }
    // Two thirds of Mixamo's joints are called "hand".
    constexpr std::size_t fewest = 4;
    for (const auto& [token, count] : counts)
        if (count >= fewest && 10 * count >= 9 * joints.size()) fillers.insert(token);
    return fillers;
}

} // namespace

std::vector<JointName> joint_names(const Asset& asset) {
    const std::set<std::string> fillers = filler_words(asset);
    std::vector<JointName> names;
    for (const Node& node : asset.nodes) {
        JointName& name = names.emplace_back();
        for (const std::string& token : tokens_of(node.name)) {
            if (token == "l" || token == "left" || token == "r" || token == "right")
                name.side = token[0] == 'l' ? "left" : "right";
            else if (std::isdigit(static_cast<unsigned char>(token[0])) != 0)
                name.digits += name.words.empty() ? "" : token;
            else if (!fillers.contains(token))
                name.words += token;
        }
    }
    return names;
}

} // namespace morphkit
