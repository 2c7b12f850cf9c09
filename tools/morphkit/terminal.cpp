#include "terminal.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace morphkit::cli {

std::string coloured(std::string_view text, Colour colour) {
    const char* refusal = std::getenv("NO_COLOR");
    if ((refusal != nullptr && *refusal != '\0') || isatty(STDOUT_FILENO) == 0) return std::string(text);
    constexpr std::array codes{31, 33, 32, 2, 1};
    return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(colour)], text);
}

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        fail("cannot write to standard output: {}", lower_case(std::generic_category().message(errno)));
}

void print_error(std::string_view message) {
    print_remark("morphkit: " + std::string(message));
}

void print_remark(std::string_view message) {
    std::fputs((printable(message) + "\n").c_str(), stderr);
}

} // namespace morphkit::cli
