#pragma once

#include "morphkit/asset.hpp"

namespace morphkit::sample {

/// What a scanner makes of a head: one closed surface of `columns` around, with its looks baked into a
/// texture. It keeps the head's skeleton, and follows the head's joint.
Asset scanned(const Asset& head, std::uint32_t columns);

} // namespace morphkit::sample
