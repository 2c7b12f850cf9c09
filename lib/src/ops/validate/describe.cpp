#include "ops/validate/describe.hpp"

#include <algorithm>

#include "base/geometry/transform.hpp"
#include "face/measure/gaps.hpp"

namespace morphkit {
namespace {

/// In eye distances. Exporters leave less than this on parts that a shape does not touch.
constexpr double noise = 0.002;

void add_part(const Inspection& face, std::string_view role, std::span<const std::uint32_t> vertices,
              int joint, Validation& validation) {
    if (vertices.empty()) return;
    FacePart part{.role = std::string(role),
                  .vertex_count = vertices.size(),
                  .joint = joint == none ? "" : node_name(*face.asset, joint)};
    std::vector<bool> is_member(face.rig.positions.size());
    for (const std::uint32_t v : vertices) is_member[v] = true;
    for (const FlatPart& drawn : face.rig.parts) {
        const auto first = std::ranges::lower_bound(vertices, drawn.first_vertex);
        if (first != vertices.end() && *first < drawn.first_vertex + drawn.vertex_count &&
            std::ranges::find(part.meshes, drawn.name) == part.meshes.end())
            part.meshes.push_back(drawn.name);
    }
    for (const FaceShape& shape : face.shapes.all) {
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i) {
            if (!is_member[shape.deltas.vertices[i]] ||
                mm_per_metre * length(shape.deltas.positions[i]) <= noise * face.eye_distance_mm)
                continue;
            part.shapes.push_back(shape.name());
            break;
        }
    }
    validation.parts.push_back(std::move(part));
}

void describe_anatomy(const Inspection& face, const Anatomy& anatomy, Validation& validation) {
    add_part(face, "head", vertices_of(anatomy, Tissue::skin), anatomy.jaw_joint, validation);
    add_part(face, "left eye", anatomy.eyes[0].ball, anatomy.eyes[0].joint, validation);
    add_part(face, "right eye", anatomy.eyes[1].ball, anatomy.eyes[1].joint, validation);
    for (const auto& [tissue, joint] : {std::pair{Tissue::upper_teeth, none},
                                        {Tissue::lower_teeth, anatomy.teeth_joint},
                                        {Tissue::tongue, anatomy.tongue_joint}})
        add_part(face, name_of(tissue), vertices_of(anatomy, tissue), joint, validation);
    for (const Attachment& attachment : anatomy.attachments)
        add_part(face, name_of(attachment.kind), attachment.vertices, none, validation);

    const FaceFrame& frame = anatomy.frame;
    validation.landmarks = {
        {"up", frame.up}, {"forward", frame.forward}, {"mouth", frame.to_world(anatomy.mouth)}};
    if (anatomy.chin) validation.landmarks["chin"] = face.rig.positions[*anatomy.chin];
    const auto measure = [&](const std::string& name, double eye_distances) {
        validation.measures_mm[name] = std::round(100 * eye_distances * face.eye_distance_mm) / 100;
    };
    measure(anatomy.is_size_estimated ? "estimated_eye_distance" : "eye_distance", 1);
    if (anatomy.chin)
        measure("chin_travel",
                length(delta_at(face.shapes["jawOpen"].deltas, *anatomy.chin)) / frame.eye_distance);
    if (!anatomy.lips.contacts.empty())
        measure("lip_gap_at_rest", lip_gap(face.rig, anatomy, face.rig.positions).size);
    for (const auto& [name, eye] :
         {std::pair{"left_eye", &anatomy.eyes[0]}, {"right_eye", &anatomy.eyes[1]}}) {
        if (eye->lids.contacts.empty()) continue;
        validation.landmarks[name] = frame.to_world(eye->centre);
        const Contact& middle = eye->lids.contacts[eye->lids.contacts.size() / 2];
        measure(
            std::string(name) + "_opening",
            frame.vector_to_face(middle.upper.in(face.rig.positions) - middle.lower.in(face.rig.positions))
                .y);
    }
}

} // namespace

Validation describe(const Inspection& face) {
    Validation validation{.required_shapes = face.profile.shapes.size() + face.profile.own_names.size()};
    for (const StandardShape* shape : face.profile.shapes)
        validation.present_shapes += !face.shapes[*shape].sources.empty();
    for (const std::string& name : face.profile.own_names)
        validation.present_shapes += has_target(face, name);
    if (face.anatomy) describe_anatomy(face, *face.anatomy, validation);
    return validation;
}

bool has_target(const Inspection& face, const std::string& name) {
    return std::ranges::find(face.rig.shapes, name, &FlatShape::name) != face.rig.shapes.end();
}

std::string node_name(const Asset& asset, int node) {
    return asset.nodes[node].name.empty() ? "node " + std::to_string(node) : asset.nodes[node].name;
}

} // namespace morphkit
