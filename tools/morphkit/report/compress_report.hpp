#pragma once

#include <set>

#include <nlohmann/json_fwd.hpp>

#include "base/core/files.hpp"
#include "io/engines.hpp"
#include "morphkit/compress.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// What a compressed rig is compared with.
struct Uncompressed {
    std::uint64_t file_bytes = 0;
    std::vector<MorphLayout> layouts;
    std::optional<std::uint64_t> brotli_bytes;
    std::set<std::string> shapes;
    bool has_images = false;
    std::uint64_t draw_calls = 0;
};

/// `loaded` was read from `path`.
Uncompressed measure_uncompressed(const Loaded& loaded, const fs::path& path, bool with_brotli);

/// Returns lines that say what was gained and lost, and adds the same to `json`.
std::string report_compression(const Uncompressed& before, const Compressed& compressed,
                               const CompressOptions& options, nlohmann::json& json);

/// One line for a further level of detail. The JSON is in full.
std::string report_level(const std::string& name, const Uncompressed& before, const Compressed& level,
                         const CompressOptions& options, nlohmann::json& json);

} // namespace morphkit
