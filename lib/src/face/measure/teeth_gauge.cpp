#include "face/measure/teeth_gauge.hpp"

#include <set>

namespace morphkit {

TeethGauge::TeethGauge(const FlatRig& rig, const Anatomy& anatomy)
    : frame_(anatomy.frame), lips_(lip_triangles(rig, anatomy)), is_rim_(rig.positions.size()) {
    constexpr float front_teeth_depth = 0.4F, hidden_by = 0.01F, rim_height = 0.04F;
    for (const Tissue row : {Tissue::upper_teeth, Tissue::lower_teeth})
        for (const std::uint32_t v : vertices_of(anatomy, row))
            if (frame_.to_face(rig.positions[v]).z > anatomy.mouth.z - front_teeth_depth) teeth_.push_back(v);
    // The rim of the lips, and their inner side, lie close to the line where they meet or do not show at
    // rest.
    const FrontView at_rest(frame_, rig.positions, lips_);
    for (const std::uint32_t v : std::set(lips_.begin(), lips_.end())) {
        const Vec3 at = frame_.to_face(rig.positions[v]);
        const auto seen = at_rest.look(at.x, at.y);
        is_rim_[v] = (seen && seen->z > at.z + hidden_by) || std::abs(at.y - anatomy.mouth.y) < rim_height;
    }
}

Gap TeethGauge::through_lips(std::span<const Vec3> posed) const {
    constexpr float deepest = 0.2F;
    const FrontView view(frame_, posed, lips_);
    Gap worst;
    for (const std::uint32_t v : teeth_) {
        const Vec3 at = frame_.to_face(posed[v]);
        const auto skin = view.look(at.x, at.y);
        if (!skin || !skin->is_front || is_rim_[skin->point.nearest_vertex()]) continue;
        if (const float depth = at.z - skin->z; depth > worst.size && depth < deepest)
            worst = {depth, posed[v]};
    }
    return worst;
}

} // namespace morphkit
