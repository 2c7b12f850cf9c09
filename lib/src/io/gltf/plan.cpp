#include "io/gltf/plan.hpp"

#include <algorithm>
#include <numeric>

#include "base/core/parallel.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit::gltf {
namespace {

constexpr Format float3{.width = 3};

/// glTF demands unit length. Quantized sources are a little off, and broken ones have zeros.
std::vector<float> with_unit_directions(std::span<const float> values, std::size_t width) {
    std::vector<float> result(values.begin(), values.end());
    for (std::size_t at = 0; at < result.size(); at += width) {
        const Vec3 direction{result[at], result[at + 1], result[at + 2]};
        if (std::abs(length(direction) - 1) < 5e-4F) continue;
        const Vec3 unit = length(direction) > 0 ? normalized(direction) : Vec3{0, 0, 1};
        for (std::size_t k = 0; k < 3; ++k) result[at + k] = unit[k];
    }
    return result;
}

std::vector<float> with_unit_sums(std::vector<float> weights, std::size_t influences) {
    for (std::size_t at = 0; at < weights.size(); at += influences) {
        const std::span row(&weights[at], influences);
        const double sum = std::accumulate(row.begin(), row.end(), 0.0);
        if (sum == 0)
            row[0] = 1;
        else if (std::abs(sum - 1) > 1.5e-7)
            for (float& weight : row) weight = static_cast<float>(weight / sum);
    }
    return weights;
}

Stream plain_attribute(const Attribute& attribute) {
    const Format stored{attribute.stored_as, attribute.normalized, attribute.width},
        exact{.width = attribute.width};
    if (attribute.semantic == "TANGENT")
        return pack_vertices(with_unit_directions(attribute.values, attribute.width), exact);
    const bool can_repeat =
        is_core_format(attribute.semantic, stored, false) && holds_exactly(attribute.values, stored);
    return pack_vertices(attribute.values, can_repeat ? stored : exact);
}

} // namespace

bool is_core_format(std::string_view semantic, Format format, bool is_target) {
    if (format.type == ComponentType::float32) return true;
    if (semantic == "POSITION" || semantic == "NORMAL" || semantic == "TANGENT") return false;
    if (!semantic.starts_with("TEXCOORD_") && !semantic.starts_with("COLOR_")) return true;
    return format.normalized &&
           (is_target || format.type == ComponentType::uint8 || format.type == ComponentType::uint16);
}

std::vector<float> joint_group(const VertexSet& set, std::size_t group) {
    // A joint with no weight should be zero, and must be inside the skin.
    std::vector<float> joints(set.joints.size());
    for (std::size_t slot = 0; slot < joints.size(); ++slot)
        joints[slot] = set.weights[slot] == 0 ? 0 : set.joints[slot];
    return weight_group(joints, set.influences, group);
}

std::vector<float> weight_group(std::span<const float> weights, std::size_t influences, std::size_t group) {
    std::vector<float> four;
    for (std::size_t at = 4 * group; at < weights.size(); at += influences)
        four.insert(four.end(), &weights[at], &weights[at] + 4);
    return four;
}

Streams plain_base(const VertexSet& set) {
    Streams streams;
    streams["POSITION"] = pack_vertices(floats_of(set.positions), float3);
    if (!set.normals.empty())
        streams["NORMAL"] = pack_vertices(with_unit_directions(floats_of(set.normals), 3), float3);
    for (const Attribute& attribute : set.attributes)
        streams[attribute.semantic] = plain_attribute(attribute);
    const std::vector<float> weights = with_unit_sums(set.weights, set.influences);
    std::vector<std::vector<float>> joints;
    bool fit_bytes = true;
    for (std::size_t group = 0; group < set.influences / 4; ++group)
        fit_bytes &= std::ranges::all_of(joints.emplace_back(joint_group(set, group)),
                                         [](float j) { return j < 256; });
    for (std::size_t group = 0; group < joints.size(); ++group) {
        const std::string suffix = std::to_string(group);
        streams["JOINTS_" + suffix] = pack_vertices(
            joints[group], {fit_bytes ? ComponentType::uint8 : ComponentType::uint16, false, 4});
        streams["WEIGHTS_" + suffix] =
            pack_vertices(weight_group(weights, set.influences, group), {.width = 4});
    }
    return streams;
}

Stream smallest_deltas(std::span<const float> deltas, Format format, std::span<const std::uint32_t> vertices,
                       std::size_t vertex_count) {
    constexpr std::size_t sparse_json_bytes = 110;
    std::vector<float> values(deltas.begin(), deltas.end());
    std::vector<std::uint32_t> rows = drop_zero_rows(values, format.width);
    for (std::uint32_t& row : rows) row = vertices[row];
    if (rows.empty()) return {.format = format, .count = static_cast<std::uint32_t>(vertex_count)};
    const std::size_t index_bytes = vertex_count <= 0xFFFF ? 2 : 4;
    if (rows.size() * (format.row_bytes() + index_bytes) + sparse_json_bytes <
        vertex_count * format.padded_row_bytes())
        return pack_sparse(values, format, std::move(rows), vertex_count);
    std::vector<float> dense(vertex_count * format.width);
    for (std::size_t i = 0; i < rows.size(); ++i)
        std::copy_n(&values[i * format.width], format.width, &dense[rows[i] * format.width]);
    return pack_vertices(dense, format);
}

Streams plain_target(const Shape& shape, const VertexSet& set) {
    Streams streams;
    const auto add = [&](const std::string& semantic, std::span<const float> deltas, std::uint32_t width) {
        Stream stream = smallest_deltas(deltas, {.width = width}, shape.vertices, set.positions.size());
        if (stream.storage != Storage::zeros) streams[semantic] = std::move(stream);
    };
    add("POSITION", floats_of(shape.positions), 3);
    // A delta needs a base attribute to add to.
    if (!set.normals.empty()) add("NORMAL", floats_of(shape.normals), 3);
    for (const Attribute& attribute : shape.attributes)
        if (find_attribute(set.attributes, attribute.semantic) != nullptr)
            add(attribute.semantic, attribute.values, attribute.width);
    return streams;
}

void complete_targets(SetPlan& set, ComponentType zero_type) {
    std::map<std::string, std::uint32_t> widths{{"POSITION", 3}};
    for (const Streams& target : set.targets)
        for (const auto& [semantic, stream] : target) widths[semantic] = stream.format.width;
    for (Streams& target : set.targets)
        for (const auto& [semantic, width] : widths)
            if (target[semantic].storage == Storage::zeros)
                target[semantic] = {{zero_type, zero_type != ComponentType::float32, width},
                                    set.base["POSITION"].count};
}

std::uint64_t dense_target_bytes(const EncodingPlan& plan) {
    std::uint64_t bytes = 0;
    for (const MeshPlan& mesh : plan.meshes)
        for (const SetPlan& set : mesh.sets)
            for (const Streams& target : set.targets)
                for (const auto& [semantic, stream] : target)
                    if (stream.storage != Storage::zeros)
                        bytes += stream.count * stream.format.padded_row_bytes();
    return bytes;
}

PrimitivePlan plain_primitive(const Primitive& primitive, std::size_t vertex_count) {
    std::uint32_t next = 0;
    const bool is_in_order =
        std::ranges::all_of(primitive.indices, [&](std::uint32_t index) { return index == next++; });
    if (is_in_order && next == vertex_count) return {};
    if (!primitive.indices.empty()) return {pack_indices(primitive.indices, vertex_count)};
    // An accessor cannot be empty, so a primitive that draws nothing draws a triangle with no area.
    return {pack_indices(std::vector<std::uint32_t>(6), vertex_count)};
}

bool lists_triangles_of(const Mesh& mesh, const Primitive& primitive, std::size_t set) {
    return primitive.vertex_set == set && primitive.topology == Topology::triangles &&
           !primitive.indices.empty() &&
           plain_primitive(primitive, mesh.vertex_sets[set].positions.size()).indices;
}

Stream plain_inverse_binds(const Skin& skin) {
    std::vector<float> values;
    for (const Mat4& matrix : skin.inverse_binds)
        values.insert(values.end(), matrix.values.begin(), matrix.values.end());
    return pack(values, {.width = 16});
}

ChannelPlan plain_channel(const Channel& channel) {
    const bool is_scalar = channel.property == Property::weights || channel.width > 4;
    return {pack(channel.times, {}), pack(channel.values, {.width = is_scalar ? 1 : channel.width})};
}

EncodingPlan plain_plan(const Asset& asset) {
    EncodingPlan plan;
    for (const Mesh& mesh : asset.meshes) {
        MeshPlan& planned = plan.meshes.emplace_back();
        for (const VertexSet& set : mesh.vertex_sets) {
            SetPlan& streams =
                planned.sets.emplace_back(SetPlan{plain_base(set), std::vector<Streams>(set.shapes.size())});
            parallel_for(set.shapes.size(),
                         [&](std::size_t t) { streams.targets[t] = plain_target(set.shapes[t], set); });
            complete_targets(streams);
        }
        for (const Primitive& primitive : mesh.primitives)
            planned.primitives.push_back(
                plain_primitive(primitive, mesh.vertex_sets[primitive.vertex_set].positions.size()));
    }
    for (const Skin& skin : asset.skins) plan.inverse_binds.push_back(plain_inverse_binds(skin));
    for (const Clip& clip : asset.clips) {
        std::vector<ChannelPlan>& channels = plan.clips.emplace_back();
        for (const Channel& channel : clip.channels) channels.push_back(plain_channel(channel));
    }
    return plan;
}

} // namespace morphkit::gltf
