#pragma once

#include <string>
#include <vector>

namespace morphkit {

/// Rows of cells. The first row holds the headings, and the first column a name.
using Table = std::vector<std::vector<std::string>>;

// Each keeps the names from files as text: no terminal, spreadsheet or Markdown viewer acts on them.
std::string table_text(const Table& table, std::string_view indent = "  ");
std::string table_csv(const Table& table);
std::string table_markdown(const Table& table);
std::string markdown_escaped(const std::string& text);

/// Lines that fit a page. Each but the first starts with `indent` spaces; the caller fills those of the
/// first.
std::string wrapped(std::string_view paragraph, std::size_t indent = 0);

} // namespace morphkit
