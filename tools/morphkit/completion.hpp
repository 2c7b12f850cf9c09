#pragma once

#include <string>

namespace morphkit::cli {

/// The completion script for "bash", "zsh" or "fish". Throws `Error` for another shell.
std::string completion_script(const std::string& shell);

} // namespace morphkit::cli
