#pragma once

#include "base/core/files.hpp"
#include "base/core/json.hpp"
#include "morphkit/math.hpp"

namespace morphkit {

/// The page's arrays, end to end.
struct Pack {
    Bytes bytes;

    /// Returns the offset, and the count of `Number`s.
    template <typename Number, typename T>
    Json add(const std::vector<T>& values) {
        const std::size_t offset = bytes.size();
        const ByteView added = bytes_of(values);
        bytes.insert(bytes.end(), added.begin(), added.end());
        bytes.resize((bytes.size() + 3) / 4 * 4);
        return {offset, added.size() / sizeof(Number)};
    }

    /// Deflated, in base 64.
    std::string text() const;
};

inline Json vector_json(Vec3 v) {
    return {short_number(v.x), short_number(v.y), short_number(v.z)};
}

} // namespace morphkit
