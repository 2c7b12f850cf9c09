#pragma once

#include "base/geometry/smooth_field.hpp"
#include "face/face.hpp"
#include "face/wrinkles/muscles.hpp"

// Lengths in face/wrinkles are millimetres on a face of life size, along the world's axes.
namespace morphkit {

/// A symmetric tensor: a sum of amounts, each along a direction.
struct Tensor {
    Vec3 diagonal;
    Vec3 mixed; ///< The entries yz, zx and xy.

    static Tensor along(Vec3 d, float amount) {
        return {Vec3{d.x * d.x, d.y * d.y, d.z * d.z} * amount,
                Vec3{d.y * d.z, d.z * d.x, d.x * d.y} * amount};
    }
    Vec3 operator*(Vec3 v) const {
        return {diagonal.x * v.x + mixed.z * v.y + mixed.y * v.z,
                mixed.z * v.x + diagonal.y * v.y + mixed.x * v.z,
                mixed.y * v.x + mixed.x * v.y + diagonal.z * v.z};
    }
    float trace() const { return diagonal.x + diagonal.y + diagonal.z; }
};

/// A tensor for each vertex.
struct TensorField {
    std::vector<Vec3> diagonal, mixed;

    Tensor at(const SurfacePoint& point) const { return {point.in(diagonal), point.in(mixed)}; }
};

struct SkinStrain {
    TensorField compression; ///< Spread a little, since a fold runs on past the place that is pinched.
    TensorField stretch;
};

/// The part of a face that can wrinkle. Without an anatomy, that is the whole surface.
struct SoftSkin {
    explicit SoftSkin(const Face& face);

    float mm_per_unit;                    ///< Life-size millimetres in a metre of the rig.
    std::vector<Vec3> at;                 ///< Each vertex at rest.
    std::vector<std::uint32_t> same_as;   ///< As in `WeldedMesh`.
    std::vector<std::uint32_t> triangles; ///< Welded, so that nothing on them knows of seams.
    std::vector<Vec3> normals;
    std::vector<float>
        softness;               ///< 1 on free skin, and 0 on lips, the rims of lids and all that is not skin.
    std::vector<float> spacing; ///< Between two lines. It is least beside the eyes and lips.

    /// `posed` has the rig's positions, in metres.
    SkinStrain strain(std::span<const Vec3> posed) const;

private:
    std::vector<Vec3> rest_;
    std::optional<SmoothField> spread_;
    std::optional<Muscles> muscles_;
};

inline float value_at(const SurfacePoint& point, std::span<const float> values) {
    return dot(point.weights,
               {values[point.vertices[0]], values[point.vertices[1]], values[point.vertices[2]]});
}

} // namespace morphkit
