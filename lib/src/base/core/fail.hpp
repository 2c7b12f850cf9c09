#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "morphkit/error.hpp"

namespace morphkit {

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) {
    throw Error(fmt::format(cause, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> cause, Args&&... args) {
    throw Error(code, fmt::format(cause, std::forward<Args>(args)...));
}

/// The exception that is being handled, as an `Error`.
Error current_error();

/// `error`, with a message that starts with the file's name.
Error named_after(const std::filesystem::path& path, const Error& error);

/// Refuses a count from a file that would wrap around where sizes have 32 bits.
std::size_t addressable(std::uint64_t count, std::string_view what);

/// Also sees that the count is addressable. `setting` is the member of `Limits`, or empty for one that
/// cannot be raised.
void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view what,
                 std::string_view setting = {});

/// Runs `work`, and sees that any failure in it becomes an `Error` that starts with the file's name.
template <typename Work>
auto naming_file(const std::filesystem::path& path, Work&& work) {
    try {
        return work();
    } catch (const std::exception&) {
        throw named_after(path, current_error());
    }
}

} // namespace morphkit
