#pragma once

#include "base/platform/process.hpp"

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

/// Runs a program to its end, and appends all that it prints to `output`.
ProcessEnding run_program(const ProcessCall& call, std::string& output);

} // namespace morphkit
