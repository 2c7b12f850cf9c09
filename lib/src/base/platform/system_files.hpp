#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string_view>

namespace morphkit {

/// A file in `folder` that has no name yet, so that not even a kill leaves it behind. Null where the system
/// or the file system has no such thing.
std::FILE* open_nameless(const std::filesystem::path& folder);

/// Gives such a file a name that is not taken. On failure it returns false and sets `errno`.
bool give_name(std::FILE* nameless, const std::filesystem::path& path);

/// The one name that an existing file has, whatever links and letter case lead to it.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path);

/// Makes the standard streams carry bytes as they are. A closed pipe or a full quota then fails the write,
/// with a message, rather than end the process.
void prepare_streams();

bool is_terminal(std::FILE* stream);

/// Writes and flushes. On failure it returns false and sets `errno`.
bool write_bytes(std::FILE* stream, std::string_view bytes);

/// The same for UTF-8, which for a terminal may hold the escapes that set a colour or erase the line.
bool write_text(std::FILE* stream, std::string_view text);

} // namespace morphkit
