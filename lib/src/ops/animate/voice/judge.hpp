#pragma once

#include <optional>

#include "io/sound/decoder.hpp"
#include "ops/animate/voice/recording.hpp"

// Whether a sound is speech, and whether words fit it. The test of words is a likelihood ratio against phones
// in any order, as in Witt and Young (2000, "Phone-level pronunciation scoring and assessment for interactive
// language learning").
namespace morphkit {

using HeardPath = std::vector<HeardSpan>;

struct FrameSpan {
    int first = 0, end = 0;
};

/// For each frame, by how much `rival` explains it better than `path` does.
std::vector<double> deficits_of(const HeardPath& path, const HeardPath& rival, int frames);

double mean_over(const std::vector<double>& deficits, FrameSpan span);

/// The stretch in which the deficits are far greater than is usual for this voice.
std::optional<FrameSpan> worst_stretch(const std::vector<double>& deficits);

/// Whether the harmonics are those of notes, or there are none. Song and whispers pass for such sounds too.
bool is_music_or_noise(const Recording& recording, FrameSpan span);

} // namespace morphkit
