#include "ops/preview/page_pack.hpp"

#include <zlib.h>

#include "base/core/base64.hpp"
#include "base/core/fail.hpp"

namespace morphkit {

std::string Pack::text() const {
    uLongf size = compressBound(bytes.size());
    Bytes deflated(size);
    if (compress2(deflated.data(), &size, bytes.data(), bytes.size(), Z_BEST_SPEED) != Z_OK)
        fail("the page's data could not be compressed");
    return encode_base64(ByteView(deflated).first(size));
}

} // namespace morphkit
