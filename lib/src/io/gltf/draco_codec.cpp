#include "io/gltf/draco_codec.hpp"

#include <algorithm>
#include <bit>

#include <draco/compression/decode.h>
#include <draco/compression/expert_encode.h>

#include "base/core/fail.hpp"

namespace morphkit::gltf {
namespace {

void add_attribute(const DracoAttribute& source, draco::Mesh& mesh) {
    using draco::GeometryAttribute;
    constexpr std::array kinds{GeometryAttribute::POSITION, GeometryAttribute::NORMAL,
                               GeometryAttribute::TEX_COORD, GeometryAttribute::GENERIC};
    constexpr std::array types{draco::DT_INT8,   draco::DT_UINT8,  draco::DT_INT16,
                               draco::DT_UINT16, draco::DT_UINT32, draco::DT_FLOAT32};
    const Stream& stream = *source.stream;
    auto attribute = std::make_unique<draco::PointAttribute>();
    attribute->Init(
        kinds[static_cast<std::size_t>(source.kind)], static_cast<std::int8_t>(stream.format.width),
        types[static_cast<std::size_t>(stream.format.type)], stream.format.normalized, stream.count);
    for (std::uint32_t v = 0; v < stream.count; ++v)
        attribute->SetAttributeValue(draco::AttributeValueIndex(v), &stream.bytes[v * stream.stride]);
    mesh.AddAttribute(std::move(attribute));
}

/// Draco's own grid spans the bounding box. This one has the step that was asked for.
void set_grid(const DracoAttribute& attribute, int id, draco::ExpertEncoder& encoder) {
    const std::vector<float> values = unpack(*attribute.stream);
    const std::size_t width = attribute.stream->format.width;
    std::vector<float> origin(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(width));
    for (std::size_t i = 0; i < values.size(); ++i)
        origin[i % width] = std::min(origin[i % width], values[i]);
    for (float& least : origin)
        least = static_cast<float>(std::round(least / attribute.step) * attribute.step);
    double steps = 1;
    for (std::size_t i = 0; i < values.size(); ++i)
        steps = std::max(steps, std::ceil((values[i] - origin[i % width]) / attribute.step));
    if (steps >= 1 << 22) return;
    const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(steps)));
    encoder.SetAttributeExplicitQuantization(id, bits, static_cast<int>(width), origin.data(),
                                             static_cast<float>(((1 << bits) - 1) * attribute.step));
}

} // namespace

Bytes draco_encode(std::span<const DracoAttribute> attributes, std::span<const std::uint32_t> triangles,
                   bool keep_order) {
    draco::Mesh mesh;
    mesh.set_num_points(attributes.front().stream->count);
    for (std::size_t i = 0; i < triangles.size(); i += 3)
        mesh.AddFace({draco::PointIndex(triangles[i]), draco::PointIndex(triangles[i + 1]),
                      draco::PointIndex(triangles[i + 2])});
    for (const DracoAttribute& attribute : attributes) add_attribute(attribute, mesh);

    draco::ExpertEncoder encoder(mesh);
    constexpr int speed = 1; // On a scale where 0 is the smallest and 10 the quickest.
    encoder.SetSpeedOptions(speed, speed);
    encoder.SetEncodingMethod(keep_order ? draco::MESH_SEQUENTIAL_ENCODING
                                         : draco::MESH_EDGEBREAKER_ENCODING);
    for (int id = 0; id < std::ssize(attributes); ++id) {
        if (attributes[id].normal_bits > 0) encoder.SetAttributeQuantization(id, attributes[id].normal_bits);
        if (attributes[id].step > 0) set_grid(attributes[id], id, encoder);
    }
    draco::EncoderBuffer buffer;
    if (const draco::Status status = encoder.EncodeToBuffer(&buffer); !status.ok())
        fail("Draco could not encode a mesh: {}", status.error_msg_string());
    return {buffer.data(), buffer.data() + buffer.size()};
}

DracoMesh draco_decode(ByteView encoded) {
    draco::DecoderBuffer buffer;
    buffer.Init(as_text(encoded).data(), encoded.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) fail("the Draco data is damaged: {}", decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();

    DracoMesh result{.vertex_count = mesh.num_points()};
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        for (const draco::PointIndex& point : mesh.face(face)) result.triangles.push_back(point.value());
    for (int i = 0; i < mesh.num_attributes(); ++i) {
        draco::PointAttribute& attribute = *decoded.value()->attribute(i);
        attribute.set_normalized(false);
        DracoMesh::Values& values = result.attributes[attribute.unique_id()];
        values.width = attribute.num_components();
        values.numbers.resize(result.vertex_count * values.width);
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
            if (!attribute.ConvertValue(attribute.mapped_index(point),
                                        &values.numbers[point.value() * values.width]))
                fail("the Draco data is damaged: attribute {} cannot be read", attribute.unique_id());
    }
    return result;
}

} // namespace morphkit::gltf
