#pragma once

#include "morphkit/compress.hpp"

namespace morphkit {

struct Lightened {
    std::vector<Note> notes;
    std::optional<Simplification> simplification;
    std::vector<std::string> missed_budgets;
};

/// Restructures, simplifies and merges as the options ask, and as much more as their budgets need. The
/// options then say what was done, and how far the textures must shrink.
Lightened lighten(Asset& asset, CompressOptions& options);

} // namespace morphkit
