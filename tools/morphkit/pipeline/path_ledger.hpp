#pragma once

#include <set>

#include "base/core/json.hpp"
#include "pipeline/plan.hpp"

namespace morphkit::cli {

/// Every path that a run reads or writes, resolved. Each member throws `Error` where an output would replace
/// an input or another output.
class PathLedger {
public:
    /// `settings` has those of each task, then those of the run as a whole.
    PathLedger(const RunPlan& plan, std::span<const AppliedSettings> settings);

    /// For passing it to a worker.
    Json to_json() const;
    explicit PathLedger(const Json& json);

    /// For a file that turned out to be needed, such as a texture. `is_of_rig` if the task's own rig refers
    /// to it.
    void add_source(const Task& task, const fs::path& path, bool is_of_rig);

    /// For each file as it is written, since the files in a folder of frames cannot be planned.
    void check_output(const Task& task, const fs::path& path) const;

private:
    struct Output {
        fs::path path;
        std::optional<fs::path> rig; ///< Its task's input. Nothing for one that a flag names.
        std::string writer;          ///< The rig or the flag.
    };

    void add_output(Output output);
    void add_buffers_of(const Task& task, const fs::path& gltf);

    std::map<fs::path, Output> outputs_;
    std::set<fs::path> inputs_; ///< Less those that are to be replaced.
};

} // namespace morphkit::cli
