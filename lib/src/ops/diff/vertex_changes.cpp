#include "ops/diff/vertex_changes.hpp"

#include <algorithm>

#include "base/core/fail.hpp"
#include "base/core/numbers.hpp"
#include "base/geometry/point_tree.hpp"
#include "base/geometry/transform.hpp"
#include "base/geometry/weld.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// What each vertex of a rig has beside its place.
struct VertexFacts {
    std::vector<Vec3> uvs;                                   ///< z is 1 where there are none.
    std::vector<std::vector<std::pair<int, float>>> weights; ///< By the number of the joint's name.
};

VertexFacts vertex_facts(const Face& face, std::map<std::string, int>& joint_numbers) {
    VertexFacts facts;
    for (const FlatPart& part : face.rig.parts) {
        const VertexSet& set = face.asset->meshes[part.mesh].vertex_sets[part.vertex_set];
        const Attribute* uvs = find_attribute(set.attributes, "TEXCOORD_0");
        std::vector<int> numbers;
        if (const int skin = face.asset->nodes[part.node].skin; skin != none)
            for (const int joint : face.asset->skins[skin].joints)
                numbers.push_back(
                    joint_numbers.try_emplace(face.asset->nodes[joint].name, joint_numbers.size())
                        .first->second);
        for (std::size_t v = 0; v < part.vertex_count; ++v) {
            facts.uvs.push_back(uvs == nullptr
                                    ? Vec3{0, 0, 1}
                                    : Vec3{uvs->values[uvs->width * v], uvs->values[uvs->width * v + 1], 0});
            auto& weights = facts.weights.emplace_back();
            for (std::size_t slot = v * set.influences; !numbers.empty() && slot < (v + 1) * set.influences;
                 ++slot)
                if (set.weights[slot] > 0) weights.emplace_back(numbers[set.joints[slot]], set.weights[slot]);
        }
    }
    return facts;
}

/// The most that one joint's weight differs.
double weight_change(std::span<const std::pair<int, float>> a, std::span<const std::pair<int, float>> b) {
    const auto weight_on = [](auto weights, int joint) {
        double sum = 0;
        for (const auto& [other, weight] : weights) sum += other == joint ? weight : 0;
        return sum;
    };
    double most = 0;
    for (const auto side : {a, b})
        for (const auto& entry : side)
            most = std::max(most, std::abs(weight_on(a, entry.first) - weight_on(b, entry.first)));
    return most;
}

} // namespace

std::vector<OtherChange> vertex_changes(const Face& before, const Face& after, const Difference& difference) {
    std::vector<OtherChange> changes;
    // On another mesh the nearest vertex is no counterpart.
    if (before.rig.triangles.size() != after.rig.triangles.size() || difference.vertex_before.empty())
        return changes;
    std::map<std::string, int> joint_numbers;
    const VertexFacts old = vertex_facts(before, joint_numbers), now = vertex_facts(after, joint_numbers);
    // The copies of a vertex along a seam, or on the two sides of a card, differ in just these things. So the
    // likest vertex at its place is its counterpart.
    constexpr std::size_t most_copies = 64;
    const PointTree tree(before.rig.positions, unwelded(before.rig.positions.size()).point_of);
    const auto reach =
        static_cast<float>((2 * std::min(difference.neutral.max_mm, 0.5) + 1e-4) / mm_per_metre);
    std::vector<std::vector<std::uint32_t>> copies;
    copies.reserve(difference.vertex_before.size());
    for (const std::uint32_t paired : difference.vertex_before)
        copies.push_back(tree.within(before.rig.positions[paired], reach, most_copies));
    std::vector<bool> is_drawn(after.rig.positions.size());
    for (const std::uint32_t v : after.rig.triangles) is_drawn[v] = true;
    // Where places have moved, a few vertices are paired with a close neighbour.
    constexpr double exact_mm = 0.002, mispaired_share = 0.02;
    const double excused_share = difference.neutral.max_mm < exact_mm ? 0 : mispaired_share;

    const auto compare = [&](OtherChange::Kind kind, double tolerance, std::string_view unit,
                             const auto& distance) {
        for (const FlatPart& part : after.rig.parts) {
            std::size_t count = 0;
            double most = 0;
            for (std::uint32_t v = part.first_vertex; v < part.first_vertex + part.vertex_count; ++v) {
                if (!is_drawn[v]) continue;
                double least = std::numeric_limits<double>::max();
                for (const std::uint32_t twin : copies[v]) least = std::min(least, distance(twin, v));
                count += least > tolerance ? 1 : 0;
                most = std::max(most, least);
            }
            if (double(count) > excused_share * part.vertex_count)
                changes.push_back({kind, part.name,
                                   fmt::format("{} of {} vertices differ, by up to {}{}", count,
                                               part.vertex_count, plain_number(most), unit)});
        }
    };
    constexpr double uv_tolerance = 0.002, normal_tolerance_deg = 5, weight_tolerance = 0.02;
    compare(OtherChange::Kind::uvs, uv_tolerance, "",
            [&](std::uint32_t a, std::uint32_t b) { return double{length(old.uvs[a] - now.uvs[b])}; });
    compare(OtherChange::Kind::normals, normal_tolerance_deg, " degrees",
            [&](std::uint32_t a, std::uint32_t b) {
                const Vec3 was = before.rig.normals[a], is = after.rig.normals[b];
                return was == Vec3{} || is == Vec3{} ? 0 : angle_deg(to_double(was), to_double(is));
            });
    compare(OtherChange::Kind::weights, weight_tolerance, "",
            [&](std::uint32_t a, std::uint32_t b) { return weight_change(old.weights[a], now.weights[b]); });
    return changes;
}

} // namespace morphkit
