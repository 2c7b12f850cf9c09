#include "face/deform/mirror.hpp"

#include <algorithm>

#include "model/rig/face_shapes.hpp"
#include "model/rig/shapes.hpp"

namespace morphkit {
namespace {

// In eye distances.
constexpr float head_reach = 4;
/// A vertex whose image lands further than this from its own kind of surface has no counterpart.
constexpr float match_reach = 0.25F;

Vec3 reflected(Vec3 vector, Vec3 normal) {
    return vector - normal * (2 * dot(vector, normal));
}

/// The head and the lining of its mouth are one surface.
Tissue kind_of(Tissue tissue) {
    return tissue == Tissue::cavity ? Tissue::skin : tissue;
}

} // namespace

Mirror::Mirror(const FlatRig& rig, const Anatomy& anatomy, const Shape& parting) : left_(anatomy.frame.left) {
    const FaceFrame& frame = anatomy.frame;
    const std::vector<Vec3> posed = displaced(rig.positions, parting);
    for (const Tissue kind : {Tissue::skin, Tissue::eyeball, Tissue::upper_teeth, Tissue::lower_teeth,
                              Tissue::tongue, Tissue::attachment}) {
        const auto is_member = [&](std::uint32_t v) {
            return kind_of(anatomy.tissues[v]) == kind &&
                   length(frame.to_face(rig.positions[v])) < head_reach;
        };
        const TriangleTree surface(posed, triangles_where(rig.triangles, is_member));
        for (std::uint32_t v = 0; v < posed.size(); ++v) {
            if (!is_member(v)) continue;
            if (const auto hit = surface.closest(frame.origin + reflected(posed[v] - frame.origin, left_),
                                                 match_reach * frame.eye_distance))
                opposites_.emplace_back(v, hit->point);
        }
    }
    std::ranges::sort(opposites_, {}, [](const auto& entry) { return entry.first; });
}

Shape Mirror::operator()(const Shape& shape) const {
    Shape image;
    for (const auto& [vertex, opposite] : opposites_) {
        image.vertices.push_back(vertex);
        image.positions.push_back(reflected(delta_at(shape, opposite), left_));
    }
    drop_still_entries(image);
    return image;
}

} // namespace morphkit
