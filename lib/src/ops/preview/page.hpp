#pragma once

#include <span>
#include <string>

#include "morphkit/preview.hpp"

namespace morphkit {

struct RigPage {
    std::string html;
    std::string thumbnail; ///< A JPEG of the face in base 64, if the page has an index.
};

RigPage rig_page(const Asset& asset, std::span<const Finding> findings, const Audit& audit,
                 const PageOptions& options);

/// The head of every page, up to its body.
std::string page_head();

} // namespace morphkit
