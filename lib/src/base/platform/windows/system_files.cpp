#include "base/platform/system_files.hpp"

#include <windows.h>

namespace morphkit {

// MinGW's std::filesystem::canonical follows no junction, and leaves the case and short names as given.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
    if (!path.has_relative_path()) return std::nullopt;
    HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE) return std::nullopt;
    std::wstring name(GetFinalPathNameByHandleW(file, nullptr, 0, 0), L'\0');
    name.resize(GetFinalPathNameByHandleW(file, name.data(), name.size(), 0));
    CloseHandle(file);
    constexpr std::wstring_view share = LR"(\\?\UNC)", drive = LR"(\\?\)";
    if (name.starts_with(share)) return L"\\" + name.substr(share.size());
    if (name.starts_with(drive)) return name.substr(drive.size());
    return std::nullopt;
}

} // namespace morphkit
