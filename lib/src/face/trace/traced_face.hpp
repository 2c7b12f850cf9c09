#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/geometry/ramp.hpp"
#include "face/landmark_names.hpp"
#include "face/trace/outlines.hpp"

namespace morphkit {

/// The edges of two lids or two lips.
struct Outline {
    static constexpr std::size_t columns = outline_columns;
    std::vector<Contact> contacts;             ///< Evenly spaced toward +X, from corner to corner.
    bool is_open = false;                      ///< Whether the surface really parts here, or is only painted.
    bool is_guessed = false;                   ///< Neither traced nor given, but drawn where it usually is.
    std::vector<float> from_upper, from_lower; ///< For each vertex, its geodesic distance from each edge.

    const Contact& middle() const { return contacts[columns / 2]; }
    float distance_of(std::uint32_t v) const { return std::min(from_upper[v], from_lower[v]); }
};

struct Eyeball {
    std::vector<std::uint32_t> vertices; ///< Empty if there is none.
    std::vector<std::uint32_t> triangles;
    Sphere sphere; ///< For a flat eye, one behind it that it can turn on.
    /// The white of a flat eye, if it is sewn to the lids. It goes with them, and is no part of the above.
    std::vector<std::uint32_t> white;
    std::vector<std::uint32_t> rim; ///< The vertices of the skin that it is sewn to.
};

/// An anatomy with the measures that it takes to deform the face. Its frame is centred on the openings of the
/// eyes, so that two faces compare whatever proposed them.
struct TracedFace {
    Anatomy anatomy; ///< In its own frame.
    FaceFrame frame;
    WeldedMesh mesh;
    std::vector<Vec3> at;      ///< Each vertex of the rig.
    std::vector<Vec3> normals; ///< Of the skin.
    std::vector<float> areas;
    std::uint32_t skin_island = 0;
    std::vector<std::uint32_t> skin; ///< Its triangles, from the shoulders up.
    std::vector<std::uint32_t> skin_vertices;
    std::vector<float> depths; ///< Along the skin from any that shows: above zero in the mouth and sockets.
    std::array<Eyeball, 2> balls; ///< Left, then right.
    std::array<Outline, 2> lids;
    Outline lips;
    Vec3 nose_tip, nose_base, chin;

    Vec3 middle_of(const Contact& contact) const { return (contact.upper.in(at) + contact.lower.in(at)) / 2; }
    Vec3 mouth() const { return middle_of(lips.middle()); }
    std::array<const Outline*, 3> outlines() const { return {&lids.front(), &lids.back(), &lips}; }

    /// `posed` with a shape's world-space deltas added.
    std::vector<Vec3> with_shape(std::vector<Vec3> posed, const Shape& shape) const;
};

/// `given` landmarks win over the anatomy. Absent if there is no skin where a face should be.
std::optional<TracedFace> traced_face(const FlatRig& rig, Anatomy anatomy, const Landmarks& given = {});

/// Whether a vertex is hidden skin that is reached by way of the lips.
bool is_in_mouth(const TracedFace& face, std::uint32_t vertex);

Landmarks landmarks_of(const TracedFace& face);

} // namespace morphkit
