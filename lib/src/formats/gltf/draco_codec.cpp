#include "formats/gltf/draco_codec.hpp"

#include <draco/compression/decode.h>

#include "core/fail.hpp"

namespace morphkit::gltf {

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
