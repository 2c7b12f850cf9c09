#include "pipeline/settings_file.hpp"

#include <algorithm>

#include "base/core/toml.hpp"

namespace morphkit::cli {
namespace {

constexpr int settings_version = 2;
constexpr const char* trust_key = "trust-nearer";

/// A key of version 1, and the commands that it served from the top level.
struct OldKey {
    std::string key;
    std::vector<std::string> commands;
    std::string new_key; ///< Empty if it has kept its name.
};

const std::vector<std::string> batch_commands{"convert", "compress", "fix", "bones"};
const std::vector<OldKey> version_1_keys{{"shapes", {"preview"}},
                                         {"morph-normals", {"convert"}},
                                         {"max-size", {"compress"}},
                                         {"max-gpu", {"audit"}},
                                         {"max-gpu-total", {"audit"}},
                                         {"max-triangles", {"audit"}},
                                         {"max-targets", {"audit"}},
                                         {"max-texture-size", {"audit"}},
                                         {"cache", {"retarget"}},
                                         {"strict", {"convert"}},
                                         {"html", {"validate", "audit", "retarget"}},
                                         {"shard", batch_commands},
                                         {"timeout", batch_commands},
                                         {"max-memory", batch_commands},
                                         {"keep", {"compress"}, "shapes"},
                                         {"only", {"retarget", "animate"}, "shapes"},
                                         {"max-file", {"audit"}, "max-size"},
                                         {"face-cache", {"pose"}, "cache"},
                                         {"drop-normals", {"compress"}, "morph-normals"},
                                         {"no-normals", {"retarget"}, "morph-normals"}};

/// Null if the table lacks it.
Json take_key(Json& table, const std::string& key) {
    Json value = member(table, key);
    if (table.is_object()) table.erase(key);
    return value;
}

/// In version 2 a key at the top level serves every command that has its flag, and each flag has one name.
void upgrade_from_version_1(Json& keys, std::string_view running) {
    const auto take_from_table = [&](const std::string& table, const std::string& key) {
        return keys.contains(table) ? take_key(keys[table], key) : Json();
    };
    for (const OldKey& old : version_1_keys) {
        const Json top = take_key(keys, old.key);
        for (const std::string& command : old.commands) {
            Json value = take_from_table(command, old.key);
            if (command == "compress" && !old.new_key.empty())
                if (Json chained = take_from_table("convert", old.key);
                    running == "convert" && !chained.is_null())
                    value = std::move(chained);
            if (value.is_null()) value = top;
            const bool was_toggle = old.key.ends_with("-normals") && !old.new_key.empty();
            if (was_toggle && value.is_boolean()) value = value == true ? Json("none") : Json();
            if (!value.is_null() && (member(keys, command).is_null() || keys[command].is_object()))
                keys[command].emplace(old.new_key.empty() ? old.key : old.new_key, value);
        }
    }
    // It asked for what retarget now always does.
    take_from_table("retarget", "strict");
}

void check_keys(const Json& table, const std::vector<std::string>& known, std::string_view prefix) {
    for (const auto& item : table.items())
        if (std::ranges::find(known, item.key()) == known.end())
            fail("the key \"{}{}\" is unknown; the nearest is \"{}\"", prefix, item.key(),
                 nearest_match(item.key(), known));
}

/// A command's table holds its own settings. One at the top level serves every command that shares it.
void check_settings(const Json& keys, std::span<const Command> commands) {
    // "[rules]" is the table of the command that explains them.
    for (const auto& item : member(keys, "rules").items())
        if (item.key().find('/') != std::string::npos)
            fail("the settings of \"{}\" belong in the table [rule], not [rules]", item.key());
    if (keys.contains(trust_key) && !keys[trust_key].is_boolean()) fail("{} is true or false", trust_key);
    std::vector<std::string> top_level{trust_key};
    for (const Command& command : commands) {
        std::vector<std::string> own;
        for (const Flags::Flag& flag : command.flags().all()) own.push_back(config_key(flag.name));
        std::erase(own, "");
        if (const Json& table = member(keys, command.name); table.is_object())
            check_keys(table, own, std::string(command.name) + ".");
        top_level.emplace_back(command.name);
        std::ranges::move(own, std::back_inserter(top_level));
    }
    check_keys(keys, top_level, "");
}

SettingsFile read_settings_file(const fs::path& path, const Invocation& invocation, bool is_trusted) {
    const auto upgrade = [&](int, Json& keys) { upgrade_from_version_1(keys, invocation.command->name); };
    SettingsFile file{path, read_versioned_toml(path, settings_version, upgrade), is_trusted};
    naming_file(path, [&] { check_settings(file.keys, invocation.commands); });
    return file;
}

std::optional<fs::path> nearest_settings(const fs::path& input) {
    std::error_code ignored;
    for (fs::path folder = fs::absolute(input.empty() ? "." : input).lexically_normal();;
         folder = folder.parent_path()) {
        if (fs::is_regular_file(folder / "morphkit.toml", ignored)) return folder / "morphkit.toml";
        if (!folder.has_relative_path()) return std::nullopt;
    }
}

} // namespace

SettingsFiles settings_files_for(const Invocation& invocation, const fs::path& input) {
    if (!invocation.config.empty()) return {read_settings_file(invocation.config, invocation, true)};
    const std::optional<fs::path> own = nearest_settings("."), nearest = nearest_settings(input);
    SettingsFiles files;
    if (own) files.ruling = read_settings_file(*own, invocation, true);
    if (!nearest || (own && is_same_file(*own, *nearest))) return files;
    const bool is_trusted = files.ruling && member(files.ruling->keys, trust_key) == true;
    (own && !is_trusted ? files.nearer : files.ruling) = read_settings_file(*nearest, invocation, is_trusted);
    return files;
}

} // namespace morphkit::cli
