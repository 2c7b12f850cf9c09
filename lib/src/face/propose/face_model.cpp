#include "face/propose/face_model.hpp"

#include <algorithm>

#include "face/propose/networks.hpp"
#include "face/propose/tflite.hpp"

namespace morphkit {
namespace {

/// Red, green and blue, from `black` to 1.
std::vector<float> levels_of(const Bitmap& picture, float black) {
    std::vector<float> levels;
    for (std::size_t i = 0; i < picture.rgba.size(); ++i)
        if (i % 4 != 3) levels.push_back(black + (1 - black) * static_cast<float>(picture.rgba[i]) / 255);
    return levels;
}

/// The detector's anchors are two for each cell of a 16 by 16 grid, then six for each of an 8 by 8 one.
Vec3 anchor_centre(std::size_t anchor) {
    constexpr std::size_t fine_anchors = 2 * 16 * 16;
    const bool is_fine = anchor < fine_anchors;
    const std::size_t side = is_fine ? 16 : 8, cell = is_fine ? anchor / 2 : (anchor - fine_anchors) / 6;
    const auto middle = [&](std::size_t index) {
        return (static_cast<float>(index) + 0.5F) / static_cast<float>(side) - 0.5F;
    };
    return {middle(cell % side), -middle(cell / side), 0};
}

} // namespace

bool has_face_model() {
    return !landmark_network.empty();
}

std::optional<Detection> detect_face(const Bitmap& picture) {
    constexpr std::size_t values_per_anchor = 16;
    const auto outputs = run_tflite(detector_network, levels_of(picture, -1));
    const auto best = std::ranges::max_element(outputs[1]);
    if (!(*best > 0)) return std::nullopt;
    const std::size_t anchor = best - outputs[1].begin();
    // The box's middle and its size, then the right eye and the left.
    const auto pair = [&](std::size_t index) {
        const float* values = &outputs[0][values_per_anchor * anchor + 2 * index];
        return Vec3{values[0], -values[1], 0} / detector_side_px;
    };
    return Detection{anchor_centre(anchor) + pair(0), pair(1).x, normalized(pair(3) - pair(2)), *best};
}

FaceLandmarks find_landmarks(const Bitmap& picture) {
    const auto outputs = run_tflite(landmark_network, levels_of(picture, 0));
    FaceLandmarks found{.logit = outputs[1][0]};
    for (std::size_t i = 0; i < outputs[0].size(); i += 3)
        found.points.push_back(Vec3{outputs[0][i], -outputs[0][i + 1], -outputs[0][i + 2]} /
                                   landmarker_side_px +
                               Vec3{-0.5F, 0.5F, 0});
    return found;
}

} // namespace morphkit
