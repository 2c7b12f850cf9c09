#include "base/platform/system_files.hpp"

#include <csignal>

#include <unistd.h>

namespace morphkit {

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
    return write_bytes(stream, text);
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

} // namespace morphkit
