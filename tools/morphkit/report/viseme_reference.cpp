#include "report/viseme_reference.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "io/takes/sounds.hpp"
#include "model/names/viseme_recipe.hpp"
#include "ops/animate/metahuman.hpp"
#include "report/table.hpp"

namespace morphkit {
namespace {

std::string recipe_table() {
    std::string text = "| Viseme | ARKit shapes and their weights |\n|---|---|\n";
    for (const auto& [viseme, mix] : default_viseme_recipe()) {
        std::vector<std::string> terms;
        for (const auto& [shape, weight] : mix) terms.push_back(fmt::format("{} {}", shape, weight));
        text += fmt::format("| `{}` | {} |\n", viseme, terms.empty() ? "The face at rest" : joined(terms));
    }
    return text;
}

/// A row for each viseme, and a column for each alphabet.
std::string sounds_table() {
    std::vector<std::string_view> visemes;
    std::string text = "| Viseme |", rule = "\n|---|";
    const auto tables = sound_tables();
    for (const auto& [title, table] : tables) {
        text += fmt::format(" {} |", title);
        rule += "---|";
        for (const auto& row : table)
            if (std::ranges::count(visemes, row.first) == 0) visemes.push_back(row.first);
    }
    text += rule;
    for (const std::string_view viseme : visemes) {
        text += fmt::format("\n| `{}` |", viseme);
        for (const auto& [title, table] : tables) {
            const auto row = std::ranges::find(table, viseme, &SoundTable::value_type::first);
            text += row == table.end() ? " |" : fmt::format(" {} |", row->second);
        }
    }
    return text + "\n";
}

} // namespace

std::string visemes_markdown() {
    std::string controls = "| ARKit shape | Controls |\n|---|---|\n";
    for (const MetaHumanShape& row : metahuman_shapes())
        controls += fmt::format("| `{}` | {} |\n", row.shape, row.controls);
    return fmt::format(
        "# Visemes, phonemes and controls\n\n`morphkit --reference visemes` writes this page.\n\n"
        "## Recipes\n\n{}\n{}\n## Phonemes\n\n{}\n{}\n## MetaHuman controls\n\n{}\n{}",
        wrapped("A viseme is the shape of the mouth for a group of sounds. If a rig lacks one, "
                "[`fix --visemes`](fix.md#visemes) and [`animate`](speech.md) mix it from these shapes."),
        recipe_table(),
        wrapped("`animate` shows each symbol as the viseme of its row. A row with two visemes is a "
                "diphthong, which "
                "glides from the first to the second. ARPAbet may have capitals and stress digits. IPA may "
                "have marks "
                "of stress, length and place. In both, an empty symbol or a pause such as `sil` or `sp` is "
                "silence."),
        sounds_table(),
        wrapped(
            "In a take, each control's name starts with `CTRL_expressions_`. A shape gets the mean of its "
            "controls. mouthClose is then multiplied by jawOpen."),
        controls);
}

} // namespace morphkit
