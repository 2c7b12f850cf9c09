#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/core/files.hpp"

namespace morphkit {

struct TextRow {
    std::size_t line = 0;           ///< From 1, as a spreadsheet numbers it.
    std::vector<std::string> cells; ///< Up to the last that is not empty.

    std::string_view cell(std::size_t column) const {
        return column < cells.size() ? cells[column] : std::string_view();
    }
};

/// Headings, and rows with no more cells, all trimmed.
struct TextTable {
    std::vector<std::string> headings;
    std::vector<TextRow> rows;
};

/// The decoded text with plain spaces, minus signs and line ends, and without what is invisible.
std::string take_text(ByteView bytes);

/// Finds the separator and the headings, and passes over titles, comments and blank rows. Throws `Error`.
TextTable parse_table(std::string_view text);

/// Takes a decimal point or comma, and a percent sign. Absent if the cell is no finite number.
std::optional<double> parse_cell(std::string_view cell);

} // namespace morphkit
