#include "ops/compress/predictive_search.hpp"

#include <algorithm>
#include <numeric>

#include <Eigen/Cholesky>

#include "base/geometry/point_tree.hpp"
#include "base/geometry/transform.hpp"
#include <numbers>
#include <utility>

namespace morphkit {
namespace {

using predictive::absent;
using predictive::Reference;

PointTree tree_of(std::span<const Vec3> points) {
    std::vector<std::uint32_t> all(points.size());
    std::iota(all.begin(), all.end(), 0);
    return {points, all};
}

Vec3 reflected(Vec3 point, MirrorPlane plane) {
    point[plane.axis] = 2 * plane.offset - point[plane.axis];
    return point;
}

/// A regression of the target's misses on those of the candidates, in pitches, at a sample of the nodes.
struct MissTable {
    std::vector<Reference> candidates;
    Eigen::MatrixXf columns;
    Eigen::VectorXf misses;
    float nodes_a_row = 1;
};

MissTable miss_table(const ReferenceSearch& search, bool of_seconds) {
    constexpr std::size_t most_sampled = 600;
    const auto wanted_at = [&](std::uint32_t n) {
        return search.wanted[n] != nullptr ? search.wanted[n]->centre : Vec3{};
    };
    const auto miss_at = [&](std::uint32_t n) {
        Vec3 miss = wanted_at(n);
        for (std::size_t i = 0; i < predictive::neighbour_count; ++i)
            miss -= wanted_at(search.nodes[n].neighbours[i]) *
                    (float(search.nodes[n].weights[i]) / (1 << predictive::weight_bits));
        return miss;
    };
    std::vector<std::uint32_t> moving;
    for (std::uint32_t n = 0; n < search.nodes.size(); ++n)
        if (search.wanted[n] != nullptr && (search.nodes[n].mirror < n) == of_seconds) moving.push_back(n);
    const auto count = static_cast<Eigen::Index>(std::min(moving.size(), most_sampled));
    const auto pitch = static_cast<float>(search.header.pitch);
    const std::uint32_t earliest = std::min(search.target, predictive::remembered_targets - 1);
    MissTable table{{}, Eigen::MatrixXf(3 * count, 2 * earliest + 1), Eigen::VectorXf(3 * count)};
    if (count == 0) return table;
    table.nodes_a_row = float(moving.size()) / float(count);
    const auto fill = [&](auto column, const auto& value_at) {
        for (Eigen::Index row = 0; row < count; ++row) {
            const Vec3 value = value_at(moving[row * moving.size() / count]) / pitch;
            column.template segment<3>(3 * row) << value.x, value.y, value.z;
        }
    };
    fill(table.misses.col(0), miss_at);
    for (std::uint32_t code = of_seconds ? 1 : 2; code <= 2 * earliest + 1; ++code) {
        const Reference reference{code / 2, code % 2 == 1, 0};
        const auto column = table.columns.col(std::ssize(table.candidates));
        fill(column, [&](std::uint32_t n) {
            const predictive::Miss miss = search.miss_of(reference, n);
            // This target's own misses are not coded yet.
            Vec3 value = reference.back == 0 ? miss_at(search.nodes[n].mirror)
                                             : Vec3{float(miss.at[0]), float(miss.at[1]), float(miss.at[2])};
            if (reference.is_mirrored) value[search.header.mirror_axis] *= -1;
            return value;
        });
        if (!column.isZero()) table.candidates.push_back(reference);
    }
    table.columns.conservativeResize(Eigen::NoChange, std::ssize(table.candidates));
    return table;
}

/// Three plus each node's squared residual. The bits that the node takes grow with its logarithm.
Eigen::ArrayXf spans_of(const Eigen::VectorXf& residuals) {
    return 3 + Eigen::Map<const Eigen::Matrix3Xf>(residuals.data(), 3, residuals.size() / 3)
                   .colwise()
                   .squaredNorm()
                   .transpose()
                   .array();
}

Eigen::VectorXf row_weights(const Eigen::VectorXf& residuals) {
    const Eigen::Matrix3Xf weights = spans_of(residuals).inverse().matrix().transpose().replicate<3, 1>();
    return weights.reshaped();
}

} // namespace

MirrorPlane mirror_plane(std::span<const Vec3> points) {
    constexpr std::size_t samples = 200;
    MirrorPlane best;
    if (points.empty()) return best;
    const PointTree tree = tree_of(points);
    double least = std::numeric_limits<double>::infinity();
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        double sum = 0, error = 0;
        for (const Vec3 point : points) sum += point[axis];
        MirrorPlane plane{axis, static_cast<float>(sum / double(points.size()))};
        for (int round = 0; round < 8; ++round) {
            std::vector<float> offsets;
            error = 0;
            for (std::size_t i = 0; i < points.size(); i += points.size() / samples + 1) {
                const Vec3 other = points[tree.nearest(reflected(points[i], plane))];
                offsets.push_back((points[i][axis] + other[axis]) / 2);
                error += std::sqrt(length(other - reflected(points[i], plane)));
            }
            std::ranges::sort(offsets);
            plane.offset = offsets[offsets.size() / 2];
        }
        if (error < least) std::tie(least, best) = std::pair(error, plane);
    }
    return best;
}

MirrorSeeds mirror_seeds(predictive::PointGraph& graph, MirrorPlane plane) {
    constexpr std::uint32_t fewest_pairs = 4;
    const std::span points(graph.points, graph.count);
    if (points.empty()) return {};
    std::vector<Vec3> places;
    places.reserve(points.size());
    for (const predictive::Point& point : points)
        places.push_back({point.place[0], point.place[1], point.place[2]});
    const PointTree tree = tree_of(places);
    std::vector<std::tuple<float, std::uint32_t, std::uint32_t>> matches;
    for (std::uint32_t p = 0; p < points.size(); ++p) {
        const std::uint32_t q = tree.nearest(reflected(places[p], plane));
        if (q > p && points[p].link_count > 0 && tree.nearest(reflected(places[q], plane)) == p)
            matches.emplace_back(length(places[q] - reflected(places[p], plane)), p, q);
    }
    std::ranges::sort(matches);
    MirrorSeeds seeds;
    for (const auto& [error, p, q] : matches) {
        if (points[p].mirror != absent || points[q].mirror != absent) continue;
        const std::uint32_t pairs = graph.spread_mirror(p, q);
        if (pairs >= fewest_pairs) seeds.emplace_back(p, q);
        for (std::uint32_t i = 0; pairs < fewest_pairs && i < pairs; ++i) {
            const std::uint32_t other = std::exchange(points[graph.work[i]].mirror, absent);
            points[other].mirror = absent;
        }
    }
    for (predictive::Point& point : points) point.mirror = absent;
    return seeds;
}

// Matching pursuit, with each fit by iteratively reweighted least squares.
predictive::References choose_references(const ReferenceSearch& search, bool of_seconds) {
    constexpr float bits_a_reference = 12, sixteenths = 1 << predictive::coefficient_bits, largest = 8,
                    ridge = 1e-3F;
    const MissTable table = miss_table(search, of_seconds);
    const auto bits_of = [&](const Eigen::VectorXf& residuals) {
        return 1.5F * table.nodes_a_row * spans_of(residuals).log().sum() / std::numbers::ln2_v<float>;
    };
    std::vector<Eigen::Index> chosen;
    Eigen::VectorXf residuals = table.misses, coefficients;
    const Eigen::MatrixXf squares = table.columns.cwiseAbs2();
    while (chosen.size() < std::min<std::size_t>(predictive::most_references, table.candidates.size())) {
        const Eigen::VectorXf weights = row_weights(residuals);
        Eigen::ArrayXf gains =
            (table.columns.transpose() * weights.cwiseProduct(residuals)).array().square() /
            ((squares.transpose() * weights).array() + ridge);
        for (const Eigen::Index taken : chosen) gains[taken] = -1;
        gains.maxCoeff(&chosen.emplace_back());
        Eigen::MatrixXf basis(table.columns.rows(), chosen.size());
        for (Eigen::Index c = 0; c < basis.cols(); ++c) basis.col(c) = table.columns.col(chosen[c]);
        Eigen::VectorXf left = residuals, fitted;
        for (int round = 0; round < 3; ++round) {
            const Eigen::MatrixXf weighted = row_weights(left).asDiagonal() * basis;
            Eigen::MatrixXf gram = weighted.transpose() * basis;
            gram.diagonal().array() += ridge;
            fitted = gram.ldlt().solve(weighted.transpose() * table.misses);
            fitted = (fitted.array().min(largest).max(-largest) * sixteenths).round() / sixteenths;
            left = table.misses - basis * fitted;
        }
        if (!(bits_of(left) + bits_a_reference < bits_of(residuals))) break;
        residuals = left;
        coefficients = fitted;
    }
    predictive::References references{};
    for (Eigen::Index c = 0; c < coefficients.size(); ++c) {
        Reference reference = table.candidates[chosen[c]];
        reference.coefficient = static_cast<std::int32_t>(coefficients[c] * sixteenths);
        if (reference.coefficient != 0) references.list[references.count++] = reference;
    }
    return references;
}

} // namespace morphkit
