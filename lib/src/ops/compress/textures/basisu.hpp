#pragma once

#include "io/images/png.hpp"

namespace morphkit {

enum class BasisMode { etc1s, uastc };

struct Ktx2Image {
    Bytes file;
    Bitmap decoded; ///< As a GPU with BC7 sees it.
};

/// Runs Binomial's `basisu`. The sides must be multiples of four. Throws `Error` if it is absent or fails.
Ktx2Image encode_ktx2(const Bitmap& bitmap, BasisMode mode, bool is_srgb);

} // namespace morphkit
