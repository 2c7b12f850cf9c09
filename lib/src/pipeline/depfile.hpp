#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace morphkit {

struct Dependencies {
    fs::path output;
    std::vector<fs::path> sources;
};

/// The rules in the form that Make and Ninja read. Each source also gets an empty rule, so that Make
/// goes on when one is deleted. Throws `Error` for a name that the form cannot hold.
std::string depfile_text(std::span<const Dependencies> rules);

} // namespace morphkit
