#include "model/generator/proportions.hpp"

#include "model/generator/surface.hpp"

namespace morphkit::sample {
namespace {

/// All but the eyes' own size, for the left half.
Vec3d stretched(Vec3d at, const HeadParameters& parameters) {
    Vec3d moved = at;
    moved.x += (parameters.eye_distance - 1) * left_eye.x * ramp(at.x, 0, 22) * ramp(at.x, 90, 42) *
               ramp(std::abs(at.y), 55, 18) * ramp(at.z, 10, 45);
    moved.x += (parameters.mouth_width - 1) * at.x * ramp(at.x, 70, 25) * ramp(std::abs(at.y + 67), 35, 12) *
               ramp(at.z, 0, 40);
    moved.x *= mix(1.0, parameters.jaw_width, bump((at.y + 90) / 75));
    moved.z +=
        (parameters.nose_length - 1) * std::max(0.0, at.z - 90) * ramp(at.y, -52, -45) * ramp(at.y, 10, -5);
    moved.z += (parameters.muzzle - 1) * 2 * left_eye.x * ramp(at.y, -12, -50) * ramp(at.y, -150, -105) *
               ramp(at.z, -10, 70) * ramp(at.x, 85, 20);
    moved.y += (parameters.lower_face - 1) * std::min(0.0, at.y + 20);
    return {moved.x * parameters.width, moved.y * parameters.height, moved.z * parameters.depth};
}

} // namespace

Vec3d proportioned(Vec3d point, const HeadParameters& parameters) {
    if (point.x < 0) return mirrored(proportioned(mirrored(point), parameters));
    const Vec3d from_eye = point - left_eye;
    // A larger eye grows backward, so that it does not bulge.
    const Vec3d front{0, 0, eye_radius};
    const Vec3d with_eye = stretched(left_eye + front, parameters) + (from_eye - front) * parameters.eye_size;
    const double near_eye = ramp(length(from_eye), 42, eye_radius + 4) * ramp(point.x, 0, 14);
    return mix(stretched(point, parameters), with_eye, near_eye);
}

} // namespace morphkit::sample
