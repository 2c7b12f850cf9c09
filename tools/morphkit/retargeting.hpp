#pragma once

#include "morphkit/retarget.hpp"
#include "validation.hpp"

namespace morphkit::cli {

/// Shared by the ways that `retarget` runs: on rigs, on folders of PLY files, and on a point cache.
struct RetargetSettings {
    fs::path donor, head, output;
    fs::path landmarks, written_landmarks, page;
    std::vector<std::pair<std::string, float>> identity;
    bool attaches = false;
    bool is_strict = false;
    fs::path cache;
    std::string layer;
    std::optional<double> fps, metres_per_unit;
    RetargetOptions options;
    RetargetCorrections disabled{false, false, false, false, false, false};
    ValidationSettings validation;
    CommonSettings common;

    void declare(Flags& flags);

    /// `options` with the corrections and the landmarks. Throws `Error` for a bad landmark file.
    RetargetOptions full_options() const;
};

void declare_method(Flags& flags, RetargetMethod& method, const std::string& help);
std::string name_of(RetargetMethod method);

/// The donor, with the sources of both, and the head.
std::pair<Loaded, Loaded> load_pair(const RetargetSettings& settings, std::vector<fs::path> outputs);

/// Prints the notes and saves the landmarks. `what` was written, unless it is empty; the exit code is then 1.
FileResult retarget_result(const RetargetSettings& settings, const Retargeted& made, const std::string& what);

FileResult retarget_cache(const RetargetSettings& settings);

} // namespace morphkit::cli
