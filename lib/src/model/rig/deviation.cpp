#include "model/rig/deviation.hpp"

#include <algorithm>
#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "base/geometry/transform.hpp"
#include "model/names/expressions.hpp"
#include "model/rig/curves.hpp"
#include "model/rig/distance.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {
namespace {

constexpr std::size_t absent = ~std::size_t{0};

struct Samples {
    std::vector<float> distances, angles;
};

ErrorStatistics statistics_of(const std::vector<Samples>& lists, std::vector<float> Samples::*member) {
    std::vector<float> all;
    for (const Samples& list : lists) all.insert(all.end(), (list.*member).begin(), (list.*member).end());
    if (all.empty()) return {};
    const double mean = std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
    const auto percentile = all.begin() + static_cast<std::ptrdiff_t>(all.size() * 99 / 100);
    std::nth_element(all.begin(), percentile, all.end());
    return {*std::max_element(percentile, all.end()), *percentile, mean};
}

/// Calls `visit(vertex, entry of a, entry of b)` for each vertex that either shape lists.
template <typename Visit>
void for_either(const Shape& a, const Shape& b, Visit visit) {
    for (std::size_t i = 0, j = 0; i < a.vertices.size() || j < b.vertices.size();) {
        const std::uint32_t in_a = i < a.vertices.size() ? a.vertices[i] : ~0U,
                            in_b = j < b.vertices.size() ? b.vertices[j] : ~0U;
        const std::uint32_t vertex = std::min(in_a, in_b);
        const std::size_t entry_a = in_a == vertex ? i++ : absent, entry_b = in_b == vertex ? j++ : absent;
        visit(vertex, entry_a, entry_b);
    }
}

/// One vertex set in world space.
struct Placed {
    const VertexSet& set;
    std::vector<Mat4> for_positions, for_normals;

    Placed(const Asset& asset, std::span<const Mat4> world, int node, std::size_t index)
        : set(asset.meshes[asset.nodes[node].mesh].vertex_sets[index]) {
        const VertexMatrices matrices(asset, world, node, set);
        const std::size_t count = matrices.is_skinned() ? set.positions.size() : 1;
        for_positions.reserve(count);
        for_normals.reserve(count);
        for (std::size_t v = 0; v < count; ++v)
            for_normals.push_back(normal_matrix(for_positions.emplace_back(matrices[v])));
    }

    Vec3d position(std::size_t v, const Shape& shape, std::size_t entry) const {
        const Vec3d delta = entry == absent ? Vec3d{} : to_double(shape.positions[entry]);
        return transform_point(for_positions[std::min(v, for_positions.size() - 1)],
                               to_double(set.positions[v]) + delta);
    }

    Vec3d normal(std::size_t v, const Shape& shape, std::size_t entry) const {
        const Vec3d delta =
            entry == absent || shape.normals.empty() ? Vec3d{} : to_double(shape.normals[entry]);
        return transform_vector(for_normals[std::min(v, for_normals.size() - 1)],
                                to_double(set.normals[v]) + delta);
    }
};

void sample_set(const Placed& a, const Placed& b, std::vector<Samples>& lists) {
    const std::size_t first = lists.size(), shape_count = a.set.shapes.size();
    lists.resize(first + shape_count + 1);
    parallel_for(shape_count + 1, [&](std::size_t t) {
        const Shape rest;
        const Shape &shape_a = t < shape_count ? a.set.shapes[t] : rest,
                    &shape_b = t < shape_count ? b.set.shapes[t] : rest;
        const bool with_normals = !b.set.normals.empty() &&
                                  (t == shape_count || !shape_a.normals.empty() || !shape_b.normals.empty());
        Samples& samples = lists[first + t];
        const auto measure = [&](std::size_t v, std::size_t i, std::size_t j) {
            samples.distances.push_back(
                float(mm_per_metre * length(a.position(v, shape_a, i) - b.position(v, shape_b, j))));
            if (with_normals)
                samples.angles.push_back(float(angle_deg(a.normal(v, shape_a, i), b.normal(v, shape_b, j))));
        };
        for (std::size_t v = 0; t == shape_count && v < a.set.positions.size(); ++v)
            measure(v, absent, absent);
        for_either(shape_a, shape_b, measure);
    });
}

double attribute_error(const VertexSet& a, const VertexSet& b, const Attribute& base_b) {
    const Attribute* base_a = find_attribute(a.attributes, base_b.semantic);
    if (base_a == nullptr) fail("the attribute {} was lost", base_b.semantic);
    float worst = 0;
    for (std::size_t i = 0; i < base_b.values.size(); ++i)
        worst = std::max(worst, std::abs(base_a->values[i] - base_b.values[i]));
    for (std::size_t t = 0; t < b.shapes.size(); ++t) {
        const Attribute *deltas_a = find_attribute(a.shapes[t].attributes, base_b.semantic),
                        *deltas_b = find_attribute(b.shapes[t].attributes, base_b.semantic);
        if (deltas_a == nullptr && deltas_b == nullptr) continue;
        for_either(a.shapes[t], b.shapes[t], [&](std::size_t v, std::size_t i, std::size_t j) {
            for (std::size_t k = 0; k < base_b.width; ++k) {
                const auto value = [&](const Attribute& base, const Attribute* deltas, std::size_t entry) {
                    const bool moves = deltas != nullptr && entry != absent && k < deltas->width;
                    return base.values[v * base.width + k] +
                           (moves ? deltas->values[entry * deltas->width + k] : 0);
                };
                worst = std::max(worst, std::abs(value(*base_a, deltas_a, i) - value(base_b, deltas_b, j)));
            }
        });
    }
    return worst;
}

/// Slots may be in another order.
double skin_weight_error(const VertexSet& a, const VertexSet& b) {
    const auto share = [](const VertexSet& set, std::size_t v, std::uint16_t joint) {
        float own = 0, total = 0;
        for (std::size_t slot = v * set.influences; slot < (v + 1) * set.influences; ++slot) {
            total += set.weights[slot];
            if (set.joints[slot] == joint) own += set.weights[slot];
        }
        return total > 0 ? own / total : 1;
    };
    float worst = 0;
    for (std::size_t slot = 0; slot < b.weights.size(); ++slot) {
        const std::size_t v = slot / b.influences;
        if (b.weights[slot] != 0)
            worst = std::max(worst, std::abs(share(a, v, b.joints[slot]) - share(b, v, b.joints[slot])));
    }
    return worst;
}

void add_attribute_errors(const VertexSet& a, const VertexSet& b, Deviation& deviation) {
    for (const Attribute& attribute : b.attributes) {
        double* worst = attribute.semantic.starts_with("TEXCOORD_") ? &deviation.uv
                        : attribute.semantic.starts_with("COLOR_")  ? &deviation.colour
                        : attribute.semantic == "TANGENT"           ? &deviation.tangent
                                                                    : nullptr;
        if (worst != nullptr) *worst = std::max(*worst, attribute_error(a, b, attribute));
    }
    deviation.skin_weight = std::max(deviation.skin_weight, skin_weight_error(a, b));
}

/// With `only_morphed`, meshes that the pose leaves at rest are skipped.
Distance posed_distance(const Asset& a, const Pose& pose_a, const Asset& b, const Pose& pose_b,
                        bool only_morphed) {
    Distance distance;
    const std::vector<Mat4> world_a = world_matrices(a, pose_a), world_b = world_matrices(b, pose_b);
    for (const int node : drawn_nodes(b)) {
        if (only_morphed && std::ranges::all_of(pose_b.weights[node], [](float w) { return w == 0; }))
            continue;
        const int mesh = b.nodes[node].mesh;
        for (std::size_t s = 0; s < b.meshes[mesh].vertex_sets.size(); ++s) {
            const VertexSet &set_a = a.meshes[mesh].vertex_sets[s], &set_b = b.meshes[mesh].vertex_sets[s];
            const std::vector<Vec3> posed_a = posed_positions(set_a, pose_a.weights[node],
                                                              {a, world_a, node, set_a}),
                                    posed_b = posed_positions(set_b, pose_b.weights[node],
                                                              {b, world_b, node, set_b});
            for (std::size_t v = 0; v < posed_a.size(); ++v) distance.add(posed_a[v] - posed_b[v]);
        }
    }
    return distance;
}

} // namespace

Deviation deviation_of(const Asset& result, const Asset& reference) {
    Deviation deviation;
    std::vector<Samples> lists;
    const std::vector<Mat4> world_a = world_matrices(result, neutral_pose(result)),
                            world_b = world_matrices(reference, neutral_pose(reference));
    for (int node = 0; node < std::ssize(reference.nodes); ++node) {
        const int mesh = reference.nodes[node].mesh;
        for (std::size_t s = 0; mesh != none && s < reference.meshes[mesh].vertex_sets.size(); ++s) {
            const Placed a(result, world_a, node, s), b(reference, world_b, node, s);
            sample_set(a, b, lists);
            add_attribute_errors(a.set, b.set, deviation);
        }
    }
    deviation.position_mm = statistics_of(lists, &Samples::distances);
    deviation.normal_deg = statistics_of(lists, &Samples::angles);
    return deviation;
}

std::optional<double> clip_deviation_mm(const Asset& result, const Asset& reference) {
    if (reference.clips.empty()) return std::nullopt;
    constexpr double frames_in_all = 256, fewest_frames = 31;
    const double most_frames =
        std::max(fewest_frames, std::floor(frames_in_all / double(reference.clips.size())));
    Distance distance;
    for (std::size_t c = 0; c < reference.clips.size(); ++c)
        distance.add(distance_over_clip(duration(reference.clips[c]), most_frames, [&](double seconds) {
            return posed_distance(result, pose_at(result, result.clips[c], seconds), reference,
                                  pose_at(reference, reference.clips[c], seconds), false);
        }));
    return distance.max_mm();
}

std::optional<double> expression_deviation_mm(const Asset& result, const Asset& reference,
                                              const FaceHints& hints) {
    const std::span<const Expression> expressions = typical_expressions();
    std::vector<Pose> poses(expressions.size(), neutral_pose(reference));
    bool has_any = false;
    for (const int node : drawn_nodes(reference)) {
        const std::vector<NameMatch> matches =
            match_targets(reference.meshes[reference.nodes[node].mesh], hints.aliases);
        for (std::size_t t = 0; t < matches.size(); ++t) {
            for (std::size_t e = 0; matches[t].is_known() && e < expressions.size(); ++e) {
                for (const auto& [glob, weight] : expressions[e].weights) {
                    if (!matches_glob(matches[t].shape->name, glob)) continue;
                    poses[e].weights[node][t] = weight;
                    has_any = true;
                }
            }
        }
    }
    if (!has_any) return std::nullopt;
    return distance_over_poses(poses.size(),
                               [&](std::size_t e) {
                                   return posed_distance(result,
                                                         {neutral_pose(result).transforms, poses[e].weights},
                                                         reference, poses[e], true);
                               })
        .max_mm();
}

} // namespace morphkit
