#include "face/wrinkles/soft_skin.hpp"

#include "base/geometry/ramp.hpp"
#include "draw/camera.hpp"
#include "draw/tension_map.hpp"
#include "face/proportions.hpp"

namespace morphkit {
namespace {

constexpr auto life_mm = static_cast<float>(life_size_mm);
/// Crow's feet lie about 3.5 mm apart and forehead lines 9. The thick flesh of a cheek makes few folds.
constexpr float finest_spacing = 3, forehead_spacing = 9, cheek_spacing = 14;
/// How the spacing grows with the distance from the lids and from the lips.
constexpr float lid_growth = 0.17F, lip_growth = 0.55F;
/// From where the lines under the eyes end, in eye distances.
constexpr float top_of_cheek = -0.3F, middle_of_cheek = -0.7F;
/// Skin lies tight on the cartilage of the nose, within this many eye distances of its tip.
constexpr float nose_radius = 0.3F;
/// The pad of fat on the cheekbone bulges where other skin would fold.
constexpr float pad_x = 0.6F, pad_y = -0.55F, pad_radius = 0.45F, pad_softness = 0.32F;
/// A muscle that compresses the skin this much decides alone which way it folds.
constexpr float ruling_squeeze = 0.2F;
/// Along the skin from the edges of lids and lips. The red of the lips is tallest in their middle.
constexpr float lid_rim = 2, lip_red = 12, lip_corner = 2, soft_edge = 4;
constexpr float spread_mm = 5;
/// Lids and the corners of the mouth collapse by far more, which would swamp the skin around them.
constexpr float greatest_strain = 0.3F;
/// Skin that is pulled narrows without folding, by about this share of its stretch.
constexpr float poisson_ratio = 0.4F;

float eye_distance_of(const Face& face) {
    constexpr float eyes_in_framing = 3;
    return face.anatomy ? face.anatomy->frame.eye_distance : frame_motion(face.rig).extent / eyes_in_framing;
}

void follow_anatomy(const Anatomy& anatomy, SoftSkin& skin) {
    const float left = anatomy.middle_of(anatomy.lips.contacts.back()).x,
                right = anatomy.middle_of(anatomy.lips.contacts.front()).x;
    for (const std::uint32_t v : anatomy.skin_vertices) {
        const float from_lids = life_mm * std::min(anatomy.eyes[0].lids.distance_of(v),
                                                   anatomy.eyes[1].lids.distance_of(v)),
                    from_lips = life_mm * anatomy.lips.distance_of(v),
                    aside = (2 * anatomy.at[v].x - left - right) / (left - right),
                    red = std::max(lip_corner, lip_red * (1 - aside * aside));
        const bool is_free = anatomy.tissues[v] == Tissue::skin && anatomy.depths[v] < lip_thickness / 2;
        skin.softness[v] =
            is_free ? ramp(from_lids, lid_rim, lid_rim + soft_edge) * ramp(from_lips, red, red + soft_edge)
                    : 0;
        skin.softness[v] *= ramp(length(anatomy.at[v] - anatomy.nose_tip), nose_radius, 1.5F * nose_radius);
        skin.softness[v] *=
            std::lerp(pad_softness, 1.0F,
                      ramp(std::hypot(std::abs(anatomy.at[v].x) - pad_x, anatomy.at[v].y - pad_y),
                           pad_radius / 3, pad_radius));
        const float widest =
            std::lerp(forehead_spacing, cheek_spacing, ramp(anatomy.at[v].y, top_of_cheek, middle_of_cheek));
        skin.spacing[v] =
            std::min(widest, finest_spacing + std::min(lid_growth * from_lids * widest / forehead_spacing,
                                                       lip_growth * from_lips));
    }
}

} // namespace

SoftSkin::SoftSkin(const Face& face)
    : mm_per_unit(life_mm / eye_distance_of(face)), rest_(face.rig.positions) {
    const Vec3 origin = face.anatomy ? face.anatomy->frame.origin : bounds_of(rest_).centre();
    for (const Vec3 position : rest_) at.push_back((position - origin) * mm_per_unit);
    softness.assign(at.size(), face.anatomy ? 0 : 1);
    spacing.assign(at.size(), forehead_spacing);
    if (face.anatomy) {
        same_as = face.anatomy->mesh.same_as;
        triangles = face.anatomy->skin;
        follow_anatomy(*face.anatomy, *this);
        muscles_.emplace(*face.anatomy, face.rig);
    } else {
        WeldedMesh mesh = welded_mesh(at, face.rig.triangles, weld_by_motion(face.rig));
        same_as = std::move(mesh.same_as);
        triangles = std::move(mesh.triangles);
    }
    normals = vertex_areas(at, triangles);
    std::vector<float> pulls;
    for (Vec3& normal : normals) {
        pulls.push_back(length(normal) / (spread_mm * spread_mm));
        normal = normalized(normal);
    }
    spread_.emplace(at, triangles, pulls);
    for (std::size_t v = 0; v < at.size(); ++v) softness[v] = softness[same_as[v]];
}

SkinStrain SoftSkin::strain(std::span<const Vec3> posed) const {
    SkinStrain strain;
    const auto add = [](TensorField& field, Vec3 direction, float amount) {
        const Tensor tensor = Tensor::along(direction, std::clamp(amount, 0.0F, greatest_strain));
        field.diagonal.push_back(tensor.diagonal);
        field.mixed.push_back(tensor.mixed);
    };
    const std::vector<Tension> tensions = tension_of(rest_, posed, triangles, unwelded(at.size()));
    for (std::size_t v = 0; v < at.size(); ++v) {
        const Tension& tension = tensions[v];
        add(strain.compression, cross(normals[v], tension.direction),
            tension.compression - poisson_ratio * tension.stretch);
        add(strain.stretch, tension.direction, tension.stretch);
    }
    for (std::vector<Vec3>* values : {&strain.compression.diagonal, &strain.compression.mixed})
        *values = spread_->solve(std::move(*values));
    for (const MuscleSqueeze& squeeze : muscles_ ? muscles_->squeezes(posed) : std::vector<MuscleSqueeze>()) {
        const Tensor tensor = Tensor::along(squeeze.direction, squeeze.compression);
        const float kept = 1 - squeeze.compression / ruling_squeeze;
        (strain.compression.diagonal[squeeze.vertex] *= kept) += tensor.diagonal;
        (strain.compression.mixed[squeeze.vertex] *= kept) += tensor.mixed;
    }
    return strain;
}

} // namespace morphkit
