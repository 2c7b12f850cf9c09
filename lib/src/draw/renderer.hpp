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

    struct Drawing;

    /// What `draw` can take as `earlier`. It refers to `paint`.
    std::shared_ptr<Drawing> underlay(std::span<const Vec3> positions, const Paint& paint,
                                      const Camera& camera, std::uint32_t side_px,
                                      std::span<const Vec3> normals = {},
                                      const Drawing* earlier = nullptr) const;

    /// An opaque square picture of the rig with its vertices at `positions`. Where `normals` has none, the
    /// surface gives them. `earlier` is another pose in the same paint, camera and size: what has not moved
    /// since is not drawn again.
    Bitmap draw(std::span<const Vec3> positions, const Paint& paint, const Camera& camera,
                std::uint32_t side_px, std::span<const Vec3> normals = {},
                const Drawing* earlier = nullptr) const;

private:
    const FlatRig* rig_;
    Welding welding_;
};

} // namespace morphkit
