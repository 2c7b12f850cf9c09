#pragma once

#include "io/takes/read_take.hpp"

namespace morphkit {

/// The visemes of a recorded voice, to the sound's end. The words of `text` are aligned to it; without any,
/// words are recognised first. Throws `Error`, which says where, for a text that does not match.
LoadedTake hear_voice(const fs::path& path, std::string_view text, const Limits& limits);

} // namespace morphkit
