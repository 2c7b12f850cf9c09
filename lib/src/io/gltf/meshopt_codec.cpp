// Every difference between meshoptimizer's releases stays in this file.
#include "io/gltf/meshopt_codec.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <meshoptimizer.h>

#include "base/core/fail.hpp"

namespace morphkit::gltf {
namespace {

constexpr std::array<std::string_view, 3> mode_names{"ATTRIBUTES", "TRIANGLES", "INDICES"};
constexpr std::array<std::string_view, 4> filter_names{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};

Bytes encode_vertices(ByteView rows, std::size_t stride, [[maybe_unused]] bool use_khr_bitstream) {
    const std::size_t count = rows.size() / stride;
    Bytes out(meshopt_encodeVertexBufferBound(count, stride));
#if MESHOPTIMIZER_VERSION >= 1000
    constexpr int best_level = 3;
    out.resize(meshopt_encodeVertexBufferLevel(out.data(), out.size(), rows.data(), count, stride, best_level,
                                               use_khr_bitstream ? 1 : 0));
#else
    out.resize(meshopt_encodeVertexBuffer(out.data(), out.size(), rows.data(), count, stride));
#endif
    return out;
}

/// The library's SSE code takes an approximate square root here, so its last place differs from that of the
/// web's decoders, and between processors.
void decode_octahedral_bytes(Bytes& rows) {
    for (std::size_t at = 0; at < rows.size(); at += 4) {
        const auto code = [&](std::size_t k) {
            return static_cast<double>(static_cast<std::int8_t>(rows[at + k]));
        };
        const Vec3d direction = octahedral_direction(code(0), code(1), code(2));
        for (std::size_t k = 0; k < 3; ++k)
            rows[at + k] = static_cast<std::uint8_t>(std::lround(127 * direction[k]));
    }
}

void apply_named_filter(std::string_view name, Bytes& rows, std::size_t stride) {
#if MESHOPTIMIZER_VERSION >= 1000
    if (name == "COLOR" && (stride == 4 || stride == 8))
        return meshopt_decodeFilterColor(rows.data(), rows.size() / stride, stride);
#endif
    const auto filter = static_cast<Filter>(std::ranges::find(filter_names, name) - filter_names.begin());
    const bool fits = filter == Filter::unfiltered || (filter == Filter::exponential && stride % 4 == 0) ||
                      (filter == Filter::octahedral && (stride == 4 || stride == 8)) ||
                      (filter == Filter::quaternion && stride == 8);
    if (!fits) fail("the meshopt filter {} cannot be applied at a stride of {}", name, stride);
    apply_filter(filter, rows, stride);
}

} // namespace

std::string_view name_of(MeshoptMode mode) {
    return mode_names[static_cast<std::size_t>(mode)];
}

std::string_view name_of(Filter filter) {
    return filter_names[static_cast<std::size_t>(filter)];
}

MeshoptMode meshopt_mode(std::string_view name) {
    const auto found = std::ranges::find(mode_names, name);
    if (found == mode_names.end()) fail("the meshopt mode \"{}\" is unknown", name);
    return static_cast<MeshoptMode>(found - mode_names.begin());
}

bool has_khr_meshopt() {
    return MESHOPTIMIZER_VERSION >= 1000;
}

Bytes meshopt_encode(ByteView rows, std::size_t stride, MeshoptMode mode, bool use_khr_bitstream) {
    if (mode == MeshoptMode::attributes) return encode_vertices(rows, stride, use_khr_bitstream);
    // Older releases default to an index bitstream that glTF forbids.
    [[maybe_unused]] static const bool is_set = (meshopt_encodeIndexVersion(1), true);
    std::vector<unsigned> indices(rows.size() / stride);
    for (std::size_t i = 0; i < indices.size(); ++i) std::memcpy(&indices[i], &rows[i * stride], stride);
    const std::size_t vertex_count = indices.empty() ? 0 : *std::ranges::max_element(indices) + 1;
    const bool is_triangles = mode == MeshoptMode::triangles;
    Bytes out(is_triangles ? meshopt_encodeIndexBufferBound(indices.size(), vertex_count)
                           : meshopt_encodeIndexSequenceBound(indices.size(), vertex_count));
    out.resize(is_triangles
                   ? meshopt_encodeIndexBuffer(out.data(), out.size(), indices.data(), indices.size())
                   : meshopt_encodeIndexSequence(out.data(), out.size(), indices.data(), indices.size()));
    return out;
}

Bytes meshopt_decode(ByteView encoded, std::size_t count, std::size_t stride, MeshoptMode mode,
                     std::string_view filter_name) {
    // The decoders assert these rather than report them.
    const bool fits = mode == MeshoptMode::attributes
                          ? stride > 0 && stride <= 256 && stride % 4 == 0
                          : (stride == 2 || stride == 4) && (mode == MeshoptMode::indices || count % 3 == 0);
    if (!fits) fail("meshopt {} data cannot have {} rows at a stride of {}", name_of(mode), count, stride);
    // No stream shrinks further, so a false count is refused before its memory is taken.
    constexpr std::size_t best_ratio = 1100;
    if (count * stride > best_ratio * encoded.size())
        fail("the meshopt data is too short for {} rows", count);

    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    constexpr std::array<Decoder, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                              meshopt_decodeIndexSequence};
    Bytes rows(count * stride);
    if (decoders[static_cast<std::size_t>(mode)](rows.data(), count, stride, encoded.data(),
                                                 encoded.size()) != 0) {
        if (!has_khr_meshopt() && encoded[0] == 0xA1)
            fail("reading {} needs a build with meshoptimizer 1.0 or later", khr_meshopt);
        fail("the meshopt data is damaged");
    }
    apply_named_filter(filter_name, rows, stride);
    return rows;
}

Vec3d octahedral_direction(double u, double v, double one) {
    const double z = one - std::abs(u) - std::abs(v), fold = std::min(z, 0.0);
    return normalized(Vec3d{u + (u >= 0 ? fold : -fold), v + (v >= 0 ? fold : -fold), z});
}

void apply_filter(Filter filter, Bytes& rows, std::size_t stride) {
    if (filter == Filter::octahedral && stride == 4) return decode_octahedral_bytes(rows);
    const std::size_t count = rows.size() / stride;
    switch (filter) {
    case Filter::unfiltered: break;
    case Filter::octahedral: meshopt_decodeFilterOct(rows.data(), count, stride); break;
    case Filter::quaternion: meshopt_decodeFilterQuat(rows.data(), count, stride); break;
    case Filter::exponential: meshopt_decodeFilterExp(rows.data(), count, stride); break;
    }
}

} // namespace morphkit::gltf
