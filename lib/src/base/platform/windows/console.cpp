// Older consoles, and Wine's, print escapes as they are, so they are turned into calls.
#include <map>
#include <string>

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include "base/platform/system_files.hpp"

namespace morphkit {
namespace {

HANDLE handle_of(std::FILE* stream) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); // NOLINT(performance-no-int-to-ptr)
}

bool write_plain(HANDLE console, std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const DWORD size = MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), wide.data(), wide.size());
    DWORD written = 0;
    return size == 0 || WriteConsoleW(console, wide.data(), size, &written, nullptr) != 0;
}

void obey(HANDLE console, std::string_view escape, WORD usual) {
    constexpr WORD foreground = 0xF;
    static const std::map<std::string_view, WORD> colours{{"[31m", FOREGROUND_INTENSITY | FOREGROUND_RED},
                                                          {"[32m", FOREGROUND_INTENSITY | FOREGROUND_GREEN},
                                                          {"[33m", FOREGROUND_RED | FOREGROUND_GREEN},
                                                          {"[2m", FOREGROUND_INTENSITY}};
    CONSOLE_SCREEN_BUFFER_INFO now{};
    DWORD erased = 0;
    if (escape == "[K" && GetConsoleScreenBufferInfo(console, &now) != 0)
        FillConsoleOutputCharacterW(console, L' ', now.dwSize.X - now.dwCursorPosition.X,
                                    now.dwCursorPosition, &erased);
    else
        SetConsoleTextAttribute(
            console, colours.count(escape) > 0 ? (usual & ~foreground) | colours.at(escape) : usual);
}

} // namespace

void prepare_streams() {
    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

bool is_terminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

bool write_text(std::FILE* stream, std::string_view text) {
    HANDLE console = handle_of(stream);
    CONSOLE_SCREEN_BUFFER_INFO before{};
    if (GetConsoleScreenBufferInfo(console, &before) == 0) return write_bytes(stream, text);
    while (true) {
        const std::size_t start = text.find('\x1b'), end = text.find_first_of("mK", start);
        if (!write_plain(console, text.substr(0, start))) return false;
        if (end == std::string_view::npos) return true;
        obey(console, text.substr(start + 1, end - start), before.wAttributes);
        text.remove_prefix(end + 1);
    }
}

} // namespace morphkit
