#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <regex>

#include "core/text.hpp"
#include "support/files.hpp"

using namespace morphkit;
namespace fs = std::filesystem;

TEST_CASE("each folder of the library includes only from those before it") {
    const std::vector<std::string> order{
        "morphkit",  "platform", "predictive", "core",     "geometry", "names",  "rig",
        "generator", "formats",  "face",       "deform",   "bones",    "render", "picture",
        "complete",  "validate", "fix",        "textures", "compress", "audit",  "retarget",
        "animate",   "solve",    "pose",       "report",   "pipeline"};
    const auto rank = [&](const fs::path& path) {
        return std::ranges::find(order, path.begin()->string()) - order.begin();
    };
    for (const char* root : {"lib/src", "lib/include"}) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(test::source_path(root))) {
            if (!entry.path().string().ends_with("pp")) continue;
            const fs::path file = entry.path().lexically_relative(test::source_path(root));
            const std::string text = test::read_text(entry.path());
            CAPTURE(file);
            CHECK(rank(file) < std::ssize(order));
            for (const std::string_view line : split(text, '\n'))
                if (line.starts_with("#include \""))
                    CHECK_MESSAGE(rank(split(line, '"')[1]) <= rank(file), std::string(line));
        }
    }
}

TEST_CASE("the program includes only public headers, report/ and pipeline/") {
    for (const fs::directory_entry& entry : fs::directory_iterator(test::source_path("tools/morphkit"))) {
        const std::string text = test::read_text(entry.path());
        for (const std::string_view line : split(text, '\n')) {
            if (!line.starts_with("#include \"")) continue;
            const fs::path folder = fs::path(split(line, '"')[1]).parent_path();
            const bool is_allowed =
                folder.empty() || folder == "morphkit" || folder == "report" || folder == "pipeline";
            CHECK_MESSAGE(is_allowed, entry.path().filename().string(), ": ", std::string(line));
        }
    }
}

// The linker would take the two for one, without a word, and mix their templates.
TEST_CASE("no two types have the same name in the same namespace") {
    const std::regex opening(R"(namespace ?([\w:]*) \{)"),
        type(R"((?:struct|class|enum class) ([\w:]+)[^;]*\{.*)");
    // A build takes one of the files that do the same job for different systems or backends.
    const auto job_of = [](const fs::path& file) {
        return std::regex_replace(file.string(), std::regex("/(posix|windows|wasm)(?=/)|_(embree|eigen)"),
                                  "");
    };
    std::map<std::string, std::string> homes;
    for (const char* root : {"lib", "tools", "samples", "tests"}) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(test::source_path(root))) {
            if (!entry.path().string().ends_with("pp")) continue;
            const std::string text = test::read_text(entry.path());
            std::vector<std::string> scopes;
            for (const std::string_view line : split(text, '\n')) {
                std::match_results<std::string_view::const_iterator> match;
                if (line.starts_with("} // namespace")) {
                    scopes.pop_back();
                } else if (std::regex_match(line.begin(), line.end(), match, opening)) {
                    scopes.push_back(match[1].length() > 0 ? match[1].str() : entry.path().string());
                } else if (std::regex_match(line.begin(), line.end(), match, type)) {
                    const auto home =
                        homes.emplace(joined(scopes) + ", " + match[1].str(), job_of(entry.path())).first;
                    CHECK_MESSAGE(home->second == job_of(entry.path()), home->first);
                }
            }
        }
    }
    CHECK(homes.contains("morphkit, Asset"));
}
