#include "model/names/spelling.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cctype>
#include <map>

#include "base/core/text.hpp"
#include "model/names/families.hpp"

namespace morphkit {
namespace {

using Words = std::vector<std::string>;
using Rewording = std::pair<std::string_view, std::string_view>;

// Leading words that only say which set a shape is in. '#' stands for a number.
constexpr std::array<Rewording, 12> prefixes{{
    {"vrc v", "viseme"},
    {"vrc", ""},
    {"fcl", ""},
    {"ak #", ""},
    {"a #", ""},
    {"facs bs", ""},
    {"facs jnt", ""},
    {"facs ctrl", ""},
    {"ar kit", ""},
    {"arkit", ""},
    {"aa vi #", "viseme"},
    {"v", "viseme"},
}};

constexpr std::array<std::string_view, 14> part_words{"head",   "face",    "teeth",   "tooth",     "gums",
                                                      "tongue", "lashes",  "eyelash", "eyelashes", "eyebrows",
                                                      "beard",  "eyeball", "lower",   "upper"};
constexpr std::array<std::string_view, 6> piece_words{"left", "right", "up", "down", "upper", "lower"};

// Short forms at the end of a name, for halves and quarters.
constexpr std::array<Rewording, 10> endings{{{"t", "upper"},
                                             {"b", "lower"},
                                             {"ul", "upper left"},
                                             {"ur", "upper right"},
                                             {"dl", "lower left"},
                                             {"dr", "lower right"},
                                             {"lt", "upper left"},
                                             {"rt", "upper right"},
                                             {"lb", "lower left"},
                                             {"rb", "lower right"}}};

bool is_among(std::string_view word, std::span<const std::string_view> list) {
    return std::ranges::find(list, word) != list.end();
}

/// Less deformer and namespace prefixes, split at separators, capitals and digits, in lower case.
Words words_of(std::string_view name) {
    // Blender's "name.L" has a side after its dot, not a prefix before it.
    const bool has_dotted_side = matches_glob(name, "*.l") || matches_glob(name, "*.r");
    name.remove_prefix(name.substr(0, name.size() - (has_dotted_side ? 2 : 0)).find_last_of(".:|/") + 1);
    // Daz and Unreal put the mesh's name first.
    if (const std::size_t mark = name.find("__"); mark != std::string_view::npos)
        name.remove_prefix(mark + 2);
    const auto is = [&](int (*test)(int), std::size_t i) {
        return i < name.size() && test(static_cast<unsigned char>(name[i])) != 0;
    };
    Words words;
    bool is_in_word = false;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool is_separator = is(std::ispunct, i) || is(std::isspace, i);
        const bool starts_word =
            !is_in_word || is(std::isdigit, i) != is(std::isdigit, i - 1) ||
            (is(std::isupper, i) && (is(std::islower, i - 1) || is(std::islower, i + 1)));
        is_in_word = !is_separator;
        if (is_separator) continue;
        if (starts_word) words.emplace_back();
        words.back() += lower_case(name.substr(i, 1));
    }
    for (std::string& word : words) word = word == "l" ? "left" : word == "r" ? "right" : word;
    for (const auto& [ending, meaning] : endings) {
        if (words.size() < 2 || words.back() != ending) continue;
        words.pop_back();
        for (const std::string_view word : split(meaning, ' ')) words.emplace_back(word);
    }
    return words;
}

Words without_set_marks(Words words) {
    // Older VRoid files put the mesh's name before "Fcl".
    if (const auto mark = std::ranges::find(words, "fcl"); mark != words.end())
        words.erase(words.begin(), mark);
    // Daz marks the subdivision level that a shape was sculpted at.
    if (words.size() > 2 && words[words.size() - 2] == "div") words.resize(words.size() - 2);
    for (const auto& [pattern, replacement] : prefixes) {
        const std::vector<std::string_view> wanted = split(pattern, ' ');
        const auto fits = [](std::string_view want, const std::string& word) {
            return want == "#" ? std::isdigit(static_cast<unsigned char>(word[0])) != 0 : want == word;
        };
        if (words.size() <= wanted.size() || !std::equal(wanted.begin(), wanted.end(), words.begin(), fits))
            continue;
        words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(wanted.size()));
        if (!replacement.empty()) words.emplace(words.begin(), replacement);
        break;
    }
    return words;
}

/// Each standard shape, by its words run together.
const std::map<std::string, NameMatch>& vocabulary() {
    static const std::map<std::string, NameMatch> table = [] {
        std::map<std::string, NameMatch> keys;
        for (const StandardShape& shape : standard_shapes())
            keys[joined(words_of(shape.name), "")] = {&shape, Spelling::respelt};
        for (const auto& [theirs, ours, is_piece] : synonyms())
            for (const std::string side : {"", "left", "right"})
                if (const auto found = keys.find(std::string(ours) + side); found != keys.end())
                    keys[std::string(theirs) + side] = {found->second.shape,
                                                        is_piece ? Spelling::piece : Spelling::synonym};
        return keys;
    }();
    return table;
}

NameMatch look_up(std::span<const std::string> words) {
    const auto found = vocabulary().find(joined(words, ""));
    return found == vocabulary().end() ? NameMatch{} : found->second;
}

/// Lids, and lips that slide, may come as an upper and a lower half.
NameMatch match_layer(std::span<const std::string> words) {
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (words[at] != "upper" && words[at] != "lower") continue;
        Words rest(words.begin(), words.end());
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(at));
        const StandardShape* whole = look_up(rest).shape;
        if (whole != nullptr && (whole->name.starts_with("eyeBlink") || whole->name == "mouthLeft" ||
                                 whole->name == "mouthRight"))
            return {whole, Spelling::piece};
    }
    return {};
}

NameMatch match_piece(std::span<const std::string> words) {
    if (const NameMatch layer = match_layer(words); layer.is_known()) return layer;
    // Only these are delivered in pieces; jawOpen_L, say, would be something else.
    constexpr std::array<std::string_view, 9> divisible{
        "browInnerUp",    "cheekPuff",      "mouthClose",      "mouthFunnel",    "mouthPucker",
        "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper"};
    for (int cuts = 0; cuts < 2 && !words.empty() && is_among(words.back(), piece_words); ++cuts) {
        words = words.first(words.size() - 1);
        const StandardShape* whole = look_up(words).shape;
        if (whole != nullptr && is_among(whole->name, divisible)) return {whole, Spelling::piece};
    }
    return {};
}

NameMatch match_part(std::span<const std::string> words) {
    for (std::size_t cut = 1; cut < words.size() && is_among(words[cut - 1], part_words); ++cut)
        if (const NameMatch rest = look_up(words.subspan(cut)); rest.is_known())
            return {rest.shape, Spelling::part};
    for (std::size_t end = words.size(); end > 1 && is_among(words[end - 1], part_words); --end)
        if (const NameMatch rest = look_up(words.first(end - 1)); rest.is_known())
            return {rest.shape, Spelling::part};
    return {};
}

/// One bit for each letter, whatever its case. Other characters share those bits.
std::bitset<32> letters_of(std::string_view text) {
    std::bitset<32> letters;
    for (const char letter : text) letters.set(static_cast<unsigned char>(letter) % letters.size());
    return letters;
}

/// The ARKit shape that a mistyped name is clearly nearest to.
const StandardShape* nearest_shape(std::string_view name) {
    const std::string key = joined(without_set_marks(words_of(name)), "");
    // Two slips would turn a short name into another word.
    const std::size_t allowed = key.size() < 10 ? 1 : 2;
    const StandardShape* nearest = nullptr;
    std::size_t least = allowed + 1;
    const std::bitset<32> letters = letters_of(key);
    for (const StandardShape& shape : arkit_shapes()) {
        if (key.size() > shape.name.size() + allowed || shape.name.size() > key.size() + allowed) continue;
        // A slip brings in one letter at most, and takes out one.
        if ((letters ^ letters_of(shape.name)).count() > 2 * allowed) continue;
        const std::size_t distance = edit_distance(key, lower_case(shape.name));
        if (distance <= least) nearest = distance < least ? &shape : nullptr;
        least = std::min(least, distance);
    }
    return nearest;
}

} // namespace

NameMatch match_name(std::string_view name) {
    if (const StandardShape* shape = find_standard(name)) return {shape, Spelling::exact};
    const Words words = without_set_marks(words_of(name));
    if (const NameMatch whole = look_up(words); whole.is_known()) return whole;
    if (const NameMatch viseme = look_up(Words{"viseme", joined(words, "")}); viseme.is_known())
        return {viseme.shape, Spelling::synonym};
    if (const NameMatch piece = match_piece(words); piece.is_known()) return piece;
    return match_part(words);
}

bool has_azure_ids(std::span<const std::string> names) {
    const auto has = [&](std::size_t id) {
        return std::ranges::find(names, std::to_string(id)) != names.end();
    };
    for (std::size_t id = 1; id < azure_visemes().size(); ++id)
        if (!has(id)) return false;
    return !has(azure_visemes().size());
}

std::vector<NameMatch> match_names(std::span<const std::string> names) {
    std::vector<NameMatch> matches;
    std::map<const StandardShape*, Spelling> closest;
    const bool has_ids = has_azure_ids(names);
    for (const std::string& name : names) {
        NameMatch& match = matches.emplace_back(match_name(name));
        for (std::size_t id = 0; has_ids && id < azure_visemes().size(); ++id)
            if (name == std::to_string(id) && !azure_visemes()[id].empty())
                match = {find_standard(azure_visemes()[id]), Spelling::synonym};
        Spelling& best = closest.try_emplace(match.shape, match.spelling).first->second;
        best = std::min(best, match.spelling);
    }
    // The blinks of VRChat and MMD stand in only where face tracking has none.
    static const std::vector<std::string> stand_ins{"vrc.blink*", "*ウィンク*", "*ｳｨﾝｸ*"};
    for (std::size_t i = 0; i < names.size(); ++i)
        if (matches_any_glob(names[i], stand_ins) && matches[i].is_known() &&
            std::ranges::count(matches, matches[i].shape, &NameMatch::shape) > 1)
            matches[i] = {};
    // Among names of another kind, a like name is another word, as "Mouth_Tight" is.
    const bool is_arkit_set =
        names.size() == 1 || std::ranges::any_of(matches, [](const NameMatch& match) {
            return match.spelling <= Spelling::respelt && match.shape->group != ShapeGroup::visemes;
        });
    for (std::size_t i = 0; i < names.size(); ++i) {
        NameMatch& match = matches[i];
        if (match.is_known()) {
            if (match.spelling != Spelling::part && match.spelling != closest[match.shape]) match = {};
        } else if (const StandardShape* nearest = nearest_shape(names[i]);
                   nearest != nullptr && !closest.contains(nearest) &&
                   (is_arkit_set || is_slip_of_keys(names[i], *nearest))) {
            match = {nearest, Spelling::near_miss};
        }
    }
    return matches;
}

bool is_slip_of_keys(std::string_view name, const StandardShape& shape) {
    std::string typed = joined(without_set_marks(words_of(name)), ""), meant = lower_case(shape.name);
    std::ranges::sort(typed);
    std::ranges::sort(meant);
    return typed.find_first_of("0123456789") == std::string::npos &&
           (std::ranges::includes(typed, meant) || std::ranges::includes(meant, typed));
}

std::string aliased(const std::string& name, const Aliases& aliases) {
    const auto found = aliases.find(name);
    return found == aliases.end() ? name : found->second;
}

bool closes_both_eyes(std::string_view name) {
    constexpr std::array<std::string_view, 9> keys{"blink",     "blinkboth",  "eyeblink",
                                                   "eyesblink", "eyeclose",   "eyesclose",
                                                   "eyeclosed", "eyesclosed", "まばたき"};
    return is_among(joined(without_set_marks(words_of(name)), ""), keys);
}

bool is_identity_name(std::string_view name) {
    return matches_glob(name, "identity*");
}

} // namespace morphkit
