#pragma once

#include "morphkit/retarget_files.hpp"
#include "pipeline/validation.hpp"

namespace morphkit::cli {

/// Shared by the ways that `retarget` runs: on rigs, on folders of PLY files, and on a point cache.
struct RetargetSettings {
    std::vector<fs::path> donors; ///< Empty for the built-in one.
    fs::path head;
    fs::path landmarks, written_landmarks;
    std::vector<std::pair<std::string, float>> identity;
    bool attaches = false;
    fs::path cache;
    std::string layer;
    CacheScale scale;
    RetargetOptions options;
    MorphNormals normals = MorphNormals::keep;
    RetargetCorrections disabled{false, false, false, false, false, false};
    ValidationSettings validation;
    CommonSettings common;

    void declare(Flags& flags);

    fs::path donor() const { return donors.empty() ? fs::path() : donors.front(); }

    bool is_streamed() const {
        return !common.output.empty() && (!common.output.has_extension() || fs::is_directory(common.output));
    }

    /// Throws `Error` for flags that do not go together.
    void check() const;

    /// `options` with the corrections, the landmarks and the hints. Throws `Error` for a bad landmark file.
    RetargetOptions full_options(const Invocation& invocation, const fs::path& output) const;
};

} // namespace morphkit::cli
