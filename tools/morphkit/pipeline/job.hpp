#pragma once

#include "morphkit/file_set.hpp"
#include "morphkit/preview.hpp"
#include "pipeline/results.hpp"

namespace morphkit {
struct Portrait;
} // namespace morphkit

namespace morphkit::cli {

class PathLedger;

/// The work on one task, in a worker. All reading and writing goes through it, so that no input
/// is replaced and the outputs appear together, once the work is done.
class Job {
public:
    Job(const Invocation& call, const Task& work, const CommonSettings& common, PathLedger& ledger,
        std::function<void(const std::string&)> say_stage);

    const Invocation& invocation;
    const Task& task;
    const CommonSettings& settings;
    std::vector<PageSound> page_sounds; ///< For the page to play.

    /// A word for the progress line, such as "compressing".
    void stage(const std::string& doing) const { say_stage_(doing); }

    /// The task's rig.
    Loaded load();
    /// The same for a command that neither draws nor writes it, so that its textures need not be decoded.
    Loaded load_geometry();
    Loaded load(const fs::path& path, const ReadOptions& options);
    PointCache open_cache(const fs::path& path);
    /// For files that were read some other way.
    void add_sources(std::span<const fs::path> paths);

    /// The hints, less the parts that this rig lacks, for a command that can do without them.
    FaceHints hints_for(const Asset& asset);

    /// About the task's rig, or about another file.
    void note(std::span<const Note> notes) { note(task.input, notes); }
    void note(const fs::path& path, std::span<const Note> notes);

    FileSet& files() { return files_; }
    /// The id of the engine that the output is for, or empty.
    std::string engine() const;
    /// Each makes the task's output, and returns its size in bytes.
    std::uint64_t write(const Asset& asset);
    /// `suffix` goes before the extension, for a further rig beside the output.
    std::uint64_t write_glb(Bytes glb, const Asset& decoded, const std::string& suffix = {});

    /// Adds a page of the rig at `path`, unless `page` is empty. Without this, the task's page shows the rig
    /// that was written.
    void show(const fs::path& page, const Loaded& loaded, const fs::path& path,
              std::span<const Finding> findings, PageOptions options = {}, const Audit* audited = nullptr,
              const Portrait* portrait = nullptr);

    /// Runs `work`, and commits the files unless it fails.
    FileResult run(const std::function<FileResult()>& work);

private:
    std::uint64_t add_encoded(const Encoded& encoded);
    std::vector<Note> losses() const;
    void show_output(FileResult& result);
    Error named(const Error& error) const;

    PathLedger& ledger_;
    std::function<void(const std::string&)> say_stage_;
    FileSet files_;
    FileResult record_;
    std::optional<Asset> source_; ///< The rig as it was read, if the output is to replace it.
    bool has_written_rig_ = false;
};

} // namespace morphkit::cli
