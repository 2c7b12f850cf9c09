#include "base/geometry/smooth_field.hpp"

#include <algorithm>

#include <Eigen/LU>

#include "base/geometry/sparse_solver.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// Cotangent weights are kept positive, so that values never overshoot, and finite on slivers.
constexpr double least_weight = 0.02;
constexpr double greatest_weight = 20;
/// Keeps a piece that nothing holds from making the system singular.
constexpr double least_pull = 1e-8;

double edge_weight(Vec3d apex, Vec3d a, Vec3d b) {
    const double sine = length(cross(a - apex, b - apex));
    return sine > 0 ? std::clamp(dot(a - apex, b - apex) / sine / 2, least_weight, greatest_weight) : 1;
}

} // namespace

struct SmoothField::System {
    /// The share of one vertex's wanted value in the right-hand side of a row.
    struct Term {
        int row;
        std::uint32_t vertex;
        double weight;
    };

    std::vector<std::uint32_t> unknowns;
    std::vector<Term> terms;
    SparseSolver solver;
};

SmoothField::SmoothField(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                         std::span<const float> pulls) {
    const auto system = std::make_shared<System>();
    std::vector<int> row_of(positions.size(), -1);
    std::vector<Eigen::Triplet<double>> entries;
    for (const std::uint32_t v : triangles) {
        if (row_of[v] >= 0 || pulls[v] == fixed) continue;
        row_of[v] = static_cast<int>(system->unknowns.size());
        system->unknowns.push_back(v);
        entries.emplace_back(row_of[v], row_of[v], pulls[v] + least_pull);
        system->terms.push_back({row_of[v], v, pulls[v] + least_pull});
    }
    for (std::size_t corner = 0; corner < triangles.size(); ++corner) {
        const std::size_t first = corner - corner % 3;
        const std::uint32_t a = triangles[first + (corner + 1) % 3], b = triangles[first + (corner + 2) % 3];
        const double weight = edge_weight(to_double(positions[triangles[corner]]), to_double(positions[a]),
                                          to_double(positions[b]));
        for (const auto& [here, there] : {std::pair(a, b), std::pair(b, a)}) {
            if (row_of[here] < 0) continue;
            entries.emplace_back(row_of[here], row_of[here], weight);
            if (row_of[there] >= 0)
                entries.emplace_back(row_of[here], row_of[there], -weight);
            else
                system->terms.push_back({row_of[here], there, weight});
        }
    }
    if (const Eigen::Index size = std::ssize(system->unknowns); size > 0) {
        SparseSolver::Matrix matrix(size, size);
        matrix.setFromTriplets(entries.begin(), entries.end());
        system->solver.compute(matrix);
    }
    system_ = system;
}

std::vector<Vec3> SmoothField::solve(std::vector<Vec3> wanted) const {
    if (system_->unknowns.empty()) return wanted;
    SparseSolver::Columns sides = SparseSolver::Columns::Zero(std::ssize(system_->unknowns), 3);
    for (const System::Term& term : system_->terms)
        for (int axis = 0; axis < 3; ++axis) sides(term.row, axis) += term.weight * wanted[term.vertex][axis];
    const SparseSolver::Columns values = sides.isZero(0) ? sides : system_->solver.solve(sides);
    for (Eigen::Index row = 0; row < values.rows(); ++row)
        wanted[system_->unknowns[row]] = to_float({values(row, 0), values(row, 1), values(row, 2)});
    return wanted;
}

SpaceWarp::SpaceWarp(std::span<const Vec3> from, std::span<const Vec3> to, double slack)
    : centres_(from.begin(), from.end()) {
    const Eigen::Index count = std::ssize(from);
    if (count == 0) return;
    Eigen::MatrixXd matrix = Eigen::MatrixXd::Ones(count + 1, count + 1);
    Eigen::MatrixXd sides = Eigen::MatrixXd::Zero(count + 1, 3);
    matrix(count, count) = 0;
    for (Eigen::Index i = 0; i < count; ++i) {
        for (Eigen::Index j = 0; j < count; ++j) matrix(i, j) = i == j ? -slack : length(from[i] - from[j]);
        for (int axis = 0; axis < 3; ++axis) sides(i, axis) = to[i][axis] - from[i][axis];
    }
    const Eigen::MatrixXd values = matrix.partialPivLu().solve(sides);
    for (Eigen::Index i = 0; i <= count; ++i)
        weights_.push_back(to_float({values(i, 0), values(i, 1), values(i, 2)}));
    shift_ = weights_.back();
    weights_.pop_back();
}

Vec3 SpaceWarp::operator()(Vec3 point) const {
    Vec3 moved = point + shift_;
    for (std::size_t i = 0; i < centres_.size(); ++i) moved += weights_[i] * length(point - centres_[i]);
    return moved;
}

} // namespace morphkit
