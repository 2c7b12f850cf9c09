#pragma once

#include "pipeline/discovery.hpp"
#include "results.hpp"

namespace morphkit::cli {

/// The flags of a command that writes one rig for each that it reads.
struct BatchSettings {
    std::vector<fs::path> inputs;
    fs::path output;
    bool in_place = false;
    bool force = false;
    double timeout_seconds = 1800;
    std::uint64_t max_memory_bytes = 0;
    Shard shard;
    fs::path depfile;

    /// Call this after the command's own flags, since it starts a group.
    void declare(Flags& flags);
};

/// Does one item of a batch, given the rig that was read for it, and writes its output.
using BatchJob = std::function<FileResult(const BatchItem& item, Loaded loaded)>;

/// Finds the inputs, runs `job` on each that is not up to date, and prints the results. Each runs in a
/// process of its own, so `job` can hand back nothing but its result. Returns the worst exit code.
/// `settings_for` gives the reading settings for one input, whose nearest morphkit.toml may be its own.
int run_batch(const Invocation& invocation, const BatchSettings& batch, const CommonSettings& common,
              const std::function<CommonSettings(const fs::path&)>& settings_for, const BatchJob& job);

/// The same for a `Settings` with the members `batch` and `common`. `job` gets those of its input.
template <typename Settings>
int run_batch(const Invocation& invocation, FileResult (*job)(const BatchItem&, Loaded, const Settings&)) {
    const auto settings = settings_of<Settings>(invocation);
    const auto near = [&](const fs::path& input) { return settings_near<Settings>(invocation, input); };
    return run_batch(
        invocation, settings.batch, settings.common,
        [&](const fs::path& input) { return near(input).common; },
        [&](const BatchItem& item, Loaded loaded) { return job(item, std::move(loaded), near(item.input)); });
}

} // namespace morphkit::cli
