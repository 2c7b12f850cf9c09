#pragma once

#include <span>
#include <string>

#include "morphkit/preview.hpp"
#include "render/portrait.hpp"

namespace morphkit {

/// `preview_page` for a rig without shape poses.
std::string rig_page(const Asset& asset, const Portrait& portrait, std::span<const Finding> findings,
                     const Audit& audit, const PageOptions& options);

struct IndexEntry {
    std::string title;
    std::string file_name; ///< Of its page, beside the index. Empty if it has none.
    std::string verdict;
};

std::string index_page(std::span<const IndexEntry> entries);

} // namespace morphkit
