#include "pipeline/help.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/replace.hpp>

#include "report/table.hpp"

namespace morphkit::cli {
namespace {

struct HelpRow {
    std::string usage, meaning;

    friend bool operator==(const HelpRow&, const HelpRow&) = default;
};

struct HelpGroup {
    std::string heading;
    std::vector<HelpRow> rows;
};

HelpRow help_row(const Flags::Flag& flag) {
    // Longer lists of choices go after the meaning, where they can wrap.
    constexpr std::size_t longest_choices = 24;
    const std::string more = flag.kind == Flags::Kind::list ? "..." : "";
    if (!flag.name.starts_with('-')) return {flag.name + more, flag.help};
    const std::string name = boost::replace_all_copy(flag.name, ",", ", ");
    if (flag.kind == Flags::Kind::toggle) return {name, flag.help};
    if (flag.placeholder.size() > longest_choices && flag.placeholder.find('|') != std::string::npos)
        return {name + " NAME" + more,
                flag.help + ". One of: " + boost::replace_all_copy(flag.placeholder, "|", ", ")};
    return {name + " " + flag.placeholder + more, flag.help};
}

std::vector<HelpGroup> help_groups(const Command& command) {
    std::vector<HelpGroup> groups;
    std::set<std::string> listed;
    const auto add = [&](const std::string& heading, const Flags::Flag& flag) {
        // The flags of a chained command are in that command's help.
        if (flag.kind == Flags::Kind::table || !flag.step.empty() || !listed.insert(flag.name).second) return;
        auto group = std::ranges::find(groups, heading, &HelpGroup::heading);
        if (group == groups.end()) group = groups.insert(group, {heading});
        group->rows.push_back(help_row(flag));
    };
    const std::vector<Flags::Flag>& flags = command.flags().all();
    for (const Flags::Flag& flag : flags)
        if (!flag.name.starts_with('-')) add("Arguments", flag);
    for (const std::string_view key : split(command.common_flags, ' '))
        for (const Flags::Flag& flag : flags)
            if (config_key(flag.name) == key) add("Common flags", flag);
    for (const Flags::Flag& flag : flags) add(flag.group, flag);
    add("General", {"--config", "Use this file in place of the nearest morphkit.toml", "PATH"});
    add("General", {"-h,--help", "Print the examples and the flags", "", Flags::Kind::toggle});
    return groups;
}

std::string example_lines(const Command& command, std::string_view indent) {
    std::string text;
    for (const std::string_view example : command.examples)
        text += fmt::format("{}morphkit {}{}{}\n", indent, command.name, example.empty() ? "" : " ", example);
    return text;
}

std::string flag_table(const std::vector<HelpRow>& rows) {
    std::string text = "| Flag | Meaning |\n|---|---|\n";
    for (const auto& [usage, meaning] : rows)
        text += fmt::format("| `{}` | {} |\n", boost::replace_all_copy(usage, "|", "\\|"), meaning);
    return text;
}

} // namespace

std::string help_text(const Command& command) {
    constexpr std::size_t column = 30;
    std::string text = fmt::format("{}.\n\nExamples:\n{}", command.summary, example_lines(command, "  "));
    for (const HelpGroup& group : help_groups(command)) {
        text += "\n" + group.heading + ":\n";
        for (const auto& [usage, meaning] : group.rows) {
            const bool fits = usage.size() + 4 <= column;
            text += fmt::format("  {}{}{:{}}{}", usage, fits ? "" : "\n", "",
                                fits ? column - 2 - usage.size() : column, wrapped(meaning, column));
        }
    }
    return text;
}

std::string flags_markdown(std::span<const Command> commands) {
    // Flags that several commands word alike stand once, at the end.
    const std::array<std::string, 2> shared_headings{"Reading", "General"};
    std::vector<HelpGroup> shared = help_groups(commands.front());
    std::erase_if(shared, [&](const HelpGroup& group) {
        return std::ranges::count(shared_headings, group.heading) == 0;
    });
    const auto is_shared = [&](const HelpRow& row) {
        return std::ranges::any_of(
            shared, [&](const HelpGroup& group) { return std::ranges::count(group.rows, row) > 0; });
    };

    std::string text = "# Flags\n\n" +
                       wrapped("Every flag of every command, as `--help` lists them. `morphkit --reference "
                               "flags` writes this page. "
                               "A flag that ends in `...` may be repeated. Most flags can also go in "
                               "[`morphkit.toml`](settings.md).") +
                       "\n| Command | Job |\n|---|---|\n";
    for (const Command& command : commands)
        text += fmt::format("| [`{0}`](#{0}) | {1} |\n", command.name, command.summary);
    for (const Command& command : commands) {
        text += fmt::format("\n## {}\n\n```console\n{}```\n", command.name, example_lines(command, ""));
        for (HelpGroup& group : help_groups(command)) {
            std::erase_if(group.rows, is_shared);
            if (!group.rows.empty())
                text += fmt::format("\n**{}**\n\n{}", group.heading, flag_table(group.rows));
        }
    }
    text += "\n## Shared flags\n\nEvery command but `rules` and `init` also takes these.\n";
    for (const HelpGroup& group : shared)
        text += fmt::format("\n**{}**\n\n{}", group.heading, flag_table(group.rows));
    return text;
}

} // namespace morphkit::cli
