#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace morphkit {

/// An empty folder of the system's temporary files, removed with all in it at the end of its life.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Runs a program from the PATH in `folder`, with no shell, and sends all that it prints to `log`. Returns
/// whether it succeeded, or nothing if it could not be started.
std::optional<bool> run_program(std::vector<std::string> arguments, const std::filesystem::path& folder,
                                const std::filesystem::path& log);

} // namespace morphkit
