// Names come first. The skeleton's shape stands in for those that say nothing, and orders the spine.
#include <algorithm>
#include <functional>
#include <set>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "model/skeleton/humanoid.hpp"
#include "model/skeleton/joint_names.hpp"
#include "model/skeleton/joint_tree.hpp"

namespace morphkit {
namespace {

using BoneWords = std::pair<std::string, std::vector<std::string>>;

/// The surest words first. "leg" is a thigh unless another joint is, so the order of the rows counts too.
const std::vector<BoneWords> limb_words{
    {"UpperLeg", {"upperleg", "upleg", "thigh", "thighbend", "legupper", "leg", "hip"}},
    {"LowerLeg", {"lowerleg", "calf", "shin", "leglower", "leg", "knee"}},
    {"Foot", {"foot", "ankle"}},
    {"Toes", {"toes", "toe", "ball"}},
    {"UpperArm", {"upperarm", "uparm", "armupper", "arm", "shldrbend", "shldr", "shoulder"}},
    {"Shoulder", {"clavicle", "collar", "shoulder"}},
    {"LowerArm", {"lowerarm", "forearm", "forearmbend", "armlower", "elbow"}},
    {"Hand", {"hand", "wrist"}},
    {"Eye", {"eye", "faceeye", "eyeball"}}};

/// In the order of Biped's numbers.
const std::vector<BoneWords> finger_words{{"Thumb", {"thumb"}},
                                          {"Index", {"index"}},
                                          {"Middle", {"middle", "mid"}},
                                          {"Ring", {"ring"}},
                                          {"Little", {"little", "pinky", "pinkie"}}};

const std::array<std::string, 2> body_sides{"left", "right"};

bool names_finger(const JointName& name, std::size_t finger) {
    if (name.words == "finger") return name.digits.starts_with(static_cast<char>('0' + finger));
    for (const std::string& word : finger_words[finger].second)
        for (const char* before : {"", "hand", "f", "finger"})
            for (const char* after :
                 {"", "finger", "proximal", "intermediate", "distal", finger == 0 ? "metacarpal" : ""})
                if (name.words == before + word + after) return true;
    return false;
}

class HumanoidSearch {
public:
    explicit HumanoidSearch(const Asset& asset) : asset_(asset), tree_(asset), names_(joint_names(asset)) {
        std::ranges::copy_if(tree_.order, std::back_inserter(joints_), [&](int node) {
            return asset.nodes[node].mesh == none || !asset.nodes[node].children.empty();
        });
    }

    void give(const std::string& bone, const std::string& node_name) {
        std::vector<std::string> known;
        for (const HumanBone& each : human_bones()) known.push_back(each.name);
        if (find_human_bone(bone) == nullptr)
            fail(ErrorCode::invalid_options, "\"{}\" is no humanoid bone; the nearest is \"{}\"",
                 printable(bone), nearest_match(bone, known));
        settled_.insert(bone);
        if (node_name.empty()) return;
        known.clear();
        for (const int joint : joints_) known.push_back(asset_.nodes[joint].name);
        const auto named = std::ranges::find(known, node_name);
        if (named == known.end())
            fail(ErrorCode::invalid_options, "{}: no joint is called \"{}\"; the nearest is \"{}\"", bone,
                 printable(node_name), printable(nearest_match(node_name, known)));
        const int node = joints_[named - known.begin()];
        if (!taken_.insert(node).second)
            fail(ErrorCode::invalid_options, "the joint \"{}\" is given for two bones", printable(node_name));
        found_.bones[bone] = node;
    }

    FoundHumanoid run() {
        for (const std::string& side : body_sides)
            for (const auto& [bone, words] : limb_words) set(side + bone, named(side, words));
        set("head", named("", {"head"}));
        find_limbs_by_shape();
        find_head_by_shape();
        find_trunk();
        for (const std::string& side : body_sides) find_fingers(side);
        return found_;
    }

private:
    int at(const std::string& bone) const { return node_of(found_.bones, bone); }
    double distance(int a, int b) const { return length(tree_.places[a] - tree_.places[b]); }
    Vec3d between(const std::string& pair) const {
        return (tree_.places[at("left" + pair)] + tree_.places[at("right" + pair)]) / 2;
    }
    bool has_pair(const std::string& pair) const {
        return at("left" + pair) != none && at("right" + pair) != none;
    }

    void set(const std::string& bone, int node, bool is_by_shape = false) {
        if (node == none || settled_.contains(bone) || !taken_.insert(node).second) return;
        settled_.insert(bone);
        found_.bones[bone] = node;
        if (is_by_shape && find_human_bone(bone)->is_required) found_.by_shape.push_back(bone);
    }

    /// Control rigs repeat the names on joints that move no vertex, so those come last.
    int named(const std::string& side, const std::vector<std::string>& choices) const {
        for (const bool must_carry : {true, false})
            for (const std::string& words : choices)
                for (const int joint : joints_)
                    if (names_[joint].side == side && names_[joint].words == words &&
                        !taken_.contains(joint) && (!must_carry || tree_.carried_weight[joint] > 0))
                        return joint;
        return none;
    }

    /// Of the joints that move vertices and pass the test, the one with the highest score; of equals, the
    /// deepest.
    int best(const std::function<double(int)>& score, const std::function<bool(int)>& passes) const {
        int winner = none;
        for (const int joint : joints_)
            if (tree_.own_weight[joint] > 0 && passes(joint) &&
                (winner == none || score(joint) >= score(winner)))
                winner = joint;
        return winner;
    }

    /// The three joints of a limb, at its two long bones, after the one above and before the one below.
    std::vector<int> limb_to(int tip, int fork) const {
        std::vector<int> path = tree_.path_to(tip);
        if (fork == none || fork == tip) return {};
        path.erase(path.begin(), std::ranges::find(path, fork) + 1);
        std::vector<int> limb;
        double longest = 0;
        for (std::size_t i = 0; i + 2 < path.size(); ++i) {
            const double shorter =
                std::min(distance(path[i], path[i + 1]), distance(path[i + 1], path[i + 2]));
            if (shorter <= longest) continue;
            longest = shorter;
            limb = {i > 0 ? path[i - 1] : none, path[i], path[i + 1], path[i + 2],
                    i + 3 < path.size() ? path[i + 3] : none};
        }
        return limb;
    }

    /// Takes the figure to stand upright and face along Z.
    void find_limbs_by_shape() {
        const auto any = [](int) { return true; };
        const auto x = [&](int joint) { return tree_.places[joint].x; };
        const auto depth = [&](int joint) { return -tree_.places[joint].y; };
        const int top = best([&](int joint) { return -depth(joint); }, any), bottom = best(depth, any);
        if (top == none) return;
        const double middle = (x(best(x, any)) + x(best([&](int joint) { return -x(joint); }, any))) / 2,
                     height = depth(bottom) - depth(top);
        std::array<int, 2> foot_tips{}, hand_tips{};
        for (const int s : {0, 1}) {
            const auto outward = [&](int joint) { return (s == 0 ? 1 : -1) * (x(joint) - middle); };
            foot_tips[s] = best(depth, [&](int joint) { return outward(joint) > height / 100; });
            hand_tips[s] =
                best(outward, [&](int joint) { return depth(bottom) - depth(joint) > height / 4; });
            if (foot_tips[s] == none || hand_tips[s] == none) return;
        }
        std::array<std::vector<int>, 2> legs, arms;
        for (const int s : {0, 1}) {
            legs[s] = limb_to(foot_tips[s], tree_.fork_of(foot_tips[0], foot_tips[1]));
            arms[s] = limb_to(hand_tips[s], tree_.fork_of(hand_tips[0], hand_tips[1]));
            if (legs[s].empty() || arms[s].empty()) return;
        }
        // The bones of a face, or of an animal on four legs, can fork in the same way.
        const Vec3d trunk = tree_.places[arms[0][1]] + tree_.places[arms[1][1]] - tree_.places[legs[0][1]] -
                            tree_.places[legs[1][1]];
        const auto reach = [&](const std::vector<int>& limb) { return distance(limb[1], limb[3]); };
        if (trunk.y <= 0.7 * length(trunk) ||
            std::min({reach(legs[0]), reach(legs[1]), reach(arms[0]), reach(arms[1])}) < height / 10)
            return;
        const bool faces_back = at("leftHand") != none ? x(at("leftHand")) < middle
                                                       : legs[0][4] != none && tree_.places[legs[0][4]].z <
                                                                                   tree_.places[legs[0][3]].z;
        for (const int s : {0, 1}) {
            const std::string& side = body_sides[faces_back ? 1 - s : s];
            const std::array<const char*, 4> of_leg{"UpperLeg", "LowerLeg", "Foot", "Toes"},
                of_arm{"Shoulder", "UpperArm", "LowerArm", "Hand"};
            const bool has_leg = at(side + "Foot") != none, has_arm = at(side + "Hand") != none;
            for (std::size_t k = 0; k < of_leg.size(); ++k) {
                if (!has_leg || k < 3) set(side + of_leg[k], legs[s][k + 1], true);
                if (!has_arm || k > 0) set(side + of_arm[k], arms[s][k], true);
            }
        }
    }

    void find_head_by_shape() {
        if (!has_pair("UpperArm")) return;
        const auto is_over_shoulders = [&](int joint) {
            const Vec3d offset = tree_.places[joint] - between("UpperArm");
            return !taken_.contains(joint) && offset.y > 0 &&
                   std::abs(offset.x) < distance(at("leftUpperArm"), at("rightUpperArm")) / 8;
        };
        // Rigify's head is the last joint of its spine.
        set("head",
            best([&](int joint) { return tree_.places[joint].y; },
                 [&](int joint) { return names_[joint].words == "spine" && is_over_shoulders(joint); }));
        set("head", best([&](int joint) { return tree_.own_weight[joint]; }, is_over_shoulders), true);
    }

    void find_trunk() {
        if (at("head") == none) return;
        std::vector<int> chain = tree_.path_to(at("head"));
        chain.pop_back();
        const auto first_called = [&](const std::string& words) {
            const auto found = std::ranges::find_if(
                chain, [&](int joint) { return names_[joint].words.starts_with(words); });
            return found == chain.end() ? none : *found;
        };
        for (const char* words : {"pelvis", "hip"}) set("hips", first_called(words));
        if (has_pair("UpperLeg") && !chain.empty())
            set("hips",
                *std::ranges::min_element(
                    chain, {}, [&](int joint) { return length(tree_.places[joint] - between("UpperLeg")); }),
                true);
        set("neck", first_called("neck"));
        const auto hips = std::ranges::find(chain, at("hips"));
        if (hips == chain.end()) return;
        chain.erase(chain.begin(), hips + 1);
        for (std::size_t i = 1; i < chain.size() && has_pair("UpperArm"); ++i)
            if (tree_.places[chain[i]].y > between("UpperArm").y) set("neck", chain[i]);
        chain.erase(std::ranges::find(chain, at("neck")), chain.end());
        if (chain.empty()) return;
        set("spine", chain.front());
        set("chest", chain[chain.size() / 2]);
        if (at("chest") != none) set("upperChest", chain.back());
    }

    void find_fingers(const std::string& side) {
        const int hand = at(side + "Hand"), elbow = at(side + "LowerArm");
        for (std::size_t finger = 0; hand != none && elbow != none && finger < finger_words.size();
             ++finger) {
            std::vector<int> chain;
            for (const int joint : joints_)
                if (names_[joint].side == side && names_[joint].words.size() > 2 &&
                    tree_.carried_weight[joint] > 0 && names_finger(names_[joint], finger) &&
                    (chain.empty() || tree_.is_under(joint, chain.back())))
                    chain.push_back(joint);
            const std::array<const char*, 4> parts{"Metacarpal", "Proximal", "Intermediate", "Distal"};
            for (std::size_t k = 0; k < std::min<std::size_t>(chain.size(), 3); ++k)
                set(side + finger_words[finger].first + parts[finger == 0 && k < 2 ? k : k + 1], chain[k]);
        }
    }

    const Asset& asset_;
    JointTree tree_;
    std::vector<JointName> names_;
    std::vector<int> joints_; ///< Parents first.
    FoundHumanoid found_;
    std::set<std::string> settled_;
    std::set<int> taken_;
};

} // namespace

FoundHumanoid find_humanoid(const Asset& asset, const std::map<std::string, std::string>& given) {
    HumanoidSearch search(asset);
    for (const auto& [bone, node] : given) search.give(bone, node);
    return search.run();
}

} // namespace morphkit
