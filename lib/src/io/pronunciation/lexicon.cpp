#include "io/pronunciation/lexicon.hpp"

#include <algorithm>
#include <span>

#include "base/core/text.hpp"
#include "io/sound/decoder.hpp"

namespace morphkit {
namespace {

using Spelt = std::pair<std::string_view, std::string_view>; ///< Letters, and their phones.

/// Sorted by word, with each word's usual pronunciation first.
const std::vector<Spelt>& dictionary() {
    static const fs::path folder = speech_model_folder();
    static const Bytes file = folder.empty() ? Bytes() : read_file(folder / "cmudict-en-us.dict");
    static const std::vector<Spelt> entries = [] {
        std::vector<Spelt> lines;
        for (const std::string_view line : split(as_text(file), '\n'))
            if (const std::size_t gap = line.find(' '); gap != std::string_view::npos)
                lines.emplace_back(line.substr(0, std::min(gap, line.find('('))), trimmed(line.substr(gap)));
        std::ranges::stable_sort(lines, {}, &Spelt::first);
        return lines;
    }();
    return entries;
}

std::vector<std::string> entries_for(std::string_view word, std::string_view ending = {}) {
    std::vector<std::string> found;
    for (auto entry = std::ranges::lower_bound(dictionary(), word, {}, &Spelt::first);
         entry != dictionary().end() && entry->first == word; ++entry)
        found.push_back(std::string(entry->second).append(ending));
    return found;
}

// The first row that fits is taken. "^" stands for the start of the word, and "$" for its end.
// clang-format off
constexpr Spelt endings[]{
    {"'s", " Z"}, {"s", " Z"}, {"'", ""}, {"'d", " D"}, {"'ll", " L"}, {"ed", " D"}, {"ing", " IH NG"}, {"in'", " IH N"},
    {"ly", " L IY"}, {"ness", " N AH S"}, {"less", " L AH S"}};

constexpr Spelt english_spelling[]{
    {"tion", "SH AH N"}, {"sion", "ZH AH N"}, {"ough", "OW"}, {"augh", "AO"}, {"igh", "AY"}, {"ture", "CH ER"}, {"ous$", "AH S"},
    {"^kn", "N"}, {"^wr", "R"}, {"^ps", "S"}, {"^pn", "N"}, {"^x", "Z"}, {"^y", "Y"}, {"^gh", "G"}, {"gh", ""}, {"mb$", "M"},
    {"mn$", "M"}, {"le$", "AH L"}, {"ed$", "D"}, {"tch", "CH"}, {"dge", "JH"}, {"ge$", "JH"}, {"ch", "CH"}, {"wh", "W"}, {"qu", "K W"},
    {"ce$", "S"}, {"ce", "S EH"}, {"ci", "S IH"}, {"cy", "S IY"}, {"ee", "IY"}, {"ea", "IY"}, {"ie", "IY"}, {"ey", "IY"}, {"oo", "UW"},
    {"ew", "UW"}, {"ue", "UW"}, {"ou", "AW"}, {"ow", "OW"}, {"oa", "OW"}, {"oi", "OY"}, {"oy", "OY"}, {"ai", "EY"}, {"ay", "EY"},
    {"ei", "EY"}, {"au", "AO"}, {"aw", "AO"}, {"ar", "AA R"}, {"or", "AO R"}, {"er", "ER"}, {"ir", "ER"}, {"ur", "ER"}, {"ah", "AA"},
    {"a$", "AH"}, {"e$", ""}, {"i$", "IY"}, {"o$", "OW"}, {"u$", "UW"}, {"y$", "IY"}, {"a", "AE"}, {"i", "IH"}, {"o", "AA"},
    {"u", "AH"}, {"y", "IH"}, {"j", "JH"}};

constexpr Spelt common_spelling[]{
    {"sch", "SH"}, {"eau", "OW"}, {"ch", "SH"}, {"sh", "SH"}, {"th", "TH"}, {"ph", "F"}, {"ck", "K"}, {"ng", "NG"}, {"qu", "K"},
    {"ce", "S EH"}, {"ci", "S IY"}, {"ou", "UW"}, {"ei", "AY"}, {"a", "AA"}, {"b", "B"}, {"c", "K"}, {"d", "D"}, {"e", "EH"},
    {"f", "F"}, {"g", "G"}, {"h", "HH"}, {"i", "IY"}, {"j", "Y"}, {"k", "K"}, {"l", "L"}, {"m", "M"}, {"n", "N"}, {"o", "OW"},
    {"p", "P"}, {"q", "K"}, {"r", "R"}, {"s", "S"}, {"t", "T"}, {"u", "UW"}, {"v", "V"}, {"w", "W"}, {"x", "K S"}, {"y", "IY"},
    {"z", "Z"}};
// clang-format on

const Spelt* rule_for(std::string_view letters, std::span<const Spelt> rules) {
    const auto rule =
        std::ranges::find_if(rules, [&](const Spelt& row) { return letters.starts_with(row.first); });
    return rule == rules.end() ? nullptr : &*rule;
}

} // namespace

bool has_dictionary() {
    return !dictionary().empty();
}

std::vector<std::string> listed_pronunciations(const std::string& word) {
    std::vector<std::string> found = entries_for(word);
    for (const auto& [letters, phones] : endings) {
        if (!found.empty() || word.size() < letters.size() + 3 || !word.ends_with(letters)) continue;
        const std::string stem = word.substr(0, word.size() - letters.size());
        found = entries_for(stem, phones);
        if (found.empty()) found = entries_for(stem + "e", phones);
    }
    return found;
}

std::string sounded_out(const std::string& word, bool is_english) {
    const std::string marked = "^" + word + "$";
    std::vector<std::string> phones;
    for (std::size_t at = 0; at < marked.size();) {
        const std::string_view rest = std::string_view(marked).substr(at);
        // The e of "be" is not silent.
        const bool is_only_vowel = rest == "e$" && word.find_first_of("aeiouy") == word.size() - 1;
        const Spelt* rule = is_english && !is_only_vowel ? rule_for(rest, english_spelling) : nullptr;
        if (rule == nullptr) rule = rule_for(rest, common_spelling);
        at += rule == nullptr ? 1 : rule->first.size();
        if (rule != nullptr && !rule->second.empty() && (phones.empty() || phones.back() != rule->second))
            phones.emplace_back(rule->second);
    }
    return phones.empty() ? "AH" : joined(phones, " ");
}

} // namespace morphkit
