#include "ops/preview/page_pack.hpp"

#include "base/core/base64.hpp"
#include "base/core/deflate.hpp"

namespace morphkit {

std::string Pack::text() const {
    return encode_base64(deflated(bytes, 1));
}

} // namespace morphkit
