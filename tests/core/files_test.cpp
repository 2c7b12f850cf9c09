#include <doctest/doctest.h>

#include "core/files.hpp"
#include "core/pending_file.hpp"
#include "support/files.hpp"

using namespace morphkit;

TEST_CASE("a write that is not committed leaves the old file and nothing else") {
    const test::Scratch scratch;
    const fs::path path = scratch.write("out.glb", "old");
    PendingFile(path).append(bytes_of("new"));
    CHECK(test::read_text(path) == "old");
    CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 1);
}

TEST_CASE("a link or a parent step leads out of a folder") {
    const test::Scratch scratch;
    fs::create_directory(scratch / "rig");
    fs::create_symlink(scratch.write("secret", "x"), scratch / "rig/link");
    CHECK(is_inside(scratch / "rig/sub/../a.bin", scratch / "rig"));
    CHECK_FALSE(is_inside(scratch / "rig/../secret", scratch / "rig"));
    CHECK_FALSE(is_inside(scratch / "rig/link", scratch / "rig"));
    CHECK_FALSE(is_inside(scratch / "rig2/a.bin", scratch / "rig"));
}
