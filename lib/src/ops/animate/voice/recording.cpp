#include "ops/animate/voice/recording.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include <unsupported/Eigen/FFT>

#include "io/sound/decoder.hpp"
#include "io/sound/sound_file.hpp"

namespace morphkit {
namespace {

constexpr std::size_t frame_samples = voice_rate_hz / decoder_frames_a_second;

float level_at_share(std::vector<float> levels, double share) {
    const auto at = levels.begin() + static_cast<std::ptrdiff_t>(share * double(levels.size() - 1));
    std::nth_element(levels.begin(), at, levels.end());
    return *at;
}

/// Wind and handling can be far louder than the voice. Two passes of a Butterworth high-pass biquad at 80 Hz.
void remove_rumble(std::vector<float>& sound) {
    const double k = std::tan(std::numbers::pi * 80 / voice_rate_hz),
                 gain = 1 / (1 + std::numbers::sqrt2 * k + k * k), a1 = 2 * (k * k - 1) * gain,
                 a2 = (1 - std::numbers::sqrt2 * k + k * k) * gain;
    for (int pass = 0; pass < 2; ++pass) {
        double near = 0, far = 0;
        for (float& sample : sound) {
            // The tiny term keeps silence from decaying into slow denormal numbers.
            const double in = gain * sample, out = in + near + 1e-15;
            near = far - 2 * in - a1 * out;
            far = in - a2 * out;
            sample = static_cast<float>(out);
        }
    }
}

/// Each over three frames.
std::vector<float> frame_levels_db(std::span<const float> sound) {
    std::vector<double> powers(sound.size() / frame_samples + 2);
    for (std::size_t i = 0; i < (powers.size() - 2) * frame_samples; ++i)
        powers[i / frame_samples + 1] += double{sound[i]} * sound[i] / (3 * frame_samples);
    std::vector<float> levels;
    for (std::size_t f = 2; f < powers.size(); ++f)
        levels.push_back(float(10 * std::log10(powers[f - 2] + powers[f - 1] + powers[f] + 1e-12)));
    return levels;
}

constexpr std::size_t spectrum_samples = 512;

/// The log spectrum from 200 to 3000 Hz, less its envelope, as a unit vector.
std::vector<float> fine_structure(std::span<const std::int16_t> samples, Eigen::FFT<float>& fft) {
    constexpr std::size_t first_bin = 6, bins = 90, reach = 4;
    std::vector<float> windowed(spectrum_samples), logs(first_bin + bins + reach), fine(bins);
    for (std::size_t i = 0; i < windowed.size(); ++i)
        windowed[i] =
            float(samples[i]) * (1 - std::cos(2 * std::numbers::pi_v<float> * float(i) / spectrum_samples));
    std::vector<std::complex<float>> spectrum;
    fft.fwd(spectrum, windowed);
    // Bins far below the strongest hold only the noise floor.
    float strongest = 1;
    for (std::size_t b = 0; b < logs.size(); ++b) strongest = std::max(strongest, std::norm(spectrum[b]));
    for (std::size_t b = 0; b < logs.size(); ++b)
        logs[b] = std::log(std::norm(spectrum[b]) + 1e-3F * strongest);
    for (std::size_t b = 0; b < bins; ++b) {
        const float* middle = &logs[first_bin + b];
        fine[b] = *middle - std::accumulate(middle - reach, middle + reach + 1, 0.0F) / (2 * reach + 1);
    }
    const float size = std::sqrt(std::inner_product(fine.begin(), fine.end(), fine.begin(), 1e-6F));
    for (float& value : fine) value /= size;
    return fine;
}

} // namespace

std::span<const std::int16_t> Recording::between(int first, int end) const {
    return std::span(samples).subspan(first * frame_samples, (end - first) * frame_samples);
}

double Recording::seconds_at(int frame) const {
    return static_cast<double>(source_frames[std::clamp(frame, 0, frames() - 1)]) / decoder_frames_a_second;
}

Recording prepare_recording(std::vector<float> sound) {
    constexpr float silent_db = -75, least_range_db = 8, above_floor_db = 5, faintest_db = -45;
    constexpr int margin = 30, fewest_frames = 10;
    remove_rumble(sound);
    const std::vector<float> levels = frame_levels_db(sound);
    if (levels.size() < fewest_frames) return {};
    const float floor = level_at_share(levels, 0.03);
    std::vector<float> audible;
    std::ranges::copy_if(levels, std::back_inserter(audible),
                         [&](float level) { return level > std::max(floor + least_range_db, silent_db); });
    if (audible.size() < fewest_frames) return {};
    const float loud = level_at_share(audible, 0.9),
                threshold = std::max(floor + above_floor_db, loud + faintest_db);

    constexpr float loud_amplitude = 4000, digital_silence_db = -70;
    const float gain = loud_amplitude / std::pow(10.0F, loud / 20);
    // The model has never heard digital silence, so it gets a faint hiss: the same on every run.
    std::minstd_rand random; // NOLINT(bugprone-random-generator-seed)
    const float hiss = floor < loud + digital_silence_db ? 32 : 1;
    Recording recording;
    for (int f = 0; f < std::ssize(levels); ++f) {
        if (*std::max_element(levels.begin() + std::max(f - margin, 0),
                              levels.begin() + std::min<std::ptrdiff_t>(f + margin, std::ssize(levels))) <
            threshold)
            continue;
        recording.source_frames.push_back(f);
        recording.levels_db.push_back(levels[f] - loud);
        for (const float sample : std::span(sound).subspan(f * frame_samples, frame_samples))
            recording.samples.push_back(static_cast<std::int16_t>(std::clamp(
                gain * sample + hiss * (static_cast<float>(random() % 65) / 32 - 1), -32767.0F, 32767.0F)));
    }
    return recording;
}

Steadiness steadiness_of(const Recording& recording, int first, int end) {
    constexpr int step = 3;
    constexpr std::size_t lasting_steps = 4;
    constexpr float quiet_db = -20;
    Eigen::FFT<float> fft;
    std::vector<std::vector<float>> spectra;
    for (int f = first; f + step + 1 <= end; f += step)
        spectra.push_back(recording.levels_db[f + 1] > quiet_db
                              ? fine_structure(recording.between(f, f + step + 1), fft)
                              : std::vector<float>());
    const auto correlation = [&](std::size_t lag) {
        double sum = 0, count = 0;
        for (std::size_t i = lag; i < spectra.size(); ++i) {
            if (spectra[i].empty() || spectra[i - lag].empty()) continue;
            sum += std::inner_product(spectra[i].begin(), spectra[i].end(), spectra[i - lag].begin(), 0.0);
            ++count;
        }
        return sum / std::max(count, 1.0);
    };
    return {correlation(1), correlation(lasting_steps)};
}

} // namespace morphkit
