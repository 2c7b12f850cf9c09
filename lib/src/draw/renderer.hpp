#pragma once

#include <span>

#include "base/geometry/weld.hpp"
#include "draw/camera.hpp"
#include "draw/paint.hpp"
#include "io/images/png.hpp"

namespace morphkit {

/// Draws poses of one rig, from any number of threads. The rig must outlive it.
class Renderer {
public:
    explicit Renderer(const FlatRig& rig);

    /// An opaque square picture of the rig with its vertices at `positions`. Where `normals` has none, the
    /// surface gives them.
    Bitmap draw(std::span<const Vec3> positions, const Paint& paint, const Camera& camera,
                std::uint32_t side_px, std::span<const Vec3> normals = {}) const;

private:
    const FlatRig* rig_;
    Welding welding_;
};

} // namespace morphkit
