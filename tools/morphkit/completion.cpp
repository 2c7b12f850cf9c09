#include "completion.hpp"

#include <algorithm>

#include "commands/commands.hpp"

namespace morphkit::cli {
namespace {

struct Completion {
    std::string name; ///< With its two dashes.
    std::string help;
    std::string choices; ///< Separated by spaces. Empty if a value can be anything.
    bool takes_value = false;
};

std::vector<Completion> completions_of(const Command& command) {
    std::vector<Completion> all{{"--help", "Show the command's help"},
                                {"--config", "Use this morphkit.toml", "", true}};
    for (const Flags::Flag& flag : command.flags().all()) {
        const std::string name = "--" + config_key(flag.name);
        if (flag.kind == Flags::Kind::table || name == "--" ||
            std::ranges::find(all, name, &Completion::name) != all.end())
            continue;
        std::string choices = flag.placeholder.find('|') == std::string::npos ? "" : flag.placeholder;
        std::ranges::replace(choices, '|', ' ');
        all.push_back({name, flag.help, choices, flag.kind != Flags::Kind::toggle});
    }
    return all;
}

/// For the inside of single quotes, and of zsh's brackets.
std::string quotable(std::string_view help) {
    std::string text;
    for (const char letter : help) {
        if (letter == '\'')
            text += "'\\''";
        else
            text += letter == '[' ? '(' : letter == ']' ? ')' : letter;
    }
    return text;
}

std::string bash_script() {
    std::string names, values, flags;
    for (const Command& command : commands()) {
        names += fmt::format("{} ", command.name);
        std::string own;
        for (const Completion& flag : completions_of(command)) {
            own += flag.name + " ";
            if (!flag.choices.empty())
                values +=
                    fmt::format("    *' {} {} '*) words='{}' ;;\n", command.name, flag.name, flag.choices);
        }
        flags += fmt::format("    *' {} '*' -'*) words='{}' ;;\n", command.name, own);
    }
    return fmt::format(R"sh(_morphkit() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case "$COMP_CWORD ${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}} $word" in
    '1 '*) words='{}--help --version --completion' ;;
{}{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _morphkit morphkit
)sh",
                       names, values, flags);
}

std::string zsh_script() {
    std::string names, cases;
    for (const Command& command : commands()) {
        names += fmt::format("\n    '{}:{}'", command.name, quotable(command.summary));
        cases += fmt::format("  {}) _arguments '*:file:_files'", command.name);
        for (const Completion& flag : completions_of(command))
            cases += fmt::format(" \\\n    '*{}[{}]{}'", flag.name, quotable(flag.help),
                                 !flag.takes_value      ? ""
                                 : flag.choices.empty() ? ":value:_files"
                                                        : ":value:(" + flag.choices + ")");
        cases += " ;;\n";
    }
    return fmt::format(R"sh(#compdef morphkit
if ((CURRENT == 2)); then
  local -a names=({})
  _describe command names
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                       names, cases);
}

std::string fish_script() {
    std::string script;
    for (const Command& command : commands()) {
        script += fmt::format("complete -c morphkit -f -n __fish_use_subcommand -a {} -d '{}'\n",
                              command.name, quotable(command.summary));
        for (const Completion& flag : completions_of(command))
            script +=
                fmt::format("complete -c morphkit -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n",
                            command.name, flag.name.substr(2),
                            !flag.takes_value      ? ""
                            : flag.choices.empty() ? " -r"
                                                   : " -x -a '" + flag.choices + "'",
                            quotable(flag.help));
    }
    return script;
}

} // namespace

std::string completion_script(const std::string& shell) {
    if (shell == "bash") return bash_script();
    if (shell == "zsh") return zsh_script();
    if (shell == "fish") return fish_script();
    fail("--completion: \"{}\" is not one of bash, zsh, fish", shell);
}

} // namespace morphkit::cli
