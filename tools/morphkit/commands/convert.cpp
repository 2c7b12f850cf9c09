#include "morphkit/convert.hpp"

#include "commands/commands.hpp"
#include "commands/vrm_step.hpp"

namespace morphkit::cli {
namespace {

std::pair<std::string, AlphaMode> parse_alpha(const std::string& text) {
    const std::map<std::string, AlphaMode> modes{
        {"opaque", AlphaMode::opaque}, {"mask", AlphaMode::mask}, {"blend", AlphaMode::blend}};
    const std::size_t equals = text.rfind('=');
    const auto mode =
        equals == std::string::npos ? modes.end() : modes.find(lower_case(text.substr(equals + 1)));
    if (mode == modes.end()) fail("it takes MATERIAL=opaque, mask or blend, not \"{}\"", text);
    return {text.substr(0, equals), mode->second};
}

class ConvertStep : public Step {
public:
    Phase phase() const override { return Phase::edit; }

    void declare(Flags& flags) override {
        declare_shapes(flags, options_.shapes, "Keep");
        declare_morph_normals(flags, options_.morph_normals, "keep, and make those that an import lacks");
        flags.choice<bool>("--in-betweens", options_.drop_in_betweens, {{"keep", false}, {"drop", true}},
                           "Keep in-betweens as extra targets (default), or drop them and report the error");
        flags.choice<bool>("--rename", options_.rename_to_arkit, {{"none", false}, {"arkit", true}},
                           "Give the shapes Apple's names, and sum their halves");
        flags
            .custom(
                "--alpha",
                [this](const std::string& text) { options_.alpha_modes.push_back(parse_alpha(text)); },
                "MATERIAL=MODE", "Make the materials that match a glob opaque, mask or blend")
            .repeated();
    }

    void run(Job& job, Chain& chain) const override {
        ConvertOptions options = options_;
        options.hints = job.settings.hints;
        job.note(apply_conversion(chain.loaded.asset, options));
    }

private:
    ConvertOptions options_;
};

struct OptionalStep {
    const Command* command = nullptr;
    std::unique_ptr<Step> step;
    bool is_on = false;
};

struct ConvertSettings {
    ConvertStep conversion;
    VrmStep vrm;
    std::vector<OptionalStep> others;
    CommonSettings common;

    void declare(Flags& flags) {
        conversion.declare(flags);
        vrm.declare(flags);
        for (const Command& command : commands())
            if (command.make_step != nullptr) others.push_back({&command, command.make_step()});
        flags.group("Steps");
        for (OptionalStep& other : others)
            flags.toggle(fmt::format("--{}", other.command->name), other.is_on,
                         fmt::format("{}. Takes the flags of morphkit {}", other.command->summary,
                                     other.command->name));
        common.declare_batch(flags);
        for (OptionalStep& other : others) flags.step(std::string(other.command->name), *other.step);
        common.declare(flags);
    }

    std::vector<const Step*> steps() const {
        std::vector<const Step*> chosen{&conversion};
        for (const OptionalStep& other : others)
            if (other.is_on) chosen.push_back(other.step.get());
        chosen.push_back(&vrm);
        return chosen;
    }
};

FileResult convert_one(Job& job, const ConvertSettings& settings) {
    return run_chain(job, settings.steps());
}

int run_convert(const Invocation& invocation) {
    const auto settings = settings_of<ConvertSettings>(invocation);
    for (const Step* step : settings.steps()) step->check();
    return run_batch(invocation, settings, convert_one);
}

} // namespace

Command convert_command() {
    return {"convert",
            "Convert FBX, shape folders and other formats to glTF, VRM or USDZ",
            {"hero.fbx -o hero.glb", "deliveries/ -o out/ --validate"},
            "output engine validate fix compress rename texture-dir strict",
            flags_of<ConvertSettings>,
            run_convert};
}

} // namespace morphkit::cli
