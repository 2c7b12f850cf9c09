#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace morphkit {

struct TextRow {
    std::size_t line = 0; ///< From 1, as a spreadsheet numbers it.
    std::vector<std::string> cells;
};

/// Headings, and rows with as many cells, all trimmed.
struct TextTable {
    std::vector<std::string> headings;
    std::vector<TextRow> rows;
};

/// The text of a file in UTF-8 or UTF-16, with or without a BOM, or in Latin-1, as UTF-8.
std::string decoded_text(ByteView bytes);

/// Finds the separator and the headings, and passes over titles, comments and blank rows. Throws `Error`.
TextTable parse_table(std::string_view text);

/// Takes a decimal point or comma, and a percent sign. Absent if the cell is no finite number.
std::optional<double> parse_cell(std::string_view cell);

} // namespace morphkit
