#pragma once

#include <Eigen/SparseCholesky>

// A heavy header: include it from source files only.
namespace morphkit {

/// Solves a surface's Laplace system for three right-hand sides. A small one is factored. Factoring a large
/// one would take more than linear time, so it gets two cycles of smoothed aggregation multigrid (Vaněk,
/// Mandel and Brezina 1996), which leave an error of a few percent.
class SparseSolver {
public:
    using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
    using Columns = Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor>;

    /// Throws `Error` unless the matrix is positive definite.
    void compute(const Matrix& matrix);

    Columns solve(const Columns& sides) const;

private:
    void relax(const Columns& sides, Columns& values) const;

    Matrix fine_, prolongation_; ///< Empty for a small system.
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors_;
};

} // namespace morphkit
