#pragma once

#include "ops/compress/target_engine.hpp"

namespace morphkit {

/// The GLB for one budget. Reorders the vertices of `asset` to those of the result, and changes nothing else
/// that can be seen, so that the two can be compared vertex by vertex.
Bytes encode_within(Asset& asset, double budget_m, const EncodingOptions& options);

} // namespace morphkit
