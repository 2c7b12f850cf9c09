#pragma once

#include "retarget/skin_motion.hpp"

namespace morphkit {

/// The anatomy of a head that has no shapes, from how the donor's move its skin.
Anatomy head_anatomy(const Pairing& pairing, std::span<const DonorShape> shapes, const SkinMotion& skin);

} // namespace morphkit
