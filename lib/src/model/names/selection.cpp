#include "model/names/selection.hpp"

#include <algorithm>

#include "base/core/text.hpp"

namespace morphkit {

bool selects(std::string_view word, std::string_view name, const StandardShape* meaning) {
    if (matches_glob(name, word)) return true;
    if (meaning == nullptr) return false;
    if (word == "arkit52") return meaning->group != ShapeGroup::visemes;
    if (word == "speech") return is_speech(*meaning);
    return word == name_of(meaning->group) || matches_glob(meaning->name, word);
}

bool is_chosen(std::string_view name, std::span<const std::string> words) {
    return words.empty() || std::ranges::any_of(words, [&](const std::string& word) {
               return selects(word, name, find_standard(name));
           });
}

std::vector<std::string> selection_groups() {
    std::vector<std::string> words{"arkit52", "speech"};
    for (int group = 0; group <= static_cast<int>(ShapeGroup::visemes); ++group)
        words.emplace_back(name_of(static_cast<ShapeGroup>(group)));
    return words;
}

} // namespace morphkit
