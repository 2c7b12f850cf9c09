#pragma once

#include <map>
#include <string>

#include "io/gltf/stream.hpp"

namespace morphkit::gltf {

enum class ViewCodec { uncoded, meshopt, meshopt_khr };

/// Which targets may do without a buffer view, from the strictest rule to the laxest. A view of zeros that
/// sparse targets share is no way round: Babylon.js and UniVRM write the sparse values into it.
enum class ViewlessAccessors { never, if_sparse, any };

/// By semantic, such as "POSITION".
using Streams = std::map<std::string, Stream>;

struct SetPlan {
    Streams base;
    std::vector<Streams> targets;
    std::map<std::string, Bytes>
        predicted; ///< By semantic, the predictive codec's stream of all the targets.
};

struct PrimitivePlan {
    std::optional<Stream> indices;
    Bytes draco;
    std::map<std::string, int> draco_ids; ///< By semantic.
};

struct MeshPlan {
    std::vector<SetPlan> sets;
    std::vector<PrimitivePlan> primitives;
};

struct ChannelPlan {
    Stream times;
    Stream values;
};

/// All of an asset's numbers in stored form. The writer takes only names and structure from the asset.
struct EncodingPlan {
    ViewCodec codec = ViewCodec::uncoded;
    ViewlessAccessors viewless = ViewlessAccessors::any;
    std::vector<MeshPlan> meshes;
    std::vector<Stream> inverse_binds;
    std::vector<std::vector<ChannelPlan>> clips;
};

/// Loses nothing and needs no extension. Each target is empty, sparse or dense, whichever is smallest.
EncodingPlan plain_plan(const Asset& asset);

// The parts of `plain_plan`.
Streams plain_base(const VertexSet& set);
Streams plain_target(const Shape& shape, const VertexSet& set);
PrimitivePlan plain_primitive(const Primitive& primitive, std::size_t vertex_count);
Stream plain_inverse_binds(const Skin& skin);
ChannelPlan plain_channel(const Channel& channel);

/// Whether the primitive draws triangles of the set, and needs indices for that.
bool lists_triangles_of(const Mesh& mesh, const Primitive& primitive, std::size_t set);

/// The smallest form, without a codec, of deltas that have a row for each of `vertices`.
Stream smallest_deltas(std::span<const float> deltas, Format format, std::span<const std::uint32_t> vertices,
                       std::size_t vertex_count);

/// One of the set's groups of four joints or weights a vertex.
std::vector<float> joint_group(const VertexSet& set, std::size_t group);
std::vector<float> weight_group(std::span<const float> weights, std::size_t influences, std::size_t group);

/// Gives every target each stream that any has: three.js takes the base attribute for one that is absent.
/// The zeros are floats, or else normalized bytes.
void complete_targets(SetPlan& set, ComponentType zero_type = ComponentType::float32);

/// What the targets would take if each that moves anything were dense.
std::uint64_t dense_target_bytes(const EncodingPlan& plan);

/// Whether glTF allows the format for the semantic without KHR_mesh_quantization.
bool is_core_format(std::string_view semantic, Format format, bool is_target);

} // namespace morphkit::gltf
