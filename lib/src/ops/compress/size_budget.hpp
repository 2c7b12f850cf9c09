#pragma once

#include "ops/compress/target_engine.hpp"

namespace morphkit {

struct Attempt {
    double budget_mm = 0;
    Asset reference; ///< In the order of `glb`.
    Bytes glb;
    std::vector<ImageReport> images;
};

Attempt attempt(Asset asset, double budget_mm, const EncodingOptions& options);

/// The least loss, in geometry and textures together, that fits `options.max_size_bytes`. Geometry starts at
/// `usual_mm` and goes no further than `loosest_mm`. If nothing fits it returns the smallest attempt.
Attempt fit_size(const Asset& asset, double usual_mm, double loosest_mm, EncodingOptions options);

} // namespace morphkit
