#include "model/rig/vertex_blend.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace morphkit {
namespace {

/// The heaviest joints of both vertices, as many as the set has slots for.
void append_blended_weights(VertexSet& set, std::uint32_t from, std::uint32_t to, float share) {
    std::map<std::uint16_t, float> sums;
    for (const auto& [v, part] : {std::pair(from, 1 - share), std::pair(to, share)})
        for (std::size_t slot = std::size_t{v} * set.influences; slot < std::size_t{v + 1} * set.influences;
             ++slot)
            sums[set.joints[slot]] += part * set.weights[slot];
    std::vector<std::pair<std::uint16_t, float>> heaviest(sums.begin(), sums.end());
    std::ranges::stable_sort(heaviest, std::greater{}, &std::pair<std::uint16_t, float>::second);
    heaviest.resize(set.influences);
    float total = 0;
    for (const auto& [joint, weight] : heaviest) total += weight;
    for (const auto& [joint, weight] : heaviest) {
        set.joints.push_back(weight > 0 ? joint : 0);
        set.weights.push_back(weight > 0 ? weight / total : 0);
    }
}

void append_blended_entry(Shape& shape, std::uint32_t vertex, std::uint32_t from, std::uint32_t to,
                          float share) {
    std::vector<std::pair<std::size_t, float>> terms;
    for (const auto& [v, part] : {std::pair(from, 1 - share), std::pair(to, share)})
        if (const auto found = std::ranges::lower_bound(shape.vertices, v);
            found != shape.vertices.end() && *found == v)
            terms.emplace_back(found - shape.vertices.begin(), part);
    if (terms.empty()) return;
    shape.vertices.push_back(vertex);
    const auto append = [&](auto& stream, std::size_t width) {
        for (std::size_t k = 0; k < width && !stream.empty(); ++k) {
            stream.emplace_back();
            for (const auto& [entry, part] : terms) stream.back() += stream[entry * width + k] * part;
        }
    };
    append(shape.positions, 1);
    append(shape.normals, 1);
    for (Attribute& attribute : shape.attributes) append(attribute.values, attribute.width);
}

} // namespace

std::uint32_t append_blend(VertexSet& set, std::uint32_t from, std::uint32_t to, float share) {
    const auto vertex = static_cast<std::uint32_t>(set.positions.size());
    const auto blend = [&](auto a, auto b) { return a + (b - a) * share; };
    const auto direction = [&](Vec3 a, Vec3 b) {
        return blend(a, b) == Vec3{} ? a : normalized(blend(a, b));
    };
    set.positions.push_back(blend(set.positions[from], set.positions[to]));
    if (!set.normals.empty()) set.normals.push_back(direction(set.normals[from], set.normals[to]));
    for (auto& [semantic, width, values, stored_as, is_normalized] : set.attributes) {
        const std::size_t a = std::size_t{from} * width, b = std::size_t{to} * width;
        if (semantic == "TANGENT" && width == 4) {
            const Vec3 tangent = direction({values[a], values[a + 1], values[a + 2]},
                                           {values[b], values[b + 1], values[b + 2]});
            values.insert(values.end(), {tangent.x, tangent.y, tangent.z, values[a + 3]});
            continue;
        }
        for (std::size_t k = 0; k < width; ++k) values.push_back(blend(values[a + k], values[b + k]));
    }
    if (set.influences > 0) append_blended_weights(set, from, to, share);
    for (Shape& shape : set.shapes) append_blended_entry(shape, vertex, from, to, share);
    return vertex;
}

} // namespace morphkit
