#include "platform/system_files.hpp"

#include <string>

#include <fcntl.h>
#include <unistd.h>

namespace morphkit {

std::FILE* open_nameless([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) != 0) return nullptr;
    const int descriptor =
        open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    return descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
#else
    return nullptr;
#endif
}

bool give_name(std::FILE* nameless, const std::filesystem::path& path) {
    const std::string handle = "/proc/self/fd/" + std::to_string(fileno(nameless));
    return linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

} // namespace morphkit
