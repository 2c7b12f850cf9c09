#include "morphkit/fix.hpp"

#include "pipeline/chain.hpp"
#include "pipeline/tables.hpp"
#include "pipeline/validation.hpp"

namespace morphkit::cli {
namespace {

/// More repairs than this for one rule are counted, unless the user asks for all.
constexpr std::ptrdiff_t most_listed = 6;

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
    for (const Repair& repair : fixed.undone)
        text += fmt::format("  {}, undone: {}\n", repair.rule, printable(repair.message));
    if (!fixed.kept_visemes.empty())
        text +=
            fmt::format("  kept {} that the rig already had\n", counted(fixed.kept_visemes.size(), "viseme"));
    return text;
}

Json repairs_json(const Fixed& fixed) {
    Json json{{"repairs", Json::array()}, {"undone", Json::array()}};
    for (const auto& [key, repairs] : {std::pair{"repairs", &fixed.repairs}, {"undone", &fixed.undone}})
        for (const Repair& repair : *repairs) {
            Json& entry = json[key].emplace_back(Json{{"rule", repair.rule}, {"message", repair.message}});
            if (!repair.shape.empty()) entry["shape"] = repair.shape;
        }
    for (const VisemeMatch& match : fixed.kept_visemes)
        json["kept_visemes"].push_back(
            {{"shape", match.name}, {"cosine", match.cosine}, {"size_ratio", match.size_ratio}});
    return json;
}

class FixStep : public Step {
public:
    Phase phase() const override { return Phase::edit; }

    void declare(Flags& flags) override {
        flags.group("Repairs");
        flags.toggle("--unsafe", options_.is_unsafe, "Also make the repairs that change the sculpting");
        flags.choice<std::optional<Convention>>(
            "--rename", options_.rename,
            {{"arkit", Convention::arkit},
             {"apple-raw", Convention::apple_raw},
             {"unreal", Convention::unreal},
             {"none", std::nullopt}},
            "Spell names as eyeBlinkLeft (default), eyeBlink_L or EyeBlinkLeft, or leave them");
        flags.toggle("--visemes", options_.adds_visemes,
                     "Mix the Oculus visemes that the rig lacks from its ARKit shapes");
        flags.table("viseme-recipe",
                    [this](const Json& table) { options_.recipe = read_viseme_recipe(table); });
        flags.borrow("validate", validation_);
    }

    void check() const override { validation_.options(); }

    void run(Job& job, Chain& chain) const override {
        job.stage("repairing");
        FixOptions options = options_;
        options.validation = validation_.options_for(job, chain.loaded);
        Fixed fixed = fix(std::move(chain.loaded.asset), options);
        chain.loaded.asset = std::move(fixed.asset);
        chain.summary.push_back(counted(fixed.repairs.size(), "repair"));
        chain.add({.text = repairs_text(fixed, job.settings.verbose), .json = repairs_json(fixed)});
        chain.add(validation_result(job, job.task.output, fixed.validation, validation_));
    }

private:
    FixOptions options_;
    ValidationSettings validation_;
};

} // namespace

Command fix_command() {
    return {"fix",
            "Repair what validate finds",
            {"hero.fbx -o hero.glb", "hero.glb --unsafe --visemes -o fixed.glb"},
            "output unsafe visemes rename html",
            flags_of<StepSettings<FixStep>>,
            run_step<FixStep>,
            make_step<FixStep>};
}

} // namespace morphkit::cli
