#pragma once

#include <map>
#include <string>

#include "formats/gltf/stream.hpp"

namespace morphkit::gltf {

enum class ViewCodec { uncoded, meshopt, meshopt_khr };

/// By semantic, such as "POSITION".
using Streams = std::map<std::string, Stream>;

struct SetPlan {
    Streams base;
    std::vector<Streams> targets;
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

/// The smallest form, without a codec, of deltas that have a row for each of `vertices`.
Stream smallest_deltas(std::span<const float> deltas, Format format, std::span<const std::uint32_t> vertices,
                       std::size_t vertex_count);

/// One of the set's groups of four joints or weights a vertex.
std::vector<float> joint_group(const VertexSet& set, std::size_t group);
std::vector<float> weight_group(std::span<const float> weights, std::size_t influences, std::size_t group);

/// Gives every target each stream that any has: three.js takes the base attribute for one that is absent.
void complete_targets(SetPlan& set);

/// Whether glTF allows the format for the semantic without KHR_mesh_quantization.
bool is_core_format(std::string_view semantic, Format format, bool is_target);

} // namespace morphkit::gltf
