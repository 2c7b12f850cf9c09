#include "fix/fix.hpp"

#include <algorithm>

#include "batch.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "validation.hpp"

namespace morphkit::cli {
namespace {

/// More repairs than this for one rule are counted, unless the user asks for all.
constexpr std::ptrdiff_t most_listed = 6;

VisemeRecipe read_recipe(const Json& table) {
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

struct FixSettings {
    FixOptions options;
    bool verbose = false;
    ValidationSettings validation;
    BatchSettings batch;
    CommonSettings common;

    void declare(Flags& flags) {
        flags.toggle("--unsafe", options.is_unsafe, "Also make the repairs that change the sculpting");
        flags.choice<std::optional<Convention>>(
            "--rename", options.rename,
            {{"arkit", Convention::arkit},
             {"apple-raw", Convention::apple_raw},
             {"unreal", Convention::unreal},
             {"none", std::nullopt}},
            "Spell names as eyeBlinkLeft (default), eyeBlink_L or EyeBlinkLeft, or leave them");
        flags.toggle("--visemes", options.adds_visemes,
                     "Mix the Oculus visemes that the rig lacks from its ARKit shapes");
        flags.table("viseme-recipe", [this](const Json& table) { options.recipe = read_recipe(table); });
        flags.toggle("-v,--verbose", verbose, "List every repair and every finding that is left");
        batch.declare(flags);
        flags.step("validate", validation);
        common.declare(flags);
    }
};

std::string repairs_text(const Fixed& fixed, bool is_verbose) {
    std::string text;
    for (auto first = fixed.repairs.begin(); first != fixed.repairs.end();) {
        const auto end = std::find_if(first, fixed.repairs.end(),
                                      [&](const Repair& repair) { return repair.rule != first->rule; });
        const auto listed = is_verbose || end - first <= most_listed ? end : first + most_listed / 2;
        for (; first != listed; ++first)
            text += fmt::format("  {}: {}\n", first->rule, printable(first->message));
        if (first != end)
            text += fmt::format("  {}: and {} more; --verbose lists them\n", first->rule, end - first);
        first = end;
    }
    if (!fixed.kept_visemes.empty())
        text +=
            fmt::format("  kept {} that the rig already had\n", counted(fixed.kept_visemes.size(), "viseme"));
    return text;
}

FileResult fix_one(const BatchItem& item, Loaded loaded, const FixSettings& settings) {
    note_unpacking(item.input, loaded, settings.common);
    FixOptions options = settings.options;
    options.validation = settings.validation.options();
    Fixed fixed = fix(std::move(loaded.asset), options);
    write_asset(fixed.asset, item.output);

    FileResult result =
        validation_result(item.output, fixed.validation, settings.validation, settings.verbose, item.input);
    result.text = printable(fmt::format("{} -> {}: {}", item.input.string(), item.output.string(),
                                        counted(fixed.repairs.size(), "repair"))) +
                  "\n" + repairs_text(fixed, settings.verbose) + result.text;
    Json& repairs = result.json["repairs"] = Json::array();
    for (const Repair& repair : fixed.repairs) {
        Json& entry = repairs.emplace_back(Json{{"rule", repair.rule}, {"message", repair.message}});
        if (!repair.shape.empty()) entry["shape"] = repair.shape;
    }
    for (const VisemeMatch& match : fixed.kept_visemes)
        result.json["kept_visemes"].push_back(
            {{"shape", match.name}, {"cosine", match.cosine}, {"size_ratio", match.size_ratio}});
    result.json["notes"] = notes_json(loaded.notes);
    return result;
}

int run_fix(const Invocation& invocation) {
    settings_of<FixSettings>(invocation)
        .validation.options(); // A bad setting should fail once, not for each file.
    return run_batch(invocation, fix_one);
}

} // namespace

Command fix_command() {
    return {"fix", "Repair what validate finds",
            "morphkit fix hero.fbx -o hero.glb\n  morphkit fix hero.glb --unsafe --visemes -o fixed.glb",
            flags_of<FixSettings>, run_fix};
}

} // namespace morphkit::cli
