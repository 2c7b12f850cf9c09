#pragma once

#include <Eigen/Cholesky>

#include "ops/solve/solve.hpp"

namespace morphkit {

/// A small shift, then a small turn about the centre.
using RigidStep = Eigen::Matrix<double, 6, 1>;

/// A shape's deltas in whole blocks of neighbouring points, which the processor multiplies several times
/// faster than scattered ones.
struct DeltaBlocks {
    static constexpr std::size_t points = 16;
    std::vector<std::uint32_t> first_points;
    std::vector<Vec3> deltas;
};

/// The rig as a capture sees it. Shapes list points of the capture.
struct SolveBasis {
    std::vector<std::string> names;
    std::vector<Shape> shapes;
    std::vector<DeltaBlocks> blocks;
    std::vector<Vec3> rest;
    Vec3d centre;
    std::vector<std::uint32_t> anchors; ///< The points that shapes move least.
    std::vector<std::uint32_t> jaw;
    Eigen::VectorXd reluctance; ///< 1 for an ARKit shape. More for others, which are often sums of those.
    Eigen::MatrixXd gram;       ///< With the rigid unknowns eliminated.
    Eigen::MatrixXd coupling;   ///< Shapes by rigid unknowns.
    Eigen::LDLT<Eigen::Matrix<double, 6, 6>> rigid;
};

/// Throws `Error` if no shape moves a captured point.
SolveBasis basis_of(const FlatRig& rig, const Capture& capture, std::span<const std::uint32_t> jaw_vertices,
                    const FaceHints& hints);

/// For each list of offsets, which has a block of zeros after the last point, its product with each shape.
/// The time goes into reading the shapes from memory, so several lists cost little more than one.
std::vector<Eigen::VectorXd> project(const SolveBasis& basis,
                                     const std::vector<std::span<const Vec3>>& offsets);

} // namespace morphkit
