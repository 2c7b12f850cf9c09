#pragma once

#include "animate/animate.hpp"
#include "results.hpp"

namespace morphkit::cli {

/// What `animate` and `solve` share: where takes go, and how finely.
struct AnimationSettings {
    fs::path output;
    AnimateOptions options;
    bool in_place = false;

    void declare(Flags& flags);

    /// Throws `Error` for an output that cannot hold a take or would replace one of `sources`.
    void check_output(std::span<const fs::path> sources) const;
};

/// Writes the takes as clips of the rig, or the one take as CSV, and says what drives what.
FileResult save_takes(Asset asset, std::vector<Take> takes, const fs::path& rig,
                      const AnimationSettings& settings, const CommonSettings& common);

/// Declares `--fps`, which must be above zero.
void declare_fps(Flags& flags, std::optional<double>& fps, const std::string& help);
void declare_cache_unit(Flags& flags, std::optional<double>& metres_per_unit);

} // namespace morphkit::cli
