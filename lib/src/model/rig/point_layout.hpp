#pragma once

#include "model/rig/flat_rig.hpp"

namespace morphkit {

/// The points of a rig as mesh files and point caches list them: in the order of each source mesh's points
/// where it has them, and otherwise one for each vertex.
struct PointLayout {
    /// A point of the source that no polygon uses. Files list it, at rest.
    struct Unused {
        std::size_t index = 0; ///< In the file.
        Vec3 place;
    };

    /// The parts that one source mesh, or else one node, draws.
    struct Run {
        std::size_t first_part = 0, end_part = 0;
        std::size_t first_point = 0, end_point = 0; ///< In the file.
    };

    std::vector<std::uint32_t> vertex_of_point; ///< Without the unused.
    std::vector<std::uint32_t> point_of_vertex;
    std::vector<Unused> unused;
    std::vector<Run> runs;

    std::size_t file_count() const { return vertex_of_point.size() + unused.size(); }
    /// The index in the file of one of `vertex_of_point`.
    std::size_t in_file(std::size_t point) const;
};

PointLayout point_layout(const Asset& asset, const FlatRig& rig);

/// One position for each point of the file, from one a vertex.
std::vector<Vec3> points_of(const PointLayout& layout, std::span<const Vec3> positions);

/// The rig's positions in `pose`, skins and nodes included.
std::vector<Vec3> posed_positions(const Asset& asset, const FlatRig& rig, const Pose& pose);

} // namespace morphkit
