#include "ops/compress/textures/level_search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace morphkit {
namespace {

/// Moves a guess to where the last two trials point.
class Secant {
public:
    void improve(LevelGuess& guess, double octaves, double margin_db) {
        // Over a short way the slope is mostly noise. It is flat where a codec can do no better.
        constexpr double least_slope = 1.2, least_slope_of_miss = 0.3, most_slope = 7, telling_octaves = 0.4;
        if (last_) {
            const double way = octaves - last_->first;
            const double slope = std::clamp(
                (margin_db - last_->second) / way,
                std::max(margin_db, last_->second) < -1 ? least_slope_of_miss : least_slope, most_slope);
            guess.db_per_octave =
                std::lerp(guess.db_per_octave, slope, std::min(std::abs(way) / telling_octaves, 1.0));
        }
        last_ = {octaves, margin_db};
        guess.octaves = octaves - margin_db / guess.db_per_octave;
    }

private:
    std::optional<std::pair<double, double>> last_;
};

} // namespace

int level_at(const Levels& levels, double octaves) {
    int level = 0;
    while (level < levels.top && levels.octaves(level) < octaves) ++level;
    return level;
}

LevelGuess search_levels(const Levels& levels, LevelGuess guess, double slack,
                         const std::function<LevelTrial(int)>& try_level) {
    constexpr int trials_before_striding = 4;
    Secant secant;
    bool is_high_tried = false, was_met = false;
    for (int low = -1, high = levels.top + 1, count = 0; high - low > 1; ++count) {
        if (is_high_tried && levels.octaves(high) - guess.octaves < slack) break;
        // A little past the guess, since a miss costs another trial.
        int level = level_at(levels, guess.octaves + 0.4 * slack);
        // Where the margin is far from linear, the guesses would creep.
        if (const int stride = std::min(count, (high - low) / 2); count >= trials_before_striding)
            level = was_met ? std::min(level, high - stride) : std::max(level, low + stride);
        level = std::clamp(level, low + 1, high - 1);
        const LevelTrial trial = try_level(level);
        if (trial.ends_search) break;
        secant.improve(guess, levels.octaves(level), trial.margin_db);
        // The least and the most that a file grows for each octave.
        const double growth = trial.margin_db < 0 ? 1.25 : 2.5;
        const double way =
            std::clamp(guess.octaves, levels.octaves(0), levels.octaves(levels.top)) - levels.octaves(level);
        if (trial.size * std::pow(growth, way) >= 1) break;
        was_met = trial.margin_db >= 0;
        if (!was_met) {
            low = level;
        } else {
            high = level;
            is_high_tried = trial.size < 1;
        }
    }
    return guess;
}

LevelGuess estimate_level(const Levels& levels, LevelGuess guess,
                          const std::function<double(int)>& margin_at) {
    constexpr int most_trials = 5;
    constexpr double near_octaves = 0.2;
    Secant secant;
    for (int count = 0, level = level_at(levels, guess.octaves); count < most_trials; ++count) {
        secant.improve(guess, levels.octaves(level), margin_at(level));
        const int last = std::exchange(level, level_at(levels, guess.octaves));
        if (std::abs(levels.octaves(level) - levels.octaves(last)) < near_octaves) break;
    }
    return guess;
}

} // namespace morphkit
