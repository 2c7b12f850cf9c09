#include "core/files.hpp"

#include <algorithm>
#include <cerrno>
#include <memory>
#include <random>

#include <fcntl.h>
#include <unistd.h>

#include "core/fail.hpp"
#include "core/pending_file.hpp"
#include "core/text.hpp"

namespace morphkit {
namespace {

[[noreturn]] void fail_to(std::string_view action, const fs::path& path,
                          std::error_code cause = {errno, std::generic_category()}) {
    fail("{}: cannot {} the file: {}", path.string(), action, lower_case(cause.message()));
}

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

/// A file in `folder` that has no name yet, so that not even a kill leaves it behind. Null where the system
/// or the file system has no such thing.
std::FILE* open_nameless([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) != 0) return nullptr;
    const int descriptor =
        open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    return descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
#else
    return nullptr;
#endif
}

} // namespace

Bytes read_file(const fs::path& path, std::uint64_t limit_bytes) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(path, error);
    if (error) fail_to("read", path, error);
    naming_file(path, [&] { check_limit(size, limit_bytes, "bytes", "file-size"); });
    const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.string().c_str(), "rb"));
    if (!file) fail_to("read", path);
    Bytes bytes(size);
    if (size > 0 && std::fread(bytes.data(), 1, size, file.get()) != size) fail_to("read", path);
    return bytes;
}

PendingFile::PendingFile(fs::path path) : path_(std::move(path)) {
    std::error_code error;
    if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
    if (error) fail_to("write", path_, error);
    // Renaming over a device or a pipe would replace it.
    if (fs::exists(path_, error) && !fs::is_regular_file(path_, error))
        fail("{}: cannot write the file: a folder or a device has that name", path_.string());
    temporary_ = path_.parent_path() / fmt::format(".morphkit-{:08x}.partial", std::random_device()());
    file_ = open_nameless(path_.parent_path());
    is_nameless_ = file_ != nullptr;
    if (!is_nameless_) file_ = std::fopen(temporary_.string().c_str(), "wbx");
    if (file_ == nullptr) fail_to("write", path_);
}

PendingFile::~PendingFile() {
    if (file_ != nullptr) std::fclose(file_);
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void PendingFile::append(ByteView bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
        fail_to("write", path_);
}

void PendingFile::commit() {
    if (is_nameless_) {
        const std::string handle = fmt::format("/proc/self/fd/{}", fileno(file_));
        if (std::fflush(file_) != 0 ||
            linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
            fail_to("write", path_);
    }
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail_to("write", path_);
    std::error_code error;
    if (const fs::file_status old = fs::status(path_, error); fs::is_regular_file(old))
        fs::permissions(temporary_, old.permissions() & fs::perms::all, error);
    fs::rename(temporary_, path_, error);
    if (error) fail_to("write", path_, error);
    temporary_.clear();
}

void write_file(const fs::path& path, ByteView bytes) {
    PendingFile file(path);
    file.append(bytes);
    file.commit();
}

std::string extension_of(const fs::path& path) {
    return lower_case(path.extension().string());
}

fs::path resolved(const fs::path& path) {
    // One name at a time, since weakly_canonical follows no link after a folder that does not exist yet.
    fs::path result;
    for (const fs::path& name : fs::absolute(path.empty() ? "." : path)) {
        if (name.empty() || name == ".") continue;
        result = name == ".." ? result.parent_path() : result / name;
        std::error_code error;
        if (!fs::is_symlink(result, error)) continue;
        if (fs::path target = fs::canonical(result, error); !error) result = std::move(target);
    }
    return result;
}

bool is_inside(const fs::path& path, const fs::path& folder) {
    const fs::path relative = resolved(path).lexically_relative(resolved(folder));
    return !relative.empty() && *relative.begin() != "..";
}

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

} // namespace morphkit
