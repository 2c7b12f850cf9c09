#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/geometry/welded_mesh.hpp"
#include "face/anatomy.hpp"
#include "face/proportions.hpp"
#include "model/rig/face_shapes.hpp"

// The stages of `find_anatomy`, and what they share. Each adds to the anatomy, in the order given here. They
// go by geometry, and by motion as well where the rig has shapes.
namespace morphkit {

/// A rig's mesh in face space.
struct FaceMesh : WeldedMesh {
    const Asset& asset;
    const FlatRig& rig;
    const FaceShapes& shapes; ///< There may be none.
    std::vector<Vec3> at;
    std::vector<std::optional<Tissue>> hinted; ///< For each vertex, what the user says that it is.

    /// Whether no stage has claimed the island, and no hint.
    bool is_free(const Island& island, const Anatomy& anatomy) const {
        return !island.triangles.empty() && anatomy.tissues[island.vertices[0]] == Tissue::other &&
               !hinted[island.vertices[0]];
    }

    std::vector<std::uint32_t> skin_triangles(const Anatomy& anatomy) const {
        return triangles_where(triangles, [&](std::uint32_t v) {
            return anatomy.tissues[v] == Tissue::skin && head_region.contains(at[v]);
        });
    }
};

/// With the frame and the welding of `anatomy`, and no hints.
FaceMesh face_mesh(const Asset& asset, const FlatRig& rig, const FaceShapes& shapes, const Anatomy& anatomy);

inline void label(std::span<const std::uint32_t> vertices, Tissue tissue, Anatomy& anatomy) {
    for (const std::uint32_t v : vertices) anatomy.tissues[v] = tissue;
}

void find_eyes(const FaceMesh& mesh, Anatomy& anatomy);

/// The chin, the jaw's joint, the lips and the cavity.
void find_lips(const FaceMesh& mesh, Anatomy& anatomy);

void find_teeth_and_tongue(const FaceMesh& mesh, Anatomy& anatomy);

/// A step of the above. Rows of teeth that are set well above or below the line of the lips seem one row, or
/// one row seems two. This parts them at their own middle height.
void mend_tooth_rows(const FaceMesh& mesh, Anatomy& anatomy);

void find_attachments(const FaceMesh& mesh, Anatomy& anatomy);

} // namespace morphkit
