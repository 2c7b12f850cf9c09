// Bounded least squares on a cached Gram matrix. What is left of the head's motion after a rigid fit is
// small, so it enters as six more linear unknowns, which are eliminated beforehand.
#include "solve/solve.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include <Eigen/Cholesky>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "geometry/bounded_quadratic.hpp"
#include "geometry/fits.hpp"
#include "geometry/transform.hpp"
#include "names/spelling.hpp"
#include "rig/shapes.hpp"

namespace morphkit {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Rigid = Eigen::Matrix<double, 6, 1>;

Rigid rigid_pull(Vec3d lever, Vec3d force) {
    const Vec3d turn = cross(lever, force);
    return (Rigid() << force.x, force.y, force.z, turn.x, turn.y, turn.z).finished();
}

/// A shape's deltas in whole blocks of neighbouring points, which the processor multiplies several times
/// faster than scattered ones.
struct Blocks {
    static constexpr std::size_t points = 16;
    using Values = Eigen::Map<const Eigen::Matrix<float, 3 * points, 1>>;
    std::vector<std::uint32_t> first_points;
    std::vector<Vec3> deltas;
};

Blocks blocks_of(const Shape& shape) {
    Blocks blocks;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
        const std::uint32_t place = shape.vertices[i] % Blocks::points, first = shape.vertices[i] - place;
        if (blocks.first_points.empty() || blocks.first_points.back() != first) {
            blocks.first_points.push_back(first);
            blocks.deltas.resize(blocks.deltas.size() + Blocks::points);
        }
        blocks.deltas[blocks.deltas.size() - Blocks::points + place] = shape.positions[i];
    }
    return blocks;
}

/// The rig as the capture sees it. Shapes list points of the capture.
struct Basis {
    std::vector<std::string> names;
    std::vector<Shape> shapes;
    std::vector<Blocks> blocks;
    std::vector<Vec3> rest;
    Vec3d centre;
    std::vector<std::uint32_t> anchors; ///< The points that shapes move least.
    std::vector<std::uint32_t> jaw;
    VectorXd reluctance; ///< 1 for an ARKit shape. More for others, which are often sums of those.
    MatrixXd gram;       ///< With the rigid unknowns eliminated.
    MatrixXd coupling;   ///< Shapes by rigid unknowns.
    Eigen::LDLT<Eigen::Matrix<double, 6, 6>> rigid;
};

/// `offsets` has a block of zeros after the last point.
VectorXd project(const Basis& basis, std::span<const Vec3> offsets) {
    VectorXd products(basis.shapes.size());
    for (Index s = 0; s < products.size(); ++s) {
        const Blocks& blocks = basis.blocks[s];
        double sum = 0;
        for (std::size_t b = 0; b < blocks.first_points.size(); ++b)
            sum += Blocks::Values(&blocks.deltas[b * Blocks::points].x)
                       .dot(Blocks::Values(&offsets[blocks.first_points[b]].x));
        products[s] = sum;
    }
    return products;
}

void add_matrices(Basis& basis) {
    const auto count = static_cast<Index>(basis.shapes.size());
    basis.gram.resize(count, count);
    basis.coupling.resize(count, 6);
    parallel_for(count, [&](std::size_t s) {
        const Shape& shape = basis.shapes[s];
        std::vector<Vec3> dense(basis.rest.size() + Blocks::points);
        Rigid pull = Rigid::Zero();
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
            dense[shape.vertices[i]] = shape.positions[i];
            pull += rigid_pull(to_double(basis.rest[shape.vertices[i]]) - basis.centre,
                               to_double(shape.positions[i]));
        }
        basis.gram.col(static_cast<Index>(s)) = project(basis, dense);
        basis.coupling.row(static_cast<Index>(s)) = pull;
    });
    Eigen::Matrix<double, 6, 6> inertia = Eigen::Matrix<double, 6, 6>::Zero();
    for (const Vec3 point : basis.rest) {
        for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
            const Rigid pull = rigid_pull(to_double(point) - basis.centre, axis);
            inertia += pull * pull.transpose();
        }
    }
    basis.rigid.compute(inertia);
    basis.gram -= basis.coupling * basis.rigid.solve(basis.coupling.transpose());
}

Basis basis_of(const FlatRig& rig, const Capture& capture, std::span<const std::uint32_t> jaw_vertices) {
    Basis basis;
    std::vector<int> point_of(rig.positions.size(), none);
    for (const std::uint32_t vertex : capture.vertices) {
        point_of[vertex] = static_cast<int>(basis.rest.size());
        basis.centre += to_double(basis.rest.emplace_back(rig.positions[vertex])) /
                        static_cast<double>(capture.vertices.size());
    }
    for (const std::uint32_t vertex : jaw_vertices)
        if (point_of[vertex] != none) basis.jaw.push_back(point_of[vertex]);
    std::vector<std::pair<float, std::uint32_t>> mobility(basis.rest.size());
    for (std::uint32_t p = 0; p < mobility.size(); ++p) mobility[p].second = p;
    for (const FlatShape& flat : rig.shapes) {
        Shape seen;
        for (std::size_t i = 0; i < flat.deltas.vertices.size(); ++i) {
            const int point = point_of[flat.deltas.vertices[i]];
            if (point == none || flat.deltas.positions[i] == Vec3{}) continue;
            seen.vertices.push_back(point);
            mobility[point].first += length(seen.positions.emplace_back(flat.deltas.positions[i]));
        }
        if (seen.vertices.empty()) continue;
        basis.names.push_back(flat.name);
        std::vector<std::uint32_t> order(seen.vertices.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::uint32_t i) { return seen.vertices[i]; });
        std::ranges::sort(seen.vertices);
        basis.blocks.push_back(
            blocks_of(basis.shapes.emplace_back(select_entries(seen, order, seen.vertices))));
    }
    if (basis.shapes.empty()) fail("no shape of the rig moves the points of the cache");

    const std::vector<NameMatch> matches = match_names(basis.names);
    const auto is_arkit = [](const NameMatch& match) {
        return match.is_known() && match.shape->group != ShapeGroup::visemes;
    };
    constexpr double spare_reluctance = 20;
    basis.reluctance = VectorXd::Ones(std::ssize(matches));
    for (Index s = 0; s < std::ssize(matches); ++s)
        if (!is_arkit(matches[s]) && std::ranges::any_of(matches, is_arkit))
            basis.reluctance[s] = spare_reluctance;

    std::ranges::sort(mobility);
    constexpr std::size_t fewest_anchors = 12, most_anchors = 2000;
    const std::size_t calm = std::min(mobility.size(), std::max(fewest_anchors, mobility.size() / 4));
    for (std::size_t i = 0; i < calm; i += 1 + calm / most_anchors)
        basis.anchors.push_back(mobility[i].second);
    add_matrices(basis);
    return basis;
}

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
MatrixXd with_ridge(const Basis& basis) {
    const MatrixXd& gram = basis.gram;
    MatrixXd result = gram;
    result.diagonal().array() +=
        1e-7 * basis.reluctance.array().square() * gram.diagonal().array() + 1e-12 * gram.diagonal().mean();
    return result;
}

void minimise(const MatrixXd& gram, const VectorXd& pull, VectorXd& weights) {
    minimise_in_unit_box({gram.data(), static_cast<std::size_t>(gram.size())},
                         {pull.data(), static_cast<std::size_t>(pull.size())},
                         {weights.data(), static_cast<std::size_t>(weights.size())});
}

Observation observe(const Basis& basis, const MatrixXd& gram, std::span<const Vec3> points, VectorXd guess) {
    Observation seen{.weights = std::move(guess), .frame = {fit_points(basis.anchors, basis.rest, points)}};
    std::vector<Vec3> offsets(points.size() + Blocks::points);
    for (int round = 0; round < 8; ++round) {
        const Mat4 into_rig = inverse(seen.frame.head);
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
        const Rigid pull = (Rigid() << force.x, force.y, force.z, turn.x, turn.y, turn.z).finished(),
                    unopposed = basis.rigid.solve(pull);
        seen.pull = project(basis, offsets) - basis.coupling * unopposed;
        seen.constant = squares - pull.dot(unopposed);
        minimise(gram, seen.pull, seen.weights);

        const Rigid step = basis.rigid.solve(pull - basis.coupling.transpose() * seen.weights);
        const Vec3d axis{step[3], step[4], step[5]};
        seen.frame.head = seen.frame.head *
                          translation_matrix(basis.centre + Vec3d{step[0], step[1], step[2]}) *
                          rotation_matrix(axis_angle(axis, length(axis))) * translation_matrix(-basis.centre);
        // A turn this small, left linear, misplaces a 30 mm delta by 0.015 mm.
        constexpr double linear_radians = 5e-4;
        if (length(axis) < linear_radians) break;
    }
    if (basis.jaw.size() >= 3)
        seen.frame.jaw = inverse(seen.frame.head) * fit_points(basis.jaw, basis.rest, points);
    return seen;
}

double squared_residual(const Basis& basis, const Observation& seen) {
    return std::max(0.0, seen.constant - 2 * seen.pull.dot(seen.weights) +
                             seen.weights.dot(basis.gram * seen.weights));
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
void refine(const Basis& basis, std::span<const double> times, const SolveOptions& options,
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
    const VectorXd toll = options.sparsity * variance / usual_weight * basis.reluctance;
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
            MatrixXd gram = ridged;
            // The opposition term is not convex, so it acts from the last sweep's weights.
            VectorXd pull = frames[f].pull - opposition * frames[f].weights - toll;
            for (std::ptrdiff_t middle = std::max<std::ptrdiff_t>(f - 1, 1);
                 middle <= std::min(f + 1, count - 2); ++middle) {
                const double own = middle == f ? -2 : 1;
                const VectorXd others = frames[middle - 1].weights - 2 * frames[middle].weights +
                                        frames[middle + 1].weights - own * frames[f].weights;
                gram.diagonal() += stiffness * own * own;
                pull -= own * stiffness.cwiseProduct(others);
            }
            const VectorXd before = frames[f].weights;
            minimise(gram, pull, frames[f].weights);
            if ((frames[f].weights - before).lpNorm<Eigen::Infinity>() > settled) has_moved = true;
        });
    }
}

} // namespace

Solved solve(const FlatRig& rig, const Capture& capture, std::span<const std::uint32_t> jaw_vertices,
             const SolveOptions& options) {
    const Basis basis = basis_of(rig, capture, jaw_vertices);
    const MatrixXd gram = with_ridge(basis);
    std::vector<Observation> frames(capture.times.size());
    // Within a run each frame starts from the one before. Runs are of a fixed length, for any number of
    // threads.
    constexpr std::size_t run = 16;
    parallel_for((frames.size() + run - 1) / run, [&](std::size_t r) {
        for (std::size_t f = r * run; f < std::min((r + 1) * run, frames.size()); ++f)
            frames[f] = observe(basis, gram, capture.frame(f),
                                f % run == 0 ? VectorXd::Zero(gram.rows()) : frames[f - 1].weights);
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
