#include "ops/animate/voice/judge.hpp"

#include <algorithm>
#include <numeric>

#include "base/geometry/statistics.hpp"

namespace morphkit {

std::vector<double> deficits_of(const HeardPath& path, const HeardPath& rival, int frames) {
    std::vector<double> deficits(frames);
    for (const HeardPath* each : {&path, &rival})
        for (const HeardSpan& span : *each)
            for (int f = span.first; f < std::min(span.end, frames); ++f)
                deficits[f] += (each == &rival ? 1 : -1) * span.score / (span.end - span.first);
    return deficits;
}

double mean_over(const std::vector<double>& deficits, FrameSpan span) {
    return std::accumulate(deficits.begin() + span.first, deficits.begin() + span.end, 0.0) /
           (span.end - span.first);
}

std::optional<FrameSpan> worst_stretch(const std::vector<double>& deficits) {
    // The right words fall short by about -5 a frame in a clear voice, and by 17 in eSpeak's. Wrong ones fall
    // short by 45.
    const double allowed =
        std::clamp(median(std::vector<float>(deficits.begin(), deficits.end())) + 12.0, 10.0, 20.0);
    constexpr double most_in_all = 3200, most_a_frame = 6;
    std::optional<FrameSpan> worst;
    double sum = 0, most = std::min(most_in_all, most_a_frame * static_cast<double>(deficits.size()));
    for (int f = 0, first = 0; f < std::ssize(deficits); ++f) {
        if (sum <= 0) first = f;
        sum = std::max(sum, 0.0) + deficits[f] - allowed;
        if (sum > most) worst = {first, f + 1};
        most = std::max(most, sum);
    }
    return worst;
}

bool is_music_or_noise(const Recording& recording, FrameSpan span) {
    // Voices measure from 0.04, if deep and noisy, to 0.6 briefly, and up to 0.4 lastingly. Noise measures
    // zero.
    constexpr double least_brief = 0.015, most_brief = 0.72, most_lasting = 0.45;
    const auto [brief, lasting] = steadiness_of(recording, span.first, span.end);
    return brief < least_brief || brief > most_brief || lasting > most_lasting;
}

} // namespace morphkit
