// Joins the command line and morphkit.toml.
#include "pipeline/command.hpp"

#include <set>

#include "base/core/json.hpp"
#include "base/core/toml.hpp"

namespace morphkit::cli {
namespace {

constexpr int config_version = 1;

std::optional<fs::path> nearest_config(const fs::path& input) {
    std::error_code ignored;
    for (fs::path folder = fs::absolute(input.empty() ? "." : input).lexically_normal();;
         folder = folder.parent_path()) {
        if (fs::is_regular_file(folder / "morphkit.toml", ignored)) return folder / "morphkit.toml";
        if (!folder.has_relative_path()) return std::nullopt;
    }
}

std::optional<fs::path> config_for(const Invocation& invocation, const fs::path& input) {
    const std::optional<fs::path> path =
        invocation.config.empty() ? nearest_config(input) : invocation.config;
    return path ? path : nearest_config(".");
}

std::vector<std::string> keys_of(const Flags::Flag& flag, bool is_top_level) {
    std::vector<std::string> keys;
    if (!is_top_level || !flag.is_local) keys.push_back(config_key(flag.name));
    keys.push_back(config_key(flag.former_name));
    std::erase(keys, "");
    return keys;
}

void check_keys(const Json& table, const std::vector<std::string>& known, std::string_view prefix) {
    for (const auto& item : table.items())
        if (std::ranges::find(known, item.key()) == known.end())
            fail("the key \"{}{}\" is unknown; the nearest is \"{}\"", prefix, item.key(),
                 nearest_match(item.key(), known));
}

/// A command's table holds its own settings. One at the top level serves every command that shares it.
void check_config(const Json& config, std::span<const Command> commands) {
    // "[rules]" is the table of the command that explains them.
    for (const auto& item : member(config, "rules").items())
        if (item.key().find('/') != std::string::npos)
            fail("the settings of \"{}\" belong in the table [rule], not [rules]", item.key());
    std::vector<std::string> top_level;
    for (const Command& command : commands) {
        std::vector<std::string> own;
        top_level.emplace_back(command.name);
        for (const Flags::Flag& flag : command.flags().all()) {
            std::ranges::copy(keys_of(flag, false), std::back_inserter(own));
            std::ranges::copy(keys_of(flag, true), std::back_inserter(top_level));
        }
        if (const Json& table = member(config, command.name); table.is_object())
            check_keys(table, own, std::string(command.name) + ".");
    }
    check_keys(config, top_level, "");
}

/// Gives one command's flags their values.
class SettingsReader {
public:
    SettingsReader(const Invocation& invocation, const fs::path& input)
        : invocation_(invocation), applied_{config_for(invocation, input),
                                            std::string(invocation.command->name)} {
        if (!applied_.config) return;
        config_ = read_versioned_toml(*applied_.config, config_version);
        naming_file(*applied_.config, [&] { check_config(config_, invocation.commands); });
    }

    bool is_given(const Flags::Flag& flag) const { return invocation_.given.contains(flag.name); }
    bool has_value(const Flags::Flag& flag) const {
        return is_given(flag) || !configured(flag).second.is_null();
    }

    bool is_on(const std::string& step) const {
        const Flags::Flag toggle{"--" + step};
        return is_given(toggle) ? invocation_.given.at(toggle.name).back() == "true"
                                : configured(toggle).second == true;
    }

    void apply(const Flags::Flag& flag) {
        const auto [key, value] = configured(flag);
        try {
            if (is_given(flag))
                for (const std::string& text : invocation_.given.at(flag.name)) set(flag, text);
            else if (!value.is_null())
                set_from_config(flag, value);
            else if (flag.is_required &&
                     !(flag.role == Flags::PathRole::planned && invocation_.given.contains("--in-place")))
                fail("it is required");
        } catch (const std::exception& error) {
            if (is_given(flag) || value.is_null()) fail("{}: {}", flag.name, error.what());
            fail("{}: {}: {}", applied_.config->string(), key, error.what());
        }
    }

    AppliedSettings finish(const Flags& flags) {
        for (const NamedPath& output : applied_.outputs) {
            const std::string& replaced =
                std::ranges::find(flags.all(), output.flag, &Flags::Flag::name)->replaces;
            std::erase_if(applied_.inputs, [&](const NamedPath& input) {
                return input.flag == replaced && resolved(input.path) == resolved(output.path);
            });
        }
        return std::move(applied_);
    }

private:
    /// The key and its value, which is null if there is none.
    std::pair<std::string, Json> configured(const Flags::Flag& flag) const {
        for (const std::string_view table : {invocation_.command->name, std::string_view(flag.table)})
            for (const std::string& key : keys_of(flag, false))
                if (const Json& value = member(member(config_, table), key); !value.is_null())
                    return {key, value};
        for (const std::string& key : keys_of(flag, true)) {
            // "[compress]" is that command's table, not convert's flag of the same name.
            const bool is_command =
                std::ranges::find(invocation_.commands, key, &Command::name) != invocation_.commands.end();
            if (const Json& value = member(config_, key); !is_command && !value.is_null())
                return {key, value};
        }
        return {};
    }

    void record(const Flags::Flag& flag, const std::string& text) {
        if (flag.shapes_output && flag.role != Flags::PathRole::planned)
            applied_.recipe += "\n" + flag.name + "=" + text;
    }

    void set(const Flags::Flag& flag, const std::string& text) {
        flag.set(text);
        record(flag, text);
        if (flag.role == Flags::PathRole::input && !text.empty())
            applied_.inputs.push_back({text, flag.name});
        if (flag.role == Flags::PathRole::output && !text.empty())
            applied_.outputs.push_back({text, flag.name});
    }

    void set_from_config(const Flags::Flag& flag, const Json& value) {
        // In a file these would overwrite inputs, or pass every delivery, unseen.
        if (flag.name == "--in-place" || flag.name == "--write-baseline")
            fail("it can be given only on the command line");
        if (flag.kind == Flags::Kind::table) {
            if (!value.is_object()) fail("it must be a table");
            record(flag, dump_json(value));
            return flag.set_table(value);
        }
        if (value.is_array() && flag.kind != Flags::Kind::list) fail("it takes one value, not a list");
        for (const Json& item : value.is_array() ? value : Json::array({value})) {
            if (item.is_structured()) fail("it cannot hold a table or a list");
            const std::string text = item.is_string() ? item.get<std::string>() : item.dump();
            set(flag, flag.role == Flags::PathRole::no_path
                          ? text
                          : (applied_.config->parent_path() / text).string());
        }
    }

    const Invocation& invocation_;
    AppliedSettings applied_;
    Json config_ = Json::object();
};

AppliedSettings read_settings(const Flags& flags, const Invocation& invocation, const fs::path& input) {
    SettingsReader reader(invocation, input);
    const auto applies = [&](const Flags::Flag& flag) {
        return flag.step.empty() || reader.is_on(flag.step);
    };
    // Where the command and a step that is on have the same flag, the step takes it.
    std::set<std::string> usable, taken_by_steps;
    for (const Flags::Flag& flag : flags.all()) {
        if (applies(flag)) usable.insert(flag.name);
        if (!flag.step.empty() && applies(flag) && reader.has_value(flag)) taken_by_steps.insert(flag.name);
    }
    for (const Flags::Flag& flag : flags.all()) {
        if (reader.is_given(flag) && !usable.contains(flag.name))
            fail("{} has no effect without --{}", flag.name, flag.step);
        if (flag.step.empty() ? !taken_by_steps.contains(flag.name) : applies(flag)) reader.apply(flag);
    }
    return reader.finish(flags);
}

} // namespace

AppliedSettings apply_settings(const Flags& flags, const Invocation& invocation, const fs::path& input) {
    try {
        return read_settings(flags, invocation, input);
    } catch (const Error& error) {
        throw Error(error.code() == ErrorCode::invalid_input ? ErrorCode::invalid_options : error.code(),
                    error.what());
    }
}

} // namespace morphkit::cli
