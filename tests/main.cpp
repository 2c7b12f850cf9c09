#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>
#include <string_view>

#include "support/files.hpp"

int main(int argc, char** argv) {
    doctest::Context context(argc, argv);
    if (!morphkit::test::has_corpus()) {
        context.addFilter("test-suite-exclude", "corpus");
        if (argc > 1 && std::string_view(argv[1]) == "--test-suite=corpus")
            std::puts("Skipped: MORPHKIT_CORPUS is not set.");
    }
    return context.run();
}
