#pragma once

#include <set>

#include "base/geometry/weld.hpp"
#include "face/face.hpp"

namespace morphkit {

/// Holds a simplified surface against the full one, at rest, under each shape, and under each left and right
/// pair together.
class SimplifyJudge {
public:
    /// `full` lists triangles of the face's rig. The face must outlive the judge.
    SimplifyJudge(const Face& face, std::span<const std::uint32_t> full);

    struct Distances {
        std::vector<float> of_vertex; ///< From the new surface, in its worst pose.
        float worst = 0;
        int worst_shape = none;
    };
    Distances distances(std::span<const std::uint32_t> reduced) const;

    /// The new triangles that in some pose face away from the full surface at all three corners.
    std::vector<std::array<std::uint32_t, 3>> flipped(std::span<const std::uint32_t> reduced) const;

private:
    const FlatRig& rig_;
    std::vector<std::uint32_t> full_;
    std::vector<Shape> poses_; ///< The rig's shapes come first.
    Welding smooth_;           ///< Across seams, but not across hard edges.
    std::set<std::array<std::uint32_t, 3>> old_triangles_;
};

} // namespace morphkit
