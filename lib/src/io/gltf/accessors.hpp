#pragma once

#include "io/gltf/document.hpp"

namespace morphkit::gltf {

struct AccessorHeader {
    Format format;
    std::size_t count = 0;
};

/// The rows of an accessor that are not all zero.
struct SparseRows {
    std::vector<std::uint32_t> rows;
    std::vector<float> values;
};

// Each of these takes the accessor's index, and throws `Error` for data that is out of range or not finite.
AccessorHeader read_header(const Document& document, int accessor);
std::vector<float> read_floats(const Document& document, int accessor);
SparseRows read_nonzero_rows(const Document& document, int accessor);
std::vector<std::uint32_t> read_integers(const Document& document, int accessor);

/// The rows in their stored type, with no padding between them.
Bytes read_bytes(const Document& document, int accessor);

} // namespace morphkit::gltf
