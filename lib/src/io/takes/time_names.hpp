#pragma once

#include <cctype>
#include <string>

#include "base/core/text.hpp"

namespace morphkit {

/// A heading or key in lower case, without spaces or punctuation.
inline std::string plain_key(std::string_view name) {
    std::string key = lower_case(name);
    std::erase_if(key, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
    return key;
}

/// What a column or key of times counts in. Zero if it does not hold times.
inline double seconds_per_unit(std::string_view name) {
    const std::string key = plain_key(name);
    for (const std::string_view stem : {"timestamp", "timecode", "time", "start", "t", ""}) {
        if (!key.starts_with(stem)) continue;
        const std::string_view unit = std::string_view(key).substr(stem.size());
        if (unit == "ms" || unit == "millis" || unit == "milliseconds") return 1e-3;
        if (unit == "sec" || unit == "seconds" || (!stem.empty() && (unit.empty() || unit == "s"))) return 1;
    }
    return 0;
}

inline bool names_viseme(std::string_view name) {
    return plain_key(name) == "viseme" || plain_key(name) == "visemes";
}

} // namespace morphkit
