#pragma once

#include "pipeline/results.hpp"

namespace morphkit::cli {

/// The record of how one output was made, by which a later run knows that it need not be made again.
/// Each output has its own, under the output folder's ".morphkit", so shards can share that folder.
class Stamp {
public:
    /// This reads the input, so make the stamp before the work: an input that changes meanwhile then counts
    /// as changed.
    Stamp(const Task& task, const AppliedSettings& settings);

    /// The result given to `save`, if the version, the recipe, and all that was read, looked for and written
    /// are as then.
    std::optional<FileResult> saved_result() const;

    void save(const FileResult& result) const;

private:
    const Task& task_;
    std::string recipe_;
    std::string input_;
    /// Stamps are shared with the outputs, so a token stands in them for each path of the run and each folder
    /// above.
    std::vector<std::pair<std::string, std::string>> tokens_;
};

/// Whether the task's output is still as an earlier run made it from the same input.
bool is_untouched_output(const Task& task);

} // namespace morphkit::cli
