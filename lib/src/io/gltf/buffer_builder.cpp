#include "io/gltf/buffer_builder.hpp"

#include <numeric>

namespace morphkit::gltf {
namespace {

constexpr int array_buffer = 34962, element_array_buffer = 34963;
constexpr std::size_t widest_stride = 256;

bool is_vertex_data(Use use) {
    return use == Use::vertex || use == Use::target_position || use == Use::target_other;
}

bool is_target(Use use) {
    return use == Use::target_position || use == Use::target_other;
}

/// The bytes of the zero rows at each end of a dense stream.
struct ZeroEnds {
    std::size_t leading = 0, trailing = 0;
};

std::size_t dense_stride(const Stream& stream) {
    return stream.storage == Storage::dense ? stream.stride : stream.format.padded_row_bytes();
}

ZeroEnds zero_ends(const Stream& stream) {
    if (stream.storage != Storage::dense) {
        const std::size_t stride = dense_stride(stream);
        if (stream.sparse_rows.empty()) return {stream.count * stride, stream.count * stride};
        return {stream.sparse_rows.front() * stride, (stream.count - 1 - stream.sparse_rows.back()) * stride};
    }
    const std::size_t size = stream.bytes.size();
    const auto is_zero = [&](std::size_t at) {
        return stream.bytes[at] == 0 || (stream.filter == Filter::exponential && at % 4 == 3);
    };
    ZeroEnds ends;
    while (ends.leading < size && is_zero(ends.leading)) ++ends.leading;
    while (ends.trailing < size && is_zero(size - 1 - ends.trailing)) ++ends.trailing;
    return {ends.leading / stream.stride * stream.stride, ends.trailing / stream.stride * stream.stride};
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

BufferBuilder::BufferBuilder(const Asset& asset, ViewCodec codec, ViewlessAccessors viewless)
    : codec_(codec), viewless_(viewless) {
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
        // Key times have bounds and values have none. One accessor may not serve as both.
        if (use == Use::data && known.with_bounds != with_bounds) continue;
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

bool BufferBuilder::needs_view(const Stream& stream) const {
    return stream.storage == Storage::dense ||
           viewless_ <
               (stream.storage == Storage::sparse ? ViewlessAccessors::if_sparse : ViewlessAccessors::any);
}

// Even under a codec, a run of zeros costs its group headers. Accessors may overlap, so the zeros that end
// one target also begin the next. Each starts on a group, which is what compression chose its values for.
void BufferBuilder::overlap_targets(std::vector<const Accessor*> targets) {
    const Stream& first = *targets.front()->stream;
    const std::size_t stride = dense_stride(first),
                      group_bytes = (codec_ == ViewCodec::uncoded ? 1 : meshopt_group_rows) * stride;
    View& view = view_for({Use::target_position, stride, first.filter, 0});
    std::vector<ZeroEnds> ends;
    ends.reserve(targets.size());
    for (const Accessor* target : targets) ends.push_back(zero_ends(*target->stream));
    Bytes& bytes = padding_.emplace_back();
    std::size_t shared_from = 0;
    for (std::size_t placed = 0; placed < targets.size(); ++placed) {
        const std::size_t spare = bytes.size() - shared_from;
        const auto misfit = [&](std::size_t i) {
            return std::pair(targets[i]->use,
                             std::max(spare, ends[i].leading) - std::min(spare, ends[i].leading));
        };
        std::size_t best = placed;
        for (std::size_t i = placed; i < std::min(targets.size(), placed + 256); ++i)
            if (misfit(i) < misfit(best)) best = i;
        std::swap(targets[placed], targets[best]);
        std::swap(ends[placed], ends[best]);

        const Stream& planned = *targets[placed]->stream;
        const Stream spread = planned.storage == Storage::dense ? Stream() : densified(planned);
        const Stream& stream = planned.storage == Storage::dense ? planned : spread;
        const std::size_t start = (bytes.size() - std::min(spare, ends[placed].leading) + group_bytes - 1) /
                                  group_bytes * group_bytes;
        // Whatever the filter, the zeros of any target decode to zero.
        for (std::size_t at = bytes.size(); at < start; ++at) bytes.push_back(bytes[at - stride]);
        const std::size_t overlap = bytes.size() - start;
        bytes.insert(bytes.end(), stream.bytes.begin() + static_cast<std::ptrdiff_t>(overlap),
                     stream.bytes.end());
        shared_from = bytes.size() - std::min(ends[placed].trailing, stream.bytes.size() - overlap);
        overlapped_[&planned] = {{"bufferView", view.index}};
        if (start > 0) overlapped_[&planned]["byteOffset"] = start;
    }
    view.runs.emplace_back(bytes);
    view.size = bytes.size();
}

Json BufferBuilder::describe_sparse(const Stream& stream) {
    Stream indices = pack_indices(stream.sparse_rows, stream.count);
    // Lists of two-byte and of four-byte indices may have the same bytes.
    indices.bytes.push_back(static_cast<std::uint8_t>(indices.stride));
    const auto [entry, is_new] = sparse_indices_.try_emplace(std::move(indices.bytes));
    if (is_new) {
        const ByteView list = ByteView(entry->first).first(entry->first.size() - 1);
        // Godot logs an error for a list that is not the whole of its view.
        entry->second = codec_ == ViewCodec::uncoded && viewless_ == ViewlessAccessors::if_sparse
                            ? Json{{"bufferView", add_view(list)}}
                            : place(view_for({Use::data, 4, Filter::unfiltered, 1}), list, 4);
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
    if (const auto placed = overlapped_.find(&stream); placed != overlapped_.end()) {
        json = placed->second;
    } else if (stream.storage == Storage::sparse) {
        json["sparse"] = describe_sparse(stream);
    } else if (stream.storage == Storage::dense) {
        const Use use = accessor.use;
        const std::size_t key_bytes = std::lcm<std::size_t>(stream.stride * stream.period, 4);
        const std::size_t stride = use != Use::data             ? stream.stride
                                   : key_bytes <= widest_stride ? key_bytes
                                                                : std::lcm<std::size_t>(stream.stride, 4);
        json = place(view_for({use, stride, stream.filter, 0}), stream.bytes, stride);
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
    if (codec_ == ViewCodec::uncoded) {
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
    if (view.filter == Filter::unfiltered && encoded.size() + extension_json_bytes >= view.size) return json;

    out.resize(offset);
    out.insert(out.end(), encoded.begin(), encoded.end());
    Json extension{{"buffer", 0},
                   {"byteLength", encoded.size()},
                   {"byteStride", view.stride},
                   {"count", count},
                   {"mode", name_of(mode)}};
    if (offset > 0) extension["byteOffset"] = offset;
    if (view.filter != Filter::unfiltered) extension["filter"] = name_of(view.filter);
    json.update({{"buffer", 1}, {"byteLength", count * view.stride}, {"byteOffset", fallback_size}});
    json["extensions"][codec_ == ViewCodec::meshopt_khr ? khr_meshopt : ext_meshopt] = extension;
    fallback_size += (count * view.stride + 3) / 4 * 4;
    return json;
}

void BufferBuilder::finish(Json& root, Bytes& out) {
    // Like data side by side compresses better on the wire.
    std::ranges::stable_sort(accessors_, {}, &Accessor::use);
    std::map<std::pair<std::size_t, Filter>, std::vector<const Accessor*>> dense_targets;
    for (const Accessor& accessor : accessors_)
        if (is_target(accessor.use) && needs_view(*accessor.stream))
            dense_targets[{dense_stride(*accessor.stream), accessor.stream->filter}].push_back(&accessor);
    for (const auto& entry : dense_targets) overlap_targets(entry.second);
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
