#pragma once

#include "face/face.hpp"

namespace morphkit {

/// The vertices that people look at: the eyeballs, glasses and what the standard shapes move, as far as they
/// show.
std::vector<bool> watched_vertices(const Face& face);

} // namespace morphkit
