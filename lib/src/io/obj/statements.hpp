#pragma once

#include <functional>
#include <string_view>

#include "morphkit/math.hpp"

// The syntax that OBJ and MTL files share.
namespace morphkit::obj {

struct Statement {
    std::string_view keyword;
    std::string_view arguments; ///< Trimmed.
    std::size_t line = 0;       ///< From 1.
};

/// Takes any line end and any indentation, and joins lines that end in a backslash.
void for_each_statement(std::string_view text, const std::function<void(const Statement&)>& visit);

/// Moves past the next word. Empty at the end.
std::string_view take_word(std::string_view& text);

/// Reads the number after any blanks, and moves past it. False, with `text` unchanged, if there is none.
bool take_number(std::string_view& text, double& number);

/// Reads the position of a `v` statement, and moves past it. Throws `Error`.
Vec3 take_position(std::string_view& text, std::size_t line);

} // namespace morphkit::obj
