#include "base/geometry/weld.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "base/geometry/hash.hpp"

namespace morphkit {
namespace {

/// cos 15°. Exporters round the normals on the two sides of a UV seam differently, but not by this much.
constexpr float crease_cosine = 0.966F;

using Key = std::array<std::uint32_t, 3>;

/// Adding zero makes -0 and +0 one key. Bits compare safely even where a value is not a number.
Key key_of(Vec3 v) {
    return {std::bit_cast<std::uint32_t>(v.x + 0.0F), std::bit_cast<std::uint32_t>(v.y + 0.0F),
            std::bit_cast<std::uint32_t>(v.z + 0.0F)};
}

/// Numbers the points anew: densely, and in order of their first vertex.
void renumber(Welding& welding) {
    constexpr std::uint32_t unseen = ~0U;
    std::vector<std::uint32_t> number(welding.point_count, unseen);
    welding.point_count = 0;
    for (std::uint32_t& point : welding.point_of) {
        if (number[point] == unseen) number[point] = welding.point_count++;
        point = number[point];
    }
}

/// Gives each run of equal keys a new point. An entry is a key and a vertex.
template <typename Entry>
void add_points(Welding& welding, std::vector<Entry>& entries) {
    std::ranges::sort(entries);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (i == 0 || entries[i].first != entries[i - 1].first) ++welding.point_count;
        welding.point_of[entries[i].second] = welding.point_count - 1;
    }
    renumber(welding);
}

template <typename Value, typename KeyOf>
Welding weld(std::span<const Value> values, KeyOf key) {
    constexpr std::uint32_t vacant = ~0U;
    // The first vertex of each point, by open addressing.
    std::vector<std::uint32_t> firsts(std::bit_ceil(2 * values.size() + 1), vacant);
    Welding welding{std::vector<std::uint32_t>(values.size())};
    for (std::uint32_t v = 0; v < values.size(); ++v) {
        const Key own = key(values[v]);
        std::size_t slot = hash_of(own) & (firsts.size() - 1);
        while (firsts[slot] != vacant && key(values[firsts[slot]]) != own)
            slot = (slot + 1) & (firsts.size() - 1);
        if (firsts[slot] == vacant) firsts[slot] = v;
        welding.point_of[v] = firsts[slot] == v ? welding.point_count++ : welding.point_of[firsts[slot]];
    }
    return welding;
}

} // namespace

Welding weld_by_key(std::span<const std::uint32_t> keys) {
    return weld(keys, [](std::uint32_t key) { return Key{key}; });
}

Welding weld_by_position(std::span<const Vec3> positions) {
    return weld(positions, [](Vec3 position) { return key_of(position); });
}

void part_by_motion(Welding& welding, std::span<const std::uint32_t> vertices, std::span<const Vec3> deltas) {
    std::vector<std::uint32_t> sharers(welding.point_count);
    for (const std::uint32_t point : welding.point_of) ++sharers[point];
    std::vector<std::pair<std::pair<std::uint32_t, Key>, std::uint32_t>> entries;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const std::uint32_t point = welding.point_of[vertices[i]];
        if (sharers[point] > 1 && deltas[i] != Vec3{})
            entries.push_back({{point, key_of(deltas[i])}, vertices[i]});
    }
    add_points(welding, entries);
}

void part_at_creases(Welding& welding, std::span<const Vec3> normals) {
    const std::uint32_t point_count = welding.point_count;
    const Buckets vertices_of(welding.point_of, point_count);
    std::vector<std::uint32_t> leaders;
    for (std::uint32_t point = 0; point < point_count; ++point) {
        leaders.clear();
        for (const std::uint32_t v : vertices_of[point]) {
            const auto leader = std::ranges::find_if(leaders, [&](std::uint32_t other) {
                return normals[v] == normals[other] || dot(normals[v], normals[other]) >= crease_cosine;
            });
            welding.point_of[v] = leader == leaders.end() ? welding.point_count++ : welding.point_of[*leader];
            if (leader == leaders.end()) leaders.push_back(v);
        }
    }
    renumber(welding);
}

Buckets::Buckets(std::span<const std::uint32_t> bucket_of, std::size_t bucket_count)
    : starts_(bucket_count + 2), items_(bucket_of.size()) {
    // Counts are kept two places on, so that filling leaves each start where it belongs.
    for (const std::uint32_t bucket : bucket_of) ++starts_[bucket + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t item = 0; item < bucket_of.size(); ++item)
        items_[starts_[bucket_of[item] + 1]++] = item;
}

} // namespace morphkit
