#pragma once

#include <optional>
#include <vector>

#include "face/portrait.hpp"

namespace morphkit {

/// For each wanted shape, a vertex that is seen from the front, moves far, and lies apart from the others.
std::vector<std::optional<std::uint32_t>> place_handles(const Portrait& portrait,
                                                        const std::vector<bool>& is_wanted);

} // namespace morphkit
