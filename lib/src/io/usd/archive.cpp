#include <zlib.h>

#include "base/core/fail.hpp"
#include "io/usd/stage.hpp"

namespace morphkit::usd {
namespace {

/// Each field is its value and its size in bytes.
void append_fields(Bytes& out, std::initializer_list<std::pair<std::uint64_t, int>> fields) {
    for (const auto& [value, size] : fields)
        for (int k = 0; k < size; ++k) out.push_back(static_cast<std::uint8_t>(value >> (8 * k)));
}

} // namespace

Bytes usdz_archive(std::span<const EncodedFile> files) {
    constexpr std::size_t alignment = 64, header_bytes = 30, extra_header_bytes = 4;
    constexpr std::uint64_t version = 10, first_day = 0x21, padding_id = 0x1986;
    Bytes zip, directory;
    for (const EncodedFile& file : files) {
        const std::string name = file.path.generic_string();
        const std::size_t start = zip.size(), size = file.content.size();
        if (std::uint64_t{start} + size > 0xFFFF0000 || files.size() > 0xFFFF)
            fail(ErrorCode::output_too_large, "a USDZ holds at most 4 GB in 65535 files; write a .usda");
        const std::size_t padding =
            (alignment - (start + header_bytes + name.size() + extra_header_bytes) % alignment) % alignment;
        const std::uint64_t checksum = crc32_z(0, file.content.data(), size);
        const auto describe = [&](Bytes& out) {
            append_fields(out, {{version, 2},
                                {0, 6},
                                {first_day, 2},
                                {checksum, 4},
                                {size, 4},
                                {size, 4},
                                {name.size(), 2}});
        };
        append_fields(zip, {{0x04034B50, 4}});
        describe(zip);
        append_fields(zip, {{extra_header_bytes + padding, 2}});
        zip.insert(zip.end(), name.begin(), name.end());
        append_fields(zip, {{padding_id, 2}, {padding, 2}});
        zip.resize(zip.size() + padding);
        zip.insert(zip.end(), file.content.begin(), file.content.end());

        append_fields(directory, {{0x02014B50, 4}, {version, 2}});
        describe(directory);
        append_fields(directory, {{0, 8}, {0, 4}, {start, 4}});
        directory.insert(directory.end(), name.begin(), name.end());
    }
    const std::size_t start = zip.size();
    zip.insert(zip.end(), directory.begin(), directory.end());
    append_fields(zip, {{0x06054B50, 4},
                        {0, 4},
                        {files.size(), 2},
                        {files.size(), 2},
                        {directory.size(), 4},
                        {start, 4},
                        {0, 2}});
    return zip;
}

} // namespace morphkit::usd
