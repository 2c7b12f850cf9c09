#pragma once

#include <optional>
#include <span>

#include "morphkit/math.hpp"

namespace morphkit {

/// The rotation and translation that carry `from` closest to `to`, by weighted least squares (Kabsch 1976).
/// With no weight at all it is the identity.
Mat4 fit_rigid(std::span<const Vec3> from, std::span<const Vec3> to, std::span<const float> weights);

struct Sphere {
    Vec3 centre;
    float radius = 0;
    float error = 0; ///< The points' root-mean-square distance from it.
};

/// The least-squares sphere through points that may cover only a cap of it. Absent if they lie in a plane.
std::optional<Sphere> fit_sphere(std::span<const Vec3> points);

/// Replaces `values` with the x of `matrix * x = values`. The matrix is dense and positive definite. Only the
/// upper half of its rows is read, and it is overwritten.
void solve_symmetric(std::span<double> matrix, std::span<double> values);

} // namespace morphkit
