#pragma once

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// A kind of file that a rig can be written as. A new one is its encoder and a row in write.cpp.
struct OutputFormat {
    std::string_view extension;
    std::string_view side_extension; ///< Of a second file with the same stem. Empty if there is none.
    Encoded (*encode)(const Asset&, const fs::path&, const WriteOptions&);
    /// Holds a GLB that `compress` made of the asset. Null for a format that cannot.
    Encoded (*package_glb)(Bytes glb, const Asset&, const fs::path&);
};

std::span<const OutputFormat> output_formats();

/// By the extension. Null if there is none.
const OutputFormat* find_output_format(const fs::path& path);

/// The same, but it throws `Error` if there is none.
const OutputFormat& output_format_of(const fs::path& path);

/// The engine that a rig at `path` is written for: that of the options, or else UniVRM for a .vrm, or none.
std::string engine_for(const fs::path& path, const WriteOptions& options);

/// Every file that writing a rig to `path` can make. Throws as `output_format_of` does.
std::vector<fs::path> output_files(const fs::path& path);

/// Adds a loss, unless another object of the rig has had the same.
void note_loss(std::vector<Note>& notes, std::string code, std::string message);

} // namespace morphkit
