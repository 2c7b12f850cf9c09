// Usage: morphkit_fuzz --parser=NAME FOLDER [LIBFUZZER-FLAG...]
// Writes the parser's seeds into the folder first. Without arguments it lists the parsers.
#include <algorithm>
#include <cstdlib>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "support/parsers.hpp"

namespace {

const morphkit::test::Parser* chosen = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    using namespace morphkit;
    for (const test::Parser& parser : test::parsers()) {
        if (*count < 3) fmt::print("{}\n", parser.name);
        if (*count >= 3 && (*arguments)[1] == fmt::format("--parser={}", parser.name)) chosen = &parser;
    }
    if (chosen == nullptr) std::exit(*count == 1 ? 0 : 2);
    set_thread_count(1);
    const std::vector<Bytes> seeds = chosen->seeds();
    for (std::size_t i = 0; i < seeds.size() && fs::is_directory((*arguments)[2]); ++i)
        write_file(fs::path((*arguments)[2]) / fmt::format("seed-{}", i), seeds[i]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        chosen->read({data, size});
    } catch (const morphkit::Error& error) {
        // A refusal is a right answer, and a fault of our own is not.
        if (error.code() == morphkit::ErrorCode::internal_error) throw;
    }
    return 0;
}
