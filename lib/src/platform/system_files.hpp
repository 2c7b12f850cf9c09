#pragma once

#include <cstdio>
#include <filesystem>

namespace morphkit {

/// A file in `folder` that has no name yet, so that not even a kill leaves it behind. Null where the system
/// or the file system has no such thing.
std::FILE* open_nameless(const std::filesystem::path& folder);

/// Gives such a file a name that is not taken. On failure it returns false and sets `errno`.
bool give_name(std::FILE* nameless, const std::filesystem::path& path);

bool is_terminal(std::FILE* stream);

} // namespace morphkit
