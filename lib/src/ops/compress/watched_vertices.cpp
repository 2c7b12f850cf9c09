#include "ops/compress/watched_vertices.hpp"

#include <algorithm>

#include "draw/camera.hpp"
#include "draw/raster.hpp"
#include "face/portrait.hpp"
#include "face/propose/life_scale.hpp"
#include "face/trace/joints.hpp"
#include "model/rig/edit_targets.hpp"

namespace morphkit {
namespace {

/// The vertices of the triangles that show from the front or half side, at rest or in a wide expression.
std::vector<bool> shown_vertices(const Face& face, const Anatomy& anatomy) {
    constexpr std::uint32_t side_px = 768;
    constexpr float extent = 4.5F;
    constexpr Vec3 centre{0, -0.6F, -0.5F};
    const FlatRig& rig = face.rig;
    const Framing framing = framing_on(anatomy.frame, centre, extent);
    // Hair, glasses and lashes may be seen through, or be taken off.
    std::vector<std::uint32_t> chosen;
    for (std::uint32_t t = 0; t < rig.triangle_materials.size(); ++t)
        if (const Tissue tissue = anatomy.tissues[rig.triangles[3 * t]];
            tissue != Tissue::other && tissue != Tissue::attachment)
            chosen.push_back(t);
    std::vector<bool> is_shown(rig.positions.size());
    for (std::size_t v = 0; v < is_shown.size(); ++v)
        is_shown[v] = anatomy.tissues[v] == Tissue::attachment || anatomy.tissues[v] == Tissue::other;
    const auto both = [&](const std::string& stem) {
        return add_shapes(face.shapes[stem + "Left"].deltas, face.shapes[stem + "Right"].deltas);
    };
    const Shape open = mouth_opening(*face.asset, rig, face.shapes, anatomy);
    for (const Shape& pose :
         {Shape(), both("eyeBlink"), both("mouthSmile"), face.shapes["mouthPucker"].deltas, open,
          add_shapes(open, face.shapes["tongueOut"].deltas)})
        for (const double yaw_deg : {-45.0, 0.0, 45.0}) {
            const Camera camera = camera_for(turned_by(framing, yaw_deg), View::front);
            std::vector<Vec3> points = displaced(rig.positions, pose);
            for (Vec3& point : points) point = camera.project(point, side_px);
            Coverage seen(side_px);
            rasterise(points, rig.triangles, chosen, seen);
            for (const std::uint32_t t : seen.triangles)
                for (std::size_t k = 0; k < 3 && t != no_triangle; ++k)
                    is_shown[rig.triangles[3 * t + k]] = true;
        }
    return is_shown;
}

} // namespace

std::vector<bool> watched_vertices(const Face& face) {
    const double least_motion = 0.0019 * life_scale(*face.asset, face.hints);
    std::vector<bool> is_face(face.rig.positions.size());
    const auto add_moved = [&](const Shape& shape) {
        for (std::size_t i = 0; i < shape.vertices.size(); ++i)
            if (length(shape.positions[i]) > least_motion) is_face[shape.vertices[i]] = true;
    };
    for (const FaceShape& shape : face.shapes.all) add_moved(shape.deltas);
    // Shapes whose names say nothing are most likely a face's too.
    if (std::ranges::count(is_face, true) == 0)
        for (const FlatShape& shape : face.rig.shapes) add_moved(shape.deltas);
    if (!face.anatomy) return is_face;
    const std::vector<bool> is_shown = shown_vertices(face, *face.anatomy);
    constexpr Bounds before_eyes{{-1.2F, -0.6F, 0}, {1.2F, 0.4F, 1}};
    for (std::size_t v = 0; v < is_face.size(); ++v) {
        const Tissue tissue = face.anatomy->tissues[v];
        const bool is_worn = tissue == Tissue::other &&
                             before_eyes.contains(face.anatomy->frame.to_face(face.rig.positions[v]));
        is_face[v] = is_shown[v] && (is_face[v] || is_worn || tissue == Tissue::eyeball);
    }
    return is_face;
}

} // namespace morphkit
