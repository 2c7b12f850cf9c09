#include "commands/vrm_step.hpp"

#include "model/rig/vrm.hpp"

namespace morphkit::cli {

void VrmStep::declare(Flags& flags) {
    VrmLicence& licence = options_.licence;
    using Users = VrmLicence::Users;
    using Commerce = VrmLicence::Commerce;
    using Modification = VrmLicence::Modification;
    flags.group("Making a VRM (the default licence is the strictest)");
    flags
        .custom(
            "--vrm-author", [this](const std::string& name) { options_.authors.push_back(name); }, "NAME",
            "Who made the avatar. A VRM needs one")
        .repeated();
    flags.text("--vrm-name", options_.name, "NAME", "The avatar's name (default: the output's)");
    flags.text("--vrm-copyright", options_.copyright, "TEXT", "Its copyright line (default: the rig's)");
    flags.text("--vrm-contact", options_.contact, "TEXT", "How to reach the author");
    flags.choice<Users>(
        "--vrm-users", licence.users,
        {{"author", Users::author}, {"licensed", Users::licensed}, {"everyone", Users::everyone}},
        "Who may perform as the avatar");
    flags.choice<Commerce>("--vrm-commerce", licence.commerce,
                           {{"none", Commerce::non_profit},
                            {"personal", Commerce::personal},
                            {"corporate", Commerce::corporate}},
                           "Who may profit from it");
    flags.choice<Modification>("--vrm-modification", licence.modification,
                               {{"none", Modification::prohibited},
                                {"private", Modification::allowed},
                                {"shared", Modification::redistributed}},
                               "Whether it may be changed, and the result passed on");
    flags.choice<bool>("--vrm-credit", licence.needs_credit, {{"required", true}, {"optional", false}},
                       "Whether users must name the author");
    const std::array allowances{&licence.allows_redistribution, &licence.allows_violence, &licence.allows_sex,
                                &licence.allows_politics, &licence.allows_hate};
    flags
        .one_of(
            "--vrm-allow", {"redistribution", "violence", "sex", "politics", "hate"},
            [allowances](std::size_t i) { *allowances[i] = true; }, "A use that the licence allows")
        .repeated();
    flags.text("--vrm-licence-url", licence.other_url, "URL", "The address of further licence terms");
    flags
        .table("vrm-bones",
               [this](const nlohmann::json& table) {
                   for (const auto& bone : table.items()) {
                       if (!bone.value().is_string()) fail("\"{}\" takes the name of a joint", bone.key());
                       options_.bones[bone.key()] = bone.value();
                   }
               })
        .about_input();
}

void VrmStep::run(Job& job, Chain& chain) const {
    Asset& asset = chain.loaded.asset;
    if (extension_of(job.task.output) != ".vrm" || is_vrm(asset)) {
        if (std::ranges::any_of(job.invocation.given,
                                [](const auto& flag) { return flag.first.starts_with("--vrm-"); }))
            job.note({{{Note::Kind::warning, "flags/no-effect",
                        is_vrm(asset) ? "it is a VRM already, and keeps its own authors and licence"
                                      : "the --vrm flags apply only to an output that ends in .vrm"}}});
        return;
    }
    if (options_.authors.empty())
        fail_usage("it is no VRM avatar yet; to make it one, say who made it with --vrm-author NAME");
    job.stage("making a VRM");
    VrmOptions options = options_;
    options.hints = job.hints_for(asset);
    if (options.name.empty()) options.name = job.task.output.stem().string();
    job.note(make_vrm(asset, options));
}

} // namespace morphkit::cli
