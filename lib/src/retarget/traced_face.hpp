#pragma once

#include "face/anatomy.hpp"
#include "geometry/bounds.hpp"
#include "retarget/figure.hpp"
#include "retarget/landmarks.hpp"

// A face as its neutral geometry shows it. Donor and head are measured by the same code, so that their
// landmarks mean the same. Lengths are in eye distances, and places in face space.
namespace morphkit {

/// The edges of two lids or two lips.
struct Outline {
    static constexpr std::size_t columns = 17;

    std::vector<Contact> contacts; ///< Evenly spaced toward +X, from corner to corner.
    bool is_open = false;          ///< Whether the surface really parts here, or is only painted.
    bool is_guessed = false;       ///< Neither traced nor given, but drawn where it usually is.
    /// The columns between which the edges part. A donor's mouth may run on as a crease beyond them.
    std::array<float, 2> parting{0, columns - 1};
    /// For each vertex, how far it lies from each edge along the skin.
    std::vector<float> from_upper, from_lower;

    const Contact& middle() const { return contacts[columns / 2]; }
};

struct Eyeball {
    std::vector<std::uint32_t> vertices; ///< Empty if there is none.
    std::vector<std::uint32_t> triangles;
    Sphere sphere;
};

struct TracedFace {
    Figure figure;
    FaceFrame frame;
    std::vector<Vec3> at;      ///< Each vertex of the rig.
    std::vector<Vec3> normals; ///< Of the skin.
    std::vector<float> areas;

    std::uint32_t skin_piece = 0;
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
};

/// Roughly where a face is, and which piece of a figure is its skin.
struct Placement {
    FaceFrame frame;
    std::uint32_t skin_piece = 0;
    float mouth_y = -1.1F;
    float likeness = 1; ///< To the donor's relief, up to 1.
};

/// Finds the eyeballs, lids, lips, nose and chin. `given` landmarks win over what is found.
/// Absent if there is no skin where the placement expects a face.
std::optional<TracedFace> measure_face(const FlatRig& rig, Figure figure, const Placement& placement,
                                       const Landmarks& given = {});

Landmarks landmarks_of(const TracedFace& face);

/// What a viewer in front sees of a tree in face space.
inline std::optional<SurfaceHit> seen_at(const TriangleTree& tree, float x, float y) {
    return tree.cast({x, y, 4}, {0, 0, -1});
}

inline float z_of(const SurfaceHit& seen) {
    return 4 - seen.distance;
}

inline Bounds bounds_at(std::span<const Vec3> positions, std::span<const std::uint32_t> vertices) {
    Bounds bounds;
    for (const std::uint32_t v : vertices) bounds.add(positions[v]);
    return bounds;
}

} // namespace morphkit
