#pragma once

#include "morphkit/compress.hpp"
#include "results.hpp"

namespace morphkit::cli {

/// What `compress` and `convert --compress` share.
struct CompressionSettings {
    CompressOptions options;
    bool brotli = false;

    void declare(Flags& flags);
};

/// Compresses a rig that was read from `input`, writes it to `output`, and says what was gained and lost.
FileResult compress_and_save(Loaded loaded, const fs::path& input, const fs::path& output,
                             const CompressionSettings& settings);

} // namespace morphkit::cli
