#include "base/geometry/sparse_solver.hpp"

#include <cmath>
#include <vector>

#include "base/core/fail.hpp"

namespace morphkit {
namespace {

constexpr Eigen::Index most_factored = 30'000, coarse_size = 6'000;

/// One column for each patch of about `patch_size` neighbours, with a one in the rows of those.
SparseSolver::Matrix patches_of(const SparseSolver::Matrix& matrix, std::size_t patch_size) {
    std::vector<int> patch_of(matrix.rows(), -1);
    int count = 0;
    for (int seed = 0; seed < matrix.rows(); ++seed) {
        if (patch_of[seed] >= 0) continue;
        std::vector<int> members{seed};
        int neighbour = -1;
        patch_of[seed] = count;
        for (std::size_t i = 0; i < members.size() && members.size() < patch_size; ++i)
            for (SparseSolver::Matrix::InnerIterator next(matrix, members[i]); next; ++next) {
                int& patch = patch_of[next.col()];
                if (patch < 0) members.push_back(static_cast<int>(next.col()));
                (patch < 0 || patch == count ? patch : neighbour) = patch < 0 ? count : patch;
            }
        // What is left between patches joins one of them.
        const bool is_scrap = 2 * members.size() < patch_size && neighbour >= 0;
        for (const int member : members) patch_of[member] = is_scrap ? neighbour : count;
        count += is_scrap ? 0 : 1;
    }
    SparseSolver::Matrix patches(matrix.rows(), count);
    patches.reserve(Eigen::VectorXi::Ones(matrix.rows()));
    for (int row = 0; row < matrix.rows(); ++row) patches.insert(row, patch_of[row]) = 1;
    return patches;
}

} // namespace

void SparseSolver::compute(const Matrix& matrix) {
    if (matrix.rows() <= most_factored) {
        factors_.compute(matrix);
    } else {
        constexpr double damping = 2.0 / 3;
        constexpr int smoothings = 3;
        fine_ = matrix;
        prolongation_ = patches_of(matrix, matrix.rows() / coarse_size);
        const Matrix jacobi = (damping * matrix.diagonal().cwiseInverse()).eval().asDiagonal() * matrix;
        for (int round = 0; round < smoothings; ++round)
            prolongation_ = prolongation_ - Matrix(jacobi * prolongation_);
        factors_.compute(Matrix(prolongation_.transpose()) * Matrix(matrix * prolongation_));
    }
    if (factors_.info() != Eigen::Success) fail("the surface is too degenerate to solve on");
}

/// A sweep of Gauss-Seidel each way.
void SparseSolver::relax(const Columns& sides, Columns& values) const {
    for (Eigen::Index step = 0; step < 2 * fine_.rows(); ++step) {
        const Eigen::Index row = std::min(step, 2 * fine_.rows() - 1 - step);
        Eigen::RowVector3d rest = sides.row(row);
        double diagonal = 1;
        for (Matrix::InnerIterator entry(fine_, row); entry; ++entry)
            if (entry.col() == row)
                diagonal = entry.value();
            else
                rest -= entry.value() * values.row(entry.col());
        values.row(row) = rest / diagonal;
    }
}

SparseSolver::Columns SparseSolver::solve(const Columns& sides) const {
    const auto factored = [&](const Eigen::MatrixXd& columns) {
        return Columns(Eigen::MatrixXd(factors_.solve(columns)));
    };
    if (fine_.rows() == 0) return factored(sides);
    constexpr int cycles = 2;
    Columns values = Columns::Zero(sides.rows(), 3);
    relax(sides, values);
    for (int cycle = 0; cycle < cycles; ++cycle) {
        const Columns residual = sides - fine_ * values;
        values += prolongation_ * factored(Columns(prolongation_.transpose() * residual));
        relax(sides, values);
    }
    return values;
}

} // namespace morphkit
