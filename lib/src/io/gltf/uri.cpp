#include "io/gltf/uri.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/core/base64.hpp"
#include "base/core/fail.hpp"

namespace morphkit::gltf {
namespace {

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned code = 0;
        const char* digits = text.data() + i + 1;
        const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                               std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        decoded += is_escape ? static_cast<char>(code) : text[i];
        if (is_escape) i += 2;
    }
    return decoded;
}

} // namespace

bool is_data_uri(std::string_view uri) {
    return uri.starts_with("data:");
}

Bytes decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) fail("a data URI has no data");
    if (uri.substr(0, comma).ends_with(";base64")) return decode_base64(uri.substr(comma + 1));
    const std::string text = percent_decoded(uri.substr(comma + 1));
    return {text.begin(), text.end()};
}

bool is_remote_uri(std::string_view uri) {
    return uri.starts_with("//") || uri.find("://") != std::string_view::npos;
}

fs::path resolve_uri(std::string_view uri, const fs::path& gltf_path, const fs::path& root) {
    const fs::path folder = gltf_path.parent_path();
    std::string name = percent_decoded(uri);
    std::ranges::replace(name, '\\', '/');
    if (is_remote_uri(name)) fail("the URI \"{}\" is outside the file's folder, and nothing is fetched", uri);
    // Some exporters write the file's name as it is, percent signs and all.
    std::error_code ignored;
    const bool is_literal = !fs::exists(folder / name, ignored) && fs::exists(folder / uri, ignored);
    fs::path path = is_literal ? folder / uri : folder / name;
    if (name.find('\0') != std::string::npos ||
        (!is_inside(path, folder) && (root.empty() || !is_inside(path, root))))
        fail("the URI \"{}\" leads outside the file's folder; allow it with ReadOptions::root", uri);
    return path;
}

std::string percent_encoded(std::string_view name) {
    std::string encoded;
    for (const unsigned char letter : name) {
        const bool is_plain =
            letter < 0x80 && (std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_');
        encoded += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
    }
    return encoded;
}

} // namespace morphkit::gltf
