#pragma once

#include "draw/camera.hpp"
#include "face/face.hpp"
#include "face/measure/gaps.hpp"

// What shows where it should not. The posed rig is drawn with a depth and a triangle for each pixel, from the
// front and from both three-quarter views. Lengths are in eye distances.

namespace morphkit {

/// `size` is how far the part stands out of its cover, in the view that shows most of it.
struct Exposure : Gap {
    float width = 0;     ///< The side of a square as large as what shows.
    double view_deg = 0; ///< From the front, toward the character's left.
};

/// Watches one part of a face that another should cover. The face must have an anatomy.
class ExposureGauge {
public:
    static ExposureGauge eyeball_through_lids(const Face& face, const Eye& eye);
    /// Teeth and gums, and with `with_lining` all that is in the mouth. The rims of the lips, which teeth may
    /// bite, cover nothing.
    static ExposureGauge teeth_through_skin(const Face& face, bool with_lining = false);
    /// Only where the attachment stands clear of the skin at rest.
    static ExposureGauge skin_through(const Face& face, const Attachment& attachment);

    /// False if the face lacks the part or its cover.
    bool has_parts() const { return !inner_.empty() && !cover_.empty(); }

    /// `posed` holds the rig's vertices. Specks too small to see count for nothing. Threads may call this at
    /// the same time.
    Exposure operator()(std::span<const Vec3> posed) const;

private:
    /// Which of a cover's triangles count, and from which side.
    enum class Facing : std::uint8_t { ignored, front, back, both };

    /// Looks at a square of `extent` around a place in face space.
    ExposureGauge(const Anatomy& anatomy, Vec3 centre, float extent, float least_width);
    /// Keeps only the vertices in use, so that a pose costs little on a whole body.
    void set_triangles(std::vector<std::uint32_t> inner, std::vector<std::uint32_t> cover);
    Exposure seen_from(double view_deg, std::span<const Vec3> posed) const;

    Framing framing_;
    float eye_distance_, least_width_;
    std::vector<std::uint32_t> vertices_;      ///< Of the rig.
    std::vector<std::uint32_t> inner_, cover_; ///< Triangles, over `vertices_`.
    std::vector<Facing> facings_;              ///< For each triangle of the cover.
};

} // namespace morphkit
