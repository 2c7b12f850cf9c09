#pragma once

#include <array>
#include <vector>

#include "io/fbx/document.hpp"

// Times are in the file's ticks. A double holds them exactly for two days, so frames land on keys.
namespace morphkit::fbx {

double ticks_per_second(const Document& document);

/// A key, and the span from it to the next.
struct Key {
    enum class Span { hold, hold_next, linear, cubic };
    double time = 0;
    double value = 0;
    Span span = Span::linear;
    double leaving_slope = 0, arriving_slope = 0;               ///< Per tick, at this key and at the next.
    double leaving_weight = 1.0 / 3, arriving_weight = 1.0 / 3; ///< The handles' shares of the span.
};

struct Extrapolation {
    char mode = 'C';     ///< Constant, Keep slope, Repeat, Mirror, or A to repeat and accumulate.
    double repeats = -1; ///< Negative for no end.
};

struct Curve {
    std::vector<Key> keys;
    Extrapolation before, after;

    /// Needs a key.
    double at(double time) const;
};

/// One layer's animation of one property: up to three curves, and values for the components without one.
struct Track {
    std::array<Curve, 3> curves;
    Vec3d still;

    Vec3d at(double time) const;
};

Curve read_curve(const Document& document, const Object& object);
Track read_track(const Document& document, const Object& curve_node, Vec3d rest);

} // namespace morphkit::fbx
