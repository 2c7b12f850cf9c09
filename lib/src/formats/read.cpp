#include "core/fail.hpp"
#include "formats/gltf/read_gltf.hpp"
#include "formats/sniff.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

Loaded read_asset(const fs::path& path, const ReadOptions& options) {
    return naming_file(path, [&] {
        const Bytes bytes = read_file(path, options.limits.file_bytes);
        if (sniff_format(bytes, path) != FileFormat::gltf) fail("the format is not one that morphkit reads");
        return read_gltf(bytes, path, options);
    });
}

} // namespace morphkit
