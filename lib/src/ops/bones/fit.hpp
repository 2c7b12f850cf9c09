#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "ops/bones/decomposition.hpp"
#include "ops/bones/float4.hpp"

// A decomposition under way. Lengths are measured from the centre of the points, in units of their spread.
// Shapes go in blocks of `Float4::width`.
namespace morphkit::bones {

/// What a joint may do under one shape.
enum class Freedom : std::uint8_t { still, shift, rigid };

struct FitJoint {
    std::uint32_t anchor = 0; ///< An anchor's is itself.
    bool is_fixed = false;    ///< An anchor, or a given joint.
    bool is_shared = true;
    Vec3d pivot;
    std::vector<Motion> motions;
    std::vector<Freedom> freedoms;
    /// For each block, the columns of the matrix that takes a point to its displacement.
    std::vector<std::array<Vec3x4, 4>> columns;

    Vec3x4 displacement(std::size_t block, Vec3 p) const {
        const std::array<Vec3x4, 4>& c = columns[block];
        return c[0] * p.x + c[1] * p.y + c[2] * p.z + c[3];
    }
    void set_motion(std::size_t shape, const Motion& motion);
};

struct FitPoint {
    Vec3 position;
    bool is_locked = false;
    std::vector<JointWeight> weights;
    // For each block:
    std::vector<Vec3x4> deltas;
    std::vector<Vec3x4> misses; ///< The deltas less what the joints make of them.
    std::vector<Float4> emphasis;
    std::vector<Float4> importance; ///< What a squared miss counts for in the next step.
};

struct Fit {
    const SkinProblem* problem = nullptr;
    std::size_t blocks = 0;
    std::vector<FitJoint> joints; ///< Anchors first.
    std::vector<FitPoint> points;

    float share(std::size_t point, std::uint32_t anchor) const {
        const std::vector<JointWeight>& shares = problem->points[point].shares;
        const auto found = std::ranges::find(shares, anchor, &JointWeight::joint);
        return found == shares.end() ? 0 : found->weight;
    }
};

/// Improves the weights of these points, and brings their misses up to date. Each chooses among its own
/// joints, its neighbours', and the nearest few of `offered`.
void fit_weights(Fit& fit, std::span<const std::uint32_t> points, std::span<const std::uint32_t> offered);

/// For each fitted joint, how much the cost would rise if its points had to make do with the others.
std::vector<double> worth_of_joints(const Fit& fit, std::span<const std::uint32_t> offered);

/// Moves each pivot to the middle of the joint's points, and improves every motion. Misses go stale.
void fit_motions(Fit& fit);

/// Adds the joint that promises most, with its weights. Returns false if none would help.
bool add_joint(Fit& fit);

/// Calls `work(i)` for each i below `count`, on all threads, in pieces that are worth a task.
void for_each_point(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace morphkit::bones
