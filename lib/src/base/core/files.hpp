#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace morphkit {

namespace fs = std::filesystem;
using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline ByteView bytes_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

template <typename T>
ByteView bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(T)};
}

Bytes read_file(const fs::path& path, std::uint64_t limit_bytes = std::numeric_limits<std::uint64_t>::max());

/// Makes missing folders. The file appears whole or not at all.
void write_file(const fs::path& path, ByteView bytes);

/// The extension in lower case, with its dot.
std::string extension_of(const fs::path& path);

/// The absolute path with links and ".." resolved, as the system will resolve it once missing folders are
/// made.
fs::path resolved(const fs::path& path);

/// Whether `path` lies under `folder` once links and ".." are resolved. It need not exist.
bool is_inside(const fs::path& path, const fs::path& folder);

bool is_same_file(const fs::path& a, const fs::path& b);

} // namespace morphkit
