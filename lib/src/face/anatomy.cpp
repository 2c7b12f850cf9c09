#include "face/anatomy.hpp"
#include "face/proportions.hpp"

namespace morphkit {

std::vector<Vec3> Anatomy::with_shape(std::vector<Vec3> posed, const Shape& shape) const {
    for (std::size_t i = 0; i < shape.vertices.size(); ++i)
        posed[shape.vertices[i]] += frame.vector_to_face(shape.positions[i]);
    return posed;
}

bool centre_on_eyes(Anatomy& anatomy, std::span<const Vec3> positions) {
    /// The sine of a tilt that is the face's own asymmetry rather than its pose.
    constexpr float natural_tilt = 0.04F;
    if (anatomy.eyes[0].lids.contacts.empty() || anatomy.eyes[1].lids.contacts.empty()) return false;
    const auto opening_of = [&](const Eye& eye) {
        return (eye.lids.middle().upper.in(positions) + eye.lids.middle().lower.in(positions)) / 2;
    };
    const FaceFrame old = anatomy.frame;
    const Vec3 left = opening_of(anatomy.eyes[0]), right = opening_of(anatomy.eyes[1]);
    if (!(length(left - right) > old.eye_distance / 3)) return false;
    FaceFrame& frame = anatomy.frame;
    frame.origin = (left + right) / 2;
    frame.eye_distance = length(left - right);
    if (length(cross(normalized(left - right), frame.left)) > natural_tilt) {
        frame.left = normalized(left - right);
        frame.forward = normalized(cross(frame.left, frame.up));
        frame.up = cross(frame.forward, frame.left);
    }
    const auto carry = [&](Vec3& place) { place = frame.to_face(old.to_world(place)); };
    carry(anatomy.mouth);
    for (Eye& eye : anatomy.eyes) {
        carry(eye.centre);
        if (!eye.sphere) continue;
        carry(eye.sphere->centre);
        eye.sphere->radius *= old.eye_distance / frame.eye_distance;
    }
    return true;
}

std::vector<std::uint32_t> vertices_of(const Anatomy& anatomy, Tissue tissue) {
    std::vector<std::uint32_t> vertices;
    for (std::uint32_t v = 0; v < anatomy.tissues.size(); ++v)
        if (anatomy.tissues[v] == tissue) vertices.push_back(v);
    return vertices;
}

std::vector<std::uint32_t> chin_patch(const Anatomy& anatomy, std::span<const Vec3> positions) {
    if (!anatomy.chin) return {};
    std::vector<std::uint32_t> patch = vertices_of(anatomy, Tissue::skin);
    std::erase_if(patch, [&](std::uint32_t v) {
        return length(positions[v] - positions[*anatomy.chin]) > chin_radius * anatomy.frame.eye_distance ||
               anatomy.frame.to_face(positions[v]).y > anatomy.mouth.y - chin_below_lips;
    });
    return patch;
}

std::string_view name_of(Tissue tissue) {
    constexpr std::array names{"other",       "skin",        "mouth cavity", "eyeball",
                               "upper teeth", "lower teeth", "tongue",       "attachment"};
    return names[static_cast<std::size_t>(tissue)];
}

std::string_view name_of(Attachment::Kind kind) {
    constexpr std::array names{"lashes", "brows", "beard", "attachment", "eye film"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace morphkit
