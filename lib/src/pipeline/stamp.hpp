#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "morphkit/io.hpp"
#include "pipeline/discovery.hpp"

namespace morphkit {

/// The record of how one output was made, by which a later run knows that it need not be made again.
/// Each output has its own, under the output folder's ".morphkit", so shards can share that folder.
class Stamp {
public:
    /// `recipe` is the command and every setting that can change the result. This reads the input, so make
    /// the stamp before the work: an input that changes meanwhile then counts as changed.
    Stamp(const BatchItem& item, const fs::path& output_folder, const std::string& recipe,
          const ReadOptions& options);

    /// The report given to `save`, if the version, the recipe, the sources and the output are all as then.
    std::optional<std::string> saved_report() const;

    /// If the reader missed a file, such as a texture, any new file where it looked undoes the stamp.
    void save(std::span<const fs::path> sources, bool missed_files, const std::string& report) const;

private:
    std::string neighbours() const;

    BatchItem item_;
    fs::path path_;
    std::string recipe_;
    std::string input_;
    std::vector<fs::path> texture_folders_;
};

} // namespace morphkit
