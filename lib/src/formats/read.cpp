#include "core/fail.hpp"
#include "formats/assimp_import.hpp"
#include "formats/fbx/read_fbx.hpp"
#include "formats/gltf/read_gltf.hpp"
#include "formats/shape_folder.hpp"
#include "formats/sniff.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

Loaded read_asset(const fs::path& path, const ReadOptions& options) {
    return naming_file(path, [&] {
        if (std::error_code ignored; fs::is_directory(path, ignored)) return read_shape_folder(path, options);
        const Bytes bytes = read_file(path, options.limits.file_bytes);
        const FileFormat format = sniff_format(bytes, path);
        if (format == FileFormat::gltf) return read_gltf(bytes, path, options);
        if (format == FileFormat::fbx) return read_fbx(bytes, path, options);
        return import_with_assimp(bytes, path, options);
    });
}

} // namespace morphkit
