#pragma once

#include <span>
#include <string>

#include "audit/audit.hpp"
#include "morphkit/validate.hpp"
#include "render/portrait.hpp"
#include "retarget/landmarks.hpp"

namespace morphkit {

/// What a page about retargeting adds.
struct PageExtras {
    Landmarks landmarks;
    const Asset* donor = nullptr; ///< Shown beside the rig, and posed with it.
    FaceHints donor_hints;
};

/// One self-contained HTML page on which a person can pose the rig and see its findings and its audit.
std::string rig_page(const std::string& title, const Asset& asset, const Portrait& portrait,
                     std::span<const Finding> findings, const Audit& audit, const PageExtras& extras = {});

struct IndexEntry {
    std::string title;
    std::string file_name; ///< Of its page, beside the index. Empty if it has none.
    std::string verdict;
};

std::string index_page(std::span<const IndexEntry> entries);

} // namespace morphkit
