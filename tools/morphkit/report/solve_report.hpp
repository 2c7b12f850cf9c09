#pragma once

#include <nlohmann/json_fwd.hpp>

#include "morphkit/solve.hpp"

namespace morphkit {

/// Returns lines on the residual and the jaw, and adds the same to `json`, with each frame's motion if
/// `lists_frames`.
std::string report_solve(const Solved& solved, bool lists_frames, nlohmann::json& json);

} // namespace morphkit
