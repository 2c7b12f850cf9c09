#pragma once

#include <string_view>
#include <vector>

namespace morphkit {

/// Runs a TensorFlow Lite file on one image, given row by row with its channels together. It knows only the
/// operators of networks.hpp, and trusts the file.
std::vector<std::vector<float>> run_tflite(std::string_view file, std::vector<float> input);

} // namespace morphkit
