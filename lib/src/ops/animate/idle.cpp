#include "ops/animate/idle.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/core/text.hpp"
#include "base/geometry/ramp.hpp"
#include "model/rig/take.hpp"

namespace morphkit {
namespace {

class IdleMotion {
public:
    IdleMotion(Take& take, std::uint32_t seed) : take_(take), random_(seed) {
        // Lines of one length are rare, so each of a batch gets motion of its own.
        random_.seed(random_() + static_cast<std::uint32_t>(take.times.size()));
    }

    /// About 20 a minute, as in conversation. Lids fall faster than they rise.
    void blink() {
        constexpr double fall_s = 0.07, shut_s = 0.04, rise_s = 0.15;
        std::vector<float> lids = zeros();
        double at = between(0.4, 1.6);
        while (at + shut_s + rise_s < end_s()) {
            add_pulse(lids, at, fall_s, shut_s, rise_s, 1);
            at += between(1.5, 4.5);
        }
        put({"eyeBlinkLeft", "eyeBlinkRight"}, lids, 1);
    }

    /// Saccades of up to three degrees away from the listener, and back.
    void glance() {
        constexpr double saccade_s = 0.04, widest = 0.09;
        std::vector<float> left = zeros(), up = zeros();
        double at = between(0.3, 1);
        while (at < end_s()) {
            const double hold_s = between(0.4, 1.3);
            if (at + hold_s + saccade_s > end_s()) break;
            add_pulse(left, at, saccade_s, hold_s, saccade_s, between(-widest, widest));
            add_pulse(up, at, saccade_s, hold_s, saccade_s, between(-widest, widest) / 2);
            at += hold_s + between(0.4, 1.6);
        }
        put({"eyeLookOutLeft", "eyeLookInRight"}, left, 1);
        put({"eyeLookInLeft", "eyeLookOutRight"}, left, -1);
        put({"eyeLookUpLeft", "eyeLookUpRight"}, up, 1);
        put({"eyeLookDownLeft", "eyeLookDownRight"}, up, -1);
    }

    void lift_brows(const std::vector<double>& stresses) {
        std::vector<float> brows = zeros();
        for (const double at : stresses) add_pulse(brows, at, 0.2, 0.1, 0.45, between(0.08, 0.3));
        put({"browInnerUp"}, brows, 1);
        put({"browOuterUpLeft", "browOuterUpRight"}, brows, 0.7F);
    }

    /// A degree or two, in radians.
    void nod(const std::vector<double>& stresses) {
        std::vector<float> pitch = zeros(), yaw = zeros(), roll = zeros();
        for (const double at : stresses) {
            add_pulse(pitch, at + 0.05, 0.25, 0, 0.45, -between(0.015, 0.035));
            add_pulse(yaw, at, 0.6, 0.2, 0.9, between(-0.03, 0.03));
            add_pulse(roll, at, 0.6, 0.2, 0.9, between(-0.015, 0.015));
        }
        curve_named(take_, "HeadPitch").values = std::move(pitch);
        curve_named(take_, "HeadYaw").values = std::move(yaw);
        curve_named(take_, "HeadRoll").values = std::move(roll);
    }

private:
    double end_s() const { return take_.times.back(); }
    std::vector<float> zeros() const { return std::vector<float>(take_.times.size()); }

    /// The standard's distributions differ between libraries.
    double between(double low, double high) {
        return std::lerp(low, high,
                         static_cast<double>(random_()) / static_cast<double>(std::mt19937::max()));
    }

    /// It is whole from `at` for `hold_s`. The take starts and ends at rest, so that lines can follow each
    /// other.
    void add_pulse(std::vector<float>& values, double at, double in_s, double hold_s, double out_s,
                   double height) const {
        const std::vector<double>& times = take_.times;
        const auto before = float(std::min(in_s, at)), after = float(std::min(out_s, end_s() - at - hold_s));
        if (before < in_s / 3 || after < out_s / 3) return;
        for (std::size_t i = std::ranges::lower_bound(times, at - before) - times.begin();
             i < times.size() && times[i] < at + hold_s + after; ++i)
            values[i] += float(height) * ramp(float(times[i] - at), -before, 0) *
                         ramp(float(times[i] - at - hold_s), after, 0);
    }

    void put(std::initializer_list<const char*> names, std::vector<float> values, float gain) {
        for (float& value : values) value = std::max(0.0F, gain * value);
        for (const char* name : names) curve_named(take_, name).values = values;
    }

    Take& take_;
    std::mt19937 random_;
};

/// The moments at which the mouth is wider open than at any other nearby.
std::vector<double> stressed_moments(const Take& take) {
    constexpr double apart_s = 0.6;
    constexpr float least_opening = 0.25F;
    std::vector<float> opening(take.times.size());
    for (const char* name : {"jawOpen", "viseme_aa", "viseme_E", "viseme_I", "viseme_O", "viseme_U"})
        if (const Curve* curve = find_curve(take, name))
            for (std::size_t i = 0; i < opening.size(); ++i) opening[i] += curve->values[i];
    std::vector<double> moments;
    for (std::size_t i = 0; i < opening.size(); ++i) {
        const auto at = [&](double seconds) {
            return opening.begin() + (std::ranges::lower_bound(take.times, seconds) - take.times.begin());
        };
        if (opening[i] >= least_opening &&
            &*std::max_element(at(take.times[i] - apart_s), at(take.times[i] + apart_s)) == &opening[i])
            moments.push_back(take.times[i]);
    }
    return moments;
}

} // namespace

void add_idle_motion(Take& take, std::uint32_t seed) {
    if (take.times.empty()) return;
    const auto lacks = [&](std::string_view glob) {
        return std::ranges::none_of(take.curves,
                                    [&](const Curve& curve) { return matches_glob(curve.name, glob); });
    };
    const std::vector<double> stresses = stressed_moments(take);
    IdleMotion motion(take, seed);
    if (lacks("*blink*")) motion.blink();
    if (lacks("eyeLook*") && lacks("*EyeYaw")) motion.glance();
    if (lacks("brow*")) motion.lift_brows(stresses);
    if (lacks("Head*") && take.motion.empty()) motion.nod(stresses);
}

} // namespace morphkit
