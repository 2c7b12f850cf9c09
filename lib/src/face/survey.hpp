#pragma once

#include "face/find_anatomy.hpp"
#include "geometry/bounds.hpp"
#include "geometry/islands.hpp"

// The stages of `find_anatomy`, and what they share. Each adds to the anatomy, in the order given here.
namespace morphkit {

struct Island {
    std::vector<std::uint32_t> vertices;
    std::vector<std::uint32_t> triangles;
    Bounds bounds; ///< In face space.
};

struct Survey {
    const Asset& asset;
    const FlatRig& rig;
    const FaceShapes& shapes;
    std::vector<Vec3> at;                 ///< Each vertex in face space.
    std::vector<std::uint32_t> island_of; ///< For each vertex.
    std::vector<Island> islands;
    std::vector<std::optional<Tissue>> hinted; ///< For each vertex, what the user says that it is.

    /// Whether no stage has claimed the island, and no hint.
    bool is_free(const Island& island, const Anatomy& anatomy) const {
        return !island.triangles.empty() && anatomy.tissues[island.vertices[0]] == Tissue::other &&
               !hinted[island.vertices[0]];
    }
};

inline void label(std::span<const std::uint32_t> vertices, Tissue tissue, Anatomy& anatomy) {
    for (const std::uint32_t v : vertices) anatomy.tissues[v] = tissue;
}

void find_eyes(const Survey& survey, Anatomy& anatomy);

/// The cavity, the chin, the jaw's joint and the lips.
void find_lips(const Survey& survey, Anatomy& anatomy);

void find_teeth_and_tongue(const Survey& survey, Anatomy& anatomy);

void find_attachments(const Survey& survey, Anatomy& anatomy);

} // namespace morphkit
