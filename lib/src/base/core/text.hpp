#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace morphkit {

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string joined(std::span<const std::string> items, std::string_view separator = ", ");

/// `*` matches any run of characters and `?` any one. Letter case is ignored.
bool matches_glob(std::string_view text, std::string_view glob);
bool matches_any_glob(std::string_view text, std::span<const std::string> globs);

/// Insertions, deletions, substitutions and swaps of neighbours that turn one text into the other.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The candidate at the least edit distance, letter case aside.
std::string nearest_match(std::string_view text, std::span<const std::string> candidates);

/// `text` if it is UTF-8. Stray bytes are read as Latin-1, which is what older exporters write.
std::string valid_utf8(std::string_view text);

/// Escapes control characters, so that a name from a file cannot drive a terminal or break a line.
std::string printable(std::string_view text);

/// For text and quoted attributes in XML and HTML.
std::string xml_escaped(std::string_view text);

/// "1 shape", "2 shapes". `plural` is for irregular nouns.
std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

/// "512 B", "12.3 KB", "4.10 MB", in powers of 1000.
std::string format_bytes(std::uint64_t bytes);

/// Reads "500KB", "1.5 MiB" or "2048". Throws `Error`.
std::uint64_t parse_bytes(std::string_view text);

} // namespace morphkit
