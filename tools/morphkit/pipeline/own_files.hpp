#pragma once

#include "pipeline/plan.hpp"

// Keeps apart what morphkit wrote, what is someone else's, and what is private to this machine.

namespace morphkit::cli {

/// Throws `Error` if a file that morphkit did not write has this name. One that the user named is theirs to
/// replace, unless it is a page.
void check_replaceable(const fs::path& path, bool is_named);

/// Removes a page or a summary that morphkit wrote, so that its verdict does not outlive a later failure.
void remove_own_page(const fs::path& path);

/// The task's rig as a shared file names it: by its place in the tree that was searched, or else by its name.
std::string shared_name(const Task& task);

/// A message for a shared file, with each path in it cut down to its last part.
std::string without_folders(std::string message, const Task& task);

/// `path` and each folder above it, as given and as absolute paths.
std::vector<std::string> folders_above(const fs::path& path);

} // namespace morphkit::cli
