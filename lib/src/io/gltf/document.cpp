#include "io/gltf/document.hpp"

#include <cstring>

#include "base/core/parallel.hpp"
#include "base/core/text.hpp"
#include "base/core/unicode.hpp"
#include "io/gltf/meshopt_codec.hpp"
#include "io/gltf/missing_decoder.hpp"
#include "io/gltf/uri.hpp"
#include "model/rig/extensions.hpp"

namespace morphkit::gltf {
namespace {

struct Chunks {
    ByteView json;
    ByteView binary;
};

Chunks split_container(ByteView file) {
    if (!as_text(file).starts_with("glTF")) return {file, {}};
    const auto word = [&](std::size_t offset) {
        if (offset + 4 > file.size()) fail("the file is truncated inside a GLB header");
        std::uint32_t value = 0;
        std::memcpy(&value, &file[offset], 4);
        return std::size_t{value};
    };
    if (word(4) != 2) fail("this is GLB version {}; export it again as glTF 2.0", word(4));
    if (word(8) > file.size())
        fail("the file is truncated: its header promises {} bytes and it has {}", word(8), file.size());
    Chunks chunks;
    for (std::size_t at = 12; at + 8 <= word(8); at += 8 + word(at)) {
        if (at + 8 + word(at) > file.size()) fail("the file is truncated inside a GLB chunk");
        const std::string_view type = as_text(file.subspan(at + 4, 4));
        const ByteView content = file.subspan(at + 8, word(at));
        if (type == "JSON" && chunks.json.empty()) chunks.json = content;
        if (type.starts_with("BIN") && chunks.binary.empty()) chunks.binary = content;
    }
    while (!chunks.json.empty() && chunks.json.back() == 0)
        chunks.json = chunks.json.first(chunks.json.size() - 1);
    if (chunks.json.empty()) fail("the GLB has no JSON chunk");
    return chunks;
}

void check_version_and_extensions(const Json& root) {
    const Json& version = member(member(root, "asset"), "version");
    if (version.is_null()) fail("the JSON has no asset.version, so it is not glTF");
    const std::string text = version.is_string() ? version.get<std::string>() : dump_json(version);
    if (!text.starts_with("2")) fail("this is glTF version {}; export it again as glTF 2.0", text);
    for (const char* key : {"extensionsUsed", "extensionsRequired"})
        for (const Json& name : array_member(root, key))
            if (!name.is_string()) fail("{} must hold names", key);
    for (const Json& name : array_member(root, "extensionsRequired"))
        if (!is_known_extension(name.get<std::string>()))
            fail("it requires the extension {}, which morphkit does not know", name.get<std::string>());
}

/// What is kept as text is edited later, so the properties that the commands rely on must have their types.
/// Null ones are dropped. Extras, and the extensions of the root, are anyone's.
void check_forms(Json& object, const std::string& where) {
    static const std::vector<std::string> objects{
        "asset", "extensions", "pbrMetallicRoughness", "*Texture", "KHR_*", "EXT_*", "VRM", "VRMC_*"},
        lists{"animations", "cameras",    "channels", "images", "materials", "meshes",
              "nodes",      "primitives", "samplers", "scenes", "skins",     "textures"},
        numbers{"*Factor", "alphaCutoff", "index", "texCoord", "source", "strength"};
    for (auto item = object.begin(); item != object.end();
         item = item->is_null() ? object.erase(item) : std::next(item)) {
        const std::string& key = item.key();
        const std::string path = where + "/" + printable(key);
        const auto expect = [&](bool holds, const char* form) {
            if (!holds) fail("{} must be {}", path, form);
        };
        if (key == "extensions" && item->empty()) *item = nullptr; // Some exporters write it as [].
        if (item->is_null() || key == "extras") continue;
        if (matches_any_glob(key, objects)) {
            expect(item->is_object(), "an object");
            if (where != "/extensions" && (where.empty() || !where.ends_with("/extensions") ||
                                           key.starts_with("KHR_") || key.starts_with("EXT_texture")))
                check_forms(*item, path);
        } else if (std::ranges::count(lists, key) > 0 && (key != "nodes" || where.empty())) {
            expect(item->is_array() && std::all_of(item->begin(), item->end(), std::mem_fn(&Json::is_object)),
                   "a list of objects");
            for (std::size_t i = 0; i < item->size(); ++i)
                check_forms((*item)[i], fmt::format("{}/{}", path, i));
        } else if (matches_any_glob(key, numbers)) {
            expect(!item->empty() && !item->is_object() &&
                       std::all_of(item->begin(), item->end(), std::mem_fn(&Json::is_number)),
                   "a number or numbers");
        }
    }
}

ByteView slice(const Json& range, ByteView buffer) {
    const std::uint64_t offset = size_member(range, "byteOffset", 0),
                        length = size_member(range, "byteLength");
    if (offset + length > buffer.size())
        fail("bytes {} to {} are past the end of a buffer of {} bytes", offset, offset + length,
             buffer.size());
    return buffer.subspan(offset, length);
}

} // namespace

Document::Document(ByteView file, const fs::path& path, const ReadOptions& options)
    : path_(path), options_(options) {
    const Chunks chunks = split_container(file);
    json_text_ = chunks.json;
    root_ = parse_json(decoded_text(chunks.json), options.limits.nesting);
    check_version_and_extensions(root_);
    check_forms(root_, "");
    remove_missing_decoder_buffer(root_);
    const std::vector<ByteView> buffers = load_buffers(chunks.binary);
    const Json& views = list("bufferViews");
    views_.resize(views.size());
    view_storage_.resize(views.size());
    parallel_for(views.size(), [&](std::size_t i) {
        views_[i] = within("buffer view", i, [&] { return load_view(views[i], buffers, view_storage_[i]); });
    });
}

std::vector<ByteView> Document::load_buffers(ByteView binary_chunk) {
    std::vector<ByteView> buffers;
    for (const Json& buffer : list("buffers")) {
        buffers.push_back(within("buffer", buffers.size(), [&]() -> ByteView {
            if (member(meshopt_extension(buffer), "fallback") == true) return {};
            if (!buffer.contains("uri")) return buffers.empty() ? binary_chunk : ByteView();
            const auto& uri = buffer["uri"].get_ref<const std::string&>();
            if (is_data_uri(uri)) return buffer_storage_.emplace_back(decode_data_uri(uri));
            const fs::path& file = buffer_files_.emplace_back(resolve_uri(uri, path_, options_.root));
            const Bytes& bytes = buffer_storage_.emplace_back(read_file(file, options_.limits.file_bytes));
            charge(bytes.size());
            if (as_text(bytes).starts_with("version ") &&
                as_text(bytes).find("\noid sha256:") != std::string::npos)
                fail("{} is a Git LFS pointer; run: git lfs pull", uri);
            if (bytes.size() < size_member(buffer, "byteLength"))
                fail("{} is truncated: it has {} of {} bytes", uri, bytes.size(),
                     size_member(buffer, "byteLength"));
            return bytes;
        }));
    }
    return buffers;
}

View Document::load_view(const Json& view, std::span<const ByteView> buffers, Bytes& decoded) const {
    const std::size_t stride = size_member(view, "byteStride", 0);
    if (stride > 256) fail("a byteStride of {} is over glTF's maximum", stride);
    const Json& meshopt = meshopt_extension(view);
    const Json& range = meshopt.is_null() ? view : meshopt;
    const ByteView stored = slice(range, buffers[index(member(range, "buffer"), "buffers")]);
    if (meshopt.is_null()) return {stored, stored, stride};

    const std::uint64_t count = size_member(meshopt, "count"), row_bytes = size_member(meshopt, "byteStride");
    charge(count * std::min<std::uint64_t>(row_bytes, 256));
    decoded = meshopt_decode(stored, count, addressable(row_bytes, "bytes in a row"),
                             meshopt_mode(meshopt.value("mode", "")), meshopt.value("filter", "NONE"));
    return {decoded, stored, stride};
}

const Json& Document::list(std::string_view name) const {
    return array_member(root_, name);
}

int Document::index(const Json& value, std::string_view list_name) const {
    if (!value.is_number() || !(value >= 0 && value < list(list_name).size()))
        fail("the index {} is not among the file's {} {}", value.is_primitive() ? dump_json(value) : "given",
             list(list_name).size(), list_name);
    return value.get<int>();
}

int Document::optional_index(const Json& value, std::string_view list_name) const {
    // Older VRM exporters write -1 for an absent index.
    return value.is_null() || value == -1 ? none : index(value, list_name);
}

void Document::charge(std::uint64_t bytes) const {
    check_limit(decoded_bytes_ += bytes, options_.limits.decoded_bytes, "decoded bytes", "decoded_bytes");
}

ByteView json_chunk(ByteView file) {
    return split_container(file).json;
}

const Json& meshopt_extension(const Json& view) {
    const Json& extensions = member(view, "extensions");
    return member(extensions, extensions.contains(khr_meshopt) ? khr_meshopt : ext_meshopt);
}

std::uint64_t size_member(const Json& object, std::string_view key, std::optional<std::uint64_t> fallback) {
    // Small enough that a product with a stride cannot overflow.
    constexpr double largest = 1e15;
    const Json& value = member(object, key);
    if (value.is_null() && fallback) return *fallback;
    const double number = number_or(value, -1);
    if (!(number >= 0 && number <= largest) || number != std::floor(number))
        fail("{} must be a whole number, zero or more", key);
    return static_cast<std::uint64_t>(number);
}

const Json& array_member(const Json& object, std::string_view key) {
    static const Json empty = Json::array();
    const Json& value = member(object, key);
    if (!value.is_null() && !value.is_array()) fail("{} must be an array", key);
    return value.is_null() ? empty : value;
}

std::string name_of(const Json& object) {
    const Json& name = member(object, "name");
    return name.is_string() ? name.get<std::string>() : std::string();
}

std::string kept_without(const Json& object, std::initializer_list<std::string_view> keys) {
    if (!object.is_object()) fail("it must be a JSON object");
    Json kept = Json::object();
    for (const auto& item : object.items())
        if (std::ranges::find(keys, item.key()) == keys.end()) kept[item.key()] = item.value();
    return dump_kept(kept);
}

} // namespace morphkit::gltf
