#pragma once

#include "ops/retarget/complete/workpiece.hpp"

// A graft replaces the skin around an eye or the mouth with edge loops of our own, which lie on that skin as
// it is seen from the front. It asks nothing of the mesh there, which may be coarse, dense or torn.
namespace morphkit {

struct GraftVertex {
    Vec3 at;
    Vec3 layout; ///< Its place in the texture: as seen from the front, with room made for what is hidden.
    Vec3 origin; ///< Where on the old skin its colour comes from.
    /// What the old skin never showed takes the mean colour around `lender`, by this share.
    float borrowed = 0;
    Vec3 lender;
    bool is_reshaped = false; ///< Whether it has left the old surface, and so that surface's normal.
};

/// Edge loops from the outermost in. Each starts at the -X corner and runs over the top.
using GraftRings = std::vector<std::vector<GraftVertex>>;

/// The two halves of a ring, both toward +X.
Edges edges_of_ring(std::span<const GraftVertex> ring);

class Graft {
public:
    /// Of each edge, from corner to corner.
    static constexpr std::size_t columns = 40;

    /// Where vertex k of a ring lies along the opening.
    struct Station {
        float across = 0; ///< From -1 to 1.
        float side = 0;   ///< 1 above, -1 below, and 0 at a corner.

        float arch() const { return 1 - across * across; }
    };
    static Station station_of(std::size_t k);

    /// Takes the skin out around an opening: so far to its sides, above it and below it. `cell` is its place
    /// in the grafts' texture, in UV space.
    Graft(Workpiece& work, Edges opening, float aside, float above, float below, const Bounds& cell);

    /// False if there was no skin there, or none around it to stitch to.
    bool has_seam() const { return !seam_.empty(); }

    /// The opening's edge at a station, moved `spread` of the way to the seam. It lies on the old skin.
    Vec3 place_of(Station station, float spread) const;

    /// The old skin at a place, or the nearest to it.
    SurfaceHit under(Vec3 place) const;
    float depth_at(Vec3 place) const { return under(place).point.in(work_->face.at).z; }

    /// Adds the rings and stitches them in. Returns the hole that the last one leaves.
    SurfaceEdit::Loop sew(const GraftRings& rings, const std::function<int(int)>& new_material_of);

    /// The rig's triangle that a hit of `under` is on.
    std::uint32_t triangle_of(const SurfaceHit& hit) const { return triangle_at_.at(hit.point.vertices); }

    // After `sew`. The vertices are those of the rings, and then those along the seam.
    std::vector<GraftVertex> vertices;
    std::vector<std::uint32_t> skin_vertices; ///< Each as the `SurfaceEdit` knows it.
    std::vector<std::uint32_t> triangles;     ///< Over `vertices`.
    std::array<float, 2> uv_of(const GraftVertex& vertex) const;

    std::vector<std::uint32_t> old_triangles; ///< The rig's, whose place it takes.

private:
    /// 0 at the middle and 1 on the seam.
    float level_of(Vec3 place) const;
    /// From 0 at the -X end, over the top, to 2 pi.
    float bearing_of(Vec3 place) const;
    Vec3 seam_at(float bearing) const;
    std::vector<float> old_skin_levels() const;
    void find_seam(std::span<const SurfaceEdit::Edge> edges);
    void stitch(std::size_t ring_size);

    Workpiece* work_;
    Edges opening_;
    Bounds region_, cell_;
    std::optional<FrontView> old_skin_;
    std::map<std::array<std::uint32_t, 3>, std::uint32_t> triangle_at_;
    std::vector<std::uint32_t> seam_; ///< The skin's vertices around the hole, by their bearing.
};

/// Gives the grafts the look of the skin that they replace.
class GraftTextures {
public:
    explicit GraftTextures(Workpiece& work) : work_(&work) {}

    /// A material with textures stands for a copy of the first such, whose textures `bake` makes.
    int new_material_of(int material);

    void bake(std::span<const Graft> grafts);

private:
    Workpiece* work_;
    std::map<int, bool> is_textured_;
    int model_ = none, copy_ = none;
};

} // namespace morphkit
