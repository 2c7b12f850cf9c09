#pragma once

#include <span>

#include "base/core/files.hpp"

namespace morphkit::test {

/// One of the project's own parsers, for the fuzzer and the truncation test.
struct Parser {
    std::string_view name;
    /// Small files that it accepts.
    std::vector<Bytes> (*seeds)();
    /// Whatever the bytes, it returns, or throws an `Error` other than `internal_error`.
    void (*read)(ByteView bytes);
};

std::span<const Parser> parsers();

} // namespace morphkit::test
