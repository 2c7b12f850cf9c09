// Joints are added one by one where they help most. Weights and motions then improve in turn, and the
// misses are reweighted so that least squares lowers the mean distance and the worst one together.
#include "ops/bones/decomposition.hpp"

#include <numeric>

#include "base/core/parallel.hpp"
#include "model/hybrid/turns.hpp"
#include "ops/bones/fit.hpp"

namespace morphkit::bones {
namespace {

/// The number of joints grows by this factor between rounds.
constexpr double growth = 1.1;
constexpr int free_rounds = 30, last_rounds = 10;
/// What helped most when it was added may not be needed later. So spare joints are added and left to
/// settle, and as many are then removed in a few steps.
constexpr int settling_rounds = 8;
constexpr double spare_share = 0.4;
constexpr std::size_t shrinking_steps = 5;
/// Every so many rounds, a point also considers the nearest joints that its neighbours do not use.
constexpr int offer_period = 3;
/// In root-mean-square misses. Below the first a miss counts by its square, and above it by its length.
/// Past the second it counts by its fourth power.
constexpr float small_miss = 0.3F, large_miss = 11;
/// In units of the points' spread, about 0.15 mm on a face: a joint that moves no point further under a shape
/// is left out of its clip, where each channel costs some 200 bytes.
constexpr double idle_travel = 0.003;

struct Space {
    Vec3d centre;
    double unit = 1;
};

Space space_of(const SkinProblem& problem) {
    // Points count by their motion, so that a body which a shape barely stirs does not set the size.
    std::vector<double> masses;
    Space space;
    double total = 0, squares = 0;
    for (const SkinPoint& point : problem.points) {
        double mass = 1e-12;
        for (const Vec3 delta : point.deltas) mass += length(delta);
        total += masses.emplace_back(std::sqrt(mass));
        space.centre += to_double(point.position) * masses.back();
    }
    space.centre = space.centre / total;
    for (std::size_t i = 0; i < masses.size(); ++i)
        squares += masses[i] * std::pow(length(to_double(problem.points[i].position) - space.centre), 2);
    if (squares > 0) space.unit = std::sqrt(squares / total);
    return space;
}

FitPoint fit_point(const SkinPoint& given, const Space& space, std::size_t blocks) {
    FitPoint point{.position = to_float((to_double(given.position) - space.centre) / space.unit),
                   .weights = given.shares,
                   .deltas = std::vector<Vec3x4>(blocks),
                   .emphasis = std::vector<Float4>(blocks)};
    for (std::size_t shape = 0; shape < given.deltas.size(); ++shape) {
        const std::size_t block = shape / Float4::width, lane = shape % Float4::width;
        const Vec3 delta = given.deltas[shape] / static_cast<float>(space.unit);
        point.deltas[block].x.at[lane] = delta.x;
        point.deltas[block].y.at[lane] = delta.y;
        point.deltas[block].z.at[lane] = delta.z;
        point.emphasis[block].at[lane] = given.emphasis.empty() ? 1 : given.emphasis[shape];
    }
    point.misses = point.deltas;
    point.importance = point.emphasis;
    return point;
}

Fit start(const SkinProblem& problem, const Space& space) {
    Fit fit{&problem, (problem.shape_count + Float4::width - 1) / Float4::width};
    for (const SkinPoint& point : problem.points) fit.points.push_back(fit_point(point, space, fit.blocks));
    FitJoint still{.is_fixed = true,
                   .motions = std::vector<Motion>(problem.shape_count),
                   .columns = std::vector<std::array<Vec3x4, 4>>(fit.blocks)};
    for (; still.anchor < problem.anchor_count; ++still.anchor) fit.joints.push_back(still);
    for (const NewJoint& given : problem.given) {
        const auto index = static_cast<std::uint32_t>(fit.joints.size());
        FitJoint& joint = fit.joints.emplace_back(still);
        joint.anchor = given.anchor;
        joint.is_shared = given.is_shared;
        joint.pivot = (given.pivot - space.centre) / space.unit;
        for (std::size_t shape = 0; shape < problem.shape_count; ++shape)
            joint.set_motion(shape, {given.motions[shape].rotation, given.motions[shape].shift / space.unit});
        for (const std::uint32_t point : given.rigid_points) {
            fit.points[point].is_locked = true;
            for (JointWeight& each : fit.points[point].weights)
                if (each.joint == given.anchor) each.joint = index;
        }
    }
    return fit;
}

void reweigh(Fit& fit) {
    double squares = 0;
    for (const FitPoint& point : fit.points) {
        Float4 sum;
        for (const Vec3x4& miss : point.misses) sum += dot(miss, miss);
        squares += sum.sum();
    }
    const auto samples = static_cast<double>(fit.points.size() * fit.problem->shape_count);
    const auto per_usual = static_cast<float>(1 / std::max(squares / samples, 1e-10));
    for_each_point(fit.points.size(), [&](std::size_t i) {
        FitPoint& point = fit.points[i];
        for (std::size_t block = 0; block < fit.blocks; ++block) {
            const Float4 squared = dot(point.misses[block], point.misses[block]) * per_usual;
            const Float4 wanted = inverse_root(squared + Float4::all(small_miss * small_miss)) +
                                  squared * (1 / (large_miss * large_miss));
            // Going only part of the way keeps the worst misses from taking turns.
            point.importance[block] = point.importance[block] * 0.6F + wanted * point.emphasis[block] * 0.4F;
        }
    });
}

std::vector<std::uint32_t> numbers(std::size_t first, std::size_t end) {
    std::vector<std::uint32_t> list(end - first);
    std::iota(list.begin(), list.end(), static_cast<std::uint32_t>(first));
    return list;
}

void improve(Fit& fit, int rounds) {
    const std::vector<std::uint32_t> points = numbers(0, fit.points.size()),
                                     joints = numbers(fit.problem->anchor_count, fit.joints.size());
    for (int round = 0; round < rounds; ++round) {
        fit_motions(fit);
        fit_weights(fit, points, std::span(joints).first(round % offer_period == 0 ? joints.size() : 0));
        reweigh(fit);
    }
}

/// Takes away the turns, and then the whole motions, that do next to nothing.
void still_idle_joints(Fit& fit) {
    const std::size_t shapes = fit.problem->shape_count;
    parallel_for(shapes, [&](std::size_t shape) {
        std::vector<double> by_turn(fit.joints.size()), in_all(fit.joints.size());
        for (const FitPoint& point : fit.points)
            for (const JointWeight& each : point.weights) {
                const FitJoint& joint = fit.joints[each.joint];
                const Vec3d arm = to_double(point.position) - joint.pivot;
                const Vec3d swing = rotated(joint.motions[shape].rotation, arm) - arm;
                by_turn[each.joint] = std::max(by_turn[each.joint], each.weight * length(swing));
                in_all[each.joint] =
                    std::max(in_all[each.joint], each.weight * length(swing + joint.motions[shape].shift));
            }
        for (std::size_t j = 0; j < fit.joints.size(); ++j) {
            FitJoint& joint = fit.joints[j];
            if (joint.is_fixed || std::min(by_turn[j], in_all[j]) > idle_travel) continue;
            const bool is_still = in_all[j] <= idle_travel;
            joint.freedoms[shape] = is_still ? Freedom::still : Freedom::shift;
            joint.set_motion(shape, {.shift = is_still ? Vec3d{} : joint.motions[shape].shift});
        }
    });
}

void drop_unused_joints(Fit& fit) {
    std::vector<bool> is_used(fit.joints.size());
    for (const FitPoint& point : fit.points)
        for (const JointWeight& each : point.weights) is_used[each.joint] = true;
    std::vector<FitJoint> used;
    std::vector<std::uint32_t> new_index;
    for (std::size_t j = 0; j < fit.joints.size(); ++j) {
        new_index.push_back(static_cast<std::uint32_t>(used.size()));
        if (is_used[j] || fit.joints[j].is_fixed) used.push_back(std::move(fit.joints[j]));
    }
    fit.joints = std::move(used);
    for (FitPoint& point : fit.points)
        for (JointWeight& each : point.weights) each.joint = new_index[each.joint];
}

/// A joint that loses all its points makes room for another, but only so many times.
void grow(Fit& fit, std::size_t total) {
    const std::size_t first = fit.joints.size();
    double next_round = 1;
    for (std::size_t tries = 0; fit.joints.size() < total && tries < 2 * (total - first) && add_joint(fit);
         ++tries) {
        if (fit.joints.size() < total && static_cast<double>(tries + 1) < next_round) continue;
        improve(fit, 1);
        drop_unused_joints(fit);
        next_round = static_cast<double>(tries + 1) * growth;
    }
}

/// Hands a joint's weights to its anchor, and returns the points that had some.
std::vector<std::uint32_t> release(Fit& fit, std::uint32_t joint) {
    std::vector<std::uint32_t> freed;
    const std::uint32_t anchor = fit.joints[joint].anchor;
    fit.joints[joint].is_shared = false;
    for (std::uint32_t i = 0; i < fit.points.size(); ++i) {
        std::vector<JointWeight>& weights = fit.points[i].weights;
        const auto own = std::ranges::find(weights, joint, &JointWeight::joint);
        if (own == weights.end()) continue;
        freed.push_back(i);
        const auto heir = std::ranges::find(weights, anchor, &JointWeight::joint);
        own->joint = anchor;
        if (heir == weights.end()) continue;
        own->weight += heir->weight;
        weights.erase(heir);
    }
    return freed;
}

/// Removes the joints that are missed least.
void shrink(Fit& fit, std::size_t total) {
    const std::size_t first = fit.problem->anchor_count + fit.problem->given.size();
    for (std::size_t steps_left = shrinking_steps; fit.joints.size() > total; --steps_left) {
        const std::vector<std::uint32_t> offered = numbers(fit.problem->anchor_count, fit.joints.size());
        const std::vector<double> worth = worth_of_joints(fit, offered);
        std::vector<std::uint32_t> order = numbers(first, fit.joints.size());
        std::ranges::stable_sort(order, {}, [&](std::uint32_t joint) { return worth[joint]; });
        order.resize((fit.joints.size() - total + steps_left - 1) / steps_left);
        for (const std::uint32_t joint : order) {
            const std::vector<std::uint32_t> freed = release(fit, joint);
            // The second pass sees what the neighbours chose in the first.
            fit_weights(fit, freed, offered);
            fit_weights(fit, freed, offered);
        }
        drop_unused_joints(fit);
        improve(fit, 2);
    }
}

SkinSolution solution_of(Fit fit, const Space& space) {
    const SkinProblem& problem = *fit.problem;
    SkinSolution solution{problem.given};
    for (std::size_t j = problem.anchor_count + problem.given.size(); j < fit.joints.size(); ++j) {
        FitJoint& joint = fit.joints[j];
        for (Motion& motion : joint.motions) motion.shift *= space.unit;
        solution.joints.push_back({"", joint.anchor, space.centre + joint.pivot * space.unit, joint.motions});
    }
    for (FitPoint& point : fit.points) solution.weights.push_back(std::move(point.weights));
    return solution;
}

} // namespace

void for_each_point(std::size_t count, const std::function<void(std::size_t)>& work) {
    constexpr std::size_t piece = 256;
    parallel_for((count + piece - 1) / piece, [&](std::size_t p) {
        for (std::size_t i = p * piece; i < std::min((p + 1) * piece, count); ++i) work(i);
    });
}

SkinSolution decompose_skin(const SkinProblem& problem, std::size_t count) {
    const Space space = space_of(problem);
    Fit fit = start(problem, space);
    if (!problem.given.empty()) improve(fit, last_rounds);
    if (count > 0) {
        const std::size_t total = fit.joints.size() + count;
        grow(fit, total + static_cast<std::size_t>(std::ceil(spare_share * static_cast<double>(count))));
        improve(fit, settling_rounds);
        shrink(fit, total);
        improve(fit, free_rounds);
        still_idle_joints(fit);
        improve(fit, last_rounds);
        drop_unused_joints(fit);
    }
    return solution_of(std::move(fit), space);
}

} // namespace morphkit::bones
