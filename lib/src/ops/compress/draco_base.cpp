#include "ops/compress/draco_base.hpp"

#include <algorithm>
#include <map>

#include "base/core/fail.hpp"
#include "io/gltf/draco_codec.hpp"

namespace morphkit {
namespace {

using namespace gltf;
using Place = std::array<double, 3>;

Place place_of(const float* position, double step) {
    const auto snapped = [&](float value) { return step > 0 ? std::round(value / step) : value; };
    return {snapped(position[0]), snapped(position[1]), snapped(position[2])};
}

DracoAttribute describe(const std::string& semantic, const Stream& stream, double position_step,
                        double normal_cone_deg) {
    using Kind = DracoAttribute::Kind;
    if (stream.format.type != ComponentType::float32) return {Kind::other, &stream};
    if (semantic == "POSITION") return {Kind::position, &stream, position_step};
    if (semantic.starts_with("TEXCOORD_")) return {Kind::uv, &stream, std::exp2(uv_exponent)};
    // The worst error of an octahedral code is about this over two to the power of its bits.
    constexpr double error_at_no_bits_deg = 256;
    const double bits = std::ceil(std::log2(error_at_no_bits_deg / normal_cone_deg));
    if (semantic == "NORMAL" && bits <= 16)
        return {Kind::normal, &stream, 0, std::max(5, static_cast<int>(bits))};
    return {Kind::other, &stream};
}

} // namespace

DracoBase draco_base(const Streams& base, std::span<const std::uint32_t> triangles, double position_step,
                     double normal_cone_deg, bool keep_order) {
    DracoBase result;
    std::vector<DracoAttribute> attributes;
    for (const auto& [semantic, stream] : base) {
        result.primitive.draco_ids[semantic] = static_cast<int>(attributes.size());
        attributes.push_back(describe(semantic, stream, position_step, normal_cone_deg));
    }
    // Targets are indexed in decoded order, so each decoded vertex must be traced to its source. Its position
    // and its rank among those there say which it is; the rank is nearly always zero and costs almost
    // nothing.
    const std::vector<float> positions = unpack(base.at("POSITION"));
    std::map<Place, std::vector<std::uint32_t>> vertices_at;
    std::vector<float> ranks;
    for (std::uint32_t v = 0; v < positions.size() / 3; ++v) {
        std::vector<std::uint32_t>& here = vertices_at[place_of(&positions[3 * v], position_step)];
        ranks.push_back(static_cast<float>(here.size()));
        here.push_back(v);
    }
    const Stream rank_stream = pack(ranks, {ComponentType::uint32});
    attributes.push_back({.stream = &rank_stream});
    result.primitive.draco = draco_encode(attributes, triangles, keep_order);

    DracoMesh decoded = draco_decode(result.primitive.draco);
    const std::vector<float>& decoded_positions =
        decoded.attributes.at(result.primitive.draco_ids["POSITION"]).numbers;
    const std::vector<float>& decoded_ranks = decoded.attributes.at(std::ssize(base)).numbers;
    for (std::size_t v = 0; v < decoded.vertex_count; ++v) {
        const std::vector<std::uint32_t>& here =
            vertices_at[place_of(&decoded_positions[3 * v], position_step)];
        const auto rank = static_cast<std::size_t>(decoded_ranks[v]);
        if (rank >= here.size())
            fail("Draco cannot hold this precision; allow a larger error, or use another codec");
        result.order.push_back(here[rank]);
    }
    for (const auto& [semantic, stream] : base) {
        const std::vector<float>& numbers =
            decoded.attributes.at(result.primitive.draco_ids[semantic]).numbers;
        Stream& placeholder = result.streams[semantic] =
            pack_vertices(numbers, {stream.format.type, false, stream.format.width});
        placeholder.format = stream.format;
        placeholder.storage = Storage::elsewhere;
        if (semantic != "NORMAL") continue;
        result.normals.resize(ranks.size(), {0, 0, 1});
        for (std::size_t v = 0; v < result.order.size(); ++v)
            result.normals[result.order[v]] = {numbers[3 * v], numbers[3 * v + 1], numbers[3 * v + 2]};
    }
    result.triangles = std::move(decoded.triangles);
    result.primitive.indices = pack_indices(result.triangles, decoded.vertex_count);
    result.primitive.indices->storage = Storage::elsewhere;
    return result;
}

} // namespace morphkit
