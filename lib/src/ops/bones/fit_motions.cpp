// With the weights held, a shape's error depends on the points only through their moments under each pair
// of joints. Those are summed once, and the joints then take turns at a Gauss-Newton step.
#include "base/core/parallel.hpp"
#include "model/hybrid/turns.hpp"
#include "ops/bones/fit.hpp"

namespace morphkit::bones {
namespace {

constexpr int sweeps = 4;
/// Steps go this much past the best, which speeds up joints that share their points.
constexpr double overshoot = 1.6;
/// A turn costs as much as the miss that it would make on an arm this long. Needless turns would spoil the
/// normals, and would make shapes add up badly.
constexpr double turn_arm = 0.05;
/// The same for shifts, as a share of their length. It keeps a joint from trading weight for travel.
constexpr double shift_cost = 0.03;
constexpr double longest_turn_step = 0.5;

/// The distinct entries of the symmetric matrix (x y z 1)(x y z 1)', and where each entry is among them.
using Moments = std::array<Float4, 10>;
constexpr std::array<std::array<std::size_t, 4>, 4> moment_index{
    {{0, 1, 2, 3}, {1, 4, 5, 6}, {2, 5, 7, 8}, {3, 6, 8, 9}}};

/// Numbers the pairs of joints that share a point. Joint j with itself is pair j.
struct Pairs {
    struct Partner {
        std::uint32_t joint, pair;
    };
    std::vector<std::vector<Partner>> partners;
    std::vector<std::uint32_t> of_points; ///< In the order that `sum_moments` meets them.
    std::size_t count = 0;
};

/// Calls `visit(a, b)` for each unordered pair of the point's joints that move.
template <typename Visit>
void for_each_pair(const Fit& fit, const FitPoint& point, Visit visit) {
    const std::size_t anchors = fit.problem->anchor_count;
    for (std::size_t a = 0; a < point.weights.size(); ++a)
        for (std::size_t b = 0; b <= a && point.weights[a].joint >= anchors; ++b)
            if (point.weights[b].joint >= anchors) visit(point.weights[a], point.weights[b]);
}

Pairs list_pairs(const Fit& fit) {
    Pairs pairs{.count = fit.joints.size()};
    for (std::uint32_t j = 0; j < fit.joints.size(); ++j) pairs.partners.push_back({{j, j}});
    for (const FitPoint& point : fit.points)
        for_each_pair(fit, point, [&](const JointWeight& a, const JointWeight& b) {
            std::vector<Pairs::Partner>& known = pairs.partners[a.joint];
            const auto found = std::ranges::find(known, b.joint, &Pairs::Partner::joint);
            if (found != known.end()) return pairs.of_points.push_back(found->pair);
            const auto pair = static_cast<std::uint32_t>(pairs.count++);
            known.push_back({b.joint, pair});
            pairs.partners[b.joint].push_back({a.joint, pair});
            pairs.of_points.push_back(pair);
        });
    return pairs;
}

struct Sums {
    std::vector<Moments> moments;             ///< For each pair.
    std::vector<std::array<Vec3x4, 4>> pulls; ///< For each joint, the deltas times (x y z 1).
};

Sums sum_moments(const Fit& fit, const Pairs& pairs, std::size_t block) {
    Sums sums{std::vector<Moments>(pairs.count), std::vector<std::array<Vec3x4, 4>>(fit.joints.size())};
    const std::uint32_t* pair = pairs.of_points.data();
    for (const FitPoint& point : fit.points) {
        const Vec3 p = point.position;
        const Float4 one = point.importance[block], x = one * p.x, y = one * p.y, z = one * p.z;
        const Moments own{x * p.x, x * p.y, x * p.z, x, y * p.y, y * p.z, y, z * p.z, z, one};
        for_each_pair(fit, point, [&](const JointWeight& a, const JointWeight& b) {
            Moments& total = sums.moments[*pair++];
            const Float4 both = Float4::all(a.weight * b.weight);
            for (std::size_t i = 0; i < own.size(); ++i) total[i] += own[i] * both;
            if (a.joint != b.joint) return;
            const Vec3x4 delta = point.deltas[block] * a.weight;
            for (std::size_t i = 0; i < 4; ++i)
                sums.pulls[a.joint][i] = sums.pulls[a.joint][i] + delta * own[moment_index[i][3]];
        });
    }
    return sums;
}

/// The misses of a joint's points times (x y z 1), weighted and summed.
std::array<Vec3x4, 4> forces_on(const Fit& fit, const Pairs& pairs, const Sums& sums, std::size_t joint,
                                std::size_t block) {
    std::array<Vec3x4, 4> forces = sums.pulls[joint];
    for (const Pairs::Partner& partner : pairs.partners[joint]) {
        const std::array<Vec3x4, 4>& columns = fit.joints[partner.joint].columns[block];
        const Moments& moments = sums.moments[partner.pair];
        for (std::size_t i = 0; i < 4; ++i)
            for (std::size_t k = 0; k < 4; ++k)
                forces[i] = forces[i] - columns[k] * moments[moment_index[k][i]];
    }
    return forces;
}

Motion stepped(const FitJoint& joint, std::size_t shape, const Moments& moments,
               const std::array<Vec3x4, 4>& forces) {
    const std::size_t lane = shape % Float4::width;
    const auto moment = [&](std::size_t i, std::size_t k) {
        return double{moments[moment_index[i][k]].at[lane]};
    };
    const auto force = [&](std::size_t i) {
        return Vec3d{forces[i].x.at[lane], forces[i].y.at[lane], forces[i].z.at[lane]};
    };
    const double mass = moment(3, 3);
    if (!(mass > 1e-12)) return {};
    // About the centre of mass, the turn and the shift do not affect each other.
    const Vec3d centre = Vec3d{moment(0, 3), moment(1, 3), moment(2, 3)} / mass, arm = centre - joint.pivot;
    Motion motion = joint.motions[shape];
    Vec3d travel = motion.shift + rotated(motion.rotation, arm) - arm;
    travel += (force(3) / mass - travel * (shift_cost * shift_cost)) * overshoot;
    if (joint.freedoms[shape] == Freedom::rigid) {
        const double stiffness = mass * turn_arm * turn_arm;
        Vec3d torque = turn_vector(motion.rotation) * -stiffness;
        Mat4 inertia;
        double spread = stiffness;
        for (std::size_t i = 0; i < 3; ++i) {
            Vec3d axis;
            axis[i] = 1;
            torque += cross(axis, rotated(conjugate(motion.rotation), force(i) - force(3) * centre[i]));
            for (std::size_t k = 0; k < 3; ++k) inertia(i, k) = mass * centre[i] * centre[k] - moment(i, k);
            spread -= inertia(i, i);
        }
        for (std::size_t i = 0; i < 3; ++i) inertia(i, i) += spread;
        const Vec3d step = transform_vector(inverse(inertia), torque) * overshoot;
        motion.rotation =
            normalized(motion.rotation * axis_angle(step, std::min(length(step), longest_turn_step)));
    }
    motion.shift = travel + arm - rotated(motion.rotation, arm);
    return motion;
}

void centre_pivots(Fit& fit) {
    std::vector<std::pair<Vec3d, double>> sums(fit.joints.size());
    for (const FitPoint& point : fit.points)
        for (const JointWeight& each : point.weights) {
            sums[each.joint].first += to_double(point.position) * double{each.weight * each.weight};
            sums[each.joint].second += each.weight * each.weight;
        }
    for (std::size_t j = 0; j < fit.joints.size(); ++j) {
        FitJoint& joint = fit.joints[j];
        if (joint.is_fixed || sums[j].second == 0) continue;
        const Vec3d move = sums[j].first / sums[j].second - joint.pivot;
        joint.pivot += move;
        for (Motion& motion : joint.motions) motion.shift += rotated(motion.rotation, move) - move;
    }
}

} // namespace

void FitJoint::set_motion(std::size_t shape, const Motion& motion) {
    motions[shape] = motion;
    const Mat4 matrix = matrix_about(pivot, motion);
    const std::size_t lane = shape % Float4::width;
    for (std::size_t i = 0; i < 4; ++i) {
        Vec3x4& stored = columns[shape / Float4::width][i];
        const Vec3 change = to_float(column(matrix, i) - column(Mat4{}, i));
        stored.x.at[lane] = change.x;
        stored.y.at[lane] = change.y;
        stored.z.at[lane] = change.z;
    }
}

void fit_motions(Fit& fit) {
    centre_pivots(fit);
    const Pairs pairs = list_pairs(fit);
    parallel_for(fit.blocks, [&](std::size_t block) {
        const Sums sums = sum_moments(fit, pairs, block);
        const std::size_t end = std::min((block + 1) * Float4::width, fit.problem->shape_count);
        for (int sweep = 0; sweep < sweeps; ++sweep)
            for (std::size_t j = 0; j < fit.joints.size(); ++j) {
                FitJoint& joint = fit.joints[j];
                if (joint.is_fixed) continue;
                const std::array<Vec3x4, 4> forces = forces_on(fit, pairs, sums, j, block);
                for (std::size_t shape = block * Float4::width; shape < end; ++shape)
                    if (joint.freedoms[shape] != Freedom::still)
                        joint.set_motion(shape, stepped(joint, shape, sums.moments[j], forces));
            }
    });
}

} // namespace morphkit::bones
