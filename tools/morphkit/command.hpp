#pragma once

#include <map>
#include <span>

#include "flags.hpp"

namespace morphkit::cli {

enum ExitCode : int { exit_done = 0, exit_findings = 1, exit_failed = 2 };

struct Command;

/// What the user typed for a command.
struct Invocation {
    const Command* command = nullptr;
    std::map<std::string, std::vector<std::string>> given; ///< By the flag's declared name.
    fs::path config;                                       ///< From --config.
    fs::path first_input;
};

struct Command {
    std::string_view name;
    std::string_view summary;
    std::string_view example;
    /// The command's flags, bound to settings that are never read.
    const Flags& (*flags)();
    int (*run)(const Invocation&);
};

std::span<const Command> commands();

/// The morphkit.toml that applies to an input.
std::optional<fs::path> config_for(const Invocation& invocation, const fs::path& input);

/// Sets each flag from the command line, or else from the morphkit.toml nearest to `input`.
void apply_settings(const Flags& flags, const Invocation& invocation, const fs::path& input);

/// `Settings` is a struct of defaults with a member `void declare(Flags&)`.
template <typename Settings>
Settings settings_near(const Invocation& invocation, const fs::path& input) {
    Settings settings;
    Flags flags;
    settings.declare(flags);
    apply_settings(flags, invocation, input);
    if constexpr (requires { settings.common; })
        for (const auto& entry : invocation.given)
            settings.common.arguments.insert(settings.common.arguments.end(), entry.second.begin(),
                                             entry.second.end());
    return settings;
}

template <typename Settings>
Settings settings_of(const Invocation& invocation) {
    return settings_near<Settings>(invocation, invocation.first_input);
}

template <typename Settings>
const Flags& flags_of() {
    static Settings unused;
    static const Flags flags = [] {
        Flags declared;
        unused.declare(declared);
        return declared;
    }();
    return flags;
}

} // namespace morphkit::cli
