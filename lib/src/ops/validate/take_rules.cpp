// Rules that play a performance. They run only when there is one.
#include <algorithm>

#include <fmt/format.h>

#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "face/measure/exposure.hpp"
#include "face/measure/gap_model.hpp"
#include "face/measure/gaps.hpp"
#include "ops/validate/rule.hpp"

namespace morphkit {
namespace {

struct Moment {
    std::size_t frame = 0;
    Gap gap;
};

using Driven = std::vector<std::pair<const FaceShape*, const Curve*>>;

Driven driven_shapes(const Inspection& face, const Take& take) {
    Driven driven;
    for (const FaceShape& shape : face.shapes.all)
        if (const Curve* curve = find_curve(take, shape.standard->name); curve != nullptr && shape.peak > 0)
            driven.emplace_back(&shape, curve);
    return driven;
}

/// Names the worst moments, which lie at least half a second apart.
void report_worst(Check& check, const Take& take, const Driven& driven, std::vector<Moment> moments,
                  const std::string& what) {
    std::erase_if(moments,
                  [&](const Moment& moment) { return check.to_mm(moment.gap.size) <= check.limit(); });
    std::ranges::stable_sort(moments, std::greater<>(), [](const Moment& moment) { return moment.gap.size; });
    std::vector<double> times;
    std::vector<std::string> named;
    for (const Moment& moment : moments) {
        const double seconds = take.times[moment.frame];
        if (times.size() == 3 ||
            std::ranges::any_of(times, [&](double other) { return std::abs(other - seconds) < 0.5; }))
            continue;
        times.push_back(seconds);
        named.push_back(fmt::format("{:.1f} mm at {:.2f} s (frame {})", check.to_mm(moment.gap.size), seconds,
                                    moment.frame));
    }
    if (named.empty()) return;
    Finding& finding = check.report(fmt::format("in \"{}\" {}: {}", take.name, what, joined(named)));
    check.set_value(finding, check.to_mm(moments[0].gap.size));
    finding.part = take.name;
    finding.place = moments[0].gap.place;
    finding.seconds = take.times[moments[0].frame];
    constexpr float faintest_weight = 0.005F;
    for (const auto& [shape, curve] : driven)
        if (const float weight = curve->values[moments[0].frame]; std::abs(weight) > faintest_weight) {
            finding.pose.push_back(shape->name());
            finding.pose_weights.push_back(weight);
        }
}

/// Measures the take in short stretches, each at the frame where the chosen shapes move most.
template <typename IsChosen, typename Measure>
void check_depths(Check& check, const std::string& what, IsChosen is_chosen, Measure measure) {
    constexpr std::size_t most_frames = 400;
    for (const Take& take : check.face.takes) {
        const Driven driven = driven_shapes(check.face, take);
        std::vector<float> activity(take.times.size());
        for (const auto& [shape, curve] : driven)
            for (std::size_t f = 0; is_chosen(*shape->standard) && f < activity.size(); ++f)
                activity[f] += std::abs(curve->values[f]) * shape->peak;
        std::vector<Moment> moments(std::min(most_frames, activity.size()));
        parallel_for(moments.size(), [&](std::size_t m) {
            const auto bound = [&](std::size_t i) {
                return activity.begin() + static_cast<std::ptrdiff_t>(i * activity.size() / moments.size());
            };
            const std::size_t frame = std::max_element(bound(m), bound(m + 1)) - activity.begin();
            moments[m] = {frame, measure(posed_at(check.face.rig, check.face.shapes, take, frame))};
        });
        report_worst(check, take, driven, moments, what);
    }
}

void check_lids(Check& check) {
    const auto& eyes = check.anatomy().eyes;
    if (eyes[0].ball.empty() || eyes[1].ball.empty() || eyes[0].lids.contacts.empty() ||
        eyes[1].lids.contacts.empty())
        return check.skip("no lids over eyeballs were found");
    const ExposureGauge &of_left = check.face.eye_gauge(0), &of_right = check.face.eye_gauge(1);
    check_depths(
        check, "the eyeball shows through a lid",
        [](const StandardShape& shape) { return shape.group == ShapeGroup::eyes; },
        [&](const std::vector<Vec3>& posed) {
            const Gap left = of_left(posed), right = of_right(posed);
            return left.size >= right.size ? left : right;
        });
}

void check_teeth(Check& check) {
    const ExposureGauge& gauge = check.face.teeth_gauge();
    if (!gauge.has_parts()) return check.skip("no teeth were found");
    check_depths(check, "the teeth or gums stand through the lips", is_speech,
                 [&](const std::vector<Vec3>& posed) { return Gap(gauge(posed)); });
}

void check_lip_overlap(Check& check) {
    const Anatomy& anatomy = check.anatomy();
    if (anatomy.lips.contacts.empty()) return check.skip("no lips that part were found");
    for (const Take& take : check.face.takes) {
        std::vector<Moment> moments;
        for (const float gap : lip_model(check.face.rig, anatomy, check.face.shapes).gaps(take))
            moments.push_back({moments.size(), {-gap, anatomy.frame.to_world(anatomy.mouth)}});
        report_worst(check, take, driven_shapes(check.face, take), moments,
                     "the lips pass through each other");
    }
}

void check_closures(Check& check) {
    const Anatomy& anatomy = check.anatomy();
    if (anatomy.lips.contacts.empty()) return check.skip("no lips that part were found");
    for (const Take& take : check.face.takes) {
        const Driven driven = driven_shapes(check.face, take);
        const std::vector<float> gaps = lip_model(check.face.rig, anatomy, check.face.shapes).gaps(take);
        std::vector<Moment> misses;
        std::size_t closures = 0;
        for (const std::size_t f : find_lip_closures(take.times, gaps)) {
            if (check.to_mm(gaps[f]) <= check.limit())
                ++closures;
            else
                misses.push_back({f, {gaps[f], anatomy.frame.to_world(anatomy.mouth)}});
        }
        // Sounds such as s and t narrow the mouth without shutting it, so some misses are right.
        if (misses.size() > 2 * std::max<std::size_t>(closures, 1))
            report_worst(check, take, driven, misses,
                         fmt::format("the lips nearly close {} and meet {}; they stop short by",
                                     counted(misses.size(), "time"), counted(closures, "time")));
    }
}

void check_flat(Check& check) {
    constexpr float least_range = 1e-3F;
    for (const Take& take : check.face.takes) {
        std::vector<std::string> flat;
        for (const auto& [shape, curve] : driven_shapes(check.face, take))
            if (const auto [least, most] = std::ranges::minmax(curve->values); most - least < least_range)
                flat.push_back(shape->name());
        if (!flat.empty())
            check
                .report(fmt::format("in \"{}\" {} never change: {}", take.name, counted(flat.size(), "curve"),
                                    joined(flat)))
                .part = take.name;
    }
}

void check_clipped(Check& check) {
    constexpr float ceiling = 0.995F;
    for (const Take& take : check.face.takes) {
        for (const auto& [shape, curve] : driven_shapes(check.face, take)) {
            const auto held =
                std::ranges::count_if(curve->values, [](float value) { return value >= ceiling; });
            const double percent = 100.0 * static_cast<double>(held) / static_cast<double>(take.times.size());
            // Eyes may simply be shut, and a sound is held at its full viseme.
            if (percent <= check.limit() || shape->name().starts_with("eyeBlink") ||
                shape->standard->group == ShapeGroup::visemes)
                continue;
            Finding& finding =
                check.report(*shape, fmt::format("in \"{}\" {} is at 1 or above in {:.0f}% of the frames",
                                                 take.name, shape->name(), percent));
            check.set_value(finding, percent);
            finding.part = take.name;
            finding.seconds = take.times[std::ranges::max_element(curve->values) - curve->values.begin()];
        }
    }
}

} // namespace

std::vector<Rule> take_rules() {
    using enum Severity;
    using enum Rule::Unit;
    constexpr Rule::Stage last = Rule::Stage::side_effects;
    return {
        {"take/lip-closure", warning, last, check_closures,
         "In a performance, the lips nearly close but seldom meet",
         "Runs only with ValidateOptions::takes. Speech needs the lips to touch on p, b and m. The rule "
         "looks at each quick move toward closed lips. It fires if the lips miss more than twice as often as "
         "they meet. A gap under the limit counts as meeting.",
         "Raise the curves that close the lips at those moments.", eye_distances, 0.01},
        {"take/lip-overlap", error, last, check_lip_overlap,
         "In a performance, the lips pass through each other",
         "Runs only with ValidateOptions::takes. The usual cause is a mouthClose that exceeds jawOpen. Lips "
         "that press may overlap a little.",
         "Keep mouthClose at or below jawOpen.", eye_distances, 0.15},
        {"take/eye-intersection", warning, last, check_lids,
         "In a performance, an eyeball shows through its lid",
         "Runs only with ValidateOptions::takes. Blinks, squints and gaze add up in ways that no single "
         "shape shows. The take is cut into at most 400 spans, and the most active frame of each is "
         "measured.",
         "Move the lids forward in the shapes that are on, or lower their curves.", eye_distances, 0.008},
        {"take/mouth-intersection", warning, last, check_teeth,
         "In a performance, teeth or gums come through the lips",
         "Runs only with ValidateOptions::takes. The take is cut into at most 400 spans, and the most active "
         "frame of each is measured.",
         "Move the lips out in the shapes that are on, or lower their curves.", eye_distances, 0.015},
        {"take/flat", info, last, check_flat, "Curves of a performance never change",
         "Runs only with ValidateOptions::takes. Some trackers never fill tongueOut or cheekPuff; many flat "
         "curves mean a failed capture.",
         "Nothing, if the performer did not make these movements.", no_limit, 0, false},
        {"take/clipped", warning, last, check_clipped, "A curve of a performance stays at its ceiling",
         "Runs only with ValidateOptions::takes. Motion above 1 was cut off in capture. The limit is on the "
         "share of frames; blinks and visemes are exempt.",
         "Lower the gain in the capture program, and record again.", percent, 5, false},
    };
}

} // namespace morphkit
