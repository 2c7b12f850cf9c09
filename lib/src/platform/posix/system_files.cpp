#include "platform/system_files.hpp"

#include <csignal>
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

std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::path real = std::filesystem::canonical(path, error);
    return error ? std::nullopt : std::optional(std::move(real));
}

void prepare_streams() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool write_text(std::FILE* stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

} // namespace morphkit
