#pragma once

#include "ops/compress/textures/readings.hpp"

namespace morphkit {

/// Gives the texels and channels that nothing reads the values that cost least. Unread alpha becomes opaque,
/// and unread texels continue their neighbours, which also keeps seams out of mipmaps.
Bitmap with_unused_filled(Bitmap bitmap, std::span<const Reading> readings);

/// Rounds alpha to as few levels as the PSNR allows. No texel crosses a cutoff, or one half.
void round_alpha(Bitmap& bitmap, std::span<const Reading> readings, double psnr_db);

} // namespace morphkit
