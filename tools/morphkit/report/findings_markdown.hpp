#pragma once

#include <span>

#include "morphkit/validate.hpp"

namespace morphkit {

struct RigSummary {
    std::string path;
    std::string verdict; ///< Or why it could not be judged.
    bool has_passed = false;
    std::vector<Finding> findings;
    std::vector<std::string> pictures; ///< For each finding a path, which may be empty. Or none at all.
};

/// For a pull request or a job summary. It stays under GitHub's limit for a comment.
std::string findings_markdown(std::string_view totals, std::span<const RigSummary> rigs);

} // namespace morphkit
