#include "ops/animate/visemes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/core/fail.hpp"
#include "base/geometry/bounded_quadratic.hpp"
#include "model/names/spelling.hpp"
#include "model/names/viseme_recipe.hpp"

namespace morphkit {
namespace {

constexpr double rate_hz = 60;
constexpr double blend_s = 0.08; ///< Into a closure and out of it.
constexpr double shortest_closure_s = 0.06;
constexpr double last_cue_s = 0.2;

double eased(double share) {
    share = std::clamp(share, 0.0, 1.0);
    return share * share * (3 - 2 * share);
}

bool is_closure(std::string_view viseme) {
    return viseme == "viseme_PP" || viseme == "viseme_FF";
}

/// How far a viseme has its way over its neighbours, and how fast that dies away before and after it, per
/// second.
struct Dominance {
    double magnitude, before, after;
};

Dominance dominance_of(std::string_view viseme) {
    // The lips round well ahead of the sound. Sounds that the tongue makes take the lips' shape from their
    // vowels.
    if (viseme == "viseme_U") return {1.8, 14, 32};
    if (viseme == "viseme_O" || viseme == "viseme_CH") return {1.2, 14, 32};
    if (viseme == "viseme_kk" || viseme == "viseme_DD" || viseme == "viseme_nn") return {0.4, 45, 45};
    return {1, 38, 38};
}

/// A closure is whole for all of its span. Any other sound has Cohen and Massaro's dominance function (1993,
/// "Modeling coarticulation in synthetic visual speech"), level over the middle of its span.
double strength(std::string_view viseme, double start, double end, double seconds) {
    if (is_closure(viseme))
        return eased(1 + (seconds - start) / blend_s) *
               eased(1 - (seconds - std::max(end, start + shortest_closure_s)) / blend_s);
    constexpr double longest_flank_s = 0.04;
    const auto [magnitude, before, after] = dominance_of(viseme);
    const double flank = std::min((end - start) / 2, longest_flank_s);
    return magnitude *
           std::exp(-std::max({before * (start + flank - seconds), after * (seconds - end + flank), 0.0}));
}

} // namespace

Take take_from_cues(std::span<const VisemeCue> cues, const Limits& limits) {
    constexpr double longest_s = 36'000;
    if (!std::ranges::is_sorted(cues, {}, &VisemeCue::seconds) || cues.front().seconds < 0 ||
        cues.back().seconds > longest_s)
        fail("the visemes' times must ascend from zero, in seconds, for ten hours at most");
    Take take;
    const auto frames = static_cast<std::size_t>((cues.back().seconds + last_cue_s + blend_s) * rate_hz) + 2;
    check_limit(std::max(frames, cues.size()), limits.frames, "frames", "frames");
    take.times.resize(frames);
    for (std::size_t i = 0; i < take.times.size(); ++i) take.times[i] = static_cast<double>(i) / rate_hz;
    for (const StandardShape& viseme : viseme_shapes()) curve_named(take, viseme.name);

    std::vector<float> relaxed(frames);
    for (std::size_t c = 0; c < cues.size(); ++c) {
        const StandardShape* viseme = match_name(cues[c].viseme).shape;
        if (viseme == nullptr || viseme->group != ShapeGroup::visemes)
            fail("\"{}\" at {} s is not one of the 15 Oculus visemes, such as sil, PP or aa", cues[c].viseme,
                 cues[c].seconds);
        const double start = cues[c].seconds,
                     end = c + 1 < cues.size() ? cues[c + 1].seconds : start + last_cue_s;
        std::vector<float>& values = curve_named(take, viseme->name).values;
        // A quiet oo is as round as a loud one, and an o nearly so.
        const float effort = viseme->name == "viseme_U"   ? 1
                             : viseme->name == "viseme_O" ? (1 + cues[c].effort) / 2
                                                          : cues[c].effort;
        constexpr double reach_s = 0.45;
        for (auto i = static_cast<std::size_t>(std::max(0.0, start - reach_s) * rate_hz);
             i < values.size() && take.times[i] < end + reach_s; ++i) {
            const auto share = static_cast<float>(strength(viseme->name, start, end, take.times[i]));
            values[i] += effort * share;
            relaxed[i] += (1 - effort) * share;
        }
    }
    std::vector<float>& silence = curve_named(take, "viseme_sil").values;
    for (std::size_t i = 0; i < silence.size(); ++i)
        silence[i] +=
            relaxed[i] +
            static_cast<float>(
                (cues.front().seconds > 0 ? strength("viseme_sil", -1, cues.front().seconds, take.times[i])
                                          : 0) +
                strength("viseme_sil", cues.back().seconds + last_cue_s, longest_s + 1, take.times[i]));
    // A closure has the mouth first, and the others share what it leaves.
    for (std::size_t i = 0; i < take.times.size(); ++i) {
        float left = 1, others = 0;
        for (Curve& curve : take.curves) {
            if (is_closure(curve.name))
                left -= curve.values[i] = std::min(curve.values[i], left);
            else
                others += curve.values[i];
        }
        for (Curve& curve : take.curves)
            if (!is_closure(curve.name) && others > 0) curve.values[i] *= left / others;
    }
    return take;
}

void add_arkit_from_visemes(Take& take, const VisemeRecipe& recipe) {
    for (const auto& [viseme, mix] : recipe) {
        const Curve* curve = find_curve(take, viseme);
        if (curve == nullptr) continue;
        const std::vector<float> strengths = curve->values;
        for (const auto& [shape, weight] : mix) {
            std::vector<float>& sum = curve_named(take, shape).values;
            for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * strengths[i];
        }
    }
}

void add_visemes_from_arkit(Take& take) {
    const VisemeRecipe& recipe = default_viseme_recipe();
    // The jaw moves far more of the face than any other shape.
    const auto worth = [](const std::string& shape) {
        return shape == "jawOpen" || shape == "mouthClose" ? 9.0 : 1.0;
    };
    // Some visemes are nearly alike. This keeps the answer unique.
    constexpr double ridge = 0.02;
    std::vector<double> gram;
    for (const auto& row : recipe) {
        for (const auto& column : recipe) {
            double sum = row.first == column.first ? ridge : 0;
            for (const auto& [shape, weight] : row.second)
                if (const auto other = column.second.find(shape); other != column.second.end())
                    sum += worth(shape) * weight * other->second;
            gram.push_back(sum);
        }
    }
    std::vector<std::vector<double>> pulls(take.times.size(), std::vector<double>(recipe.size()));
    std::vector<Curve> visemes;
    for (const auto& [viseme, mix] : recipe) {
        for (const auto& [shape, weight] : mix)
            if (const Curve* curve = find_curve(take, shape))
                for (std::size_t i = 0; i < pulls.size(); ++i)
                    pulls[i][visemes.size()] += worth(shape) * weight * curve->values[i];
        visemes.push_back({viseme});
    }
    std::vector<double> weights(recipe.size());
    for (const std::vector<double>& pull : pulls) {
        minimise_in_unit_box(gram, pull, weights);
        // Visemes are whole mouths, so more than one in all overshoots.
        const double total = std::max(1.0, std::accumulate(weights.begin(), weights.end(), 0.0));
        for (std::size_t v = 0; v < visemes.size(); ++v)
            visemes[v].values.push_back(static_cast<float>(weights[v] / total));
    }
    for (Curve& viseme : visemes) curve_named(take, viseme.name).values = std::move(viseme.values);
}

} // namespace morphkit
