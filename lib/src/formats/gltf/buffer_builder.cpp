#include "formats/gltf/buffer_builder.hpp"

#include <numeric>

namespace morphkit::gltf {
namespace {

constexpr int array_buffer = 34962, element_array_buffer = 34963;

bool is_vertex_data(Use use) {
    return use == Use::vertex || use == Use::target_position || use == Use::target_other;
}

/// Takes the first slot from `next` on that no foreign object holds.
int free_slot(Json& list, std::size_t& next) {
    while (!list[next].is_null()) ++next;
    list[next] = Json::object();
    return static_cast<int>(next++);
}

void add_bounds(const Stream& stream, Json& accessor) {
    Stream raw = stream;
    raw.format.normalized = false;
    const std::vector<float> values = unpack(raw);
    const std::size_t width = stream.format.width;
    for (std::size_t k = 0; k < width; ++k) {
        float least = values.size() < stream.count * width ? 0 : values[k], most = least;
        for (std::size_t at = k; at < values.size(); at += width) {
            least = std::min(least, values[at]);
            most = std::max(most, values[at]);
        }
        accessor["min"].push_back(short_number(least));
        accessor["max"].push_back(short_number(most));
    }
}

} // namespace

BufferBuilder::BufferBuilder(const Asset& asset, ViewCodec codec) : codec_(codec) {
    for (const ForeignData& view : asset.foreign_views) {
        views_json_[view.index] = parse_kept(view.kept);
        views_.push_back({view.index, {view.bytes}, view.bytes.size()});
    }
    for (const ForeignData& accessor : asset.foreign_accessors) {
        accessors_json_[accessor.index] = parse_kept(accessor.kept);
        if (!accessor.bytes.empty()) accessors_json_[accessor.index]["bufferView"] = add_view(accessor.bytes);
    }
}

int BufferBuilder::add_accessor(const Stream& stream, Use use, bool with_bounds) {
    if (stream.storage == Storage::zeros && use == Use::target_other) use = Use::target_position;
    const std::size_t hash = std::hash<std::string_view>()(as_text(stream.bytes)) + stream.count;
    for (auto [entry, end] = accessors_by_hash_.equal_range(hash); entry != end; ++entry) {
        Accessor& known = accessors_[entry->second];
        if (known.use != use || *known.stream != stream) continue;
        known.with_bounds |= with_bounds;
        return known.index;
    }
    accessors_by_hash_.emplace(hash, accessors_.size());
    accessors_.push_back({&stream, use, free_slot(accessors_json_, next_accessor_), with_bounds});
    return accessors_.back().index;
}

int BufferBuilder::add_view(ByteView bytes) {
    views_.push_back({free_slot(views_json_, next_view_), {bytes}, bytes.size()});
    return views_.back().index;
}

BufferBuilder::View& BufferBuilder::view_for(const ViewKey& key) {
    View*& view = views_by_key_[key];
    const auto [use, stride, filter, variant] = key;
    if (view == nullptr)
        view = &views_.emplace_back(View{free_slot(views_json_, next_view_), {}, 0, stride, use, filter});
    return *view;
}

Json BufferBuilder::place(View& view, ByteView bytes, std::size_t alignment) {
    if (const std::size_t gap = (alignment - view.size % alignment) % alignment; gap > 0) {
        // Repeating the last row costs the codec nothing.
        const ByteView last = view.runs.back();
        Bytes& padding = padding_.emplace_back(gap);
        for (std::size_t i = 0; gap % view.stride == 0 && i < gap; ++i)
            padding[i] = last[last.size() - view.stride + i % view.stride];
        view.runs.emplace_back(padding);
        view.size += gap;
    }
    Json range{{"bufferView", view.index}};
    if (view.size > 0) range["byteOffset"] = view.size;
    view.runs.push_back(bytes);
    view.size += bytes.size();
    return range;
}

Json BufferBuilder::describe_sparse(const Stream& stream) {
    Stream indices = pack_indices(stream.sparse_rows, stream.count);
    // Lists of two-byte and of four-byte indices may have the same bytes.
    indices.bytes.push_back(static_cast<std::uint8_t>(indices.stride));
    const auto [entry, is_new] = sparse_indices_.try_emplace(std::move(indices.bytes));
    if (is_new) {
        entry->second = place(view_for({Use::data, 4, Filter::none, 1}),
                              ByteView(entry->first).first(entry->first.size() - 1), 4);
        entry->second["componentType"] = code_of(indices.format.type);
    }
    const std::size_t stride = std::lcm<std::size_t>(stream.stride, 4);
    return {{"count", stream.sparse_rows.size()},
            {"indices", entry->second},
            {"values", place(view_for({Use::data, stride, stream.filter, 2}), stream.bytes, stride)}};
}

Json BufferBuilder::describe(const Accessor& accessor) {
    const Stream& stream = *accessor.stream;
    Json json = Json::object();
    if (stream.storage == Storage::sparse) json["sparse"] = describe_sparse(stream);
    if (stream.storage == Storage::dense) {
        const bool is_target = is_vertex_data(accessor.use) && accessor.use != Use::vertex;
        const std::size_t stride =
            accessor.use == Use::data ? std::lcm<std::size_t>(stream.stride, 4) : stream.stride;
        // Compression chooses a target's values for the groups that the codec will cut it into.
        const std::size_t rows = is_target && codec_ != ViewCodec::none ? meshopt_group_rows : 1;
        json = place(view_for({is_target ? Use::target_position : accessor.use, stride, stream.filter, 0}),
                     stream.bytes, rows * stride);
    }
    json["componentType"] = code_of(stream.format.type);
    json["count"] = stream.count;
    json["type"] = element_name(stream.format.width);
    if (stream.format.normalized) json["normalized"] = true;
    if (accessor.with_bounds) add_bounds(stream, json);
    return json;
}

Json BufferBuilder::store(const View& view, Bytes& out, std::size_t& fallback_size) const {
    const std::size_t offset = out.size();
    for (const ByteView run : view.runs) out.insert(out.end(), run.begin(), run.end());
    Json json{{"buffer", 0}, {"byteLength", view.size}};
    if (offset > 0) json["byteOffset"] = offset;
    if (!view.use) return json;

    const Use use = *view.use;
    if (is_vertex_data(use)) json["byteStride"] = view.stride;
    if (codec_ == ViewCodec::none) {
        if (use != Use::data) json["target"] = is_vertex_data(use) ? array_buffer : element_array_buffer;
        return json;
    }
    const std::size_t count = (view.size + view.stride - 1) / view.stride;
    out.resize(offset + count * view.stride);
    const MeshoptMode mode = use == Use::triangles ? MeshoptMode::triangles
                             : use == Use::indices ? MeshoptMode::indices
                                                   : MeshoptMode::attributes;
    const Bytes encoded =
        meshopt_encode(ByteView(out).subspan(offset), view.stride, mode, codec_ == ViewCodec::meshopt_khr);
    constexpr std::size_t extension_json_bytes = 130;
    if (view.filter == Filter::none && encoded.size() + extension_json_bytes >= view.size) return json;

    out.resize(offset);
    out.insert(out.end(), encoded.begin(), encoded.end());
    Json extension{{"buffer", 0},
                   {"byteLength", encoded.size()},
                   {"byteStride", view.stride},
                   {"count", count},
                   {"mode", name_of(mode)}};
    if (offset > 0) extension["byteOffset"] = offset;
    if (view.filter != Filter::none) extension["filter"] = name_of(view.filter);
    json.update({{"buffer", 1}, {"byteLength", count * view.stride}, {"byteOffset", fallback_size}});
    json["extensions"][codec_ == ViewCodec::meshopt_khr ? khr_meshopt : ext_meshopt] = extension;
    fallback_size += (count * view.stride + 3) / 4 * 4;
    return json;
}

void BufferBuilder::finish(Json& root, Bytes& out) {
    // Like data side by side compresses better on the wire.
    std::ranges::stable_sort(accessors_, {}, &Accessor::use);
    for (const Accessor& accessor : accessors_) accessors_json_[accessor.index] = describe(accessor);
    for (Json& gap : accessors_json_)
        if (gap.is_null())
            gap = {{"componentType", code_of(ComponentType::float32)}, {"count", 1}, {"type", "SCALAR"}};

    std::size_t fallback_size = 0, total = 0;
    for (const View& view : views_) total += view.size + view.stride + 3;
    out.reserve(total);
    for (const View& view : views_) {
        views_json_[view.index].update(store(view, out, fallback_size));
        out.resize((out.size() + 3) / 4 * 4);
    }
    for (Json& gap : views_json_)
        if (gap.is_null()) gap = {{"buffer", 0}, {"byteLength", 1}};

    if (!accessors_json_.empty()) root["accessors"] = std::move(accessors_json_);
    if (views_.empty()) return;
    root["bufferViews"] = std::move(views_json_);
    root["buffers"].push_back({{"byteLength", out.size()}});
    if (fallback_size == 0) return;
    const char* extension = codec_ == ViewCodec::meshopt_khr ? khr_meshopt : ext_meshopt;
    root["buffers"].push_back(
        {{"byteLength", fallback_size}, {"extensions", {{extension, {{"fallback", true}}}}}});
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) root[key].push_back(extension);
}

} // namespace morphkit::gltf
