#pragma once

#include <cstddef>
#include <span>

namespace morphkit::bones {

/// Solves `matrix * x = values` in place by elimination. The matrix is symmetric and positive definite, with
/// one row for each value, and is overwritten.
inline void solve_in_place(std::span<double> matrix, std::span<double> values) {
    const std::size_t n = values.size();
    for (std::size_t pivot = 0; pivot < n; ++pivot)
        for (std::size_t row = pivot + 1; row < n; ++row) {
            const double factor = matrix[pivot * n + row] / matrix[pivot * n + pivot];
            for (std::size_t k = row; k < n; ++k) matrix[row * n + k] -= factor * matrix[pivot * n + k];
            values[row] -= factor * values[pivot];
        }
    for (std::size_t row = n; row-- > 0;) {
        for (std::size_t k = row + 1; k < n; ++k) values[row] -= matrix[row * n + k] * values[k];
        values[row] /= matrix[row * n + row];
    }
}

} // namespace morphkit::bones
