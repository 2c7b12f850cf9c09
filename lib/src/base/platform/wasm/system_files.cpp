#include "base/platform/system_files.hpp"

#include <cstdlib>

#include "base/platform/wasm/imports.hpp"

namespace morphkit {

// Only the host knows whether its file system ignores case.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
    char* text = morphkit_real_path(path.c_str());
    if (text == nullptr) return std::nullopt;
    std::filesystem::path real = text;
    std::free(text);
    return real;
}

void prepare_streams() {}

bool write_text(std::FILE* stream, std::string_view text) {
    return write_bytes(stream, text);
}

bool is_terminal(std::FILE* stream) {
    return morphkit_is_terminal(fileno(stream)) != 0;
}

} // namespace morphkit
