#include "base/core/brotli.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <brotli/encode.h>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"

namespace morphkit {
namespace {

constexpr int served_quality = 9, quick_quality = 4;

std::uint64_t size_at(int quality, ByteView bytes) {
    if (bytes.empty()) return 0;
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

Bytes sample_of(ByteView bytes, double share) {
    // A multiple of every usual stride, so that rows stay aligned across blocks.
    constexpr std::size_t block = 3072, fewest_blocks = 4;
    const auto blocks =
        std::max(fewest_blocks, static_cast<std::size_t>(share * double(bytes.size()) / block));
    const std::size_t available = bytes.size() / block;
    if (blocks >= available) return {bytes.begin(), bytes.end()};
    Bytes sample;
    for (std::size_t i = 0; i < blocks; ++i) {
        const ByteView taken = bytes.subspan((2 * i + 1) * available / (2 * blocks) * block, block);
        sample.insert(sample.end(), taken.begin(), taken.end());
    }
    return sample;
}

} // namespace

std::uint64_t brotli_size(ByteView bytes) {
    return size_at(served_quality, bytes);
}

std::uint64_t sampled_brotli_size(ByteView bytes, double share) {
    const Bytes sample = sample_of(bytes, share);
    return sample.empty() ? 0 : brotli_size(sample) * bytes.size() / sample.size();
}

std::uint64_t estimated_brotli_size(ByteView bytes) {
    if (bytes.empty()) return 0;
    // Half of what Brotli can look back over, so that threads share the work.
    constexpr std::size_t window = std::size_t{1} << (BROTLI_MAX_WINDOW_BITS - 1);
    std::vector<double> sizes((bytes.size() + window - 1) / window);
    parallel_for(sizes.size(), [&](std::size_t i) {
        const ByteView rest = bytes.subspan(i * window);
        sizes[i] = double(size_at(quick_quality, rest.first(std::min(window, rest.size()))));
    });
    constexpr double sample_bytes = 5e5;
    const Bytes sample = sample_of(bytes, sample_bytes / double(bytes.size()));
    return static_cast<std::uint64_t>(std::accumulate(sizes.begin(), sizes.end(), 0.0) *
                                      double(brotli_size(sample)) / double(size_at(quick_quality, sample)));
}

} // namespace morphkit
