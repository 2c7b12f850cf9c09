#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/core/files.hpp"
#include "morphkit/asset.hpp"

namespace morphkit::gltf {

std::size_t size_of(ComponentType type);
int code_of(ComponentType type);
std::optional<ComponentType> component_type(std::int64_t code);

/// The integer that stands for 1 in a normalized stream.
float unit_of(ComponentType type);

/// "VEC3" and so on. Four numbers are a VEC4, never a MAT2.
std::string_view element_name(std::uint32_t width);
std::optional<std::uint32_t> element_width(std::string_view name);

struct Format {
    ComponentType type = ComponentType::float32;
    bool normalized = false;
    std::uint32_t width = 1;

    std::size_t row_bytes() const { return width * size_of(type); }
    /// glTF aligns each element of a vertex attribute to four bytes.
    std::size_t padded_row_bytes() const { return (row_bytes() + 3) / 4 * 4; }
    friend auto operator<=>(const Format&, const Format&) = default;
};

/// A step that a meshopt decoder runs after decompressing.
enum class Filter { unfiltered, octahedral, quaternion, exponential };

enum class Storage {
    dense,
    sparse,
    zeros,     ///< No bytes at all.
    elsewhere, ///< The bytes are in a stream of an extension, such as Draco's; these only give the bounds.
};

/// One accessor's values in the form that the file stores, before any codec.
struct Stream {
    Format format;
    std::uint32_t count = 0;
    Storage storage = Storage::zeros;
    Filter filter = Filter::unfiltered;
    std::uint32_t stride = 0;
    Bytes bytes;
    std::vector<std::uint32_t> sparse_rows;
    /// How many rows back the codec should look for a like one. For weight curves, the rows of one key.
    std::uint32_t period = 1;

    friend bool operator==(const Stream&, const Stream&) = default;
};

inline std::span<const float> floats_of(std::span<const Vec3> vectors) {
    return {reinterpret_cast<const float*>(vectors.data()), 3 * vectors.size()};
}

std::vector<Vec3> vectors_of(std::span<const float> values);

/// Removes the rows of `width` values that are all zero, and returns the numbers of the others.
std::vector<std::uint32_t> drop_zero_rows(std::vector<float>& values, std::size_t width);

/// Rounds `values` to the format, with no padding.
Stream pack(std::span<const float> values, Format format);

/// The same with rows aligned for a vertex attribute.
Stream pack_vertices(std::span<const float> values, Format format);

/// `values` has a row for each of `rows`; the others of `count` are zero.
Stream pack_sparse(std::span<const float> values, Format format, std::vector<std::uint32_t> rows,
                   std::size_t count);

/// A sparse or empty stream with a row for each vertex. It must have no filter.
Stream densified(const Stream& stream);

Stream pack_indices(std::span<const std::uint32_t> indices, std::size_t vertex_count);

/// Reads `count` rows that lie `stride` bytes apart.
std::vector<float> unpack(ByteView bytes, Format format, std::size_t count, std::size_t stride);

/// The stored rows as a loader sees them, filter applied.
std::vector<float> unpack(const Stream& stream, std::optional<Format> as = {});

/// Whether packing would keep every value exactly.
bool holds_exactly(std::span<const float> values, Format format);

} // namespace morphkit::gltf
