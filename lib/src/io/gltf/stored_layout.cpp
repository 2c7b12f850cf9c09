#include "io/gltf/stored_layout.hpp"

#include "base/core/fail.hpp"
#include "base/core/unicode.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/meshopt_codec.hpp"
#include "io/gltf/uri.hpp"
#include "io/gltf/usage.hpp"

namespace morphkit {
namespace {

using namespace gltf;

/// A run of one view's decoded bytes that an accessor reads.
struct Claim {
    DataOwner owner;
    std::size_t offset = 0;
    std::size_t rows = 0;
    std::size_t row_bytes = 0;
    bool is_float = false;
};

std::vector<std::vector<Claim>> claims_by_view(const Document& document) {
    std::vector<std::vector<Claim>> claims(document.views().size());
    const std::vector<std::optional<DataOwner>> owners = accessor_owners(document);
    for (std::size_t a = 0; a < owners.size(); ++a) {
        if (!owners[a]) continue;
        const Json &accessor = document.list("accessors")[a], &sparse = member(accessor, "sparse");
        const auto [format, count] = read_header(document, static_cast<int>(a));
        const auto claim = [&](int view, const Json& range, std::size_t rows, Format stored) {
            if (view == none) return;
            const Claim made{*owners[a], addressable(size_member(range, "byteOffset", 0), "bytes"), rows,
                             stored.row_bytes(), stored.type == ComponentType::float32};
            // Accessors may share a run, such as one list of sparse indices.
            const auto is_same = [&](const Claim& other) {
                return other.offset == made.offset && other.rows == rows;
            };
            if (std::ranges::none_of(claims[view], is_same)) claims[view].push_back(made);
        };
        const auto [dense, indices, values] = views_of(document, accessor);
        const std::size_t sparse_count = size_member(sparse, "count", 0);
        const auto index_type = component_type(
            static_cast<std::int64_t>(size_member(member(sparse, "indices"), "componentType", 0)));
        claim(dense, accessor, count, format);
        claim(indices, member(sparse, "indices"), sparse_count, {index_type.value_or(ComponentType::uint32)});
        claim(values, member(sparse, "values"), sparse_count, format);
    }
    return claims;
}

Bytes content_of(const Claim& claim, const View& view, const Json& meshopt) {
    const std::size_t stride = std::max(view.stride, claim.row_bytes);
    const std::size_t first = std::min(claim.offset, view.bytes.size());
    const ByteView run = view.bytes.subspan(first, std::min(claim.rows * stride, view.bytes.size() - first));
    if (!meshopt.is_null()) {
        const std::size_t codec_stride = size_member(meshopt, "byteStride");
        const MeshoptMode mode = meshopt_mode(meshopt.value("mode", ""));
        const std::size_t unit = codec_stride * (mode == MeshoptMode::triangles ? 3 : 1);
        const std::size_t start = first / unit * unit, size = run.size() / unit * unit;
        return meshopt_encode(view.bytes.subspan(start, size), codec_stride, mode, false);
    }
    const std::size_t padded = (claim.row_bytes + 3) / 4 * 4;
    if (stride <= padded) return {run.begin(), run.end()};
    Bytes rows;
    for (std::size_t at = 0; at + claim.row_bytes <= run.size(); at += stride)
        rows.insert(rows.end(), run.begin() + at, run.begin() + at + claim.row_bytes);
    return rows;
}

std::uint64_t zero_bytes_of(const Claim& claim, const View& view, bool is_meshopt) {
    if (claim.owner.target == none) return 0;
    const std::size_t stride = std::max(view.stride, claim.row_bytes);
    std::uint64_t rows = 0;
    for (std::size_t row = 0, at = claim.offset;
         row < claim.rows && at + claim.row_bytes <= view.bytes.size(); ++row, at += stride) {
        std::size_t k = 0;
        // A float's sign does not count: exporters write minus zero.
        while (k < claim.row_bytes &&
               (view.bytes[at + k] & (claim.is_float && k % 4 == 3 ? 0x7F : 0xFF)) == 0)
            ++k;
        rows += k == claim.row_bytes;
    }
    // The codec still spends two bits on each byte of a group.
    return is_meshopt ? rows * stride / (4 * meshopt_group_rows) : rows * claim.row_bytes;
}

void add_view(const std::vector<Claim>& claims, View view, const Json& meshopt, StoredLayout& layout) {
    const View decoded = view;
    Bytes unfiltered;
    if (meshopt.contains("filter")) {
        // It is the filter's input that was compressed.
        unfiltered =
            meshopt_decode(view.stored, size_member(meshopt, "count"), size_member(meshopt, "byteStride"),
                           meshopt_mode(meshopt.value("mode", "")), "NONE");
        view.bytes = unfiltered;
    }
    const std::size_t first = layout.size();
    std::uint64_t total = 0;
    for (const Claim& claim : claims) {
        Bytes content = content_of(claim, view, meshopt);
        total += content.size();
        layout.push_back({claim.owner, content.size(), std::move(content),
                          zero_bytes_of(claim, decoded, !meshopt.is_null())});
    }
    if (total == 0 || (meshopt.is_null() && total <= view.stored.size())) return;
    std::uint64_t before = 0, shared_out = 0;
    for (std::size_t i = first; i < layout.size(); ++i) {
        before += layout[i].bytes;
        layout[i].bytes =
            std::llround(double(view.stored.size()) * double(before) / double(total)) - shared_out;
        shared_out += layout[i].bytes;
        layout[i].zero_bytes = layout[i].zero_bytes * view.stored.size() / total;
    }
}

/// Adds the images that a URI holds or names, and returns the bytes of those that are files.
std::uint64_t add_uri_images(const Document& document, StoredLayout& layout) {
    std::uint64_t file_bytes = 0;
    for (const Json& image : document.list("images")) {
        const std::string uri = image.value("uri", "");
        if (uri.empty() || is_remote_uri(uri.substr(0, 16))) continue;
        const fs::path path =
            is_data_uri(uri) ? fs::path() : resolve_uri(uri, document.path(), document.options().root);
        if (!path.empty() && !fs::is_regular_file(path)) continue;
        Bytes content = path.empty() ? decode_data_uri(uri) : read_file(path);
        if (!path.empty()) file_bytes += content.size();
        layout.push_back({{DataKind::images}, content.size(), std::move(content)});
    }
    return file_bytes;
}

Bytes json_without_data_uris(const Document& document) {
    const std::string_view text = as_text(document.json_text());
    Bytes rest;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find(";base64,", at), text.size());
        rest.insert(rest.end(), text.begin() + at, text.begin() + end);
        at = text.find('"', end);
    }
    return rest;
}

} // namespace

StoredLayout stored_layout(ByteView bytes, const fs::path& path, const ReadOptions& options) {
    const Document document(bytes, path, options);
    Bytes json = json_without_data_uris(document);
    StoredLayout layout;
    layout.push_back({{DataKind::json}, json.size(), std::move(json)});

    const std::vector<std::vector<Claim>> claims = claims_by_view(document);
    const std::vector<std::optional<DataOwner>> owners = whole_view_owners(document);
    for (std::size_t v = 0; v < claims.size(); ++v) {
        const View& view = document.views()[v];
        if (owners[v])
            layout.push_back({*owners[v], view.stored.size(), {view.stored.begin(), view.stored.end()}});
        else
            add_view(claims[v], view, meshopt_extension(document.list("bufferViews")[v]), layout);
    }

    std::uint64_t total = bytes.size() + add_uri_images(document, layout), accounted = 0;
    for (const fs::path& file : document.buffer_files()) total += fs::file_size(file);
    for (const StoredPiece& piece : layout) accounted += piece.bytes;
    if (total > accounted) layout.push_back({{DataKind::other}, total - accounted});
    return layout;
}

TargetSemantics stored_target_semantics(ByteView bytes) {
    const Json root = Json::parse(decoded_text(json_chunk(bytes)));
    TargetSemantics semantics;
    for (const Json& mesh : array_member(root, "meshes")) {
        semantics.emplace_back();
        for (const Json& primitive : array_member(mesh, "primitives")) {
            std::set<std::string>& names = semantics.back().emplace_back();
            for (const Json& target : array_member(primitive, "targets"))
                for (const auto& item : target.items()) names.insert(item.key());
        }
    }
    return semantics;
}

} // namespace morphkit
