#include "ops/animate/closures.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/core/text.hpp"
#include "base/geometry/ramp.hpp"
#include "face/deform/closing.hpp"
#include "face/measure/exposure.hpp"

namespace morphkit {
namespace {

// In eye distances.
constexpr float met = 0.003F, greatest_overlap = 0.05F, teeth_slack = 0.012F;
/// The lips stay shut this long either side of the moment, and the change eases in and out until the second.
constexpr float hold_s = 0.018F, ease_s = 0.09F;

ShapeWeights weights_at(const Take& take, std::size_t frame) {
    ShapeWeights weights;
    for (const Curve& curve : take.curves) weights[curve.name] = curve.values[frame];
    return weights;
}

void set_weights(Take& take, std::size_t frame, const ShapeWeights& weights) {
    for (const auto& [name, weight] : weights) curve_named(take, name).values[frame] = weight;
}

class LipCloser {
public:
    LipCloser(const Face& face, const Anatomy& anatomy, Take& take)
        : face_(face), take_(take),
          solver_(face.rig, anatomy, face.shapes, lip_model(face.rig, anatomy, face.shapes), is_mouth_shape),
          teeth_(ExposureGauge::teeth_through_skin(face)) {}

    std::vector<float> gaps() const { return solver_.model().gaps(take_); }

    /// A lip that rolls or presses may meet the teeth first. The curves that part the lips then fall instead.
    /// Returns whether they had to.
    bool narrow(std::size_t frame, float by) {
        const ShapeWeights before = weights_at(take_, frame);
        const float allowed = std::max(through_lips(frame), teeth_slack);
        const ShapeWeights after = press(frame, by);
        if (through_lips(frame) <= allowed) return false;
        for (const auto& [name, weight] : after) curve_named(take_, name).values[frame] = 0;
        set_weights(take_, frame, solver_.solve(before, -by, {}));
        return true;
    }

    /// With no regard for the teeth.
    ShapeWeights press(std::size_t frame, float by) {
        const ShapeWeights before = weights_at(take_, frame);
        // The jaw's own share of the change must not leave mouthClose above it.
        const ShapeWeights first =
            solver_.solve(before, -by, lip_closers(before.contains("jawOpen") ? before.at("jawOpen") : 0));
        ShapeWeights after =
            solver_.solve(before, -by, lip_closers(first.contains("jawOpen") ? first.at("jawOpen") : 0));
        set_weights(take_, frame, after);
        return after;
    }

    /// By lowering the curves that press the lips together, or if `by` is negative, those that part them.
    void widen(std::size_t frame, float by) {
        set_weights(take_, frame, solver_.solve(weights_at(take_, frame), by, {}));
    }

private:
    float through_lips(std::size_t frame) const {
        return teeth_(posed_at(face_.rig, face_.shapes, take_, frame)).size;
    }

    const Face& face_;
    Take& take_;
    GapSolver solver_;
    ExposureGauge teeth_;
};

Note lips_apart_note(std::size_t mended, std::size_t missed) {
    return {Note::Kind::warning, "take/lips-apart",
            fmt::format("the rig's shapes cannot bring its lips together at {} of {}", missed - mended,
                        counted(missed, "closure"))};
}

} // namespace

void close_lips(const Face& face, Take& take, AnimatedClip& report) {
    if (!face.anatomy || face.anatomy->lips.contacts.empty())
        return report.notes.push_back({Note::Kind::warning, "take/no-lips",
                                       "no lips that part were found on the rig, so none were closed"});
    LipCloser closer(face, *face.anatomy, take);
    const std::vector<float> raw = closer.gaps();
    std::vector<float> narrowing(raw.size());
    std::vector<std::size_t> misses = find_lip_closures(take.times, raw);
    std::erase_if(misses, [&](std::size_t frame) { return raw[frame] <= met; });
    for (const std::size_t miss : misses)
        for (std::size_t f =
                 std::ranges::lower_bound(take.times, take.times[miss] - ease_s) - take.times.begin();
             f < raw.size() && take.times[f] < take.times[miss] + ease_s; ++f) {
            const auto away_s = static_cast<float>(std::abs(take.times[f] - take.times[miss]));
            narrowing[f] =
                std::max(narrowing[f],
                         std::min(raw[f], raw[miss] * ramp(away_s, ease_s, hold_s) +
                                              (raw[f] - raw[miss]) * ramp(away_s, 2 * hold_s, hold_s) / 2));
        }
    std::size_t parted = 0;
    for (std::size_t f = 0; f < raw.size(); ++f) {
        if (narrowing[f] > 0) closer.narrow(f, narrowing[f]);
        if (raw[f] >= -greatest_overlap) continue;
        closer.widen(f, -greatest_overlap - raw[f]);
        ++parted;
    }
    const std::vector<float> mended = closer.gaps();
    report.lip_closures =
        std::ranges::count_if(misses, [&](std::size_t frame) { return mended[frame] <= met; });
    if (parted > 0)
        report.notes.push_back({Note::Kind::info, "take/lips-parted",
                                fmt::format("the lips passed through each other in {}, and now only press",
                                            counted(parted, "frame"))});
    if (report.lip_closures < misses.size())
        report.notes.push_back(lips_apart_note(report.lip_closures, misses.size()));
}

std::vector<float> spoken_closures(const Take& take) {
    const Curve* closed = find_curve(take, "viseme_PP");
    return closed != nullptr && find_curve(take, "jawOpen") == nullptr ? closed->values
                                                                       : std::vector<float>();
}

void close_spoken_lips(const Face& face, const std::vector<float>& closures, Take& take,
                       AnimatedClip& report) {
    constexpr float whole = 0.99F;
    if (closures.empty() || !face.anatomy || face.anatomy->lips.contacts.empty()) return;
    const std::vector<float> raw = lip_model(face.rig, *face.anatomy, face.shapes).gaps(take);
    // The change comes and goes with the viseme itself.
    std::vector<float> narrowing(raw.size());
    std::vector<std::size_t> misses;
    for (std::size_t f = 0; f < raw.size(); ++f) {
        if (closures[f] < whole || raw[f] <= met) continue;
        if (misses.empty() || misses.back() + 1 < f) misses.push_back(f);
        misses.back() = f;
        narrowing[f] = raw[f];
        for (const int way : {-1, 1})
            for (std::size_t g = f + way; g < raw.size() && closures[g] < std::min(whole, closures[g - way]);
                 g += way)
                narrowing[g] = std::max(narrowing[g], std::min(raw[g], raw[f] * closures[g]));
    }
    if (misses.empty()) return;
    LipCloser closer(face, *face.anatomy, take);
    // Closures are much alike, so the widest shows whether the teeth allow any to be pressed.
    const std::size_t widest = std::ranges::max_element(narrowing) - narrowing.begin();
    const bool meets_teeth = closer.narrow(widest, std::exchange(narrowing[widest], 0.0F));
    for (std::size_t f = 0; f < raw.size(); ++f) {
        if (narrowing[f] > 0 && meets_teeth) closer.widen(f, -narrowing[f]);
        if (narrowing[f] > 0 && !meets_teeth) closer.press(f, narrowing[f]);
    }
    const std::vector<float> mended = closer.gaps();
    report.lip_closures =
        std::ranges::count_if(misses, [&](std::size_t frame) { return mended[frame] <= met; });
    if (report.lip_closures < misses.size())
        report.notes.push_back(lips_apart_note(report.lip_closures, misses.size()));
}

void close_lids(const Face& face, Take& take, AnimatedClip& report) {
    // As shares of the eye's opening at rest. A squint or a downward look is slower, or less deep.
    constexpr float nearly_shut = 0.5F, least_dip = 0.3F, shut = 0.03F;
    std::array<std::size_t, 2> counts{};
    for (std::size_t side = 0; side < 2; ++side) {
        const std::string name = side == 0 ? "eyeBlinkLeft" : "eyeBlinkRight";
        const GapModel model = face.anatomy && !face.anatomy->eyes[side].lids.contacts.empty()
                                   ? lid_model(face.rig, *face.anatomy, face.shapes, face.anatomy->eyes[side])
                                   : GapModel{};
        if (!model.openings.contains(name) || model.openings.at(name) >= 0) {
            report.notes.push_back({Note::Kind::warning, "take/no-lids",
                                    fmt::format("no lids that {} closes were found on the rig", name)});
            continue;
        }
        if (find_curve(take, name) == nullptr) continue;
        const std::vector<float> gaps = model.gaps(take), raw = find_curve(take, name)->values;
        std::vector<float>& blink = curve_named(take, name).values;
        for (const std::size_t peak :
             find_dips(take.times, gaps, nearly_shut * model.at_rest, least_dip * model.at_rest)) {
            const float lack = std::min(gaps[peak] / -model.openings.at(name), 1 - raw[peak]);
            // The blink is stretched between the places where it leaves the curve's floor.
            constexpr double longest_half_s = 0.3;
            std::size_t first = peak, last = peak;
            while (first > 0 && raw[first - 1] <= raw[first] + shut &&
                   take.times[peak] - take.times[first - 1] < longest_half_s)
                --first;
            while (last + 1 < raw.size() && raw[last + 1] <= raw[last] + shut &&
                   take.times[last + 1] - take.times[peak] < longest_half_s)
                ++last;
            const float floor = std::max(raw[first], raw[last]),
                        top = *std::max_element(&raw[first], &raw[last] + 1);
            if (gaps[peak] < shut * model.at_rest || lack <= 0 || raw[peak] - floor < least_dip / 2) continue;
            for (std::size_t f = first; f <= last; ++f)
                blink[f] =
                    std::min(raw[f] + lack * std::clamp((raw[f] - floor) / (raw[peak] - floor), 0.0F, 1.0F),
                             std::max(top, 1.0F));
            ++counts[side];
        }
    }
    report.blinks = std::max(counts[0], counts[1]);
}

} // namespace morphkit
