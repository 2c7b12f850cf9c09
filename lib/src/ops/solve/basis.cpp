#include "ops/solve/basis.hpp"

#include <algorithm>
#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "base/geometry/transform.hpp"
#include "model/names/spelling.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

using Eigen::Index;
using Eigen::VectorXd;
using BlockValues = Eigen::Map<const Eigen::Matrix<float, 3 * DeltaBlocks::points, 1>>;

RigidStep rigid_pull(Vec3d lever, Vec3d force) {
    const Vec3d turn = cross(lever, force);
    return (RigidStep() << force.x, force.y, force.z, turn.x, turn.y, turn.z).finished();
}

DeltaBlocks blocks_of(const Shape& shape) {
    DeltaBlocks blocks;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
        const std::uint32_t place = shape.vertices[i] % DeltaBlocks::points,
                            first = shape.vertices[i] - place;
        if (blocks.first_points.empty() || blocks.first_points.back() != first) {
            blocks.first_points.push_back(first);
            blocks.deltas.resize(blocks.deltas.size() + DeltaBlocks::points);
        }
        blocks.deltas[blocks.deltas.size() - DeltaBlocks::points + place] = shape.positions[i];
    }
    return blocks;
}

void add_matrices(SolveBasis& basis) {
    const auto count = static_cast<Index>(basis.shapes.size());
    basis.gram.resize(count, count);
    basis.coupling.resize(count, 6);
    parallel_for(count, [&](std::size_t s) {
        const Shape& shape = basis.shapes[s];
        std::vector<Vec3> dense(basis.rest.size() + DeltaBlocks::points);
        RigidStep pull = RigidStep::Zero();
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
            dense[shape.vertices[i]] = shape.positions[i];
            pull += rigid_pull(to_double(basis.rest[shape.vertices[i]]) - basis.centre,
                               to_double(shape.positions[i]));
        }
        basis.gram.col(static_cast<Index>(s)) = project(basis, {dense})[0];
        basis.coupling.row(static_cast<Index>(s)) = pull;
    });
    Eigen::Matrix<double, 6, 6> inertia = Eigen::Matrix<double, 6, 6>::Zero();
    for (const Vec3 point : basis.rest) {
        for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
            const RigidStep pull = rigid_pull(to_double(point) - basis.centre, axis);
            inertia += pull * pull.transpose();
        }
    }
    basis.rigid.compute(inertia);
    basis.gram -= basis.coupling * basis.rigid.solve(basis.coupling.transpose());
}

} // namespace

std::vector<VectorXd> project(const SolveBasis& basis, const std::vector<std::span<const Vec3>>& offsets) {
    std::vector<VectorXd> products(offsets.size(), VectorXd::Zero(std::ssize(basis.shapes)));
    for (std::size_t s = 0; s < basis.shapes.size(); ++s) {
        const DeltaBlocks& blocks = basis.blocks[s];
        for (std::size_t b = 0; b < blocks.first_points.size(); ++b) {
            const BlockValues deltas(&blocks.deltas[b * DeltaBlocks::points].x);
            for (std::size_t f = 0; f < offsets.size(); ++f)
                products[f][static_cast<Index>(s)] +=
                    deltas.dot(BlockValues(&offsets[f][blocks.first_points[b]].x));
        }
    }
    return products;
}

SolveBasis basis_of(const FlatRig& rig, const Capture& capture, std::span<const std::uint32_t> jaw_vertices,
                    const FaceHints& hints) {
    SolveBasis basis;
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

    std::vector<std::string> meant = basis.names;
    for (std::string& name : meant) name = aliased(name, hints.aliases);
    const std::vector<NameMatch> matches = match_names(meant);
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

} // namespace morphkit
