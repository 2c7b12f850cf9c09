#include <set>

#include <CLI/CLI.hpp>

#include "commands/commands.hpp"
#include "completion.hpp"
#include "morphkit/version.hpp"
#include "pipeline/help.hpp"
#include "pipeline/results.hpp"
#include "pipeline/terminal.hpp"
#include "report/viseme_reference.hpp"

namespace morphkit::cli {
namespace {

void add_flag(CLI::App& app, const Flags::Flag& flag, Invocation& invocation) {
    const std::string& name = flag.name;
    const bool is_positional = !name.starts_with('-');
    const auto record = [&flag, &invocation, is_positional](const std::vector<std::string>& values) {
        std::ranges::copy(values, std::back_inserter(invocation.given[flag.name]));
        if (is_positional && flag.role != Flags::PathRole::no_path && invocation.first_input.empty())
            invocation.first_input = values.front();
        return true;
    };
    if (flag.kind == Flags::Kind::toggle) {
        const auto record_toggle = [record](std::int64_t count) { record({count > 0 ? "true" : "false"}); };
        app.add_flag_function(name, record_toggle, flag.help);
        return;
    }
    CLI::Option* option = app.add_option(name, CLI::callback_t(record), flag.help);
    option->required(flag.is_required && is_positional);
    if (flag.kind == Flags::Kind::list) option->expected(1, -1)->allow_extra_args(is_positional);
}

void add_flags(CLI::App& app, const Flags& flags, Invocation& invocation) {
    // A command and its steps may have a flag in common.
    std::set<std::string> added;
    for (const Flags::Flag& flag : flags.all())
        if (flag.kind != Flags::Kind::table && added.insert(flag.name).second)
            add_flag(app, flag, invocation);
}

void check_command(const std::string& word) {
    std::vector<std::string> names;
    for (const Command& command : commands()) names.emplace_back(command.name);
    if (word.starts_with('-') || std::ranges::find(names, word) != names.end()) return;
    if (word == "help") fail("see: morphkit --help, or morphkit COMMAND --help");
    fail("the command \"{}\" is unknown; the nearest is \"{}\"", word, nearest_match(word, names));
}

int run(Invocation& invocation) {
    if (!invocation.arguments.empty()) check_command(invocation.arguments[0]);
    CLI::App app("Validate, convert, audit, compress and retarget facial blendshape rigs.", "morphkit");
    app.set_version_flag("--version", "morphkit " + std::string(version()));
    // On Windows, CLI11 would take "/rigs" for a flag.
    app.allow_windows_style_options(false);
    app.require_subcommand(0, 1);
    app.footer("Start with: morphkit validate hero.fbx\nFor a command's examples and flags: morphkit COMMAND "
               "--help");
    std::string config, shell, page;
    app.add_option("--reference", page, "Print a page of the manual, as Markdown")
        ->option_text("flags|visemes");
    app.add_option("--completion", shell, "Print a completion script")->option_text("bash|zsh|fish");
    for (const Command& command : commands()) {
        CLI::App* sub = app.add_subcommand(std::string(command.name), std::string(command.summary));
        sub->group("Commands");
        sub->callback([&] { invocation.command = &command; });
        // Declaring the flags of all commands would take longer than some jobs.
        if (std::ranges::count(invocation.arguments, command.name) > 0)
            add_flags(*sub, command.flags(), invocation);
        sub->add_option("--config", config);
    }
    try {
        app.parse(std::vector(invocation.arguments.rbegin(), invocation.arguments.rend()));
    } catch (const CLI::Success& request) {
        const auto chosen = app.get_subcommands();
        if (chosen.empty() || request.get_name() != "CallForHelp") return app.exit(request);
        print_result(help_text(*std::ranges::find(commands(), chosen[0]->get_name(), &Command::name)));
        return exit_done;
    } catch (const CLI::ParseError& error) {
        const auto chosen = app.get_subcommands();
        print_error(std::string(error.what()) + "; see: morphkit " +
                    (chosen.empty() ? "" : chosen[0]->get_name() + " ") + "--help");
        return exit_failed;
    }
    if (!shell.empty()) {
        print_result(completion_script(shell));
        return exit_done;
    }
    if (!page.empty()) {
        if (page != "flags" && page != "visemes")
            fail("--reference: \"{}\" is neither flags nor visemes", page);
        print_result(page == "flags" ? flags_markdown(commands()) : visemes_markdown());
        return exit_done;
    }
    if (invocation.command == nullptr) {
        print_result(app.help());
        return exit_failed;
    }
    invocation.config = config;
    return invocation.command->run(invocation);
}

} // namespace
} // namespace morphkit::cli

int main(int argc, char** argv) {
    using namespace morphkit::cli;
    prepare_streams();
    Invocation invocation{.commands = commands(), .is_worker = argc > 1 && argv[1] == worker_flag};
    invocation.arguments.assign(argv + (invocation.is_worker ? 2 : 1), argv + argc);
    try {
        return run(invocation);
    } catch (const std::exception&) {
        return print_failure(invocation, morphkit::current_error());
    }
}
