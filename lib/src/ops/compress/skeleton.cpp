#include "ops/compress/skeleton.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/core/numbers.hpp"
#include "base/geometry/transform.hpp"
#include "io/gltf/stream.hpp"
#include "model/rig/extensions.hpp"
#include "model/rig/pose.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

/// Of the position budget. The vertices need the rest far more.
constexpr double skeleton_share = 0.1;

double shortened(double value, int digits) {
    std::array<char, 32> text{};
    const char* end =
        std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::general, digits).ptr;
    parse_double(text.data(), end, value);
    return value;
}

/// Exporters leave noise such as a scale of 0.99999994, which fills the JSON with digits.
void shorten(Transform& transform) {
    constexpr double noise = 1e-6;
    const double size = length(transform.translation);
    for (std::size_t k = 0; k < 3; ++k) {
        transform.translation[k] =
            std::abs(transform.translation[k]) < noise * size ? 0 : shortened(transform.translation[k], 7);
        transform.scale[k] = std::abs(transform.scale[k] - 1) < noise ? 1 : shortened(transform.scale[k], 7);
    }
    for (double* part :
         {&transform.rotation.x, &transform.rotation.y, &transform.rotation.z, &transform.rotation.w})
        *part = std::round(*part * 1e7) / 1e7;
}

struct World {
    const Asset& asset;
    std::vector<Mat4> exact, rounded;
};

void widen(MeshPlacement& all, const MeshPlacement& one) {
    all = {true,
           std::max(all.largest_stretch, one.largest_stretch),
           std::max(all.distortion, one.distortion),
           std::max(all.farthest_m, one.farthest_m),
           std::max(all.spent_m, one.spent_m),
           std::max(all.spent_deg, one.spent_deg)};
}

MeshPlacement place(const World& world, int node, const VertexSet& set, ComponentType weight_type,
                    double delta) {
    const VertexSet skin{
        .influences = set.influences, .joints = set.joints, .weights = rounded_weights(set, weight_type)};
    const VertexMatrices exact(world.asset, world.exact, node, set),
        rounded(world.asset, world.rounded, node, skin);
    MeshPlacement placed;
    Mat4 before, after;
    double linear_error = 0;
    for (std::size_t v = 0; v < set.positions.size(); ++v) {
        const auto repeats = [&](const auto& list) {
            return std::equal(&list[v * set.influences], &list[v * set.influences] + set.influences,
                              &list[(v - 1) * set.influences]);
        };
        if (v == 0 || (exact.is_skinned() && !(repeats(set.joints) && repeats(set.weights)))) {
            before = exact[v];
            after = rounded[v];
            linear_error = 0;
            for (std::size_t k = 0; k < 3; ++k) linear_error += length(column(before, k) - column(after, k));
            const double most = largest_stretch(after), least = smallest_stretch(after);
            widen(placed, {true, most, least > 0 ? most / least : 1, 0, 0,
                           least > 0 ? degrees_per_radian * linear_error / least : 0});
        }
        const Vec3d at = transform_point(before, to_double(set.positions[v]));
        placed.farthest_m = std::max(placed.farthest_m, length(at));
        placed.spent_m =
            std::max(placed.spent_m,
                     length(at - transform_point(after, to_double(set.positions[v]))) + linear_error * delta);
    }
    return placed;
}

/// False if some set is over its share even with exact weights.
bool choose_weight_types(const World& world, double budget_m, const EncodingOptions& options,
                         RoundedSkeleton& skeleton) {
    const Asset& asset = world.asset;
    skeleton.weight_types.assign(asset.meshes.size(), {});
    skeleton.placements.assign(asset.meshes.size(), {});
    std::vector<std::vector<int>> users(asset.meshes.size());
    std::vector<bool> is_instanced(asset.meshes.size());
    for (int n = 0; n < std::ssize(asset.nodes); ++n) {
        if (asset.nodes[n].mesh == none) continue;
        users[asset.nodes[n].mesh].push_back(n);
        if (asset.nodes[n].kept.find(ext_instancing) != std::string::npos)
            is_instanced[asset.nodes[n].mesh] = true;
    }
    const auto is_cheap = [&](const MeshPlacement& placed) {
        return placed.spent_m <= skeleton_share * budget_m &&
               placed.spent_deg <= skeleton_share * options.max_normal_error_deg;
    };
    for (std::size_t m = 0; m < asset.meshes.size(); ++m) {
        for (const VertexSet& set : asset.meshes[m].vertex_sets) {
            float delta = 0;
            for (const Shape& shape : set.shapes) delta = std::max(delta, largest_delta(shape));
            MeshPlacement placed;
            ComponentType& chosen = skeleton.weight_types[m].emplace_back();
            for (const ComponentType type :
                 {ComponentType::uint8, ComponentType::uint16, ComponentType::float32}) {
                chosen = options.lossless || options.floats_only ? ComponentType::float32 : type;
                placed = {};
                for (const int node : users[m]) widen(placed, place(world, node, set, chosen, delta));
                if (is_cheap(placed) || set.influences == 0) break;
            }
            widen(skeleton.placements[m], placed);
        }
        skeleton.placements[m].is_known = !is_instanced[m] && skeleton.placements[m].largest_stretch > 0;
    }
    return std::ranges::all_of(skeleton.placements, is_cheap);
}

} // namespace

std::vector<float> rounded_weights(const VertexSet& set, ComponentType type) {
    if (type == ComponentType::float32) return set.weights;
    const float unit = gltf::unit_of(type);
    std::vector<float> weights(set.weights.size()), owed(set.influences);
    for (std::size_t first = 0; first < weights.size(); first += set.influences) {
        const std::span source(&set.weights[first], set.influences);
        const std::span row(&weights[first], set.influences);
        const float total = std::accumulate(source.begin(), source.end(), 0.0F,
                                            [](float sum, float w) { return sum + std::max(w, 0.0F); });
        float left = unit;
        for (std::size_t k = 0; k < row.size(); ++k) {
            const float exact = total > 0 ? unit * (std::max(source[k], 0.0F) / total) : k == 0 ? unit : 0;
            row[k] = std::floor(exact);
            owed[k] = exact - row[k];
            left -= row[k];
        }
        for (; left > 0; --left) {
            const auto most_owed = std::ranges::max_element(owed);
            ++row[most_owed - owed.begin()];
            --*most_owed;
        }
        for (float& weight : row) weight /= unit;
    }
    return weights;
}

RoundedSkeleton round_skeleton(const Asset& asset, double budget_m, const EncodingOptions& options) {
    RoundedSkeleton skeleton{.nodes = asset.nodes};
    Pose pose = neutral_pose(asset);
    World world{asset, world_matrices(asset, pose)};
    if (!options.lossless && !options.keep_transforms) {
        for (std::size_t n = 0; n < asset.nodes.size(); ++n) {
            shorten(pose.transforms[n]);
            skeleton.nodes[n].transform = pose.transforms[n];
        }
        world.rounded = world_matrices(asset, pose);
        if (choose_weight_types(world, budget_m, options, skeleton)) return skeleton;
        skeleton.nodes = asset.nodes;
    }
    world.rounded = world.exact;
    choose_weight_types(world, budget_m, options, skeleton);
    return skeleton;
}

} // namespace morphkit
