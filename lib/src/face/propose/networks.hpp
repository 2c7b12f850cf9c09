#pragma once

#include <string_view>

namespace morphkit {

/// MediaPipe's BlazeFace and Face Mesh, as TensorFlow Lite files. Empty in a build without them.
extern const std::string_view detector_network, landmark_network;

} // namespace morphkit
