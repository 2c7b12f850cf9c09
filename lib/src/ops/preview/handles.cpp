#include "ops/preview/handles.hpp"

#include <algorithm>

namespace morphkit {

std::vector<std::optional<std::uint32_t>> place_handles(const Portrait& portrait,
                                                        const std::vector<bool>& is_wanted) {
    const FlatRig& rig = portrait.rig;
    const Vec3 forward = portrait.framing.forward;
    const float spacing = portrait.framing.extent / 28;
    std::vector<std::uint32_t> opaque;
    for (std::size_t corner = 0; corner < rig.triangles.size(); ++corner)
        if (portrait.paint.triangles[corner / 3].opacity == 1) opaque.push_back(rig.triangles[corner]);
    const TriangleTree tree(rig.positions, opaque);

    std::vector<std::optional<std::uint32_t>> handles(rig.shapes.size());
    std::vector<Vec3> taken;
    for (std::size_t s = 0; s < rig.shapes.size(); ++s) {
        const Shape& shape = rig.shapes[s].deltas;
        float best = 0;
        for (std::size_t i = 0; is_wanted[s] && i < shape.vertices.size(); ++i) {
            const Vec3 at = rig.positions[shape.vertices[i]];
            float score = length(shape.positions[i]), room = spacing;
            if (score <= best) continue;
            for (const Vec3 other : taken) room = std::min(room, length(cross(at - other, forward)));
            score *= 0.02F + room * room / (spacing * spacing);
            // A hidden vertex serves only a shape that moves no other, such as tongueOut.
            constexpr float hidden_worth = 0.05F;
            if (score > best && tree.cast(at + forward * (spacing / 8), forward)) score *= hidden_worth;
            if (score <= best) continue;
            best = score;
            handles[s] = shape.vertices[i];
        }
        if (handles[s]) taken.push_back(rig.positions[*handles[s]]);
    }
    return handles;
}

} // namespace morphkit
