// What the systems share. The rest is in the folder of each.
#include "base/platform/system_files.hpp"

#ifdef __linux__
#include <string>

#include <fcntl.h>
#include <unistd.h>
#endif

namespace morphkit {

#ifdef __linux__
std::FILE* open_nameless(const std::filesystem::path& folder) {
    if (access("/proc/self/fd", X_OK) != 0) return nullptr;
    const int descriptor =
        open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    return descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
}

bool give_name(std::FILE* nameless, const std::filesystem::path& path) {
    const std::string handle = "/proc/self/fd/" + std::to_string(fileno(nameless));
    return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}
#else
std::FILE* open_nameless(const std::filesystem::path& /*folder*/) {
    return nullptr;
}

bool give_name(std::FILE* /*nameless*/, const std::filesystem::path& /*path*/) {
    return false;
}
#endif

bool write_bytes(std::FILE* stream, std::string_view bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

} // namespace morphkit
