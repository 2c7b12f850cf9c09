#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "base/geometry/fits.hpp"
#include "base/geometry/islands.hpp"
#include "base/geometry/triangle_tree.hpp"
#include "base/geometry/welded_mesh.hpp"
#include "morphkit/asset.hpp"

// What is where on a face. Vertices are those of a FlatRig.
namespace morphkit {

/// Face space has its origin midway between the openings of the eyes, +X to the character's left, +Y up and
/// +Z forward. Its unit is the distance between the eyes, so one limit serves heads of any size.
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

/// The upper and lower edge of an eye or the mouth. Both run toward +X, and share their ends.
struct Edges {
    std::vector<Vec3> upper, lower;

    Vec3 centre() const { return (upper[upper.size() / 2] + lower[lower.size() / 2]) / 2; }
    float gap() const { return upper[upper.size() / 2].y - lower[lower.size() / 2].y; }
    float width() const { return upper.back().x - upper.front().x; }
};

/// The edges of two lids or two lips, and how they are known.
struct Outline {
    static constexpr std::size_t columns = 17;
    /// Evenly spaced toward +X, from corner to corner. Empty if none was traced, until `measure_skin` draws
    /// them.
    std::vector<Contact> contacts;
    bool is_open = false;    ///< Whether the surface really parts here, or is only painted.
    bool is_guessed = false; ///< Neither traced, seen nor given, but drawn where it usually is.
    bool is_given = false;   ///< The user's landmarks placed it.
    Edges seen;              ///< In world space, as the landmark model saw them. Empty if it did not.
    std::vector<float> from_upper,
        from_lower; ///< From `measure_skin`: each vertex's geodesic distance from each edge.

    const Contact& middle() const { return contacts[columns / 2]; }
    float distance_of(std::uint32_t v) const { return std::min(from_upper[v], from_lower[v]); }
};

struct Eye {
    Vec3 centre; ///< Of the opening between the lids, in face space.
    Outline lids;
    std::vector<std::uint32_t> ball; ///< Empty if there is none.
    std::optional<Sphere> sphere;    ///< In face space. Absent if the ball is flat, as in cartoons.
    int joint = none;                ///< The joint or node that turns the ball alone.

    // From `measure_skin`. The white of a flat eye may be sewn to the lids. It then goes with them, and only
    // the rest turns.
    std::vector<std::uint32_t> turning, white;
    std::vector<std::uint32_t> rim; ///< The vertices of the skin that the white is sewn to.
    std::vector<std::uint32_t> ball_triangles;

    /// What it turns on. For a flat eye, a sphere behind it.
    Sphere pivot() const {
        constexpr float flat_eye_radius = 0.25F;
        return sphere.value_or(Sphere{centre - Vec3{0, 0, flat_eye_radius}, flat_eye_radius});
    }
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

    Vec3 mouth; ///< The middle of the line between the lips, in face space.
    Outline lips;
    std::optional<std::uint32_t> chin;
    /// Places on the front teeth, which stand for their rows when travel is measured.
    std::vector<SurfacePoint> upper_incisors, lower_incisors;

    /// Joints that move a part and leave the skull still.
    int jaw_joint = none, teeth_joint = none, tongue_joint = none;

    std::vector<Attachment> attachments;

    // From `measure_skin`, which only operations that deform the face pay for. All is in face space.
    std::vector<Vec3> at; ///< Each vertex of the rig.
    WeldedMesh mesh;
    std::uint32_t skin_island = 0;
    std::vector<std::uint32_t> skin; ///< Its triangles, from the shoulders up.
    std::vector<std::uint32_t> skin_vertices;
    std::vector<Vec3> normals; ///< Of the skin.
    std::vector<float> areas;
    std::vector<float> depths; ///< Along the skin from any that shows: above zero in the mouth and sockets.
    Vec3 nose_tip, nose_base, chin_tip;

    std::array<const Outline*, 3> outlines() const { return {&eyes[0].lids, &eyes[1].lids, &lips}; }
    std::array<Outline*, 3> outlines() { return {&eyes[0].lids, &eyes[1].lids, &lips}; }
    Vec3 middle_of(const Contact& contact) const { return (contact.upper.in(at) + contact.lower.in(at)) / 2; }
    /// `posed` with a shape's world-space deltas added.
    std::vector<Vec3> with_shape(std::vector<Vec3> posed, const Shape& shape) const;
};

/// Moves the frame's origin between the openings of the eyes, and squares it to the line that joins them, so
/// that two faces compare whatever proposed them. Returns false, and changes nothing, without two sound pairs
/// of lids.
bool centre_on_eyes(Anatomy& anatomy, std::span<const Vec3> positions);

std::vector<std::uint32_t> vertices_of(const Anatomy& anatomy, Tissue tissue);

/// The skin that shows how the jawbone moves. Empty if there is no chin.
std::vector<std::uint32_t> chin_patch(const Anatomy& anatomy, std::span<const Vec3> positions);

/// "lower teeth", "lashes" and so on.
std::string_view name_of(Tissue tissue);
std::string_view name_of(Attachment::Kind kind);

} // namespace morphkit
