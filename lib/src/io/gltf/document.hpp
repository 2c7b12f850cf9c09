#pragma once

// Internal to the glTF layer: this header brings in the JSON library.
#include <atomic>
#include <initializer_list>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "io/gltf/stream.hpp"
#include "morphkit/io.hpp"

namespace morphkit::gltf {

struct View {
    ByteView bytes;  ///< Decompressed.
    ByteView stored; ///< As in the file.
    std::size_t stride = 0;
};

/// A parsed glTF file whose buffer views are loaded and known to lie inside their buffers.
class Document {
public:
    /// `file` must outlive the document.
    Document(ByteView file, const fs::path& path, const ReadOptions& options);

    const Json& root() const { return root_; }
    const fs::path& path() const { return path_; }
    const ReadOptions& options() const { return options_; }
    ByteView json_text() const { return json_text_; }
    const std::vector<View>& views() const { return views_; }
    const std::vector<fs::path>& buffer_files() const { return buffer_files_; }

    /// A top-level array such as "nodes". An absent one is empty.
    const Json& list(std::string_view name) const;

    /// `value` as an index into a top-level array. Throws `Error` if it is none.
    int index(const Json& value, std::string_view list_name) const;

    /// The same, but an absent value gives `none`.
    int optional_index(const Json& value, std::string_view list_name) const;

    /// Counts memory that decoding is about to take against the limit.
    void charge(std::uint64_t bytes) const;

private:
    std::vector<ByteView> load_buffers(ByteView binary_chunk);
    View load_view(const Json& view, std::span<const ByteView> buffers, Bytes& decoded) const;

    fs::path path_;
    ReadOptions options_;
    Json root_;
    ByteView json_text_;
    std::vector<Bytes> buffer_storage_;
    std::vector<Bytes> view_storage_;
    std::vector<View> views_;
    std::vector<fs::path> buffer_files_;
    mutable std::atomic<std::uint64_t> decoded_bytes_ = 0;
};

/// The JSON of a .gltf or .glb file's content.
ByteView json_chunk(ByteView file);

/// A view's meshopt extension under either name, or null.
const Json& meshopt_extension(const Json& view);

/// A count or an offset. Throws `Error` if it is no whole number, or absent without a fallback.
std::uint64_t size_member(const Json& object, std::string_view key,
                          std::optional<std::uint64_t> fallback = {});

/// The elements of an array member. An absent one has none.
const Json& array_member(const Json& object, std::string_view key);

std::string name_of(const Json& object);

/// The text for a `kept` member: `object` less the keys that the model holds.
std::string kept_without(const Json& object, std::initializer_list<std::string_view> keys);

/// Runs `work`, and says in any failure which object was being read.
template <typename Work>
auto within(std::string_view kind, std::size_t index, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        fail(error.code(), "{} {}: {}", kind, index, error.what());
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        fail("{} {}: a property has the wrong form ({})", kind, index, cause.substr(cause.find("] ") + 2));
    }
}

/// `read` applied to each object of a top-level array.
template <typename Read>
auto read_each(const Document& document, std::string_view list_name, std::string_view kind, Read read) {
    std::vector<decltype(read(Json()))> objects;
    for (const Json& json : document.list(list_name))
        objects.push_back(within(kind, objects.size(), [&] { return read(json); }));
    return objects;
}

} // namespace morphkit::gltf
