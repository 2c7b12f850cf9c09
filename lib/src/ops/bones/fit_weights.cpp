// Each point's weights are a small quadratic programme with a cap on its non-zeros, solved by exchanging
// one joint at a time.
#include <limits>

#include "base/geometry/fits.hpp"
#include "base/geometry/transform.hpp"
#include "ops/bones/fit.hpp"

namespace morphkit::bones {
namespace {

constexpr std::size_t most_candidates = 24;
constexpr std::size_t most_offers = 5;
/// Joints that are tried in one step, of those that would lower the error.
constexpr std::size_t most_trials = 3;
/// The pull toward the neighbours' weights, as a share of the point's own motion. It decides between
/// weights that fit about equally well.
constexpr double smoothing = 0.003;
/// Smaller weights are not worth an influence.
constexpr double least_weight = 1e-4;

template <typename Value>
using PerCandidate = std::array<Value, most_candidates>;

/// Minimise `w·gram·w - 2 pull·w`, where the weights under each anchor add up to its share.
struct Programme {
    std::size_t size = 0;
    PerCandidate<std::uint32_t> joint, anchor;
    PerCandidate<double> share, pull, usual; ///< `usual` is the neighbours' mean weight.
    PerCandidate<PerCandidate<double>> gram;
};

struct Choice {
    std::size_t size = 0;
    std::array<std::size_t, most_influences + 1> member{};
    std::array<double, most_influences + 1> weight{};
    double cost = 0;

    void remove(std::size_t i) {
        --size;
        member[i] = member[size];
        weight[i] = weight[size];
    }
};

/// The first member with the same anchor as member `i`.
std::size_t leader_of(const Programme& programme, const Choice& choice, std::size_t i) {
    std::size_t leader = 0;
    while (programme.anchor[choice.member[leader]] != programme.anchor[choice.member[i]]) ++leader;
    return leader;
}

/// Half the derivative of the cost by one candidate's weight.
double slope(const Programme& programme, const Choice& choice, std::size_t candidate) {
    double sum = -programme.pull[candidate];
    for (std::size_t i = 0; i < choice.size; ++i)
        sum += programme.gram[candidate][choice.member[i]] * choice.weight[i];
    return sum;
}

/// The best weights on the members, negative ones allowed. Each leader takes what its fellows leave.
void solve_freely(const Programme& programme, Choice& choice) {
    std::array<std::size_t, most_influences + 1> fellow{}, leader{};
    std::size_t n = 0;
    for (std::size_t i = 0; i < choice.size; ++i) {
        leader[n] = leader_of(programme, choice, i);
        choice.weight[i] = leader[n] == i ? programme.share[choice.member[i]] : 0;
        if (leader[n] != i) fellow[n++] = i;
    }
    std::array<double, most_influences * most_influences> matrix;
    std::array<double, most_influences> steps;
    for (std::size_t a = 0; a < n; ++a) {
        const std::size_t to = choice.member[fellow[a]], from = choice.member[leader[a]];
        steps[a] = slope(programme, choice, from) - slope(programme, choice, to);
        for (std::size_t b = a; b < n; ++b) {
            const std::size_t j = choice.member[fellow[b]], k = choice.member[leader[b]];
            matrix[a * n + b] = programme.gram[to][j] - programme.gram[to][k] - programme.gram[from][j] +
                                programme.gram[from][k];
        }
    }
    solve_symmetric(matrix, {steps.data(), n});
    for (std::size_t a = 0; a < n; ++a) {
        choice.weight[fellow[a]] = steps[a];
        choice.weight[leader[a]] -= steps[a];
    }
}

bool is_alone(const Programme& programme, const Choice& choice, std::size_t i) {
    for (std::size_t k = 0; k < choice.size; ++k)
        if (k != i && programme.anchor[choice.member[k]] == programme.anchor[choice.member[i]]) return false;
    return true;
}

/// Drops members until every weight is positive.
Choice solved(const Programme& programme, Choice choice) {
    for (;;) {
        solve_freely(programme, choice);
        std::size_t lightest = choice.size;
        for (std::size_t i = 0; i < choice.size; ++i)
            if (choice.weight[i] < (lightest == choice.size ? least_weight : choice.weight[lightest]) &&
                !is_alone(programme, choice, i))
                lightest = i;
        if (lightest == choice.size) break;
        choice.remove(lightest);
    }
    choice.cost = 0;
    for (std::size_t i = 0; i < choice.size; ++i)
        choice.cost += choice.weight[i] *
                       (slope(programme, choice, choice.member[i]) - programme.pull[choice.member[i]]);
    return choice;
}

/// The best of `choice` and its forms with `candidate` added or put in a member's place.
Choice with_candidate(const Programme& programme, const Choice& choice, std::size_t candidate,
                      std::size_t slots) {
    Choice wider = choice;
    wider.member[wider.size++] = candidate;
    wider = solved(programme, wider);
    if (!(wider.cost < choice.cost)) return choice;
    if (wider.size <= slots) return wider;
    Choice best = choice;
    for (std::size_t i = 0; i < wider.size; ++i) {
        if (wider.member[i] == candidate || is_alone(programme, wider, i)) continue;
        Choice narrower = wider;
        narrower.remove(i);
        narrower = solved(programme, narrower);
        if (narrower.cost < best.cost) best = narrower;
    }
    return best;
}

/// The first `count` candidates, which are the point's present joints.
Choice present_choice(const Programme& programme, std::size_t count) {
    Choice choice;
    for (; choice.size < count; ++choice.size) choice.member[choice.size] = choice.size;
    return solved(programme, choice);
}

Choice improved(const Programme& programme, Choice choice, std::size_t slots,
                PerCandidate<bool> is_tried = {}) {
    for (std::size_t i = 0; i < choice.size; ++i) is_tried[choice.member[i]] = true;
    for (std::size_t trial = 0; trial < most_trials; ++trial) {
        std::size_t best = programme.size;
        double most = 0;
        for (std::size_t c = 0; c < programme.size; ++c) {
            if (is_tried[c]) continue;
            const std::size_t from = *std::ranges::find(choice.member, programme.anchor[c],
                                                        [&](std::size_t m) { return programme.anchor[m]; });
            const double fall = slope(programme, choice, from) - slope(programme, choice, c);
            const double gain =
                fall * fall /
                (programme.gram[c][c] - 2 * programme.gram[c][from] + programme.gram[from][from]);
            if (fall > 0 && gain > most) std::tie(best, most) = std::pair(c, gain);
        }
        if (best == programme.size) break;
        is_tried[best] = true;
        choice = with_candidate(programme, choice, best, slots);
    }
    return choice;
}

/// The best that is left if member `i`, which is no anchor, may not be used.
Choice without(const Programme& programme, Choice choice, std::size_t i, std::size_t slots) {
    PerCandidate<bool> is_barred{};
    is_barred[choice.member[i]] = true;
    if (is_alone(programme, choice, i))
        choice.member[i] =
            std::ranges::find(programme.joint, programme.anchor[choice.member[i]]) - programme.joint.begin();
    else
        choice.remove(i);
    return improved(programme, solved(programme, choice), slots, is_barred);
}

void list_candidates(const Fit& fit, std::uint32_t index, std::span<const std::uint32_t> offered,
                     Programme& programme) {
    const FitPoint& point = fit.points[index];
    const SkinPoint& given = fit.problem->points[index];
    const auto add = [&](std::uint32_t joint, double usual, bool is_own = false) {
        const std::size_t at =
            std::find(programme.joint.data(), programme.joint.data() + programme.size, joint) -
            programme.joint.data();
        if (at < programme.size) return void(programme.usual[at] += usual);
        const std::uint32_t anchor = fit.joints[joint].anchor;
        const float share = fit.share(index, anchor);
        if (at == most_candidates || share == 0 || !(is_own || fit.joints[joint].is_shared)) return;
        programme.joint[at] = joint;
        programme.anchor[at] = anchor;
        programme.share[at] = share;
        programme.usual[programme.size++] = usual;
    };
    for (const JointWeight& own : point.weights)
        add(own.joint, given.neighbours.empty() ? own.weight : 0, true);
    for (const JointWeight& share : given.shares) add(share.joint, 0);
    for (const std::uint32_t neighbour : given.neighbours)
        for (const JointWeight& theirs : fit.points[neighbour].weights)
            add(theirs.joint, theirs.weight / static_cast<double>(given.neighbours.size()));

    std::array<std::pair<double, std::uint32_t>, most_offers + 1> nearest;
    nearest.fill({std::numeric_limits<double>::max(), point.weights[0].joint});
    for (const std::uint32_t joint : offered) {
        const Vec3d arm = fit.joints[joint].pivot - to_double(point.position);
        nearest.back() = {dot(arm, arm), joint};
        for (std::size_t i = most_offers; i > 0 && nearest[i] < nearest[i - 1]; --i)
            std::swap(nearest[i], nearest[i - 1]);
    }
    for (std::size_t i = 0; i < most_offers; ++i) add(nearest[i].second, 0);
}

void fill(const Fit& fit, const FitPoint& point, Programme& programme) {
    const std::size_t n = programme.size;
    thread_local std::vector<Float4> sums;
    sums.assign(n * (n + 3) / 2, {});
    Float4 energy;
    PerCandidate<Vec3x4> moves;
    for (std::size_t block = 0; block < fit.blocks; ++block) {
        Float4* sum = sums.data();
        energy += dot(point.deltas[block], point.deltas[block]) * point.importance[block];
        for (std::size_t j = 0; j < n; ++j) {
            moves[j] = fit.joints[programme.joint[j]].displacement(block, point.position);
            const Vec3x4 weighted = moves[j] * point.importance[block];
            *sum++ += dot(weighted, point.deltas[block]);
            for (std::size_t k = 0; k <= j; ++k) *sum++ += dot(weighted, moves[k]);
        }
    }
    const Float4* sum = sums.data();
    for (std::size_t j = 0; j < n; ++j) {
        programme.pull[j] = (sum++)->sum();
        for (std::size_t k = 0; k <= j; ++k) programme.gram[j][k] = programme.gram[k][j] = (sum++)->sum();
        // The second term outweighs the rounding of the sums, which could make two like joints indefinite.
        const double stiffness = smoothing * energy.sum() + 1e-5 * programme.gram[j][j] + 1e-12;
        programme.gram[j][j] += stiffness;
        programme.pull[j] += stiffness * programme.usual[j];
    }
}

} // namespace

std::vector<double> worth_of_joints(const Fit& fit, std::span<const std::uint32_t> offered) {
    std::vector<std::array<JointWeight, most_influences>> losses(fit.points.size());
    for_each_point(fit.points.size(), [&](std::size_t i) {
        const FitPoint& point = fit.points[i];
        if (point.is_locked) return;
        Programme programme;
        list_candidates(fit, static_cast<std::uint32_t>(i), offered, programme);
        fill(fit, point, programme);
        const Choice choice = present_choice(programme, point.weights.size());
        for (std::size_t k = 0; k < choice.size; ++k)
            if (const std::uint32_t joint = programme.joint[choice.member[k]]; !fit.joints[joint].is_fixed)
                losses[i][k] = {joint, static_cast<float>(
                                           without(programme, choice, k, fit.problem->points[i].slots).cost -
                                           choice.cost)};
    });
    std::vector<double> worth(fit.joints.size());
    for (const auto& of_point : losses)
        for (const JointWeight& loss : of_point) worth[loss.joint] += loss.weight;
    return worth;
}

void fit_weights(Fit& fit, std::span<const std::uint32_t> points, std::span<const std::uint32_t> offered) {
    // All choose before any changes, so the order of the threads does not matter.
    std::vector<std::array<JointWeight, most_influences>> chosen(points.size());
    for_each_point(points.size(), [&](std::size_t i) {
        const FitPoint& point = fit.points[points[i]];
        if (point.is_locked) return;
        Programme programme;
        list_candidates(fit, points[i], offered, programme);
        fill(fit, point, programme);
        const Choice choice = improved(programme, present_choice(programme, point.weights.size()),
                                       fit.problem->points[points[i]].slots);
        for (std::size_t k = 0; k < choice.size; ++k)
            chosen[i][k] = {programme.joint[choice.member[k]], static_cast<float>(choice.weight[k])};
    });
    for_each_point(points.size(), [&](std::size_t i) {
        FitPoint& point = fit.points[points[i]];
        if (!point.is_locked)
            point.weights.assign(chosen[i].begin(), std::ranges::find(chosen[i], 0.0F, &JointWeight::weight));
        for (std::size_t block = 0; block < fit.blocks; ++block) {
            Vec3x4 miss = point.deltas[block];
            for (const JointWeight& each : point.weights)
                miss = miss - fit.joints[each.joint].displacement(block, point.position) * each.weight;
            point.misses[block] = miss;
        }
    });
}

} // namespace morphkit::bones
