#include <csignal>

#include <CLI/CLI.hpp>

#include "command.hpp"
#include "completion.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "morphkit/version.hpp"
#include "terminal.hpp"

namespace morphkit::cli {
namespace {

void add_flag(CLI::App& app, const Flags::Flag& flag, Invocation& invocation) {
    const bool is_positional = !flag.name.starts_with('-');
    const auto record = [&flag, &invocation, is_positional](const std::vector<std::string>& values) {
        invocation.given[flag.name] = values;
        if (is_positional && flag.is_path && invocation.first_input.empty())
            invocation.first_input = values.front();
        return true;
    };
    if (flag.kind == Flags::Kind::toggle) {
        const auto record_toggle = [record](std::int64_t count) { record({count > 0 ? "true" : "false"}); };
        app.add_flag_function(flag.name, record_toggle, flag.help)->group(flag.group);
        return;
    }
    CLI::Option* option = app.add_option(flag.name, CLI::callback_t(record), flag.help);
    option->required(flag.is_required && is_positional)->group(flag.group);
    if (flag.kind == Flags::Kind::list) option->expected(1, -1)->allow_extra_args(is_positional);
    option->option_text(flag.placeholder + (flag.kind == Flags::Kind::list ? "..." : ""));
}

void check_command(const std::string& word) {
    std::vector<std::string> names;
    for (const Command& command : commands()) names.emplace_back(command.name);
    if (word.starts_with('-') || std::ranges::find(names, word) != names.end()) return;
    if (word == "help") fail("see: morphkit --help, or morphkit COMMAND --help");
    fail("the command \"{}\" is unknown; the nearest is \"{}\"", word, nearest_match(word, names));
}

int run(int argc, char** argv) {
    if (argc > 1) check_command(argv[1]);
    CLI::App app("Validate, convert, audit, compress and retarget facial blendshape rigs.", "morphkit");
    app.set_version_flag("--version", "morphkit " + std::string(version()));
    app.require_subcommand(0, 1);
    Invocation invocation;
    std::string config, shell;
    app.add_option("--completion", shell, "Print a completion script")->option_text("bash|zsh|fish");
    for (const Command& command : commands()) {
        CLI::App* sub = app.add_subcommand(std::string(command.name), std::string(command.summary));
        sub->group("Commands")->footer("Example:\n  " + std::string(command.example));
        sub->callback([&] { invocation.command = &command; });
        for (const Flags::Flag& flag : command.flags().all())
            if (flag.kind != Flags::Kind::table) add_flag(*sub, flag, invocation);
        sub->add_option("--config", config, "Use this file in place of the nearest morphkit.toml")
            ->option_text("PATH")
            ->group("General");
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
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
    // A closed pipe or a full quota should fail the write, with a message, and not end the process.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return morphkit::cli::run(argc, argv);
    } catch (const std::exception& error) {
        morphkit::cli::print_error(error.what());
        return morphkit::cli::exit_failed;
    }
}
