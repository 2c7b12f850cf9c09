#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <regex>

#include "base/core/text.hpp"
#include "support/files.hpp"

using namespace morphkit;
namespace fs = std::filesystem;

namespace {

/// Calls `check` with each source file under `root` and each project header that it includes.
void for_each_include(const char* root, const std::function<void(const fs::path&, const fs::path&)>& check) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(test::source_path(root))) {
        if (!entry.path().string().ends_with("pp")) continue;
        const std::string text = test::read_text(entry.path());
        for (const std::string_view line : split(text, '\n'))
            if (line.starts_with("#include \""))
                check(entry.path().lexically_relative(test::source_path(root)), split(line, '"')[1]);
    }
}

} // namespace

TEST_CASE("each group of the library includes only from those before it") {
    const std::vector<std::string> order{"morphkit/",
                                         "base/platform/",
                                         "base/core/",
                                         "base/geometry/",
                                         "model/names/",
                                         "model/rig/",
                                         "model/skeleton/",
                                         "model/vrm/",
                                         "model/hybrid/",
                                         "model/generator/",
                                         "io/",
                                         "draw/",
                                         "face/",
                                         "ops/"};
    const auto rank = [&](const fs::path& path) {
        const auto is_home = [&](const std::string& group) { return path.string().starts_with(group); };
        return std::ranges::find_if(order, is_home) - order.begin();
    };
    for (const char* root : {"lib/src", "lib/include"})
        for_each_include(root, [&](const fs::path& file, const fs::path& header) {
            CHECK_MESSAGE(rank(file) < std::ssize(order), file.string());
            CHECK_MESSAGE(rank(header) <= rank(file), file.string(), " includes ", header.string());
        });
}

TEST_CASE("operations use each other through their public headers") {
    // These stand on another's parts: fix mends what the rules measure, solve carries shapes to the cache's
    // mesh, and diff draws a contact sheet.
    const std::map<std::string, std::string> built_on{
        {"fix", "validate"}, {"solve", "retarget"}, {"diff", "preview"}};
    for_each_include("lib/src/ops", [&](const fs::path& file, const fs::path& header) {
        if (*header.begin() != "ops") return;
        const std::string own = file.begin()->string(), other = std::next(header.begin())->string();
        CHECK_MESSAGE((own == other || (built_on.contains(own) && built_on.at(own) == other)), file.string());
    });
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
