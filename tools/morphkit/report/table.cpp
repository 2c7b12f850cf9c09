#include "report/table.hpp"

#include <algorithm>

#include "base/core/text.hpp"

namespace morphkit {
namespace {

std::size_t letters_in(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string csv_cell(const std::string& cell) {
    // Spreadsheets run a cell that starts like a formula.
    const bool is_number = cell.find_first_not_of("-.0123456789") == std::string::npos;
    std::string text = (!is_number && cell.find_first_of("=+-@") == 0 ? "'" : "") + printable(cell);
    if (text.find_first_of(",;\"") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + "\"";
}

std::string line_of(std::vector<std::string> cells, std::string (*escape)(const std::string&),
                    std::string_view separator) {
    for (std::string& cell : cells) cell = escape(cell);
    return joined(cells, separator);
}

} // namespace

std::string table_text(const Table& table, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (const std::vector<std::string>& row : table) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t c = 0; c < row.size(); ++c)
            widths[c] = std::max(widths[c], letters_in(printable(row[c])));
    }
    std::string text;
    for (const std::vector<std::string>& row : table) {
        std::string line(indent);
        for (std::size_t c = 0; c < row.size(); ++c) {
            const std::string cell = printable(row[c]), gap(widths[c] - letters_in(cell), ' ');
            line += c == 0 ? cell + gap : "  " + gap + cell;
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

std::string wrapped(std::string_view paragraph, std::size_t indent) {
    constexpr std::size_t page_width = 100;
    std::string text;
    std::size_t line_start = 0;
    for (const std::string_view word : split(paragraph, ' ')) {
        if (!text.empty() && indent + text.size() - line_start + word.size() >= page_width)
            line_start = (text += '\n').append(indent, ' ').size();
        else if (!text.empty())
            text += ' ';
        text += word;
    }
    return text + "\n";
}

std::string table_csv(const Table& table) {
    std::string text;
    for (const std::vector<std::string>& row : table) text += line_of(row, csv_cell, ",") + "\n";
    return text;
}

std::string markdown_escaped(const std::string& text) {
    std::string escaped;
    for (const char letter : printable(text)) {
        if (std::string_view("\\`*_[]<>|&~@#!$:").find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

std::string table_markdown(const Table& table) {
    std::string text;
    for (const std::vector<std::string>& row : table) {
        text += "| " + line_of(row, markdown_escaped, " | ") + " |\n";
        if (&row != &table.front()) continue;
        for (std::size_t c = 0; c < row.size(); ++c) text += c == 0 ? "|---" : "|--:";
        text += "|\n";
    }
    return text;
}

} // namespace morphkit
