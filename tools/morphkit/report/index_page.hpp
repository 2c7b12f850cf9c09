#pragma once

#include <span>
#include <string>
#include <vector>

#include "morphkit/validate.hpp"

namespace morphkit {

struct IndexEntry {
    enum class Outcome { passed, rejected, failed };
    std::string title;
    std::string file_name; ///< Of its page, beside the index. Empty if it has none.
    std::string verdict;
    Outcome outcome = Outcome::passed;
    std::string thumbnail;         ///< As in `RigPage`.
    std::vector<Finding> findings; ///< The gravest first.
};

std::string index_page(std::string_view heading, std::span<const IndexEntry> entries);

/// Whether an index, of this release or an earlier one, links to that page.
bool index_lists(std::string_view index, const std::string& file_name);

} // namespace morphkit
