#pragma once

#include "morphkit/preview.hpp"
#include "ops/preview/page_pack.hpp"

namespace morphkit {

/// The maps, masks and drivers that an engine would get, in the form that page/wrinkles.js describes.
Json wrinkles_json(const Asset& asset, const FaceHints& hints, const WrinkleOptions& options, Pack& pack);

} // namespace morphkit
