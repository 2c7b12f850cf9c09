// Joins the command line and morphkit.toml.
#include "pipeline/command.hpp"

#include <set>

#include "pipeline/settings_file.hpp"

namespace morphkit::cli {
namespace {

/// Gives one command's flags their values.
class SettingsReader {
public:
    SettingsReader(const Invocation& invocation, const fs::path& input)
        : invocation_(invocation), files_(settings_files_for(invocation, input)) {
        applied_.recipe = invocation.command->name;
        if (files_.ruling) applied_.config = files_.ruling->path;
        if (!files_.nearer) return;
        applied_.nearer_config = files_.nearer->path;
        applied_.inputs.push_back({files_.nearer->path, "morphkit.toml"});
    }

    bool is_given(const Flags::Flag& flag) const { return invocation_.given.contains(flag.name); }
    bool has_value(const Flags::Flag& flag) const {
        return is_given(flag) || !configured(flag, files_.ruling).is_null();
    }

    bool is_on(const std::string& step) const {
        const Flags::Flag toggle{"--" + step};
        return is_given(toggle) ? invocation_.given.at(toggle.name).back() == "true"
                                : configured(toggle, files_.ruling) == true;
    }

    void apply(const Flags::Flag& flag) {
        const bool is_needed = flag.is_required && !(flag.role == Flags::PathRole::planned &&
                                                     invocation_.given.contains("--in-place"));
        if (is_needed && !has_value(flag))
            fail("{} is required; for examples, see: morphkit {} --help", split(flag.name, ',').front(),
                 invocation_.command->name);
        if (is_given(flag)) {
            for (const std::string& text : invocation_.given.at(flag.name))
                naming_file(flag.name, [&] { set(flag, text); });
            return;
        }
        const Json ruling = configured(flag, files_.ruling), nearer = configured(flag, files_.nearer);
        const Json allowed = allowed_of(flag, nearer, ruling);
        if (!ruling.is_null()) set_from_file(flag, ruling, *files_.ruling);
        if (!allowed.is_null()) set_from_file(flag, allowed, *files_.nearer);
        if (allowed != nearer && nearer != ruling) applied_.overruled.push_back(config_key(flag.name));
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
    /// Null if the file has no value for it.
    Json configured(const Flags::Flag& flag, const std::optional<SettingsFile>& file) const {
        const std::string key = config_key(flag.name);
        if (!file || key.empty()) return {};
        for (const std::string_view table : {invocation_.command->name, std::string_view(flag.table)})
            if (const Json& value = member(member(file->keys, table), key); !value.is_null()) return value;
        // "[compress]" is that command's table, not convert's flag of the same name.
        const bool is_command =
            std::ranges::find(invocation_.commands, key, &Command::name) != invocation_.commands.end();
        return is_command ? Json() : member(file->keys, key);
    }

    /// As much of a nearer file's value as loosens nothing.
    static Json allowed_of(const Flags::Flag& flag, const Json& nearer, const Json& ruling) {
        if (flag.describes_input) return nearer;
        if (flag.name == "--fail-on") return nearer == "info" || ruling.is_null() ? nearer : Json();
        if (flag.name != "--rule" || !nearer.is_object()) return {};
        Json errors = Json::object();
        for (const auto& rule : nearer.items())
            if (rule.value() == "error" || member(rule.value(), "severity") == "error")
                errors[rule.key()] = "error";
        return errors;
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
        if (flag.role == Flags::PathRole::folder) applied_.folders.push_back({text, flag.name});
        if (flag.role == Flags::PathRole::output && !text.empty())
            applied_.outputs.push_back({text, flag.name});
    }

    void set_from_file(const Flags::Flag& flag, const Json& value, const SettingsFile& file) {
        naming_file(fmt::format("{}: {}", file.path.string(), config_key(flag.name)), [&] {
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
                set(flag, flag.role == Flags::PathRole::no_path ? text : path_from(text, file).string());
            }
        });
    }

    static fs::path path_from(const std::string& text, const SettingsFile& file) {
        const fs::path folder = file.path.parent_path();
        if (!file.is_trusted && !is_inside(folder / text, folder))
            fail("a settings file that came with the input may name nothing outside its own folder; "
                 "if it is yours, give it with --config");
        return folder / text;
    }

    const Invocation& invocation_;
    SettingsFiles files_;
    AppliedSettings applied_;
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
