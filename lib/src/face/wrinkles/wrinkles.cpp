#include "face/wrinkles/wrinkles.hpp"

#include "base/core/fail.hpp"
#include "base/geometry/transform.hpp"
#include "face/wrinkles/pores.hpp"

namespace morphkit {
namespace {

constexpr float usual_depth_mm = 1;

Face wrinkling_face(const Asset& asset, const FaceHints& hints, const WrinkleOptions& options) {
    if (options.depth_mm && !(*options.depth_mm > 0 && std::isfinite(*options.depth_mm)))
        fail(ErrorCode::invalid_options, "the depth of wrinkles must be above zero");
    Face face = with_skin_measured(whole_asset_face(asset, hints, Search::if_needed));
    if (face.rig.triangles.empty()) fail("there are no triangles to wrinkle");
    return face;
}

} // namespace

Wrinkles::Wrinkles(const Asset& asset, const FaceHints& hints, const WrinkleOptions& options,
                   std::span<const std::vector<Vec3>> other_poses)
    : options_(options), face_(wrinkling_face(asset, hints, options)), skin_(face_),
      creases_(skin_, options.seed), folds_(folds_of(face_)),
      depth_(options.depth_mm ? static_cast<float>(*options.depth_mm / mm_per_metre) * skin_.mm_per_unit
                              : usual_depth_mm) {
    std::uint32_t family = 0;
    for (const Fold& fold : folds_)
        creases_.trace(skin_.strain(positions_under(face_, fold.whole)), family++);
    for (const std::vector<Vec3>& posed : other_poses) creases_.trace(skin_.strain(posed), family);
}

std::vector<Note> Wrinkles::notes() const {
    if (face_.anatomy) return {};
    return {{Note::Kind::warning, "wrinkles/no-face",
             "no face was found, so every surface that is compressed wrinkles, lips and lids too"}};
}

Relief Wrinkles::relief(std::span<const Vec3> posed) const {
    Relief relief{skin_.strain(posed)};
    for (const CreasePoint& point : creases_.points())
        relief.depths.push_back(point.depth_under(relief.strain));
    return relief;
}

SurfacePoint Wrinkles::place_of(const TrianglePoint& point) const {
    const std::uint32_t* corners = &face_.rig.triangles[3 * point.triangle];
    return {{skin_.same_as[corners[0]], skin_.same_as[corners[1]], skin_.same_as[corners[2]]}, point.shares};
}

Vec3 Wrinkles::slope(const Relief& relief, const TrianglePoint& point, float blur_m) const {
    const SurfacePoint place = place_of(point);
    const float softness = value_at(place, skin_.softness), blur = blur_m * skin_.mm_per_unit;
    if (softness <= 0) return {};
    const Vec3 at = place.in(skin_.at), normal = normalized(place.in(skin_.normals));
    Vec3 slope = pore_slope(at, relief.strain.compression.at(place), relief.strain.stretch.at(place), blur,
                            options_.seed) *
                 std::sqrt(depth_ / usual_depth_mm);
    for (const std::uint32_t i : creases_.near(at))
        if (relief.depths[i] > 0)
            slope += creases_.points()[i].slope_at(at, blur) * (depth_ * relief.depths[i]);
    return (slope - normal * dot(slope, normal)) * softness;
}

} // namespace morphkit
