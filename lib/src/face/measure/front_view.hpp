#pragma once

#include <functional>

#include "face/anatomy.hpp"
#include "face/proportions.hpp"

namespace morphkit {

/// Some of a posed face's triangles, as seen from straight ahead. Coordinates are those of face space.
class FrontView {
public:
    struct Sight {
        SurfacePoint point;
        float z = 0;
        bool is_front = false;
        float facing = 0; ///< The cosine between the triangle's normal and the way to the viewer.
    };

    /// A stretch of one column through which the view is clear, with a surface above it and below it.
    struct Opening {
        Contact edges;
        float top = 0, bottom = 0;

        float height() const { return top - bottom; }
    };

    using Cover = std::function<std::optional<Sight>(float y)>;

    FrontView(const FaceFrame& frame, std::span<const Vec3> world_positions,
              std::span<const std::uint32_t> triangles);

    /// For positions that are in face space already.
    FrontView(std::span<const Vec3> at, std::span<const std::uint32_t> triangles)
        : FrontView({}, at, triangles) {}

    /// The same triangles for other queries, in the space that they came in. It is built when first asked
    /// for.
    const TriangleTree& tree() const;

    /// The nearest surface behind `from_z`.
    std::optional<Sight> look(float x, float y, float from_z = head_region.max.z) const;

    /// The same, passing through surfaces that face away.
    std::optional<Sight> look_at_fronts(float x, float y) const;

    /// The tallest opening between two heights. `cover` says what, if anything, shuts the view at one.
    static std::optional<Opening> widest_opening(const Cover& cover, float top, float bottom);

private:
    struct Scene;
    std::shared_ptr<const Scene> scene_;
};

} // namespace morphkit
