#pragma once

#include "base/core/json.hpp"
#include "pipeline/command.hpp"

namespace morphkit::cli {

/// A morphkit.toml, in the newest version's terms.
struct SettingsFile {
    fs::path path;
    Json keys = Json::object();
    bool is_trusted =
        false; ///< It is the run's own. One that came with an input may name no path outside its folder.
};

/// The files that apply to one input.
struct SettingsFiles {
    std::optional<SettingsFile> ruling;
    /// One nearer to the input than the run's own. It may describe the input and tighten rules, and no more.
    std::optional<SettingsFile> nearer;
};

/// Throws `Error` for a file with bad syntax or an unknown key.
SettingsFiles settings_files_for(const Invocation& invocation, const fs::path& input);

} // namespace morphkit::cli
