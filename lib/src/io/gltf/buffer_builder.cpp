#include "io/gltf/buffer_builder.hpp"

#include <cstring>
#include <numeric>

#include "base/core/parallel.hpp"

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

MeshoptMode mode_for(Use use) {
    return use == Use::triangles ? MeshoptMode::triangles
           : use == Use::indices ? MeshoptMode::indices
                                 : MeshoptMode::attributes;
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
    Format raw = stream.format;
    raw.normalized = false;
    const std::vector<float> values = unpack(stream, raw);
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
        views_.push_back({view.index, {{0, view.bytes}}, view.bytes.size()});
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
    views_.push_back({free_slot(views_json_, next_view_), {{0, bytes}}, bytes.size()});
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
    view.size = (view.size + alignment - 1) / alignment * alignment;
    Json range{{"bufferView", view.index}};
    if (view.size > 0) range["byteOffset"] = view.size;
    view.runs.push_back({view.size, bytes});
    view.size += bytes.size();
    return range;
}

void BufferBuilder::View::fill(std::uint8_t* bytes) const {
    std::size_t end = 0;
    for (const Run& run : runs) {
        // Repeating the last row costs the codec nothing. Whatever the filter, the zeros of any target decode
        // to zero.
        if (run.start > end && (run.start - end) % stride == 0)
            for (std::size_t at = end; at < run.start; ++at) bytes[at] = bytes[at - stride];
        if (const Stream* sparse = run.scattered) {
            for (std::size_t i = 0; i < sparse->sparse_rows.size(); ++i)
                std::memcpy(bytes + run.start + stride * sparse->sparse_rows[i],
                            &sparse->bytes[i * sparse->stride], sparse->stride);
            end = run.start + stride * sparse->count;
        } else {
            end = std::max(end, run.start);
            std::ranges::copy(run.bytes.subspan(end - run.start), bytes + end);
            end = run.start + run.bytes.size();
        }
    }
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
    std::size_t shared_from = 0;
    for (std::size_t placed = 0; placed < targets.size(); ++placed) {
        const std::size_t spare = view.size - shared_from;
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
        const std::size_t start =
            (view.size - std::min(spare, ends[placed].leading) + group_bytes - 1) / group_bytes * group_bytes;
        const bool is_dense = planned.storage == Storage::dense;
        view.runs.push_back(is_dense ? Run{start, planned.bytes} : Run{start, {}, &planned});
        const std::size_t first_new = std::max(view.size, start);
        view.size = start + (is_dense ? planned.bytes.size() : stride * planned.count);
        shared_from = view.size - std::min(ends[placed].trailing, view.size - first_new);
        overlapped_[&planned] = {{"bufferView", view.index}};
        if (start > 0) overlapped_[&planned]["byteOffset"] = start;
    }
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
    return json;
}

void BufferBuilder::encode(View& view) const {
    if (!view.use) return;
    Bytes rows(view.row_count() * view.stride);
    view.fill(rows.data());
    view.encoded = meshopt_encode(rows, view.stride, mode_for(*view.use), codec_ == ViewCodec::meshopt_khr);
    constexpr std::size_t extension_json_bytes = 130;
    if (view.filter == Filter::unfiltered && view.encoded.size() + extension_json_bytes >= view.size)
        view.encoded.clear();
}

Json BufferBuilder::describe_view(const View& view, std::size_t& fallback_size) const {
    Json json{{"buffer", 0}, {"byteLength", view.size}};
    if (view.offset > 0) json["byteOffset"] = view.offset;
    if (!view.use) return json;

    const Use use = *view.use;
    if (is_vertex_data(use)) json["byteStride"] = view.stride;
    if (codec_ == ViewCodec::uncoded && use != Use::data)
        json["target"] = is_vertex_data(use) ? array_buffer : element_array_buffer;
    if (view.encoded.empty()) return json;

    const std::size_t count = view.row_count();
    Json extension{{"buffer", 0},
                   {"byteLength", view.encoded.size()},
                   {"byteStride", view.stride},
                   {"count", count},
                   {"mode", name_of(mode_for(use))}};
    if (view.offset > 0) extension["byteOffset"] = view.offset;
    if (view.filter != Filter::unfiltered) extension["filter"] = name_of(view.filter);
    json.update({{"buffer", 1}, {"byteLength", count * view.stride}, {"byteOffset", fallback_size}});
    json["extensions"][codec_ == ViewCodec::meshopt_khr ? khr_meshopt : ext_meshopt] = extension;
    fallback_size += (count * view.stride + 3) / 4 * 4;
    return json;
}

std::size_t BufferBuilder::finish(Json& root) {
    // Like data side by side compresses better on the wire.
    std::ranges::stable_sort(accessors_, {}, &Accessor::use);
    std::map<std::pair<std::size_t, Filter>, std::vector<const Accessor*>> dense_targets;
    for (const Accessor& accessor : accessors_)
        if (is_target(accessor.use) && needs_view(*accessor.stream))
            dense_targets[{dense_stride(*accessor.stream), accessor.stream->filter}].push_back(&accessor);
    for (const auto& entry : dense_targets) overlap_targets(entry.second);
    for (const Accessor& accessor : accessors_) accessors_json_[accessor.index] = describe(accessor);
    parallel_for(accessors_.size(), [&](std::size_t a) {
        const Accessor& accessor = accessors_[a];
        if (accessor.with_bounds) add_bounds(*accessor.stream, accessors_json_.at(accessor.index));
    });
    for (Json& gap : accessors_json_)
        if (gap.is_null())
            gap = {{"componentType", code_of(ComponentType::float32)}, {"count", 1}, {"type", "SCALAR"}};

    if (codec_ != ViewCodec::uncoded) parallel_for(views_.size(), [&](std::size_t v) { encode(views_[v]); });
    std::size_t fallback_size = 0, size = 0;
    for (View& view : views_) {
        view.offset = size;
        views_json_[view.index].update(describe_view(view, fallback_size));
        const std::size_t plain_size =
            view.use && codec_ != ViewCodec::uncoded ? view.row_count() * view.stride : view.size;
        size += ((view.encoded.empty() ? plain_size : view.encoded.size()) + 3) / 4 * 4;
    }
    for (Json& gap : views_json_)
        if (gap.is_null()) gap = {{"buffer", 0}, {"byteLength", 1}};

    if (!accessors_json_.empty()) root["accessors"] = std::move(accessors_json_);
    if (views_.empty()) return 0;
    root["bufferViews"] = std::move(views_json_);
    root["buffers"].push_back({{"byteLength", size}});
    if (fallback_size == 0) return size;
    const char* extension = codec_ == ViewCodec::meshopt_khr ? khr_meshopt : ext_meshopt;
    root["buffers"].push_back(
        {{"byteLength", fallback_size}, {"extensions", {{extension, {{"fallback", true}}}}}});
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) root[key].push_back(extension);
    return size;
}

void BufferBuilder::write(std::uint8_t* buffer) const {
    parallel_for(views_.size(), [&](std::size_t v) {
        const View& view = views_[v];
        if (view.encoded.empty()) return view.fill(buffer + view.offset);
        std::ranges::copy(view.encoded, buffer + view.offset);
    });
}

} // namespace morphkit::gltf
