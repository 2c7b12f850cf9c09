#include "core/brotli.hpp"

#include <algorithm>
#include <bit>

#include <brotli/encode.h>

#include "core/fail.hpp"

namespace morphkit {

std::uint64_t brotli_size(ByteView bytes) {
    if (bytes.empty()) return 0;
    constexpr int quality = 9;
    // A window wider than the data gains nothing, and its tables are slow to set up.
    const int window_bits = std::clamp(static_cast<int>(std::bit_width(bytes.size())), BROTLI_MIN_WINDOW_BITS,
                                       BROTLI_MAX_WINDOW_BITS);
    Bytes out(BrotliEncoderMaxCompressedSize(bytes.size()));
    std::size_t size = out.size();
    if (BrotliEncoderCompress(quality, window_bits, BROTLI_MODE_GENERIC, bytes.size(), bytes.data(), &size,
                              out.data()) == BROTLI_FALSE)
        fail("Brotli could not compress {} bytes", bytes.size());
    return size;
}

} // namespace morphkit
