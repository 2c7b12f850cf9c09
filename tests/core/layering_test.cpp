#include <doctest/doctest.h>

#include <algorithm>

#include "core/text.hpp"
#include "support/files.hpp"

using namespace morphkit;
namespace fs = std::filesystem;

TEST_CASE("each folder of the library includes only from those before it") {
    const std::vector<std::string> order{"morphkit", "core",     "geometry", "names",    "rig",
                                         "formats",  "face",     "deform",   "render",   "validate",
                                         "fix",      "compress", "audit",    "retarget", "animate",
                                         "solve",    "bones",    "report",   "pipeline"};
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
