#include <algorithm>
#include <numeric>

#include "io/gltf/meshopt_codec.hpp"
#include "model/rig/shapes.hpp"
#include "ops/compress/streams.hpp"

namespace morphkit {
namespace {

using namespace gltf;

/// Deltas with a row for each vertex of a shape, and how to write them.
struct Deltas {
    std::vector<float> values;
    Format format;
    std::optional<int> exponent; ///< For floats that are multiples of its power of two.
};

Deltas scaled(std::span<const Vec3> whole, double unit, Format format, std::optional<int> exponent = {}) {
    Deltas deltas{{}, format, exponent};
    deltas.values.reserve(3 * whole.size());
    for (const float value : floats_of(whole)) deltas.values.push_back(static_cast<float>(value * unit));
    return deltas;
}

Deltas position_deltas(const Shape& shape, const Grid& grid) {
    if (grid.kind == GridKind::exact) return scaled(shape.positions, 1, {.width = 3});
    if (grid.kind == GridKind::binary)
        return scaled(shape.positions, grid.step, {.width = 3}, std::ilogb(grid.step));
    if (grid.kind == GridKind::fraction)
        return scaled(shape.positions, grid.step, {ComponentType::int16, true, 3});
    float most = 0;
    for (const float value : floats_of(shape.positions)) most = std::max(most, std::abs(value));
    if (most > 32767) return scaled(shape.positions, 1, {.width = 3}, 0);
    return scaled(shape.positions, 1, {most <= 127 ? ComponentType::int8 : ComponentType::int16, false, 3});
}

Deltas normal_deltas(const RoundedShape& rounded) {
    const double unit = rounded.normal_unit;
    if (unit == byte_unit) return scaled(rounded.shape.normals, unit, {ComponentType::int8, true, 3});
    if (unit == 0) return scaled(rounded.shape.normals, 1, {.width = 3});
    return scaled(rounded.shape.normals, unit, {.width = 3}, std::ilogb(unit));
}

Deltas other_deltas(const Attribute& attribute) {
    Deltas deltas{attribute.values, {.width = attribute.width}};
    if (!attribute.semantic.starts_with("_"))
        deltas.exponent =
            attribute.semantic.starts_with("TEXCOORD_") ? uv_delta_exponent : other_delta_exponent;
    return deltas;
}

Stream packed(std::span<const float> values, const Deltas& like, bool is_padded) {
    if (like.exponent) return binary_stream(values, like.format.width, std::array{*like.exponent});
    return is_padded ? pack_vertices(values, like.format) : pack(values, like.format);
}

std::size_t encoded_size_at(Bytes bytes, std::size_t stride) {
    bytes.resize((bytes.size() + stride - 1) / stride * stride);
    return meshopt_encode(bytes, stride, MeshoptMode::attributes, false).size();
}

Stream smallest_under_meshopt(const Deltas& deltas, std::span<const std::uint32_t> vertices,
                              std::size_t vertex_count, bool may_be_sparse) {
    const std::size_t width = deltas.format.width;
    std::vector<float> values = deltas.values;
    std::vector<std::uint32_t> rows = drop_zero_rows(values, width);
    for (std::uint32_t& row : rows) row = vertices[row];
    if (rows.empty()) return {};

    // Spreading packed rows is far quicker than packing a dense copy.
    values.resize(values.size() + width);
    const Stream moving = packed(values, deltas, true);
    values.resize(values.size() - width);
    Stream dense{moving.format, static_cast<std::uint32_t>(vertex_count), Storage::dense, moving.filter,
                 moving.stride, Bytes(vertex_count * moving.stride)};
    for (std::size_t v = 0; dense.filter != Filter::unfiltered && v < vertex_count; ++v)
        std::copy_n(&moving.bytes[rows.size() * dense.stride], dense.stride, &dense.bytes[v * dense.stride]);
    for (std::size_t i = 0; i < rows.size(); ++i)
        std::copy_n(&moving.bytes[i * dense.stride], dense.stride, &dense.bytes[rows[i] * dense.stride]);
    if (!may_be_sparse || rows.size() > vertex_count / 4) return dense;

    constexpr std::size_t sparse_json_bytes = 110;
    const std::size_t span_rows = rows.back() - rows.front() + 1, group = meshopt_group_rows;
    const ByteView middle = ByteView(dense.bytes)
                                .subspan(rows.front() / group * group * dense.stride)
                                .first((rows.front() % group + span_rows) * dense.stride);
    // Neighbouring targets share their leading and trailing zeros, so those count half.
    const std::size_t dense_size = encoded_size_at({middle.begin(), middle.end()}, dense.stride) +
                                   (vertex_count - span_rows) * dense.stride / 128;
    Stream sparse = packed(values, deltas, false);
    const std::size_t sparse_size = encoded_size_at(sparse.bytes, std::lcm<std::size_t>(sparse.stride, 4)) +
                                    encoded_size_at(pack_indices(rows, vertex_count).bytes, 4) +
                                    sparse_json_bytes - 33;
    if (sparse_size >= dense_size) return dense;
    sparse.count = dense.count;
    sparse.storage = Storage::sparse;
    sparse.sparse_rows = std::move(rows);
    return sparse;
}

} // namespace

void unpad_one_target(std::vector<Streams>& targets, Codec codec, bool may_be_sparse) {
    Stream* lightest = nullptr;
    std::ptrdiff_t least = 0;
    for (Streams& target : targets)
        for (auto& [semantic, stream] : target) {
            if (semantic != "POSITION" && semantic != "NORMAL") continue;
            if (stream.format.type == ComponentType::float32 ||
                (stream.storage == Storage::sparse && may_be_sparse))
                return;
            const std::ptrdiff_t weight = std::ssize(stream.bytes) - std::ranges::count(stream.bytes, 0);
            if (lightest == nullptr || weight < least) std::tie(lightest, least) = std::pair(&stream, weight);
        }
    if (lightest == nullptr) return;
    const std::vector<float> values =
        unpack(lightest->storage == Storage::dense ? *lightest : densified(*lightest));
    *lightest = uses_meshopt(codec) && !lightest->format.normalized ? binary_stream(values, 3, std::array{0})
                                                                    : pack(values, {.width = 3});
}

Streams target_streams(const RoundedShape& rounded, const VertexSet& set, const Grid& grid, Codec codec,
                       bool may_be_sparse) {
    const Shape& shape = rounded.shape;
    Streams streams;
    const auto add = [&](const std::string& semantic, const Deltas& deltas) {
        Stream stream =
            uses_meshopt(codec)
                ? smallest_under_meshopt(deltas, shape.vertices, set.positions.size(), may_be_sparse)
                : smallest_deltas(deltas.values, deltas.format, shape.vertices, set.positions.size());
        if (stream.storage != Storage::zeros) streams[semantic] = std::move(stream);
    };
    add("POSITION", position_deltas(shape, grid));
    add("NORMAL", normal_deltas(rounded));
    for (const Attribute& attribute : shape.attributes) {
        if (find_attribute(set.attributes, attribute.semantic) == nullptr) continue;
        Deltas deltas = other_deltas(attribute);
        if (grid.kind == GridKind::exact) deltas.exponent.reset();
        add(attribute.semantic, deltas);
    }
    return streams;
}

} // namespace morphkit
