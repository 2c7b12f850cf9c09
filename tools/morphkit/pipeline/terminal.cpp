#include "pipeline/terminal.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"

namespace morphkit::cli {

namespace {

bool is_result_printed = false;

} // namespace

std::string coloured(std::string_view text, Colour colour) {
    constexpr std::array codes{31, 33, 32, 2, 1};
    return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(colour)], text);
}

std::string without_colour(std::string_view text) {
    std::string plain;
    bool is_in_code = false;
    for (const char letter : text) {
        if (!is_in_code && letter != '\x1b') plain += letter;
        is_in_code = letter == '\x1b' || (is_in_code && letter != 'm');
    }
    return plain;
}

bool has_printed_result() {
    return is_result_printed;
}

void print_result(std::string_view text) {
    const char* refusal = std::getenv("NO_COLOR");
    const bool has_colour = (refusal == nullptr || *refusal == '\0') && is_terminal(stdout);
    const std::string shown = has_colour ? std::string(text) : without_colour(text);
    is_result_printed = true;
    if (!write_text(stdout, shown))
        fail(ErrorCode::write_failed, "cannot write to standard output: {}",
             lower_case(std::generic_category().message(errno)));
}

void print_error(std::string_view message) {
    print_remark("morphkit: " + std::string(message));
}

void print_remark(std::string_view message) {
    write_text(stderr, printable(message) + "\n");
}

} // namespace morphkit::cli
