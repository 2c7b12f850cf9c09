#include <doctest/doctest.h>

#include "base/core/files.hpp"
#include "morphkit/file_set.hpp"
#include "support/files.hpp"

using namespace morphkit;

TEST_CASE("a set that is not committed leaves the old file and nothing else") {
    const test::Scratch scratch;
    const fs::path path = scratch.write("out.glb", "old");
    FileSet().add(path, bytes_of("new"));
    CHECK(test::read_text(path) == "old");
    CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 1);
}

TEST_CASE("a set whose last file cannot take its name puts the others back") {
    const test::Scratch scratch;
    scratch.write("a.bin", "old");
    {
        FileSet files;
        for (const char* name : {"a.bin", "b.bin", "c.gltf"}) files.add(scratch / name, bytes_of("new"));
        scratch.write("c.gltf/in the way", "");
        CHECK(test::contains(test::error_of([&] { files.commit(); }), "c.gltf: cannot write the file"));
    }
    CHECK(test::read_text(scratch / "a.bin") == "old");
    CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 2);
}

TEST_CASE("a set may hold more files than a process can keep open") {
    const test::Scratch scratch;
    FileSet files;
    for (int i = 0; i < 1500; ++i) files.add(scratch / std::to_string(i), bytes_of(std::to_string(i)));
    CHECK(!fs::exists(scratch / "0"));
    CHECK(files.commit().size() == 1500);
    CHECK(test::read_text(scratch / "1499") == "1499");
    CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 1500);
}

TEST_CASE("a path is resolved through folders that do not exist yet") {
    const test::Scratch scratch;
    const fs::path file = scratch.write("real/hero.glb", "x");
    fs::create_directory_symlink("real", scratch / "link");
    CHECK(resolved(scratch / "new/../link/hero.glb") == fs::canonical(file));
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
