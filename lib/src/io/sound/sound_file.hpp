#pragma once

#include "base/core/files.hpp"

namespace morphkit {

/// What the acoustic model was trained on.
inline constexpr int voice_rate_hz = 16'000;

/// By its extension. It may be in a format that `read_sound` refuses.
inline bool is_sound_file(const fs::path& path) {
    const std::string extension = extension_of(path);
    for (const std::string_view known :
         {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".m4a", ".aac", ".wma"})
        if (extension == known) return true;
    return false;
}

/// One channel at `voice_rate_hz`. Throws `Error` for a file that is cut short, damaged or too long.
std::vector<float> read_sound(const fs::path& path, double longest_s);

} // namespace morphkit
