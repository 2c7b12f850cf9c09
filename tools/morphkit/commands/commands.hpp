#pragma once

#include "pipeline/command.hpp"

namespace morphkit::cli {

std::span<const Command> commands();

} // namespace morphkit::cli
