#include "base/core/files.hpp"

#include <algorithm>
#include <cerrno>
#include <memory>

#include "base/core/fail.hpp"
#include "base/core/text.hpp"
#include "base/platform/system_files.hpp"
#include "morphkit/file_set.hpp"

namespace morphkit {
namespace {

[[noreturn]] void fail_to_read(const fs::path& path,
                               std::error_code cause = {errno, std::generic_category()}) {
    fail(ErrorCode::read_failed, "{}: cannot read the file: {}", path.string(), lower_case(cause.message()));
}

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

} // namespace

Bytes read_file(const fs::path& path, std::uint64_t limit_bytes) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(path, error);
    if (error) fail_to_read(path, error);
    naming_file(path, [&] { check_limit(size, limit_bytes, "bytes", "file_bytes"); });
    const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.string().c_str(), "rb"));
    if (!file) fail_to_read(path);
    Bytes bytes(size);
    if (size > 0 && std::fread(bytes.data(), 1, size, file.get()) != size) fail_to_read(path);
    return bytes;
}

void write_file(const fs::path& path, ByteView bytes) {
    FileSet files;
    files.add(path, bytes);
    files.commit();
}

std::string extension_of(const fs::path& path) {
    return lower_case(path.extension().string());
}

fs::path resolved(const fs::path& path) {
    const fs::path whole = fs::absolute(path.empty() ? "." : path);
    // Most paths exist, or their folder does.
    if (whole.has_filename() && std::find(whole.begin(), whole.end(), "..") == whole.end()) {
        if (std::optional<fs::path> real = real_path(whole)) return std::move(*real);
        if (const std::optional<fs::path> folder = real_path(whole.parent_path()))
            return *folder / whole.filename();
    }
    // One name at a time, since weakly_canonical follows no link after a folder that does not exist yet.
    fs::path result;
    for (const fs::path& name : whole) {
        if (name.empty() || name == ".") continue;
        result = name == ".." ? result.parent_path() : result / name;
        result = real_path(result).value_or(result);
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
