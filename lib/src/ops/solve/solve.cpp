// Bounded least squares on a cached Gram matrix. What is left of the head's motion after a rigid fit is
// small, so it enters as six more linear unknowns, which are eliminated beforehand.
#include "ops/solve/solve.hpp"

#include <algorithm>
#include <atomic>

#include "base/core/parallel.hpp"
#include "base/geometry/bounded_quadratic.hpp"
#include "base/geometry/fits.hpp"
#include "base/geometry/transform.hpp"
#include "ops/solve/basis.hpp"

namespace morphkit {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

Mat4 fit_points(std::span<const std::uint32_t> chosen, std::span<const Vec3> from, std::span<const Vec3> to) {
    std::vector<Vec3> a, b;
    for (const std::uint32_t p : chosen) {
        a.push_back(from[p]);
        b.push_back(to[p]);
    }
    return fit_rigid(a, b, std::vector<float>(a.size(), 1));
}

/// All that the weights of one frame depend on: their cost is `constant - 2 pull·w + w·gram·w`.
struct Observation {
    VectorXd pull, weights;
    double constant = 0;
    SolvedFrame frame;
};

/// Rigs have shapes that are sums of others. This picks the smallest weights among equal answers.
MatrixXd with_ridge(const SolveBasis& basis) {
    const MatrixXd& gram = basis.gram;
    MatrixXd result = gram;
    result.diagonal().array() +=
        1e-7 * basis.reluctance.array().square() * gram.diagonal().array() + 1e-12 * gram.diagonal().mean();
    return result;
}

/// The ridge alone would give each of many like shapes a sliver, and the time goes with the cube of their
/// number.
VectorXd least_toll(const SolveBasis& basis) {
    return 2e-7 * basis.reluctance.array() * basis.gram.diagonal().array();
}

void minimise(const MatrixXd& gram, const VectorXd& pull, VectorXd& weights,
              const VectorXd& more_diagonal = {}) {
    const auto span_of = [](auto& values) { return std::span(values.data(), values.size()); };
    minimise_in_unit_box(span_of(gram), span_of(pull), span_of(weights), span_of(more_diagonal));
}

/// Most weights are zero.
VectorXd times_weights(const MatrixXd& matrix, const VectorXd& weights) {
    VectorXd sum = VectorXd::Zero(matrix.rows());
    for (Index s = 0; s < weights.size(); ++s)
        if (weights[s] != 0) sum += weights[s] * matrix.col(s);
    return sum;
}

/// A frame's offsets from rest, once a guess of the head's motion is taken out.
struct Offsets {
    std::vector<Vec3> of_points;
    RigidStep pull;
    double squares = 0;
};

Offsets offsets_of(const SolveBasis& basis, std::span<const Vec3> points, const Mat4& head) {
    const Mat4 into_rig = inverse(head);
    std::vector<Vec3> offsets(points.size() + DeltaBlocks::points);
    Vec3d force, turn;
    double squares = 0;
    for (std::size_t p = 0; p < points.size(); ++p) {
        const Vec3d rest = to_double(basis.rest[p]),
                    offset = transform_point(into_rig, to_double(points[p])) - rest;
        offsets[p] = to_float(offset);
        force += offset;
        turn += cross(rest - basis.centre, offset);
        squares += dot(offset, offset);
    }
    return {std::move(offsets), (RigidStep() << force.x, force.y, force.z, turn.x, turn.y, turn.z).finished(),
            squares};
}

/// Improves the weights and the head's motion. Returns whether the head turned little enough to stop.
bool fit_frame(const SolveBasis& basis, const MatrixXd& gram, const Offsets& offsets,
               const VectorXd& products, Observation& seen) {
    const RigidStep unopposed = basis.rigid.solve(offsets.pull);
    seen.pull = products - basis.coupling * unopposed;
    seen.constant = offsets.squares - offsets.pull.dot(unopposed);
    minimise(gram, seen.pull - least_toll(basis), seen.weights);

    const RigidStep step = basis.rigid.solve(offsets.pull - basis.coupling.transpose() * seen.weights);
    const Vec3d axis{step[3], step[4], step[5]};
    seen.frame.head = seen.frame.head * translation_matrix(basis.centre + Vec3d{step[0], step[1], step[2]}) *
                      rotation_matrix(axis_angle(axis, length(axis))) * translation_matrix(-basis.centre);
    // A turn this small, left linear, misplaces a 30 mm delta by 0.015 mm.
    constexpr double linear_radians = 5e-4;
    return length(axis) < linear_radians;
}

/// Fills `seen` with the frames from `first` on. Each starts from the weights of the one before.
void observe(const SolveBasis& basis, const MatrixXd& gram, const Capture& capture, std::size_t first,
             VectorXd weights, std::span<Observation> seen) {
    std::vector<std::vector<Vec3>> points;
    std::vector<Offsets> offsets(seen.size());
    std::vector<std::span<const Vec3>> lists;
    for (std::size_t f = 0; f < seen.size(); ++f) {
        seen[f].frame.head =
            fit_points(basis.anchors, basis.rest, points.emplace_back(capture.frame(first + f)));
        offsets[f] = offsets_of(basis, points[f], seen[f].frame.head);
        lists.emplace_back(offsets[f].of_points);
    }
    const std::vector<VectorXd> products = project(basis, lists);
    for (std::size_t f = 0; f < seen.size(); ++f) {
        seen[f].weights = weights;
        bool is_settled = fit_frame(basis, gram, offsets[f], products[f], seen[f]);
        for (int round = 1; round < 8 && !is_settled; ++round) {
            const Offsets again = offsets_of(basis, points[f], seen[f].frame.head);
            is_settled = fit_frame(basis, gram, again, project(basis, {again.of_points})[0], seen[f]);
        }
        weights = seen[f].weights;
        if (basis.jaw.size() >= 3)
            seen[f].frame.jaw = inverse(seen[f].frame.head) * fit_points(basis.jaw, basis.rest, points[f]);
    }
}

double squared_residual(const SolveBasis& basis, const Observation& seen) {
    return std::max(0.0, seen.constant - 2 * seen.pull.dot(seen.weights) +
                             seen.weights.dot(times_weights(basis.gram, seen.weights)));
}

/// Shapes that undo each other are made to do so a little less, which costs only when both are on.
MatrixXd opposition_of(const MatrixXd& gram, double strength) {
    constexpr double opposite_cosine = -0.6, most_share = 0.5;
    MatrixXd extra = MatrixXd::Zero(gram.rows(), gram.cols());
    for (Index a = 0; a < gram.rows(); ++a)
        for (Index b = 0; b < gram.rows(); ++b)
            if (gram(a, b) < opposite_cosine * std::sqrt(gram(a, a) * gram(b, b)))
                extra(a, b) = std::min(strength, -most_share * gram(a, b));
    return extra;
}

/// For each shape, the mean square of its weight's second differences.
VectorXd roughness_of(const std::vector<Observation>& frames) {
    VectorXd sum = VectorXd::Zero(frames[0].weights.size());
    for (std::size_t f = 2; f < frames.size(); ++f)
        sum += (frames[f].weights - 2 * frames[f - 1].weights + frames[f - 2].weights).cwiseAbs2();
    return sum / static_cast<double>(frames.size());
}

/// Gauss-Seidel over frames. Those three apart share no term, so each third is solved in parallel.
void refine(const SolveBasis& basis, std::span<const double> times, const SolveOptions& options,
            std::vector<Observation>& frames) {
    std::vector<double> variances;
    variances.reserve(frames.size());
    for (const Observation& seen : frames)
        variances.push_back(squared_residual(basis, seen) / (3.0 * static_cast<double>(basis.rest.size())));
    std::ranges::sort(variances);
    const double variance = variances[variances.size() / 2];
    const double interval =
        frames.size() < 2 ? 1 : (times.back() - times.front()) / static_cast<double>(frames.size() - 1);
    // What is usual in captured faces: a weight of 0.1, accelerating at 10 a second squared or more.
    constexpr double usual_weight = 0.1, least_acceleration = 10;
    const double least_roughness = std::pow(least_acceleration * interval * interval, 2);
    const VectorXd toll = options.sparsity * variance / usual_weight * basis.reluctance + least_toll(basis);
    const MatrixXd opposition =
        opposition_of(basis.gram, options.opposition * variance / std::pow(usual_weight / 10, 2));

    const auto count = static_cast<std::ptrdiff_t>(frames.size());
    constexpr int sweeps = 8;
    constexpr double settled = 1e-4;
    const MatrixXd ridged = with_ridge(basis);
    std::atomic<bool> has_moved = true;
    for (int pass = 0; pass < 3 * sweeps && (pass % 3 != 0 || has_moved.exchange(false)); ++pass) {
        // A curve that stays lively when smoothed is lively in truth, and is held less tightly.
        const VectorXd roughness = pass < 6 ? VectorXd::Zero(basis.gram.rows()) : roughness_of(frames);
        const VectorXd stiffness = options.smoothness * variance / (roughness.array() + least_roughness);
        parallel_for((count + 2 - pass % 3) / 3, [&](std::size_t third) {
            const std::ptrdiff_t f = 3 * static_cast<std::ptrdiff_t>(third) + pass % 3;
            VectorXd held = VectorXd::Zero(ridged.rows());
            // The opposition term is not convex, so it acts from the last sweep's weights.
            VectorXd pull = frames[f].pull - times_weights(opposition, frames[f].weights) - toll;
            for (std::ptrdiff_t middle = std::max<std::ptrdiff_t>(f - 1, 1);
                 middle <= std::min(f + 1, count - 2); ++middle) {
                const double own = middle == f ? -2 : 1;
                const VectorXd others = frames[middle - 1].weights - 2 * frames[middle].weights +
                                        frames[middle + 1].weights - own * frames[f].weights;
                held += stiffness * own * own;
                pull -= own * stiffness.cwiseProduct(others);
            }
            const VectorXd before = frames[f].weights;
            minimise(ridged, pull, frames[f].weights, held);
            if ((frames[f].weights - before).lpNorm<Eigen::Infinity>() > settled) has_moved = true;
        });
    }
}

} // namespace

Solved solve(const FlatRig& rig, const Capture& capture, std::span<const std::uint32_t> jaw_vertices,
             const SolveOptions& options) {
    const SolveBasis basis = basis_of(rig, capture, jaw_vertices, options.hints);
    const MatrixXd gram = with_ridge(basis);
    std::vector<Observation> frames(capture.times.size());
    // Within a run each frame starts from the one before. Runs are of a fixed length, for any number of
    // threads.
    constexpr std::size_t run = 16, group = 4;
    parallel_for((frames.size() + run - 1) / run, [&](std::size_t r) {
        for (std::size_t f = r * run; f < std::min((r + 1) * run, frames.size()); f += group)
            observe(basis, gram, capture, f,
                    f % run == 0 ? VectorXd::Zero(gram.rows()) : frames[f - 1].weights,
                    std::span(frames).subspan(f, std::min(group, frames.size() - f)));
    });
    refine(basis, capture.times, options, frames);

    Solved solved{{.times = capture.times}};
    for (const std::string& name : basis.names) solved.take.curves.push_back({name});
    for (Observation& seen : frames) {
        for (Index s = 0; s < seen.weights.size(); ++s)
            solved.take.curves[s].values.push_back(static_cast<float>(seen.weights[s]));
        seen.frame.residual_mm =
            mm_per_metre * std::sqrt(squared_residual(basis, seen) / static_cast<double>(basis.rest.size()));
        solved.frames.push_back(seen.frame);
    }
    return solved;
}

} // namespace morphkit
