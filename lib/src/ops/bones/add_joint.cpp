// A new joint starts as the motion of one point: the one, among those that miss most, whose motion would
// do most for the points around it.
#include <numeric>

#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "ops/bones/fit.hpp"

namespace morphkit::bones {
namespace {

constexpr std::size_t seeds_tried = 32;
/// In units of the points' spread, about an eye distance on a face.
constexpr float seed_spacing = 0.15F, seed_reach = 1;
/// Gains are estimated from about this many points.
constexpr std::size_t sampled_points = 2000;
/// A squared miss below this is rounding.
constexpr double least_gain = 1e-8;

std::vector<std::uint32_t> pick_seeds(const Fit& fit) {
    std::vector<float> costs(fit.points.size());
    for_each_point(costs.size(), [&](std::size_t i) {
        const FitPoint& point = fit.points[i];
        Float4 cost;
        for (std::size_t block = 0; block < fit.blocks && !point.is_locked; ++block)
            cost += dot(point.misses[block], point.misses[block]) * point.importance[block];
        // What a point's anchors do not hold, no joint can mend.
        costs[i] = cost.sum() * fit.problem->points[i].shares[0].weight;
    });
    std::vector<std::uint32_t> seeds;
    while (seeds.size() < seeds_tried) {
        const auto worst = std::ranges::max_element(costs);
        if (!(*worst > least_gain)) break;
        const Vec3 at = fit.points[seeds.emplace_back(worst - costs.begin())].position;
        for (std::size_t i = 0; i < costs.size(); ++i)
            if (length(fit.points[i].position - at) < seed_spacing) costs[i] = 0;
    }
    return seeds;
}

/// How far a point's cost falls if it goes the best part of the way to moving as the seed does.
float gain_at(const Fit& fit, std::uint32_t index, std::uint32_t seed) {
    const FitPoint &point = fit.points[index], &leader = fit.points[seed];
    if (point.is_locked || length(point.position - leader.position) > seed_reach) return 0;
    const JointWeight& held = fit.problem->points[seed].shares[0];
    const float share = fit.share(index, held.joint);
    if (share == 0) return 0;
    Float4 along, squared;
    for (std::size_t block = 0; block < fit.blocks; ++block) {
        const Vec3x4 way =
            leader.deltas[block] * (share / held.weight) - point.deltas[block] + point.misses[block];
        const Vec3x4 weighted = way * point.importance[block];
        along += dot(weighted, point.misses[block]);
        squared += dot(weighted, way);
    }
    if (!(along.sum() > 0)) return 0;
    const float part = std::min(along.sum() / squared.sum(), 1.0F);
    return part * (2 * along.sum() - part * squared.sum());
}

FitJoint joint_at(const Fit& fit, std::uint32_t seed) {
    const JointWeight& held = fit.problem->points[seed].shares[0];
    const std::size_t shapes = fit.problem->shape_count;
    FitJoint joint{.anchor = held.joint,
                   .pivot = to_double(fit.points[seed].position),
                   .motions = std::vector<Motion>(shapes),
                   .freedoms = std::vector(shapes, Freedom::rigid),
                   .columns = std::vector<std::array<Vec3x4, 4>>(fit.blocks)};
    for (std::size_t shape = 0; shape < shapes; ++shape) {
        const Vec3x4& delta = fit.points[seed].deltas[shape / Float4::width];
        const std::size_t lane = shape % Float4::width;
        joint.set_motion(shape, {.shift = Vec3d{delta.x.at[lane], delta.y.at[lane], delta.z.at[lane]} /
                                          double{held.weight}});
    }
    return joint;
}

} // namespace

bool add_joint(Fit& fit) {
    const std::vector<std::uint32_t> seeds = pick_seeds(fit);
    if (seeds.empty()) return false;
    const auto stride = static_cast<std::uint32_t>(fit.points.size() / sampled_points + 1);
    std::vector<double> gains(seeds.size());
    parallel_for(seeds.size(), [&](std::size_t s) {
        for (std::uint32_t i = seeds[s] % stride; i < fit.points.size(); i += stride)
            gains[s] += gain_at(fit, i, seeds[s]);
    });
    const auto best = std::ranges::max_element(gains);
    if (!(*best > least_gain)) return false;
    const std::uint32_t seed = seeds[best - gains.begin()];

    std::vector<std::uint32_t> takers(fit.points.size());
    std::iota(takers.begin(), takers.end(), 0U);
    std::erase_if(takers, [&](std::uint32_t i) { return gain_at(fit, i, seed) == 0; });
    const auto index = static_cast<std::uint32_t>(fit.joints.size());
    fit.joints.push_back(joint_at(fit, seed));
    fit_weights(fit, takers, {&index, 1});
    return true;
}

} // namespace morphkit::bones
