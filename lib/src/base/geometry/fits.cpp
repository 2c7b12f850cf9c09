#include "base/geometry/fits.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <Eigen/SVD>

#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

Eigen::Vector3d to_eigen(Vec3 v) {
    return {v.x, v.y, v.z};
}

} // namespace

Mat4 fit_rigid(std::span<const Vec3> from, std::span<const Vec3> to, std::span<const float> weights) {
    Eigen::Vector3d from_mean = Eigen::Vector3d::Zero(), to_mean = from_mean;
    double total = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
        from_mean += weights[i] * to_eigen(from[i]);
        to_mean += weights[i] * to_eigen(to[i]);
        total += weights[i];
    }
    if (!(total > 0)) return {};
    from_mean /= total;
    to_mean /= total;
    Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
    for (std::size_t i = 0; i < from.size(); ++i)
        covariance += weights[i] * (to_eigen(to[i]) - to_mean) * (to_eigen(from[i]) - from_mean).transpose();

    const Eigen::JacobiSVD<Eigen::Matrix3d> svd(covariance, Eigen::ComputeFullU | Eigen::ComputeFullV);
    Eigen::Matrix3d u = svd.matrixU();
    // The best orthogonal matrix may be a mirror.
    if (u.determinant() * svd.matrixV().determinant() < 0) u.col(2) *= -1;
    const Eigen::Matrix3d rotation = u * svd.matrixV().transpose();
    const Eigen::Vector3d translation = to_mean - rotation * from_mean;
    Mat4 fit;
    for (int row = 0; row < 3; ++row) {
        for (int col = 0; col < 3; ++col) fit(row, col) = rotation(row, col);
        fit(row, 3) = translation[row];
    }
    return fit;
}

std::optional<Sphere> fit_sphere(std::span<const Vec3> points) {
    if (points.size() < 4) return std::nullopt;
    const auto count = static_cast<double>(points.size());
    Eigen::Vector3d mean = Eigen::Vector3d::Zero(), moment = mean;
    for (const Vec3 point : points) mean += to_eigen(point) / count;
    Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
    for (const Vec3 point : points) {
        const Eigen::Vector3d arm = to_eigen(point) - mean;
        scatter += arm * arm.transpose();
        moment += arm * arm.squaredNorm() / 2;
    }
    constexpr double flatness = 1e-7;
    if (!(scatter.determinant() > flatness * std::pow(scatter.trace(), 3))) return std::nullopt;
    const Eigen::Vector3d offset = scatter.inverse() * moment, centre = mean + offset;
    const double radius = std::sqrt(offset.squaredNorm() + scatter.trace() / count);
    double squares = 0;
    for (const Vec3 point : points) squares += std::pow((to_eigen(point) - centre).norm() - radius, 2);
    return Sphere{to_float({centre.x(), centre.y(), centre.z()}), static_cast<float>(radius),
                  static_cast<float>(std::sqrt(squares / count))};
}

void solve_symmetric(std::span<double> matrix, std::span<double> values) {
    if (values.empty()) return;
    Eigen::Map<Eigen::MatrixXd> columns(matrix.data(), std::ssize(values), std::ssize(values));
    Eigen::Map<Eigen::VectorXd> sides(values.data(), std::ssize(values));
    Eigen::LDLT<Eigen::Ref<Eigen::MatrixXd>>(columns).solveInPlace(sides);
}

} // namespace morphkit
