#pragma once

#include <deque>
#include <unordered_map>

#include "base/core/json.hpp"
#include "io/gltf/meshopt_codec.hpp"
#include "io/gltf/plan.hpp"

namespace morphkit::gltf {

/// What an accessor is for. It decides which accessors may share a buffer view.
enum class Use { vertex, target_position, target_other, triangles, indices, data };

/// Lays streams out as accessors, buffer views and one buffer. What it is given must outlive it.
class BufferBuilder {
public:
    /// Takes the asset's foreign data, which keeps its indices.
    BufferBuilder(const Asset& asset, ViewCodec codec, ViewlessAccessors viewless);

    /// Returns the accessor's index. Equal streams share one.
    int add_accessor(const Stream& stream, Use use, bool with_bounds = false);

    /// Returns the index of a view that holds `bytes` uncompressed.
    int add_view(ByteView bytes);

    /// Sets accessors, bufferViews and buffers in `root`, and appends the buffer's content to `out`.
    void finish(Json& root, Bytes& out);

private:
    struct Accessor {
        const Stream* stream;
        Use use;
        int index;
        bool with_bounds;
    };
    struct View {
        int index = none;
        std::vector<ByteView> runs;
        std::size_t size = 0;
        std::size_t stride = 0;
        std::optional<Use> use; ///< None for bytes that no accessor reads.
        Filter filter = Filter::unfiltered;
    };
    /// Sparse values and indices are told apart from the other data by the last member.
    using ViewKey = std::tuple<Use, std::size_t, Filter, int>;

    View& view_for(const ViewKey& key);
    Json place(View& view, ByteView bytes, std::size_t alignment);
    void overlap_targets(std::vector<const Accessor*> targets);
    bool needs_view(const Stream& stream) const;
    Json describe(const Accessor& accessor);
    Json describe_sparse(const Stream& stream);
    Json store(const View& view, Bytes& out, std::size_t& fallback_size) const;

    ViewCodec codec_;
    ViewlessAccessors viewless_;
    Json accessors_json_ = Json::array();
    Json views_json_ = Json::array();
    std::size_t next_accessor_ = 0;
    std::size_t next_view_ = 0;
    std::vector<Accessor> accessors_;
    std::unordered_multimap<std::size_t, std::size_t> accessors_by_hash_;
    std::deque<View> views_;
    std::map<ViewKey, View*> views_by_key_;
    std::map<Bytes, Json> sparse_indices_;
    std::map<const Stream*, Json> overlapped_;
    std::deque<Bytes> padding_;
};

} // namespace morphkit::gltf
