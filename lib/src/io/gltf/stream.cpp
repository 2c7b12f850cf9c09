#include "io/gltf/stream.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "io/gltf/meshopt_codec.hpp"

namespace morphkit::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's bytes are copied without swapping");
static_assert(sizeof(Vec3) == 3 * sizeof(float));

constexpr std::array<int, 6> component_codes{5120, 5121, 5122, 5123, 5125, 5126};
constexpr std::array<std::pair<std::string_view, std::uint32_t>, 7> elements{
    {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}}};

template <typename Work>
auto with_type(ComponentType type, Work work) {
    switch (type) {
    case ComponentType::int8: return work(std::int8_t{});
    case ComponentType::uint8: return work(std::uint8_t{});
    case ComponentType::int16: return work(std::int16_t{});
    case ComponentType::uint16: return work(std::uint16_t{});
    case ComponentType::uint32: return work(std::uint32_t{});
    case ComponentType::float32: break;
    }
    return work(float{});
}

Stream pack_rows(std::span<const float> values, Format format, std::size_t stride) {
    const auto count = static_cast<std::uint32_t>(values.size() / format.width);
    Stream stream{format,
                  count,
                  Storage::dense,
                  Filter::unfiltered,
                  static_cast<std::uint32_t>(stride),
                  Bytes(count * stride)};
    if (format.type == ComponentType::float32 && stride == format.width * sizeof(float) && count > 0) {
        std::memcpy(stream.bytes.data(), values.data(), stream.bytes.size());
        return stream;
    }
    // Captured by value, since a write of bytes could change anything that is reached by reference.
    with_type(format.type, [=, bytes = stream.bytes.data()]<typename T>(T) {
        using Range = std::numeric_limits<T>;
        const double unit = format.normalized ? Range::max() : 1;
        for (std::size_t row = 0; row < count; ++row) {
            for (std::size_t k = 0; k < format.width; ++k) {
                double value = values[row * format.width + k];
                if constexpr (Range::is_integer)
                    value = std::clamp<double>(value * unit + (value < 0 ? -0.5 : 0.5), Range::lowest(),
                                               Range::max());
                const auto stored = static_cast<T>(value);
                std::memcpy(&bytes[row * stride + k * sizeof(T)], &stored, sizeof(T));
            }
        }
    });
    return stream;
}

} // namespace

std::size_t size_of(ComponentType type) {
    return with_type(type, [](auto value) { return sizeof(value); });
}

int code_of(ComponentType type) {
    return component_codes[static_cast<std::size_t>(type)];
}

std::optional<ComponentType> component_type(std::int64_t code) {
    const auto found = std::ranges::find(component_codes, code);
    if (found == component_codes.end()) return std::nullopt;
    return static_cast<ComponentType>(found - component_codes.begin());
}

float unit_of(ComponentType type) {
    return with_type(
        type, []<typename T>(T) { return std::is_integral_v<T> ? float(std::numeric_limits<T>::max()) : 1; });
}

std::string_view element_name(std::uint32_t width) {
    for (const auto& [name, numbers] : elements)
        if (numbers == width) return name;
    return {};
}

std::optional<std::uint32_t> element_width(std::string_view name) {
    for (const auto& [known, numbers] : elements)
        if (known == name) return numbers;
    return std::nullopt;
}

std::vector<Vec3> vectors_of(std::span<const float> values) {
    std::vector<Vec3> vectors(values.size() / 3);
    for (std::size_t i = 0; i < vectors.size(); ++i)
        vectors[i] = {values[3 * i], values[3 * i + 1], values[3 * i + 2]};
    return vectors;
}

std::vector<std::uint32_t> drop_zero_rows(std::vector<float>& values, std::size_t width) {
    std::vector<std::uint32_t> rows(values.size() / width);
    std::size_t kept = 0;
    // Without branches, and with a copy of the loop for the usual width.
    const auto compact = [&, data = values.data()](auto columns) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            std::uint32_t bits = 0;
            for (std::size_t k = 0; k < columns; ++k)
                bits |= std::bit_cast<std::uint32_t>(data[kept * columns + k] = data[row * columns + k]);
            rows[kept] = static_cast<std::uint32_t>(row);
            kept += bits << 1 != 0 ? 1 : 0; // Less the sign.
        }
    };
    width == 3 ? compact(std::integral_constant<std::size_t, 3>()) : compact(width);
    values.resize(kept * width);
    rows.resize(kept);
    return rows;
}

Stream pack(std::span<const float> values, Format format) {
    return pack_rows(values, format, format.row_bytes());
}

Stream pack_vertices(std::span<const float> values, Format format) {
    return pack_rows(values, format, format.padded_row_bytes());
}

Stream pack_sparse(std::span<const float> values, Format format, std::vector<std::uint32_t> rows,
                   std::size_t count) {
    Stream stream = pack(values, format);
    stream.count = static_cast<std::uint32_t>(count);
    stream.storage = Storage::sparse;
    stream.sparse_rows = std::move(rows);
    return stream;
}

Stream densified(const Stream& stream) {
    const auto stride = static_cast<std::uint32_t>(stream.format.padded_row_bytes());
    Stream dense{stream.format,      stream.count, Storage::dense,
                 Filter::unfiltered, stride,       Bytes(std::size_t{stride} * stream.count)};
    for (std::size_t i = 0; i < stream.sparse_rows.size(); ++i)
        std::memcpy(&dense.bytes[std::size_t{stride} * stream.sparse_rows[i]],
                    &stream.bytes[i * stream.stride], stream.stride);
    return dense;
}

Stream pack_indices(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
    // The largest value of the type would restart the primitive.
    const Format format{vertex_count <= 0xFFFF ? ComponentType::uint16 : ComponentType::uint32};
    const auto stride = static_cast<std::uint32_t>(format.row_bytes());
    const auto count = static_cast<std::uint32_t>(indices.size());
    Stream stream{format, count, Storage::dense, Filter::unfiltered, stride, Bytes(indices.size() * stride)};
    for (std::size_t i = 0; i < indices.size(); ++i)
        std::memcpy(&stream.bytes[i * stride], &indices[i], stride);
    return stream;
}

std::vector<float> unpack(ByteView bytes, Format format, std::size_t count, std::size_t stride) {
    std::vector<float> values(count * format.width);
    if (format.type == ComponentType::float32 && stride == format.row_bytes() && count > 0) {
        std::memcpy(values.data(), bytes.data(), count * stride);
        return values;
    }
    with_type(format.type, [&]<typename T>(T stored) {
        const float unit = unit_of(format.type);
        for (std::size_t row = 0; row < count; ++row) {
            for (std::size_t k = 0; k < format.width; ++k) {
                std::memcpy(&stored, &bytes[row * stride + k * sizeof(T)], sizeof(T));
                const auto value = static_cast<float>(stored);
                values[row * format.width + k] = format.normalized ? std::max(value / unit, -1.0F) : value;
            }
        }
    });
    return values;
}

std::vector<float> unpack(const Stream& stream, std::optional<Format> as) {
    if (stream.bytes.empty()) return {};
    const Format format = as.value_or(stream.format);
    const std::size_t rows = stream.bytes.size() / stream.stride;
    if (stream.filter == Filter::unfiltered) return unpack(stream.bytes, format, rows, stream.stride);
    Bytes filtered = stream.bytes;
    apply_filter(stream.filter, filtered, stream.stride);
    return unpack(filtered, format, rows, stream.stride);
}

bool holds_exactly(std::span<const float> values, Format format) {
    return format.type == ComponentType::float32 || std::ranges::equal(unpack(pack(values, format)), values);
}

} // namespace morphkit::gltf
