#include "base/core/numbers.hpp"

#include <fast_float/fast_float.h>

namespace morphkit {

std::from_chars_result parse_double(const char* first, const char* last, double& value) {
    const auto read = fast_float::from_chars(first, last, value);
    return {read.ptr, read.ec};
}

} // namespace morphkit
