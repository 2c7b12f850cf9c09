#pragma once

#include <optional>
#include <vector>

#include "io/images/png.hpp"
#include "morphkit/math.hpp"

// MediaPipe's face detector (Bazarevsky and others 2019, "BlazeFace") and landmark model (Kartynnik and
// others 2019, "Real-time facial surface geometry from monocular video on mobile GPUs"). Places are in widths
// of the picture from its middle: +X right, +Y up and +Z toward the viewer.
namespace morphkit {

inline constexpr std::uint32_t detector_side_px = 128, landmarker_side_px = 192;

/// Whether this build holds the networks. The functions below need them.
bool has_face_model();

struct Detection {
    Vec3 centre;
    float size = 0;
    Vec3 leftward; ///< From the character's right eye to its left.
    float logit = 0;
};

/// The likeliest face, if there is one.
std::optional<Detection> detect_face(const Bitmap& picture);

struct FaceLandmarks {
    std::vector<Vec3> points; ///< 468, in MediaPipe's order.
    float logit = 0;          ///< Above zero, it is likelier a face than not.
};

/// For an upright face that fills two thirds of the picture.
FaceLandmarks find_landmarks(const Bitmap& picture);

} // namespace morphkit
