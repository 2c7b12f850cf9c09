#include "base/core/deflate.hpp"

#include <memory>
#include <new>

#include <libdeflate.h>

namespace morphkit {

bool inflate_into(ByteView stream, std::span<std::byte> into) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    return libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), into.data(), into.size(),
                                      nullptr) == LIBDEFLATE_SUCCESS;
}

Bytes deflated(ByteView bytes, int level) {
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!deflater) throw std::bad_alloc();
    Bytes stream(libdeflate_zlib_compress_bound(deflater.get(), bytes.size()));
    stream.resize(
        libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
    return stream;
}

} // namespace morphkit
