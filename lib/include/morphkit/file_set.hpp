#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace morphkit {

/// Files that appear together or not at all. Each is written in full under no name or a hidden one, and takes
/// its real name only in `commit`. Threads may add files at the same time.
class FileSet {
public:
    using Append = std::function<void(std::span<const std::uint8_t>)>;

    /// `before_adding` may throw to refuse a path.
    explicit FileSet(std::function<void(const std::filesystem::path&)> before_adding = {});
    ~FileSet();
    FileSet(const FileSet&) = delete;
    FileSet& operator=(const FileSet&) = delete;

    /// Makes missing folders. Throws `Error`.
    void add(const std::filesystem::path& path, std::span<const std::uint8_t> content);

    /// The same for content that `fill` appends piece by piece.
    void add(const std::filesystem::path& path, const std::function<void(const Append&)>& fill);

    bool empty() const { return files_.empty(); }

    /// Returns the paths, sorted. If one file cannot take its name, those before it are put back as they
    /// were.
    std::vector<std::filesystem::path> commit();

private:
    class Pending;

    std::function<void(const std::filesystem::path&)> before_adding_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Pending>> files_;
};

} // namespace morphkit
