#pragma once

#include "base/geometry/triangle_tree.hpp"

#include "model/names/spelling.hpp"
#include "model/rig/flat_rig.hpp"
#include "model/rig/standard_names.hpp"

namespace morphkit {

/// A target that makes up all or some of a standard shape.
struct ShapeSource {
    int mesh = none;
    int target = none;
    Spelling spelling = Spelling::unknown; ///< `unknown` if only a VRM expression says what it is.
    float weight = 1;
};

/// All that one standard slider does: its halves and its targets on every mesh, summed, in world space.
struct FaceShape {
    const StandardShape* standard = nullptr;
    std::vector<ShapeSource> sources; ///< Empty if the rig lacks the shape.
    Shape deltas;                     ///< Over the vertices of the FlatRig.
    float peak = 0;                   ///< The longest delta, in metres.

    std::string name() const { return std::string(standard->name); }
};

struct FaceShapes {
    std::vector<FaceShape> all; ///< One for each of `standard_shapes()`.

    /// `name` must be a standard one.
    const FaceShape& operator[](std::string_view name) const { return (*this)[*find_standard(name)]; }
    const FaceShape& operator[](const StandardShape& shape) const {
        return all[&shape - standard_shapes().data()];
    }
};

FaceShapes no_face_shapes();

/// A near miss counts as the shape that was meant. Of two targets with one name, the first counts.
/// A VRM's shapes are as its expressions play them.
FaceShapes face_shapes(const Asset& asset, const FlatRig& rig, const Aliases& aliases = {});

/// One displacement that many unrelated shapes contain, as when the neutral was edited after they were made.
struct SharedOffset {
    Shape deltas;
    std::vector<const StandardShape*> sharers; ///< Empty if there is no such offset.
};

SharedOffset find_shared_offset(const FaceShapes& shapes, std::size_t vertex_count);
FaceShapes without_offset(FaceShapes shapes, const SharedOffset& offset);

/// The sum of the products of two shapes' position deltas.
double dot(const Shape& a, const Shape& b);

/// The position deltas of `shape`, with those of `patch` in their place wherever it lists a vertex.
Shape overlaid(const Shape& shape, const Shape& patch);

/// `positions` with the shape added.
std::vector<Vec3> displaced(std::vector<Vec3> positions, const Shape& shape);

/// The delta of one vertex, or of a place between three.
Vec3 delta_at(const Shape& shape, std::uint32_t vertex);
Vec3 delta_at(const Shape& shape, const SurfacePoint& point);

} // namespace morphkit
