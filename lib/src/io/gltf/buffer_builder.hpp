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

    /// Sets accessors, bufferViews and buffers in `root`. Returns the size of the buffer.
    std::size_t finish(Json& root);

    /// After `finish`, fills the buffer, which must hold zeros.
    void write(std::uint8_t* buffer) const;

private:
    struct Accessor {
        const Stream* stream;
        Use use;
        int index;
        bool with_bounds;
    };
    /// A piece of a view. It may start inside the zeros that end the one before.
    struct Run {
        std::size_t start = 0;
        ByteView bytes;
        const Stream* scattered =
            nullptr; ///< In place of the bytes, a sparse or empty stream to store densely.
    };
    struct View {
        int index = none;
        std::vector<Run> runs;
        std::size_t size = 0;
        std::size_t stride = 0;
        std::optional<Use> use; ///< None for bytes that no accessor reads.
        Filter filter = Filter::unfiltered;
        Bytes encoded;          ///< Empty if it is stored as it is.
        std::size_t offset = 0; ///< In the buffer.

        /// `bytes` must hold zeros.
        void fill(std::uint8_t* bytes) const;
        /// The codec takes whole rows.
        std::size_t row_count() const { return (size + stride - 1) / stride; }
    };
    /// Sparse values and indices are told apart from the other data by the last member.
    using ViewKey = std::tuple<Use, std::size_t, Filter, int>;

    View& view_for(const ViewKey& key);
    static Json place(View& view, ByteView bytes, std::size_t alignment);
    void overlap_targets(std::vector<const Accessor*> targets);
    bool needs_view(const Stream& stream) const;
    Json describe(const Accessor& accessor);
    Json describe_sparse(const Stream& stream);
    void encode(View& view) const;
    Json describe_view(const View& view, std::size_t& fallback_size) const;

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
};

} // namespace morphkit::gltf
