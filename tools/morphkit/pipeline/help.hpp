#pragma once

#include "pipeline/command.hpp"

namespace morphkit::cli {

/// What `--help` prints: the examples, the arguments, the common flags, and then the other groups.
std::string help_text(const Command& command);

/// The page docs/flags.md.
std::string flags_markdown(std::span<const Command> commands);

} // namespace morphkit::cli
