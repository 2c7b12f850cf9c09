#pragma once

#include <cstddef>
#include <functional>

// Finds the least quality that meets a bound in few trials. A codec's error in decibels is nearly linear in
// the logarithm of its quantizer's step, so this is the secant method, kept inside a bracket.
namespace morphkit {

/// A codec's quality levels, from 0 up.
struct Levels {
    int top;
    double (*octaves)(int level); ///< How often the quantizer's step has been halved.
};

struct LevelTrial {
    double margin_db = 0; ///< Below zero if it misses a bound.
    double size = 0;      ///< As a share of the file to beat.
    bool ends_search = false;
};

struct LevelGuess {
    double octaves = 0; ///< Where the margin is zero.
    double db_per_octave = 3;
};

/// The least level that is at least this fine, or else the top.
int level_at(const Levels& levels, double octaves);

/// Starts at `guess`, and ends with a better one. It stops once a level that meets the bound seems to be
/// within `slack` octaves of the least that would, or once none can be of use.
LevelGuess search_levels(const Levels& levels, LevelGuess guess, double slack,
                         const std::function<LevelTrial(int)>& try_level);

/// Only improves the guess, from a few trials that each give a margin. It need not meet the bound.
LevelGuess estimate_level(const Levels& levels, LevelGuess guess,
                          const std::function<double(int)>& margin_at);

} // namespace morphkit
