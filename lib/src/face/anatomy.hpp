#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "base/geometry/fits.hpp"
#include "base/geometry/islands.hpp"
#include "base/geometry/triangle_tree.hpp"
#include "morphkit/asset.hpp"

// What is where on a face. Vertices are those of a FlatRig.
namespace morphkit {

/// Face space has its origin midway between the upper lids, +X to the character's left, +Y up and +Z
/// forward. Its unit is the distance between the eyes, so one limit serves heads of any size.
struct FaceFrame {
    Vec3 origin;
    Vec3 left{1, 0, 0}, up{0, 1, 0}, forward{0, 0, 1};
    float eye_distance = 1; ///< In metres.

    Vec3 vector_to_face(Vec3 v) const {
        return Vec3{dot(v, left), dot(v, up), dot(v, forward)} / eye_distance;
    }
    Vec3 vector_to_world(Vec3 v) const { return (left * v.x + up * v.y + forward * v.z) * eye_distance; }
    Vec3 to_face(Vec3 point) const { return vector_to_face(point - origin); }
    Vec3 to_world(Vec3 point) const { return origin + vector_to_world(point); }
};

enum class Tissue : std::uint8_t {
    other,  ///< Hair, clothes and all else that does not take part in expressions.
    skin,   ///< The surface that the face is part of, which may be a whole body.
    cavity, ///< The lining of the mouth, from just behind the lips.
    eyeball,
    upper_teeth, ///< With their gums.
    lower_teeth,
    tongue,
    attachment,
};

/// Roughly where a face is, as its motion, its relief or a picture of it proposes.
struct Placement {
    FaceFrame frame;
    Vec3 mouth;                     ///< In face space.
    bool is_size_estimated = false; ///< As in `Anatomy`.
};

/// The places on two lids, or two lips, that meet when they shut.
struct Contact {
    SurfacePoint upper, lower;
};

struct Eye {
    Vec3 centre;                     ///< Of the opening between the lids, in face space.
    std::vector<Contact> lids;       ///< Evenly spaced toward +X. Empty if no opening was found.
    std::vector<std::uint32_t> ball; ///< Empty if there is none.
    std::optional<Sphere> sphere;    ///< In face space. Absent if the ball is flat, as in cartoons.
    int joint = none;                ///< The joint or node that turns the ball alone.
};

/// Something that lies on the skin and should ride on it.
struct Attachment {
    enum class Kind { lashes, brows, beard, other, eye_film }; ///< A film spans an eye, as its shadow does.
    Kind kind = Kind::other;
    std::vector<std::uint32_t> vertices;
};

struct Anatomy {
    FaceFrame frame;
    bool is_size_estimated = false; ///< No eyes were found, so the eye distance comes from the mouth.

    Welding welding;                 ///< Joins seams, but not lips or lids that touch.
    std::vector<Seam> parting_seams; ///< Those that some shape opens: touching lips, or cracks.
    std::vector<Tissue> tissues;     ///< One for each vertex.

    std::array<Eye, 2> eyes; ///< Left, then right.

    Vec3 mouth;                ///< The middle of the line between the lips, in face space.
    std::vector<Contact> lips; ///< Evenly spaced toward +X. Empty if nothing parts them.
    std::optional<std::uint32_t> chin;
    /// Places on the front teeth, which stand for their rows when travel is measured.
    std::vector<SurfacePoint> upper_incisors, lower_incisors;

    /// Joints that move a part and leave the skull still.
    int jaw_joint = none, teeth_joint = none, tongue_joint = none;

    std::vector<Attachment> attachments;
};

std::vector<std::uint32_t> vertices_of(const Anatomy& anatomy, Tissue tissue);

/// The skin that shows how the jawbone moves. Empty if there is no chin.
std::vector<std::uint32_t> chin_patch(const Anatomy& anatomy, std::span<const Vec3> positions);

/// "lower teeth", "lashes" and so on.
std::string_view name_of(Tissue tissue);
std::string_view name_of(Attachment::Kind kind);

} // namespace morphkit
