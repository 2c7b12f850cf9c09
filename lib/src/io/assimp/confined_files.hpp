#pragma once

#include <deque>

#include <assimp/IOSystem.hpp>

#include "base/core/files.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// All of the file system that Assimp sees: the input from memory, and what lies beside it or under the root.
class ConfinedFiles : public Assimp::IOSystem {
public:
    ConfinedFiles(fs::path input, ByteView bytes, const ReadOptions& options, Loaded& loaded);

    bool Exists(const char* name) const override;
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* mode) override;
    void Close(Assimp::IOStream* stream) override;

private:
    bool is_allowed(const fs::path& file) const;

    fs::path input_;
    ByteView bytes_;
    const ReadOptions& options_;
    Loaded& loaded_;
    std::deque<Bytes> opened_;
};

} // namespace morphkit
