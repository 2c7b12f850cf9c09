#include <algorithm>
#include <cstring>

#include "io/gltf/meshopt_codec.hpp"
#include "model/rig/shapes.hpp"
#include "ops/compress/directions.hpp"
#include "ops/compress/skeleton.hpp"
#include "ops/compress/streams.hpp"

namespace morphkit {
namespace {

using namespace gltf;

bool are_within(std::span<const float> values, float low, float high) {
    return std::ranges::all_of(values, [&](float value) { return value >= low && value <= high; });
}

Stream position_stream(const Grid& grid, const SnappedSet& snapped, Codec codec) {
    const bool is_rescaled = grid.kind == GridKind::rescaled;
    if (is_rescaled && snapped.fraction_bits == 0 && codec != Codec::draco &&
        are_within(floats_of(snapped.base), -32767, 32767))
        return pack_vertices(floats_of(snapped.base), {ComponentType::int16, false, 3});
    std::vector<Vec3> positions = snapped.base;
    if (!is_rescaled)
        for (Vec3& position : positions)
            for (std::size_t k = 0; k < 3; ++k) position[k] = static_cast<float>(position[k] * grid.step);
    if (!uses_meshopt(codec)) return pack_vertices(floats_of(positions), {.width = 3});
    return binary_stream(floats_of(positions), 3,
                         std::array{(is_rescaled ? 0 : std::ilogb(grid.step)) - snapped.fraction_bits});
}

std::optional<Stream> attribute_stream(const Attribute& attribute, const CompressOptions& options) {
    const Codec codec = options.codec;
    const bool is_unit_range = are_within(attribute.values, 0, 1);
    if (attribute.semantic.starts_with("TEXCOORD_") && codec != Codec::draco) {
        if (uses_meshopt(codec))
            return binary_stream(attribute.values, 2,
                                 std::array{options.merge ? atlas_uv_exponent : uv_exponent});
        if (is_unit_range) return pack_vertices(attribute.values, {ComponentType::uint16, true, 2});
    }
    if (attribute.semantic.starts_with("COLOR_") && is_unit_range)
        return pack_vertices(attribute.values, {ComponentType::uint8, true, attribute.width});
    if (attribute.semantic == "TANGENT" && attribute.width == 4) {
        // An angle of 0.8 degrees moves no number of a unit vector by more than 0.014.
        constexpr double tangent_cone_deg = 0.8;
        return direction_stream(attribute.values, 4, tangent_cone_deg, uses_meshopt(codec));
    }
    return std::nullopt;
}

/// Moves each influence to the slot that its joint had in the vertex before, within each group of four.
void steady_slots(VertexSet& skin) {
    for (std::size_t first = skin.influences; first < skin.joints.size(); first += 4) {
        const std::size_t above = first - skin.influences;
        std::array<std::pair<std::uint16_t, float>, 4> old{}, placed{};
        for (std::size_t k = 0; k < 4; ++k) old[k] = {skin.joints[first + k], skin.weights[first + k]};
        for (std::size_t k = 0; k < 4; ++k) {
            const auto same = std::ranges::find_if(old, [&](const auto& influence) {
                return influence.second > 0 && influence.first == skin.joints[above + k];
            });
            if (skin.weights[above + k] > 0 && same != old.end()) std::swap(placed[k], *same);
        }
        for (auto& influence : old)
            if (influence.second > 0)
                *std::ranges::find(placed, 0.0F, &std::pair<std::uint16_t, float>::second) = influence;
        for (std::size_t k = 0; k < 4; ++k)
            std::tie(skin.joints[first + k], skin.weights[first + k]) = placed[k];
    }
}

Streams skin_streams(const VertexSet& skin, ComponentType weight_type) {
    const bool fit_bytes = std::ranges::all_of(skin.joints, [](std::uint16_t joint) { return joint < 256; });
    Streams streams;
    for (std::size_t group = 0; group < skin.influences / 4; ++group) {
        const std::string suffix = std::to_string(group);
        streams["JOINTS_" + suffix] = pack_vertices(
            joint_group(skin, group), {fit_bytes ? ComponentType::uint8 : ComponentType::uint16, false, 4});
        streams["WEIGHTS_" + suffix] =
            pack_vertices(weight_group(skin.weights, skin.influences, group), {weight_type, true, 4});
    }
    return streams;
}

Streams smallest_skin_streams(const VertexSet& set, ComponentType weight_type, Codec codec) {
    VertexSet skin{
        .influences = set.influences, .joints = set.joints, .weights = rounded_weights(set, weight_type)};
    Streams as_given = skin_streams(skin, weight_type);
    if (!uses_meshopt(codec)) return as_given;
    steady_slots(skin);
    Streams steadied = skin_streams(skin, weight_type);
    std::ptrdiff_t saved = 0;
    for (const auto& [semantic, stream] : as_given)
        saved += std::ptrdiff_t(encoded_size(stream)) - std::ptrdiff_t(encoded_size(steadied[semantic]));
    return saved > 0 ? steadied : as_given;
}

} // namespace

Stream binary_stream(std::span<const float> values, std::uint32_t width, std::span<const int> exponents) {
    Stream stream = pack(values, {.width = width});
    Bytes filtered(stream.bytes.size());
    std::vector<double> scales;
    for (const int exponent : exponents) scales.push_back(std::exp2(-exponent));
    const auto mantissa_of = [&](std::size_t i, std::size_t column) {
        return std::floor(values[i] * scales[column] + 0.5);
    };
    for (std::size_t column = 0; column < exponents.size(); ++column) {
        double most = 0;
        for (std::size_t i = column; i < values.size(); i += exponents.size())
            most = std::max(most, std::abs(mantissa_of(i, column)));
        // A short number goes into the top of the mantissa. The bytes below it are then always zero, which
        // costs the codec nothing, where bytes above it would change with every change of sign.
        const int shift = most < 1 << 7 ? 16 : most < 1 << 15 ? 8 : 0, exponent = exponents[column] - shift;
        if (most >= 1 << 23 || std::abs(exponent) > 100) return stream;
        for (std::size_t i = column; i < values.size(); i += exponents.size()) {
            const auto mantissa =
                static_cast<std::uint32_t>(static_cast<std::int32_t>(mantissa_of(i, column)));
            const std::uint32_t word = (mantissa << shift & 0xFFFFFF) | static_cast<std::uint32_t>(exponent)
                                                                            << 24;
            std::memcpy(&filtered[4 * i], &word, 4);
        }
    }
    stream.bytes = std::move(filtered);
    stream.filter = Filter::exponential;
    return stream;
}

std::size_t encoded_size(const Stream& stream) {
    return meshopt_encode(stream.bytes, stream.stride, MeshoptMode::attributes, false).size();
}

Streams base_streams(const VertexSet& set, const Grid& grid, const SnappedSet& snapped,
                     ComponentType weight_type, const CompressOptions& options) {
    const Codec codec = options.codec;
    Streams streams = plain_base(set);
    if (grid.kind != GridKind::exact) streams["POSITION"] = position_stream(grid, snapped, codec);
    if (grid.floats_only) return streams;
    // What the base spends of the cone is lost to the dead zone of the normal deltas.
    const bool has_deltas =
        std::ranges::any_of(set.shapes, [](const Shape& shape) { return !shape.normals.empty(); });
    if (!set.normals.empty() && codec != Codec::draco) {
        constexpr double byte_precision_deg = 0.8, share_beside_deltas = 0.4;
        const double cone_deg =
            has_deltas ? std::min(grid.normal_cone_deg,
                                  std::max(byte_precision_deg, grid.normal_cone_deg * share_beside_deltas))
                       : grid.normal_cone_deg;
        if (std::optional<Stream> normals =
                direction_stream(floats_of(set.normals), 3, cone_deg, uses_meshopt(codec)))
            streams["NORMAL"] = std::move(*normals);
    }
    for (const Attribute& attribute : set.attributes)
        if (std::optional<Stream> stream = attribute_stream(attribute, options))
            streams[attribute.semantic] = std::move(*stream);
    if (weight_type != ComponentType::float32)
        for (auto& [semantic, stream] : smallest_skin_streams(set, weight_type, codec))
            streams[semantic] = std::move(stream);
    return streams;
}

} // namespace morphkit
