#pragma once

#include <span>
#include <string>

#include "face/portrait.hpp"
#include "morphkit/preview.hpp"

namespace morphkit {

struct RigPage {
    std::string html;
    std::string thumbnail; ///< A JPEG of the face in base 64, if the page has an index.
};

/// `portrait` is that of the asset under the options.
RigPage rig_page(const Asset& asset, const Portrait& portrait, std::span<const Finding> findings,
                 const Audit& audit, const PageOptions& options);

/// `finding_pictures` for a caller that has the portrait already.
std::vector<std::optional<Picture>> finding_pictures(const Portrait& portrait,
                                                     std::span<const Finding> findings,
                                                     const PictureOptions& picture = {});

/// The head of every page, up to its body.
std::string page_head();

} // namespace morphkit
