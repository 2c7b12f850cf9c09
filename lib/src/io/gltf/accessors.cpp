#include "io/gltf/accessors.hpp"

#include <cstring>

namespace morphkit::gltf {
namespace {

struct Rows {
    ByteView bytes;
    std::size_t stride = 0;
};

struct Accessor : AccessorHeader {
    Rows dense;
    std::vector<std::uint32_t> sparse_rows;
    Rows sparse;
};

Format format_of(const Json& object, std::string_view element) {
    const std::optional<ComponentType> type =
        component_type(static_cast<std::int64_t>(size_member(object, "componentType")));
    const std::optional<std::uint32_t> width = element_width(element);
    if (!type || !width) fail("its type or componentType is unknown");
    return {*type, member(object, "normalized") == true && *type != ComponentType::float32, *width};
}

AccessorHeader header_of(const Document& document, const Json& accessor) {
    const Format format = format_of(accessor, accessor.value("type", ""));
    const std::uint64_t count = size_member(accessor, "count");
    const AccessorHeader header{format, addressable(count, "elements")};
    // Stored data is bounded by the file's size; zeros that take no bytes are not.
    if (!accessor.contains("bufferView"))
        check_limit(header.count, document.options().limits.vertices, "elements", "vertices");
    return header;
}

Rows locate(const Document& document, const Json& range, Format format, std::size_t count, bool is_strided) {
    const View& view = document.views()[document.index(member(range, "bufferView"), "bufferViews")];
    const std::size_t stride = is_strided && view.stride > 0 ? view.stride : format.row_bytes();
    if (stride < format.row_bytes()) fail("its elements are wider than its view's byteStride");
    const std::uint64_t offset = size_member(range, "byteOffset", 0);
    const std::uint64_t length = count == 0 ? 0 : std::uint64_t{count - 1} * stride + format.row_bytes();
    if (offset + length > view.bytes.size())
        fail("it runs to byte {} of a buffer view of {} bytes", offset + length, view.bytes.size());
    return {view.bytes.subspan(offset, length), stride};
}

std::vector<std::uint32_t> integers_of(Rows rows, Format format, std::size_t count) {
    if (format.width != 1 || (format.type != ComponentType::uint8 && format.type != ComponentType::uint16 &&
                              format.type != ComponentType::uint32))
        fail("indices must be unsigned scalars");
    std::vector<std::uint32_t> integers(count);
    const std::size_t size = format.row_bytes();
    const auto widen = [&]<typename T>(T stored) {
        for (std::size_t i = 0; i < count; ++i) {
            std::memcpy(&stored, &rows.bytes[i * rows.stride], sizeof stored);
            integers[i] = stored;
        }
    };
    size == 1 ? widen(std::uint8_t{}) : size == 2 ? widen(std::uint16_t{}) : widen(std::uint32_t{});
    return integers;
}

Accessor open(const Document& document, int index) {
    const Json& json = document.list("accessors")[index];
    Accessor accessor{header_of(document, json)};
    if (document.optional_index(member(json, "bufferView"), "bufferViews") != none)
        accessor.dense = locate(document, json, accessor.format, accessor.count, true);
    const Json& sparse = member(json, "sparse");
    const std::size_t count = size_member(sparse, "count", 0);
    if (count == 0) return accessor;

    const Json& indices = member(sparse, "indices");
    const Format index_format = format_of(indices, "SCALAR");
    accessor.sparse_rows =
        integers_of(locate(document, indices, index_format, count, false), index_format, count);
    accessor.sparse = locate(document, member(sparse, "values"), accessor.format, count, false);
    for (const std::uint32_t row : accessor.sparse_rows)
        if (row >= accessor.count) fail("the sparse index {} is past its {} elements", row, accessor.count);
    return accessor;
}

std::vector<float> finite_floats(Rows rows, Format format, std::size_t count) {
    std::vector<float> values = unpack(rows.bytes, format, count, rows.stride);
    if (format.type != ComponentType::float32) return values;
    for (std::size_t i = 0; i < values.size(); ++i)
        if (!std::isfinite(values[i])) fail("element {} is not finite (NaN or infinity)", i / format.width);
    return values;
}

Bytes merged_bytes(const Accessor& accessor) {
    const std::size_t size = accessor.format.row_bytes();
    Bytes bytes(accessor.count * size);
    for (std::size_t row = 0; !accessor.dense.bytes.empty() && row < accessor.count; ++row)
        std::memcpy(&bytes[row * size], &accessor.dense.bytes[row * accessor.dense.stride], size);
    for (std::size_t i = 0; i < accessor.sparse_rows.size(); ++i)
        std::memcpy(&bytes[accessor.sparse_rows[i] * size], &accessor.sparse.bytes[i * size], size);
    return bytes;
}

/// Gives `convert` every row, sparse ones merged in.
template <typename Convert>
auto convert_rows(const Document& document, const Accessor& accessor, Convert convert) {
    document.charge(std::uint64_t{accessor.count} * accessor.format.width * sizeof(float));
    if (accessor.sparse_rows.empty() && !accessor.dense.bytes.empty())
        return convert(accessor.dense, accessor.format, accessor.count);
    const Bytes bytes = merged_bytes(accessor);
    return convert(Rows{bytes, accessor.format.row_bytes()}, accessor.format, accessor.count);
}

} // namespace

AccessorHeader read_header(const Document& document, int accessor) {
    return within("accessor", accessor,
                  [&] { return header_of(document, document.list("accessors")[accessor]); });
}

std::vector<float> read_floats(const Document& document, int accessor) {
    return within("accessor", accessor,
                  [&] { return convert_rows(document, open(document, accessor), finite_floats); });
}

std::vector<std::uint32_t> read_integers(const Document& document, int accessor) {
    return within("accessor", accessor,
                  [&] { return convert_rows(document, open(document, accessor), integers_of); });
}

Bytes read_bytes(const Document& document, int accessor) {
    return within("accessor", accessor, [&] {
        const Accessor opened = open(document, accessor);
        document.charge(std::uint64_t{opened.count} * opened.format.row_bytes());
        return merged_bytes(opened);
    });
}

SparseRows read_nonzero_rows(const Document& document, int accessor) {
    return within("accessor", accessor, [&] {
        const Accessor opened = open(document, accessor);
        const bool is_purely_sparse =
            opened.dense.bytes.empty() &&
            std::ranges::adjacent_find(opened.sparse_rows, std::greater_equal<>()) ==
                opened.sparse_rows.end();
        if (is_purely_sparse)
            document.charge(std::uint64_t{opened.sparse_rows.size()} * opened.format.width * sizeof(float));
        std::vector<float> values =
            is_purely_sparse ? finite_floats(opened.sparse, opened.format, opened.sparse_rows.size())
                             : convert_rows(document, opened, finite_floats);
        const std::vector<std::uint32_t> rows = drop_zero_rows(values, opened.format.width);
        // Copies, since these have room for every row.
        SparseRows nonzero{.rows = rows, .values = values};
        for (std::size_t i = 0; is_purely_sparse && i < rows.size(); ++i)
            nonzero.rows[i] = opened.sparse_rows[rows[i]];
        return nonzero;
    });
}

} // namespace morphkit::gltf
