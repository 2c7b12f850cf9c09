#pragma once

#include <array>
#include <map>
#include <memory>
#include <span>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "pipeline/flags.hpp"

namespace morphkit::cli {

enum ExitCode : int { exit_done = 0, exit_findings = 1, exit_failed = 2 };

/// Before the user's arguments, it starts the program as a worker of `run_tasks`.
inline constexpr std::string_view worker_flag = "--worker";

struct Command;
class Step;

/// What the user typed for a command.
struct Invocation {
    std::span<const Command> commands; ///< All that the program has.
    const Command* command = nullptr;
    std::map<std::string, std::vector<std::string>> given; ///< By the flag's declared name.
    fs::path config;                                       ///< From --config.
    fs::path first_input;
    std::vector<std::string> arguments; ///< As typed, after the program's name.
    bool is_worker = false;
};

struct Command {
    std::string_view name;
    std::string_view summary;
    std::array<std::string_view, 2> examples; ///< What follows the command's name.
    std::string_view common_flags;            ///< The help lists these first. Keys, separated by spaces.
    /// The command's flags, bound to settings that are never read.
    const Flags& (*flags)();
    int (*run)(const Invocation&);
    /// Null unless `convert` can chain the command.
    std::unique_ptr<Step> (*make_step)() = nullptr;
};

struct NamedPath {
    fs::path path;
    std::string flag;
};

/// What the settings for one input came to.
struct AppliedSettings {
    std::optional<fs::path> config, nearer_config;
    std::vector<std::string> overruled; ///< The keys of the nearer file that would loosen something.
    std::string recipe;                 ///< The command, and every setting that can change what it makes.
    std::vector<NamedPath> inputs, outputs, folders;
};

/// Sets each flag from the command line, or else from the morphkit.toml files that apply to `input`.
AppliedSettings apply_settings(const Flags& flags, const Invocation& invocation, const fs::path& input);

/// `Settings` is a struct of defaults with a member `void declare(Flags&)`.
template <typename Settings>
Settings settings_near(const Invocation& invocation, const fs::path& input) {
    Settings settings;
    Flags flags;
    settings.declare(flags);
    AppliedSettings applied = apply_settings(flags, invocation, input);
    if constexpr (requires { settings.common; }) settings.common.applied = std::move(applied);
    return settings;
}

template <typename Settings>
Settings settings_of(const Invocation& invocation) {
    return settings_near<Settings>(invocation, invocation.first_input);
}

/// From the command line alone, for a command that morphkit.toml is not meant for.
template <typename Settings>
Settings typed_settings(const Invocation& invocation) {
    Settings settings;
    Flags flags;
    settings.declare(flags);
    for (const Flags::Flag& flag : flags.all())
        if (const auto given = invocation.given.find(flag.name); given != invocation.given.end())
            flag.set(given->second.back());
    return settings;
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

/// Throws `Error` for flags that are wrong, or do not go together.
template <typename... Args>
[[noreturn]] void fail_usage(fmt::format_string<Args...> cause, Args&&... args) {
    fail(ErrorCode::invalid_options, cause, std::forward<Args>(args)...);
}

} // namespace morphkit::cli
