#include "ops/retarget/gradient_field.hpp"

#include "base/geometry/fits.hpp"
#include "base/geometry/transform.hpp"

namespace morphkit {
namespace {

/// In square cells. Along a direction in which the points spread less than this, as through a flat patch,
/// the wider fit decides.
constexpr double local_doubt = 0.25, global_doubt = 0.05;

/// The sums from which a least-squares affine map follows.
struct Moments {
    double weight = 0;
    Vec3d from, to;
    std::array<Vec3d, 3> from_from{}, to_from{};

    void add(Vec3d p, Vec3d q, double w) {
        weight += w;
        from += p * w;
        to += q * w;
        for (std::size_t k = 0; k < 3; ++k) {
            from_from[k] += p * (p[k] * w);
            to_from[k] += q * (p[k] * w);
        }
    }
    void add(const Moments& other, double w) {
        weight += other.weight * w;
        from += other.from * w;
        to += other.to * w;
        for (std::size_t k = 0; k < 3; ++k) {
            from_from[k] += other.from_from[k] * w;
            to_from[k] += other.to_from[k] * w;
        }
    }
};

Mat4 best_map(const Moments& sums, const Mat4& prior, double doubt) {
    if (!(sums.weight > 0)) return prior;
    const Vec3d from = sums.from / sums.weight, to = sums.to / sums.weight;
    std::array<Vec3d, 3> spread, image;
    for (std::size_t k = 0; k < 3; ++k) {
        spread[k] = sums.from_from[k] / sums.weight - from * from[k];
        spread[k][k] += doubt;
        image[k] = sums.to_from[k] / sums.weight - to * from[k] + column(prior, k) * doubt;
    }
    return from_columns(image[0], image[1], image[2]) *
           inverse(from_columns(spread[0], spread[1], spread[2]));
}

/// Similarity transform, fitted to a sample of the points.
Mat4 best_similarity(std::span<const Vec3> from, std::span<const Vec3> to, std::span<const float> weights) {
    constexpr std::size_t samples = 20000;
    std::vector<Vec3> a, b;
    std::vector<float> w;
    Moments forward, backward;
    for (std::size_t i = 0; i < from.size(); i += 1 + from.size() / samples) {
        a.push_back(from[i]);
        b.push_back(to[i]);
        w.push_back(weights.empty() ? 1 : weights[i]);
        forward.add(to_double(from[i]), {}, w.back());
        backward.add(to_double(to[i]), {}, w.back());
    }
    const auto spread = [](const Moments& m) {
        return m.from_from[0].x + m.from_from[1].y + m.from_from[2].z - dot(m.from, m.from) / m.weight;
    };
    if (!(spread(forward) > 0 && spread(backward) > 0)) return {};
    const double scale = std::sqrt(spread(backward) / spread(forward));
    const Mat4 turn = fit_rigid(a, b, w);
    return from_columns(column(turn, 0) * scale, column(turn, 1) * scale, column(turn, 2) * scale);
}

} // namespace

GradientField::GradientField(std::span<const Vec3> from, std::span<const Vec3> to,
                             std::span<const float> weights)
    : nodes_(std::size_t{side} * side * side) {
    const auto weight_of = [&](std::size_t i) { return weights.empty() ? 1 : weights[i]; };
    Bounds bounds;
    for (std::size_t i = 0; i < from.size(); ++i)
        if (weight_of(i) > 0) bounds.add(from[i]);
    const float extent = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    if (!(extent > 0)) return;
    cell_ = extent / (side - 1);
    // Centred, so that a symmetric pair gives a symmetric field.
    corner_ = bounds.centre() - Vec3{extent, extent, extent} / 2;

    std::vector<Moments> sums(nodes_.size());
    Moments all;
    for (std::size_t i = 0; i < from.size(); ++i) {
        if (!(weight_of(i) > 0)) continue;
        const Vec3 p = in_cells(from[i]);
        const auto nearest = [&](std::size_t k) { return static_cast<int>(std::lround(p[k])); };
        sums[index_of({nearest(0), nearest(1), nearest(2)})].add(to_double(from[i] - corner_) / cell_,
                                                                 to_double(to[i]) / cell_, weight_of(i));
    }
    for (const Moments& sum : sums) all.add(sum, 1);
    for (const int stride : {1, side, side * side}) {
        constexpr std::array<double, 3> bell{6, 4, 1};
        std::vector<Moments> blurred(sums.size());
        for (int node = 0; node < std::ssize(sums); ++node)
            for (int step = -2; step <= 2; ++step)
                if (const int along = node / stride % side + step; along >= 0 && along < side)
                    blurred[node].add(sums[node + step * stride], bell[std::abs(step)]);
        sums = std::move(blurred);
    }
    const Mat4 whole = best_map(all, best_similarity(from, to, weights), global_doubt);
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        const Mat4 map = best_map(sums[node], whole, local_doubt);
        nodes_[node] = {{to_float(column(map, 0)), to_float(column(map, 1)), to_float(column(map, 2))}};
    }
}

Vec3 GradientField::in_cells(Vec3 place) const {
    Vec3 p = (place - corner_) / cell_;
    for (std::size_t k = 0; k < 3; ++k) p[k] = p[k] > 0 ? std::min(p[k], side - 1.001F) : 0;
    return p;
}

Linear GradientField::at(Vec3 place) const {
    const Vec3 p = in_cells(place);
    Linear blend{{}};
    for (int corner = 0; corner < 8; ++corner) {
        std::array<int, 3> node{};
        float weight = 1;
        for (std::size_t k = 0; k < 3; ++k) {
            node[k] = static_cast<int>(p[k]) + ((corner >> k) & 1);
            weight *= 1 - std::abs(p[k] - static_cast<float>(node[k]));
        }
        for (std::size_t k = 0; k < 3; ++k) blend.columns[k] += nodes_[index_of(node)].columns[k] * weight;
    }
    return blend;
}

} // namespace morphkit
