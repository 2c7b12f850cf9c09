// Joins the command line and morphkit.toml.
#include "command.hpp"

#include "core/fail.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "pipeline/config.hpp"

namespace morphkit::cli {
namespace {

std::vector<std::string> keys_of(const Flags& flags) {
    std::vector<std::string> keys;
    for (const Flags::Flag& flag : flags.all())
        if (!config_key(flag).empty()) keys.push_back(config_key(flag));
    return keys;
}

void check_keys(const Json& table, const std::vector<std::string>& known, std::string_view prefix) {
    for (const auto& item : table.items())
        if (std::ranges::find(known, item.key()) == known.end())
            fail("the key \"{}{}\" is unknown; the nearest is \"{}\"", prefix, item.key(),
                 nearest_match(item.key(), known));
}

/// A command's table holds its own settings. One at the top level serves every command that has it.
void check_config(const Json& config) {
    // "[rules]" is the table of the command that explains them.
    for (const auto& item : member(config, "rules").items())
        if (item.key().find('/') != std::string::npos)
            fail("the settings of \"{}\" belong in the table [rule], not [rules]", item.key());
    std::vector<std::string> top_level;
    for (const Command& command : commands()) {
        const std::vector<std::string> keys = keys_of(command.flags());
        if (const Json& table = member(config, command.name); table.is_object())
            check_keys(table, keys, std::string(command.name) + ".");
        top_level.emplace_back(command.name);
        top_level.insert(top_level.end(), keys.begin(), keys.end());
    }
    check_keys(config, top_level, "");
}

const Json& configured(const Json& config, const Command& command, const Flags::Flag& flag) {
    static const Json absent;
    const std::string key = config_key(flag);
    const Json& own = member(member(config, command.name), key);
    if (const Json& of_step = member(member(config, flag.step), key); own.is_null() && !of_step.is_null())
        return of_step;
    // "[compress]" is that command's table, not convert's flag of the same name.
    const bool is_command = std::ranges::find(commands(), key, &Command::name) != commands().end();
    return !own.is_null() ? own : is_command ? absent : member(config, key);
}

void set_from_config(const Flags::Flag& flag, const Json& value, const fs::path& config_path) {
    // In a file these would overwrite inputs, or pass every delivery, unseen.
    if (flag.name == "--in-place" || flag.name == "--write-baseline")
        fail("it can be given only on the command line");
    if (flag.kind == Flags::Kind::table) {
        if (!value.is_object()) fail("it must be a table");
        return flag.set_table(value);
    }
    if (value.is_array() && flag.kind != Flags::Kind::list) fail("it takes one value, not a list");
    for (const Json& item : value.is_array() ? value : Json::array({value})) {
        if (item.is_structured()) fail("it cannot hold a table or a list");
        const std::string text = item.is_string() ? item.get<std::string>() : item.dump();
        flag.set(flag.is_path ? (config_path.parent_path() / text).string() : text);
    }
}

} // namespace

std::optional<fs::path> config_for(const Invocation& invocation, const fs::path& input) {
    const std::optional<fs::path> path =
        invocation.config.empty() ? nearest_config(input) : invocation.config;
    return path ? path : nearest_config(".");
}

void apply_settings(const Flags& flags, const Invocation& invocation, const fs::path& input) {
    const std::optional<fs::path> path = config_for(invocation, input);
    const Json config = path ? read_config(*path) : Json::object();
    if (path) naming_file(*path, [&] { check_config(config); });

    for (const Flags::Flag& flag : flags.all()) {
        const auto given = invocation.given.find(flag.name);
        const std::string key = config_key(flag);
        try {
            if (given != invocation.given.end()) {
                for (const std::string& value : given->second) flag.set(value);
            } else if (const Json& value = configured(config, *invocation.command, flag); !value.is_null()) {
                set_from_config(flag, value, *path);
            } else if (key == "output" && invocation.given.contains("--in-place") &&
                       !invocation.first_input.empty()) {
                flag.set(invocation.first_input.string());
            } else if (flag.is_required) {
                fail("it is required");
            }
        } catch (const std::exception& error) {
            if (given != invocation.given.end() || !path) fail("{}: {}", flag.name, error.what());
            fail("{}: {}: {}", path->string(), key, error.what());
        }
    }
}

} // namespace morphkit::cli
