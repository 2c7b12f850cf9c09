#include "pipeline/tables.hpp"

#include <algorithm>

#include "base/core/json.hpp"
#include "face/face.hpp"
#include "ops/validate/rule.hpp"
#include "pipeline/command.hpp"

namespace morphkit::cli {
namespace {

std::string text_of(const std::string& key, const Json& value) {
    if (!value.is_string()) fail("\"{}\" takes a text, not {}", key, dump_json(value));
    return value;
}

std::vector<std::string> texts_of(const std::string& key, const Json& value) {
    std::vector<std::string> texts;
    for (const Json& item : value.is_array() ? value : Json::array({value}))
        texts.push_back(text_of(key, item));
    return texts;
}

[[noreturn]] void fail_unknown_key(const std::string& key, const std::vector<std::string>& known) {
    fail("the key \"{}\" is unknown; the nearest is \"{}\"", key, nearest_match(key, known));
}

void set_severity(const std::string& word, RuleSettings& settings) {
    const auto found = std::ranges::find(severities, word, [](const auto& entry) { return entry.first; });
    if (found != severities.end())
        settings.severity = found->second;
    else if (word == "off")
        settings.is_enabled = false;
    else
        fail("\"{}\" is not one of error, warning, info, off", word);
}

/// A rule's entry is its severity, or a table.
void read_rule(const std::string& id, const Json& entry, RuleSettings& settings) {
    if (!entry.is_object()) return set_severity(text_of(id, entry), settings);
    for (const auto& item : entry.items()) {
        if (item.key() == "severity")
            set_severity(text_of(id, item.value()), settings);
        else if (item.key() == "limit")
            settings.limit = Flags::parse_amount(dump_json(item.value()));
        else
            fail_unknown_key(item.key(), {"severity", "limit"});
    }
}

void read_hint(const std::string& key, const Json& value, AnatomyHints& hints) {
    std::optional<Vec3>* place = key == "left-eye"    ? &hints.left_eye
                                 : key == "right-eye" ? &hints.right_eye
                                 : key == "mouth"     ? &hints.mouth
                                                      : nullptr;
    std::vector<std::string> known = hint_roles();
    if (place != nullptr) {
        if (!value.is_array() || value.size() != 3 ||
            !std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_number)))
            fail("\"{}\" takes a place in metres, such as [0.03, 1.65, 0.08]", key);
        *place = Vec3{value[0], value[1], value[2]};
    } else if (std::ranges::find(known, key) != known.end()) {
        hints.parts[key] = texts_of(key, value);
    } else {
        known.insert(known.end(), {"left-eye", "right-eye", "mouth"});
        fail_unknown_key(key, known);
    }
}

} // namespace

void read_aliases(const Json& table, FaceHints& hints) {
    for (const auto& item : table.items()) hints.aliases[item.key()] = text_of(item.key(), item.value());
    check_aliases(hints.aliases);
}

void read_anatomy(const Json& table, FaceHints& hints) {
    for (const auto& item : table.items()) read_hint(item.key(), item.value(), hints.anatomy);
}

void read_rules(const Json& table, ValidateOptions& options) {
    for (const auto& item : table.items())
        for (const Rule* rule : rules_matching(item.key()))
            read_rule(item.key(), item.value(), options.rules[std::string(rule->id)]);
}

void read_profiles(const Json& table, ValidateOptions& options) {
    for (const auto& item : table.items()) options.profiles[item.key()] = texts_of(item.key(), item.value());
}

VisemeRecipe read_viseme_recipe(const Json& table) {
    VisemeRecipe recipe;
    for (const auto& viseme : table.items()) {
        if (!viseme.value().is_object())
            fail("\"{}\" takes a table of weights, such as {{ jawOpen = 0.5 }}", viseme.key());
        auto& weights = recipe[viseme.key()];
        for (const auto& shape : viseme.value().items())
            weights[shape.key()] = static_cast<float>(Flags::parse_number(dump_json(shape.value())));
    }
    return recipe;
}

} // namespace morphkit::cli
