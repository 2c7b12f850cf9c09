#pragma once

#include "core/files.hpp"

namespace morphkit {

/// A file that is written under a temporary name and takes its real one only in `commit`.
class PendingFile {
public:
    explicit PendingFile(fs::path path);
    ~PendingFile();
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;

    void append(ByteView bytes);
    void commit();

private:
    fs::path path_;
    fs::path temporary_;
    std::FILE* file_ = nullptr;
    bool is_nameless_ = false;
};

} // namespace morphkit
