#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/core/files.hpp"

namespace morphkit::cli {

/// A command's settings, declared once for the command line, the help and morphkit.toml.
/// A name is "--max-error" or "-o,--output"; one with no dash, such as "INPUT", is a positional argument.
class Flags {
public:
    enum class Kind { toggle, value, list, table };

    /// What a run does with the path that a flag gives. The plan of a run is made from these.
    enum class PathRole {
        no_path,
        input,
        output,
        planned, ///< The rigs of a batch and the main output, which `Task` has.
        folder,  ///< Searched, or allowed to be read.
    };

    struct Flag {
        std::string name;
        std::string help;
        std::string placeholder;
        Kind kind = Kind::value;
        /// Called once for each value. Throws `Error` for a bad one.
        std::function<void(const std::string&)> set;
        std::function<void(const nlohmann::json&)> set_table;
        std::string group;
        PathRole role = PathRole::no_path; ///< In a config file a path is relative to that file.
        std::string replaces;              ///< For an output, the flag whose file it may replace.
        bool is_required = false;
        bool shapes_output = true;    ///< Whether a change to it puts an output out of date.
        bool describes_input = false; ///< A morphkit.toml that came with the input may set it.
        std::string table;            ///< Another command whose table in morphkit.toml sets it too.
        std::string step;             ///< The chained command that must be switched on for it to apply.

        Flag& required() {
            is_required = true;
            return *this;
        }
        Flag& repeated() {
            kind = Kind::list;
            return *this;
        }
        Flag& as(PathRole use) {
            role = use;
            return *this;
        }
        /// For a flag that says what the input is, and so can loosen nothing.
        Flag& about_input() {
            describes_input = true;
            return *this;
        }
        /// For a flag that says how a run goes, not what it makes.
        Flag& run_only() {
            shapes_output = false;
            return *this;
        }
    };

    Flag& toggle(std::string name, bool& target, std::string help);
    Flag& text(std::string name, std::string& target, std::string placeholder, std::string help);
    /// An input, unless it is given another role.
    Flag& path(std::string name, fs::path& target, std::string help);
    Flag& paths(std::string name, std::vector<fs::path>& target, std::string help);
    /// May be repeated, and takes values separated by commas.
    Flag& list(std::string name, std::vector<std::string>& target, std::string placeholder, std::string help);
    Flag& custom(std::string name, std::function<void(const std::string&)> set, std::string placeholder,
                 std::string help);

    /// NAME=WEIGHT pairs, repeated or separated by commas.
    template <typename Pair>
    Flag& weights(const std::string& name, std::vector<Pair>& target, const std::string& help) {
        return pairs(
            name,
            [&target](std::string_view key, float weight) {
                target.push_back({std::string(key), weight});
            },
            help);
    }

    /// A finite number that is not negative. `target` may be a `std::optional`.
    template <typename Number>
    Flag& number(const std::string& name, Number& target, const std::string& placeholder,
                 const std::string& help) {
        return custom(
            name, [&target](const std::string& value) { target = parse_amount(value); }, placeholder, help);
    }

    /// A whole number that is not negative.
    template <typename Number>
    Flag& count(const std::string& name, Number& target, const std::string& help) {
        return custom(
            name, [&target](const std::string& value) { target = parse_count(value); }, "N", help);
    }

    /// Such as "500KB".
    template <typename Number>
    Flag& size(const std::string& name, Number& target, const std::string& help) {
        return custom(
            name, [&target](const std::string& value) { target = parse_size(value); }, "SIZE", help);
    }

    template <typename Value>
    Flag& choice(const std::string& name, Value& target,
                 const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
        std::vector<std::string> words;
        words.reserve(choices.size());
        for (const auto& entry : choices) words.push_back(entry.first);
        return one_of(
            name, words, [&target, choices](std::size_t i) { target = choices[i].second; }, help);
    }

    Flag& one_of(std::string name, const std::vector<std::string>& words,
                 const std::function<void(std::size_t)>& choose, std::string help);

    /// A table that only morphkit.toml can give, at its top level or inside the command's table.
    Flag& table(std::string key, std::function<void(const nlohmann::json&)> set);

    /// Declares flags of another command, whose table in morphkit.toml sets them too.
    template <typename Settings>
    void borrow(const std::string& command, Settings& settings) {
        const std::size_t first = flags_.size();
        settings.declare(*this);
        for (Flag& flag : std::span(flags_).subspan(first))
            if (flag.table.empty()) flag.table = command;
    }

    /// The same for a command that this one can chain. They apply only under the toggle "--COMMAND", which
    /// must have been declared.
    template <typename Settings>
    void step(const std::string& command, Settings& settings) {
        const std::size_t first = flags_.size();
        borrow(command, settings);
        for (Flag& flag : std::span(flags_).subspan(first)) flag.step = command;
    }

    /// The heading in the help for the flags that follow.
    void group(std::string heading) { group_ = std::move(heading); }

    const std::vector<Flag>& all() const { return flags_; }

    static double parse_number(const std::string& text);
    static double parse_amount(const std::string& text);
    static std::uint32_t parse_count(const std::string& text);
    static std::uint64_t parse_size(const std::string& text);

private:
    Flag& pairs(std::string name, const std::function<void(std::string_view, float)>& add, std::string help);

    std::vector<Flag> flags_;
    std::string group_ = "More options";
};

/// "max-error" for "--max-error", and "output" for "-o,--output". Empty for a positional argument.
std::string config_key(const std::string& flag_name);

} // namespace morphkit::cli
