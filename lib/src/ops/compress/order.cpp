#include "ops/compress/order.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include <meshoptimizer.h>

#include "base/geometry/weld.hpp"
#include "io/gltf/meshopt_codec.hpp"
#include "model/rig/shapes.hpp"
#include "ops/compress/streams.hpp"
#include "ops/compress/travelling_salesman.hpp"

namespace morphkit {
namespace {

using Order = std::vector<std::uint32_t>;
constexpr std::uint32_t no_vertex = ~0U;

/// 128 bits over all that a vertex is and does. Verifying a match would need every shape's row.
class Fingerprints {
public:
    explicit Fingerprints(std::size_t count) : prints_(count) {}

    /// `values` has a row for each of `vertices`, or for every vertex. Zeros leave no mark.
    template <typename T>
    void add(std::span<const T> values, std::size_t width, std::span<const std::uint32_t> vertices = {}) {
        for (std::size_t row = 0; row * width < values.size(); ++row) {
            auto& [first, second] = prints_[vertices.empty() ? row : vertices[row]];
            for (std::size_t k = 0; k < width; ++k) {
                const auto value = static_cast<float>(values[row * width + k]);
                if (value == 0) continue;
                const std::uint64_t word = (column_ + k) << 32 | std::bit_cast<std::uint32_t>(value);
                first = std::rotl((first ^ word) * 0x9E3779B97F4A7C15, 29);
                second = std::rotl((second + word) * 0xC2B2AE3D27D4EB4F, 31);
            }
        }
        column_ += width;
    }

    /// For each vertex, the first one with its print.
    Order firsts() const {
        Order first(prints_.size()), by_print(prints_.size());
        std::iota(by_print.begin(), by_print.end(), 0);
        std::ranges::stable_sort(by_print, {}, [&](std::uint32_t v) { return prints_[v]; });
        for (std::size_t i = 0; i < by_print.size(); ++i)
            first[by_print[i]] = i > 0 && prints_[by_print[i]] == prints_[by_print[i - 1]]
                                     ? first[by_print[i - 1]]
                                     : by_print[i];
        return first;
    }

private:
    std::vector<std::pair<std::uint64_t, std::uint64_t>> prints_;
    std::uint64_t column_ = 0;
};

/// For each vertex, the first that has its position and its motion. With `in_every_way`, its other data too.
Order first_twins(const VertexSet& set, bool in_every_way) {
    Fingerprints prints(set.positions.size());
    prints.add(gltf::floats_of(set.positions), 3);
    for (const Shape& shape : set.shapes) prints.add(gltf::floats_of(shape.positions), 3, shape.vertices);
    if (!in_every_way) return prints.firsts();
    prints.add(gltf::floats_of(set.normals), 3);
    prints.add<std::uint16_t>(set.joints, set.influences);
    prints.add<float>(set.weights, set.influences);
    for (const Attribute& attribute : set.attributes) prints.add<float>(attribute.values, attribute.width);
    for (const Shape& shape : set.shapes) {
        prints.add(gltf::floats_of(shape.normals), 3, shape.vertices);
        for (const Attribute& attribute : shape.attributes)
            prints.add<float>(attribute.values, attribute.width, shape.vertices);
    }
    return prints.firsts();
}

Order inverse_of(const Order& order, std::size_t old_count) {
    Order new_index(old_count, no_vertex);
    for (std::uint32_t i = 0; i < order.size(); ++i) new_index[order[i]] = i;
    return new_index;
}

void apply_order(Mesh& mesh, std::size_t set, const Order& order) {
    const Order new_index = inverse_of(order, mesh.vertex_sets[set].positions.size());
    mesh.vertex_sets[set] = select_vertices(mesh.vertex_sets[set], order);
    for (Primitive& primitive : mesh.primitives)
        if (primitive.vertex_set == set)
            for (std::uint32_t& index : primitive.indices) index = new_index[index];
}

std::vector<const gltf::Stream*> dense_streams(const gltf::SetPlan& draft, bool with_base) {
    std::vector<const gltf::Stream*> streams;
    for (const gltf::Streams& target : draft.targets)
        for (const auto& entry : target) streams.push_back(&entry.second);
    for (const auto& entry : draft.base)
        if (with_base) streams.push_back(&entry.second);
    return streams;
}

/// The bytes that differ between `vertices`.
ByteRows rows_of(const gltf::SetPlan& draft, const Order& vertices) {
    std::vector<std::pair<const gltf::Stream*, std::size_t>> channels;
    for (const gltf::Stream* stream : dense_streams(draft, true)) {
        for (std::size_t k = 0; k < stream->stride; ++k) {
            const auto differs = [&](std::uint32_t v) {
                return stream->bytes[v * stream->stride + k] !=
                       stream->bytes[vertices[0] * stream->stride + k];
            };
            if (std::ranges::any_of(vertices, differs)) channels.emplace_back(stream, k);
        }
    }
    ByteRows rows{(channels.size() / ByteRows::block + 1) * ByteRows::block};
    rows.bytes.resize(rows.width * vertices.size());
    // In bands, so that both sides of the transposition stay in the cache.
    constexpr std::size_t band = 64;
    for (std::size_t first = 0; first < vertices.size(); first += band)
        for (std::size_t c = 0; c < channels.size(); ++c)
            for (std::size_t r = first; r < std::min(first + band, vertices.size()); ++r)
                rows.bytes[r * rows.width + c] =
                    channels[c].first->bytes[vertices[r] * channels[c].first->stride + channels[c].second];
    return rows;
}

/// `vertices` along a short tour. The twins of a seam go together, so that they can round alike.
Order toured(const Order& vertices, const Order& twin_of, std::span<const std::uint32_t> triangles,
             const gltf::SetPlan& draft, int rounds) {
    if (vertices.empty()) return {};
    Order leaders, row_of(twin_of.size(), no_vertex), row_of_member;
    for (const std::uint32_t v : vertices) {
        if (row_of[twin_of[v]] == no_vertex) {
            row_of[twin_of[v]] = static_cast<std::uint32_t>(leaders.size());
            leaders.push_back(v);
        }
        row_of_member.push_back(row_of[twin_of[v]]);
    }
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
        const std::uint32_t a = row_of[twin_of[triangles[corner]]],
                            b = row_of[twin_of[triangles[corner - corner % 3 + (corner + 1) % 3]]];
        if (a < b && b != no_vertex) edges.emplace_back(a, b);
    }
    const Buckets members(row_of_member, leaders.size());
    Order order;
    for (const std::uint32_t row : shortest_path_order(rows_of(draft, leaders), edges, rounds))
        for (const std::uint32_t member : members[row]) order.push_back(vertices[member]);
    return order;
}

std::size_t size_in_order(const gltf::SetPlan& draft, std::vector<std::uint32_t> triangles,
                          const Order& order) {
    const Order new_index = inverse_of(order, order.size());
    for (std::uint32_t& index : triangles) index = new_index[index];
    std::size_t size =
        gltf::meshopt_encode(bytes_of(triangles), 4, gltf::MeshoptMode::triangles, false).size();
    for (const gltf::Stream* stream : dense_streams(draft, true)) {
        gltf::Stream moved = *stream;
        for (std::size_t v = 0; v < order.size(); ++v)
            std::copy_n(&stream->bytes[order[v] * stream->stride], stream->stride,
                        &moved.bytes[v * stream->stride]);
        size += encoded_size(moved);
    }
    return size;
}

} // namespace

void order_for_cache(Mesh& mesh, std::size_t set, const std::vector<bool>& is_blended) {
    const Order first = first_twins(mesh.vertex_sets[set], true);
    Order order;
    std::vector<bool> is_used(first.size());
    for (Primitive& primitive : mesh.primitives) {
        if (primitive.vertex_set != set) continue;
        std::vector<std::uint32_t>& indices = primitive.indices;
        for (std::uint32_t& index : indices) index = first[index];
        if (primitive.topology == Topology::triangles &&
            (primitive.material == none || !is_blended[primitive.material]))
            meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), first.size());
        for (const std::uint32_t index : indices) {
            if (!is_used[index]) order.push_back(index);
            is_used[index] = true;
        }
    }
    if (!order.empty()) apply_order(mesh, set, order);
}

void order_for_deltas(Mesh& mesh, std::size_t set, const gltf::SetPlan& draft, Effort effort) {
    const Order twin_of = first_twins(mesh.vertex_sets[set], false);
    std::vector<bool> moves(twin_of.size());
    std::size_t moves_in_all = 0;
    for (const gltf::Stream* stream : dense_streams(draft, false)) {
        // Under a filter, zero has an exponent in its last byte.
        const std::uint32_t mask = stream->filter == gltf::Filter::unfiltered ? ~0U : 0xFFFFFF;
        for (std::size_t at = 0; at < stream->bytes.size(); at += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, &stream->bytes[at], 4);
            if ((word & mask) == 0) continue;
            moves[twin_of[at / stream->stride]] = true;
            ++moves_in_all;
        }
    }
    Order moving, still, unchanged(twin_of.size());
    std::iota(unchanged.begin(), unchanged.end(), 0);
    for (const std::uint32_t v : unchanged) (moves[twin_of[v]] ? moving : still).push_back(v);
    // With this many deltas for each moving vertex a tour always wins, and needs no trial.
    const bool is_worth_touring = moves_in_all > 8 * moving.size();
    const int rounds = effort == Effort::max ? 6 : 2;
    const std::vector<std::uint32_t> triangles = triangles_of(mesh, set);
    moving = toured(moving, twin_of, triangles, draft, rounds);
    // With the still vertices on both sides, one target's last zeros can be the next one's first.
    const auto around = [&](Order outer) {
        outer.insert(outer.begin() + static_cast<std::ptrdiff_t>(outer.size() / 2), moving.begin(),
                     moving.end());
        return outer;
    };
    std::vector<Order> choices{around(still)};
    if (!still.empty()) choices.push_back(around(toured(still, unchanged, triangles, draft, rounds)));
    if (!is_worth_touring) choices.push_back(unchanged);
    std::vector<std::size_t> sizes(choices.size());
    for (std::size_t c = 0; choices.size() > 1 && c < choices.size(); ++c)
        sizes[c] = size_in_order(draft, triangles, choices[c]);
    apply_order(mesh, set, choices[std::ranges::min_element(sizes) - sizes.begin()]);
}

} // namespace morphkit
