// The active-set method of Stark and Parker 1995, on the normal equations.
#include "base/geometry/bounded_quadratic.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <Eigen/Core>

namespace morphkit {
namespace {

using Gram = Eigen::Map<const Eigen::MatrixXd>;

/// The unknowns that are off their bounds, with the Cholesky factor of their part of the Gram matrix.
/// Updating the factor costs the square of their number; making it anew would cost the cube.
class FreeSet {
public:
    FreeSet(const Gram& gram, const Eigen::VectorXd& diagonal)
        : gram_(gram), diagonal_(diagonal), upper_(gram.rows(), gram.rows()) {}

    const std::vector<Eigen::Index>& members() const { return members_; }

    void add(Eigen::Index unknown) {
        const Eigen::Index size = std::ssize(members_);
        auto column = upper_.col(size);
        for (Eigen::Index k = 0; k < size; ++k) column[k] = gram_(members_[k], unknown);
        solve_transposed(column.head(size));
        // Rounding can take the pivot of a nearly dependent unknown below zero.
        const double own = diagonal_[unknown];
        column[size] = std::sqrt(std::max(own - column.head(size).squaredNorm(), 1e-14 * own));
        members_.push_back(unknown);
    }

    void remove(Eigen::Index place) {
        members_.erase(members_.begin() + place);
        const Eigen::Index size = std::ssize(members_);
        for (Eigen::Index k = place; k < size; ++k) upper_.col(k).head(k + 2) = upper_.col(k + 1).head(k + 2);
        // Givens rotations clear what now lies below the diagonal.
        for (Eigen::Index k = place; k < size; ++k) {
            const double norm = std::hypot(upper_(k, k), upper_(k + 1, k));
            const double cosine = upper_(k, k) / norm, sine = upper_(k + 1, k) / norm;
            for (Eigen::Index c = k; c < size; ++c) {
                const double above = upper_(k, c), below = upper_(k + 1, c);
                upper_(k, c) = cosine * above + sine * below;
                upper_(k + 1, c) = cosine * below - sine * above;
            }
        }
    }

    /// The move of the members that brings their slopes to zero.
    Eigen::VectorXd step(const Eigen::VectorXd& slope) const {
        Eigen::VectorXd move(members_.size());
        for (Eigen::Index k = 0; k < move.size(); ++k) move[k] = slope[members_[k]];
        solve_transposed(move);
        for (Eigen::Index k = move.size(); k-- > 0;) {
            move[k] /= upper_(k, k);
            move.head(k) -= move[k] * upper_.col(k).head(k);
        }
        return move;
    }

private:
    void solve_transposed(Eigen::Ref<Eigen::VectorXd> values) const {
        for (Eigen::Index k = 0; k < values.size(); ++k)
            values[k] = (values[k] - upper_.col(k).head(k).dot(values.head(k))) / upper_(k, k);
    }

    const Gram& gram_;
    const Eigen::VectorXd& diagonal_;
    Eigen::MatrixXd upper_;
    std::vector<Eigen::Index> members_;
};

} // namespace

void minimise_in_unit_box(std::span<const double> gram, std::span<const double> b, std::span<double> x,
                          std::span<const double> more_diagonal) {
    const auto count = static_cast<Eigen::Index>(x.size());
    const Gram g(gram.data(), count, count);
    Eigen::VectorXd slope = Eigen::Map<const Eigen::VectorXd>(b.data(), count);
    Eigen::VectorXd diagonal = g.diagonal();
    for (Eigen::Index i = 0; i < std::ssize(more_diagonal); ++i) diagonal[i] += more_diagonal[i];
    const auto note_move = [&](Eigen::Index unknown, double move) {
        slope -= move * g.col(unknown);
        if (!more_diagonal.empty()) slope[unknown] -= move * more_diagonal[unknown];
    };
    FreeSet free(g, diagonal);
    for (Eigen::Index i = 0; i < count; ++i) {
        x[i] = std::clamp(x[i], 0.0, 1.0);
        if (x[i] > 0) note_move(i, x[i]);
        if (x[i] > 0 && x[i] < 1) free.add(i);
    }
    // Each round lowers the cost. The cap only guards against rounding.
    for (Eigen::Index round = 0; round < 10 * count + 10; ++round) {
        const Eigen::VectorXd step = free.step(slope);
        double share = 1;
        Eigen::Index blocker = -1;
        for (Eigen::Index k = 0; k < step.size(); ++k) {
            const double at = x[free.members()[k]], room = step[k] > 0 ? 1 - at : at;
            if (std::abs(step[k]) * share <= room) continue;
            share = std::max(room, 0.0) / std::abs(step[k]);
            blocker = k;
        }
        for (Eigen::Index k = 0; k < step.size(); ++k) {
            x[free.members()[k]] += share * step[k];
            note_move(free.members()[k], share * step[k]);
        }
        if (blocker >= 0) {
            x[free.members()[blocker]] = step[blocker] > 0 ? 1 : 0;
            free.remove(blocker);
            continue;
        }
        constexpr double least_move = 1e-9;
        Eigen::Index best = -1;
        double best_gain = 0;
        for (Eigen::Index i = 0; i < count; ++i) {
            const double pull = x[i] <= 0 ? slope[i] : x[i] >= 1 ? -slope[i] : 0;
            if (pull <= least_move * diagonal[i] || pull * pull / diagonal[i] <= best_gain ||
                std::ranges::find(free.members(), i) != free.members().end())
                continue;
            best_gain = pull * pull / diagonal[i];
            best = i;
        }
        if (best < 0) break;
        free.add(best);
    }
    for (double& value : x) value = std::clamp(value, 0.0, 1.0);
}

} // namespace morphkit
