#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace morphkit {

/// A sound as the decoder should hear it: at one level, and with long pauses cut out, since they would skew
/// the cepstral mean. Frames are the decoder's, and count only what is kept.
struct Recording {
    std::vector<std::int16_t> samples;
    std::vector<int> source_frames; ///< Where each frame lies in the file.
    std::vector<float> levels_db;   ///< Of each frame, against the sound's loud ones.

    int frames() const { return static_cast<int>(source_frames.size()); }
    std::span<const std::int16_t> between(int first, int end) const;
    double seconds_at(int frame) const;
};

/// It has no frames if the sound is silent or never changes its level, as a hum or a hiss does.
Recording prepare_recording(std::vector<float> sound);

/// How far the fine structure of the spectrum stays as it was, as a correlation.
struct Steadiness {
    double brief = 0;   ///< Over 30 ms. A voice's harmonics last that long, and noise has none.
    double lasting = 0; ///< Over 130 ms. A note's harmonics last that long, and a speaker's pitch moves on.
};

Steadiness steadiness_of(const Recording& recording, int first, int end);

} // namespace morphkit
