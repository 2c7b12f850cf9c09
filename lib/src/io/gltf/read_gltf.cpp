#include "io/gltf/read_gltf.hpp"

#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/node_pointers.hpp"
#include "io/gltf/read_mesh.hpp"
#include "io/gltf/read_scene.hpp"
#include "io/gltf/stand_ins.hpp"
#include "io/gltf/uri.hpp"
#include "io/gltf/usage.hpp"
#include "io/materials/texture_files.hpp"
#include "io/materials/texture_uses.hpp"
#include "model/rig/extensions.hpp"

namespace morphkit {
namespace {

using namespace gltf;

std::string mime_type_of(ByteView bytes) {
    const std::string_view text = as_text(bytes);
    if (text.starts_with("\x89PNG")) return "image/png";
    if (text.starts_with("\xFF\xD8")) return "image/jpeg";
    if (text.starts_with("RIFF")) return "image/webp";
    if (text.starts_with("\xABKTX")) return "image/ktx2";
    if (text.starts_with("DDS ")) return "image/vnd-ms.dds";
    return text.substr(0, 12).ends_with("ftypavif") ? "image/avif" : "";
}

Image read_image(const Document& document, const Json& json, Loaded& loaded) {
    Image image{.name = name_of(json), .kept = kept_without(json, {"name", "mimeType", "uri", "bufferView"})};
    const std::string uri = json.value("uri", "");
    if (const int view = document.optional_index(member(json, "bufferView"), "bufferViews"); view != none) {
        document.charge(document.views()[view].bytes.size());
        image.bytes.assign(document.views()[view].bytes.begin(), document.views()[view].bytes.end());
    } else if (is_data_uri(uri)) {
        image.bytes = decode_data_uri(uri);
    } else {
        const fs::path path =
            is_remote_uri(uri) ? fs::path() : resolve_uri(uri, document.path(), document.options().root);
        if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
            image.bytes = read_file(loaded.sources.emplace_back(path), document.options().limits.file_bytes);
            document.charge(image.bytes.size());
        } else {
            image.kept = kept_without(json, {"name", "mimeType"});
            if (!path.empty()) loaded.sought.push_back(path);
            loaded.notes.push_back({is_remote_uri(uri) ? Note::Kind::warning : Note::Kind::loss,
                                    "texture/missing",
                                    fmt::format("the image \"{}\" is not beside the file; its URI is kept",
                                                printable(file_name_of(uri)))});
        }
    }
    image.mime_type = json.value("mimeType", mime_type_of(image.bytes));
    return image;
}

/// Keeps the accessors and views that an extension may refer to: all that core glTF does not use.
void read_foreign_data(const Document& document, Asset& asset) {
    const auto may_refer = [](const std::string& name) {
        return name == ext_instancing || !is_known_extension(name);
    };
    if (std::ranges::none_of(used_extensions(asset), may_refer)) return;

    std::vector<std::optional<DataOwner>> accessors = accessor_owners(document),
                                          views = whole_view_owners(document);
    for (const Json& node : document.list("nodes"))
        for (const Json& accessor : member(member(member(node, "extensions"), ext_instancing), "attributes"))
            accessors[document.index(accessor, "accessors")].reset();
    for (int a = 0; a < static_cast<int>(accessors.size()); ++a) {
        const Json& json = document.list("accessors")[a];
        for (const int view : views_of(document, json))
            if (view != none) views[view] = DataOwner{};
        if (!accessors[a])
            asset.foreign_accessors.push_back(
                {a, read_bytes(document, a), kept_without(json, {"bufferView", "byteOffset", "sparse"})});
    }
    for (int v = 0; v < static_cast<int>(views.size()); ++v) {
        if (views[v]) continue;
        const ByteView bytes = document.views()[v].bytes;
        document.charge(bytes.size());
        const Json& json = document.list("bufferViews")[v];
        asset.foreign_views.push_back(
            {v,
             {bytes.begin(), bytes.end()},
             kept_without(json, {"buffer", "byteOffset", "byteLength",
                                 meshopt_extension(json).is_null() ? "" : "extensions"})});
    }
}

std::string kept_root(const Document& document) {
    Json root = parse_kept(
        kept_without(document.root(), {"accessors", "animations", "buffers", "bufferViews", "images",
                                       "materials", "meshes", "nodes", "scenes", "skins"}));
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
        Json names = Json::array();
        for (const Json& name : array_member(root, key))
            if (!is_storage_extension(name.get<std::string>())) names.push_back(name);
        root[key] = names;
    }
    // The writer supplies these.
    for (const char* key : {"generator", "version", "minVersion"}) root["asset"].erase(key);
    if (member(root, "scene") == 0) root.erase("scene");
    for (auto item = root.begin(); item != root.end();)
        item = item->is_structured() && item->empty() ? root.erase(item) : std::next(item);
    return dump_kept(root);
}

} // namespace

Loaded read_gltf(ByteView bytes, const fs::path& path, const ReadOptions& options) {
    const Document document(bytes, path, options);
    Loaded loaded{.sources = {path}};
    loaded.sources.insert(loaded.sources.end(), document.buffer_files().begin(),
                          document.buffer_files().end());
    Asset& asset = loaded.asset;
    asset.kept = kept_root(document);
    const Json& meshes = document.list("meshes");
    asset.meshes.resize(meshes.size());
    parallel_for(meshes.size(), [&](std::size_t m) {
        asset.meshes[m] = within("mesh", m, [&] { return read_mesh(document, meshes[m]); });
    });
    read_scene_graph(document, asset);
    asset.materials = read_each(document, "materials", "material", [](const Json& json) {
        return Material{name_of(json), kept_without(json, {"name"})};
    });
    asset.images = read_each(document, "images", "image",
                             [&](const Json& json) { return read_image(document, json, loaded); });
    assign_image_roles(asset);
    resolve_node_pointers(asset);
    fold_stand_ins(asset);
    read_foreign_data(document, asset);
    return loaded;
}

} // namespace morphkit
