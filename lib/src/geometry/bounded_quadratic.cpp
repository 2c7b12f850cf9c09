// The active-set method of Stark and Parker 1995, on the normal equations.
#include "geometry/bounded_quadratic.hpp"

#include <algorithm>

#include <Eigen/Cholesky>

namespace morphkit {

void minimise_in_unit_box(std::span<const double> gram, std::span<const double> b, std::span<double> x) {
    const auto count = static_cast<Eigen::Index>(x.size());
    const Eigen::Map<const Eigen::MatrixXd> g(gram.data(), count, count);
    const Eigen::Map<const Eigen::VectorXd> target(b.data(), count);
    Eigen::Map<Eigen::VectorXd> at(x.data(), count);
    std::vector<Eigen::Index> free;
    for (Eigen::Index i = 0; i < count; ++i) {
        at[i] = std::clamp(at[i], 0.0, 1.0);
        if (at[i] > 0 && at[i] < 1) free.push_back(i);
    }
    // Each round lowers the cost. The cap only guards against rounding.
    for (Eigen::Index round = 0; round < 10 * count + 10; ++round) {
        Eigen::VectorXd slope = target - g * at;
        if (!free.empty()) {
            const Eigen::VectorXd step =
                Eigen::MatrixXd(g(free, free)).llt().solve(Eigen::VectorXd(slope(free)));
            double share = 1;
            std::size_t blocker = free.size();
            for (std::size_t k = 0; k < free.size(); ++k) {
                const double move = step[static_cast<Eigen::Index>(k)],
                             room = move > 0 ? 1 - at[free[k]] : at[free[k]];
                if (std::abs(move) * share <= room) continue;
                share = room / std::abs(move);
                blocker = k;
            }
            at(free) += share * step;
            if (blocker < free.size()) {
                at[free[blocker]] = step[static_cast<Eigen::Index>(blocker)] > 0 ? 1 : 0;
                free.erase(free.begin() + static_cast<std::ptrdiff_t>(blocker));
                continue;
            }
            slope = target - g * at;
        }
        constexpr double least_move = 1e-9;
        Eigen::Index best = -1;
        double best_gain = 0;
        for (Eigen::Index i = 0; i < count; ++i) {
            const double pull = at[i] <= 0 ? slope[i] : at[i] >= 1 ? -slope[i] : 0;
            if (pull <= least_move * g(i, i) || pull * pull / g(i, i) <= best_gain ||
                std::ranges::find(free, i) != free.end())
                continue;
            best_gain = pull * pull / g(i, i);
            best = i;
        }
        if (best < 0) break;
        free.push_back(best);
    }
    at = at.cwiseMax(0.0).cwiseMin(1.0);
}

} // namespace morphkit
