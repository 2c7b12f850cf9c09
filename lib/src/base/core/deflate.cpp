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

} // namespace morphkit
