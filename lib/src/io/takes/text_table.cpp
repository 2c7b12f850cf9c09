#include "io/takes/text_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"
#include <boost/algorithm/string/replace.hpp>

namespace morphkit {
namespace {

/// "#N/A", "#DIV/0!" and "####" are a spreadsheet's errors, and must not pass for comments.
bool starts_comment(const std::string& cell) {
    return cell.starts_with('#') &&
           (cell == "#" || cell.find_first_not_of("#/!?0ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string::npos);
}

/// The rows that hold something, up to `most` of them.
std::vector<TextRow> split_rows(std::string_view text, char separator, std::size_t most) {
    std::vector<TextRow> rows;
    TextRow row{1};
    std::string cell;
    bool is_quoted = false;
    for (std::size_t i = 0; i <= text.size() && rows.size() < most; ++i) {
        const char letter = i < text.size() ? text[i] : '\n';
        if (letter == '"' && (is_quoted || trimmed(cell).empty())) {
            if (is_quoted && i + 1 < text.size() && text[i + 1] == '"')
                cell += text[++i];
            else
                is_quoted = !is_quoted;
        } else if ((is_quoted && i < text.size()) || (letter != separator && letter != '\n')) {
            cell += letter;
        } else {
            row.cells.emplace_back(trimmed(std::exchange(cell, {})));
            if (letter != '\n') continue;
            while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
            const std::size_t next_line = row.line + 1;
            if (!row.cells.empty() && !starts_comment(row.cells[0])) rows.push_back(std::move(row));
            row = {next_line};
        }
    }
    return rows;
}

/// A number, a timecode, or what the wrong separator leaves of several, such as "25;0" of "0,25;0,5".
bool is_like_data(const std::string& cell) {
    return parse_cell(cell) || (cell.find_first_of("0123456789") != std::string::npos &&
                                cell.find_first_not_of("0123456789:.,;|\t +-%eE\"") == std::string::npos);
}

/// The last row of words before the first row of data, if it can head that. A title is shorter than the data.
std::optional<std::size_t> heading_row(const std::vector<TextRow>& rows) {
    const auto is_data = [&](std::size_t r) {
        return 2 * std::ranges::count_if(rows[r].cells, is_like_data) >=
               std::ssize(rows[r].cells) - std::ranges::count(rows[r].cells, "");
    };
    std::optional<std::size_t> best;
    for (std::size_t r = 0; r + 1 < rows.size(); ++r)
        if (rows[r].cells.size() > (best ? rows[*best].cells.size() : 1) && !is_data(r)) best = r;
    return best;
}

} // namespace

std::string take_text(ByteView bytes) {
    std::string text = decoded_text(bytes);
    std::erase(text, '\0');
    constexpr std::string_view bom = "\uFEFF", no_break_space = "\u00A0", minus_sign = "\u2212";
    boost::replace_all(text, bom, "");
    boost::replace_all(text, no_break_space, " ");
    boost::replace_all(text, minus_sign, "-");
    boost::replace_all(text, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    return text;
}

std::optional<double> parse_cell(std::string_view cell) {
    const bool is_percent = cell.ends_with('%');
    std::string text(
        trimmed(cell.substr(cell.starts_with('+') ? 1 : 0,
                            cell.size() - (is_percent ? 1 : 0) - (cell.starts_with('+') ? 1 : 0))));
    std::ranges::replace(text, ',', '.');
    double value = 0;
    const auto [end, error] = parse_double(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(static_cast<float>(value)))
        return std::nullopt;
    return is_percent ? value / 100 : value;
}

TextTable parse_table(std::string_view text) {
    constexpr std::size_t rows_searched = 40;
    std::size_t most_columns = 0, first = 0;
    char separator = ',';
    for (const char candidate : {';', '\t', '|', ','}) {
        const std::vector<TextRow> rows = split_rows(text, candidate, rows_searched);
        const std::optional<std::size_t> row = heading_row(rows);
        if (!row || rows[*row].cells.size() <= most_columns) continue;
        most_columns = rows[*row].cells.size();
        first = *row;
        separator = candidate;
    }
    if (most_columns == 0) fail("no row of column names with rows of values under it was found");

    std::vector<TextRow> rows = split_rows(text, separator, text.size());
    TextTable table{rows[first].cells};
    // A last column with no heading is an index if it counts the rows.
    const auto index_in = [&](std::size_t row) {
        return rows[row].cells.size() == most_columns + 1 ? parse_cell(rows[row].cells.back()) : std::nullopt;
    };
    bool is_index_last = rows.size() > first + 2;
    for (std::size_t row = first + 2; row < rows.size() && is_index_last; ++row)
        is_index_last = index_in(row) && index_in(row - 1) == index_in(row).value_or(0) - 1;
    for (std::size_t row = first + 1; row < rows.size() && is_index_last; ++row) rows[row].cells.pop_back();
    for (TextRow& row : std::span(rows).subspan(first + 1)) {
        // Files joined end to end repeat their headings.
        if (row.cells == table.headings) continue;
        if (row.cells.size() > most_columns)
            fail("row {} has {} cells under {} headings{}", row.line, row.cells.size(), most_columns,
                 separator == ',' ? "; with decimal commas, save it with semicolons between the cells" : "");
        table.rows.push_back(std::move(row));
    }
    if (table.rows.empty()) fail("there are no rows under the headings");
    return table;
}

} // namespace morphkit
