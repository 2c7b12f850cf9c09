#include <doctest/doctest.h>

#include <regex>
#include <set>

#include "base/core/text.hpp"
#include "commands/commands.hpp"
#include "report/flag_names.hpp"
#include "support/files.hpp"

using namespace morphkit;

TEST_CASE("the program words an option as its flag") {
    CHECK(with_flag_names("Run compress() with TextureOptions::max_size = 512 or TextureFormat::ktx2") ==
          "Run morphkit compress with --texture-size 512 or --textures ktx2");
    CHECK(with_flag_names("the mesh \"prefix()\" of ns::head") == "the mesh \"prefix()\" of ns::head");
}

TEST_CASE("the library names no flag, and the program has one for each option that it names") {
    const std::regex flag(R"((^|[^\w-])--[a-z]{2}|morphkit\.toml)"), option(R"([A-Z]\w+::[a-z]\w+)");
    std::size_t options = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test::source_path("lib/src"))) {
        if (entry.path().extension() != ".cpp") continue;
        const std::string text = test::read_text(entry.path());
        for (const std::string_view line : split(text, '\n')) {
            if (trimmed(line).starts_with("//")) continue;
            // Every second piece is a string's content, once the quotes inside strings are gone.
            std::string plain(line);
            for (std::size_t at = 0; (at = plain.find("\\\"")) != std::string::npos;) plain.erase(at, 2);
            const std::vector<std::string_view> pieces = split(plain, '"');
            for (std::size_t i = 1; i + 1 < pieces.size() && plain.find("'\"'") == std::string::npos;
                 i += 2) {
                const std::string message(pieces[i]);
                CHECK_MESSAGE(!std::regex_search(message, flag), message);
                CHECK_MESSAGE(!std::regex_search(with_flag_names(message), option), message);
                options += std::regex_search(message, option);
            }
        }
    }
    CHECK(options > 0);
}

TEST_CASE("each flag that stands for an option exists") {
    std::set<std::string> known;
    for (const cli::Command& command : cli::commands())
        for (const cli::Flags::Flag& flag : command.flags().all())
            for (const std::string_view name : split(flag.name, ',')) known.emplace(name);
    for (const FlagName& name : flag_names())
        for (const std::string_view word : split(name.flag, ' '))
            if (word.starts_with("--")) CHECK_MESSAGE(known.contains(std::string(word)), std::string(word));
}
