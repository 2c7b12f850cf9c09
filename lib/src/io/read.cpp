#include "base/core/fail.hpp"
#include "base/core/parallel.hpp"
#include "io/alembic/read_alembic.hpp"
#include "io/assimp_import.hpp"
#include "io/fbx/read_fbx.hpp"
#include "io/gltf/read_gltf.hpp"
#include "io/houdini/read_houdini.hpp"
#include "io/images/decode.hpp"
#include "io/obj/read_obj.hpp"
#include "io/shape_folder.hpp"
#include "io/sniff.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

Loaded read_asset(const fs::path& path, const ReadOptions& options) {
    return naming_file(path, [&] {
        if (std::error_code ignored; fs::is_directory(path, ignored)) return read_shape_folder(path, options);
        return read_asset(read_file(path, options.limits.file_bytes), path, options);
    });
}

Loaded read_asset(ByteView content, const fs::path& name, const ReadOptions& options) {
    return naming_file(name, [&] {
        check_limit(content.size(), options.limits.file_bytes, "bytes", "file_bytes");
        const FileFormat format = sniff_format(content, name);
        if (format == FileFormat::gltf) {
            Loaded loaded = read_gltf(content, name, options);
            std::vector<std::string> damage(options.convert_images ? loaded.asset.images.size() : 0);
            parallel_for(damage.size(), [&](std::size_t i) { damage[i] = image_damage(loaded.asset, i); });
            for (std::string& message : damage)
                if (!message.empty())
                    loaded.notes.push_back({Note::Kind::loss, "texture/damaged", std::move(message)});
            return loaded;
        }
        if (format == FileFormat::fbx) return read_fbx(content, name, options);
        if (format == FileFormat::obj) return read_obj(content, name, options);
        if (format == FileFormat::houdini) return read_houdini(content, name, options);
        if (format == FileFormat::alembic) return read_alembic(content, name, options);
        return import_with_assimp(content, name, options);
    });
}

} // namespace morphkit
