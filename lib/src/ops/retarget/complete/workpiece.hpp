#pragma once

#include "face/propose/face_model.hpp"
#include "face/propose/sighting.hpp"
#include "model/generator/part.hpp"
#include "ops/retarget/complete/surface_edit.hpp"

// The stages of `complete_head`, and what they share. Places are in face space.
namespace morphkit {

/// A head as it came, and the copy of it that is being changed.
struct Workpiece {
    const FlatRig& rig;
    const Anatomy& face;
    const Paint& paint;
    FrontView outer_skin; ///< The skin that shows.
    Asset& asset;
    SurfaceEdit skin;
    std::vector<std::string> changes; ///< In words.

    /// The colours of the skin with no light on them, over a square that is seen from the front. Absent for a
    /// head of one colour.
    std::optional<Bitmap> albedo(Vec3 centre, float side, std::uint32_t side_px) const;

    /// The asset's material for a finish, which is added when first needed.
    int material(sample::Finish finish);

    /// Adds a mesh that goes wherever the rig's vertex `anchor` does. Its places are in face space.
    void add_part(const sample::Part& part, std::uint32_t anchor, int only_material = none);

    /// A vertex that belongs to the skull.
    std::uint32_t nose_bridge() const;

    Edges edges_of(const Outline& outline) const;
};

/// On a line that runs toward +X, and level beyond its ends.
Vec3 line_at(std::span<const Vec3> line, float x);

/// Moves the line up or down, by `reach` at most, into the groove or the dark line that runs along it.
/// Returns the mean depth of that groove.
float snap_to_crease(const Workpiece& work, std::vector<Vec3>& line, float reach);

/// Removes the skin between two edges, and returns the hole.
SurfaceEdit::Loop carve(SurfaceEdit& skin, const Edges& edges);

/// Parts the skin along a line, and returns the hole.
SurfaceEdit::Loop slit_along(SurfaceEdit& skin, std::span<const Vec3> line);

/// Around the edges: where the hole between them lies.
Bounds box_around(const Edges& edges);

/// Each returns why it could not be done, or nothing.
std::string complete_mouth(Workpiece& work);
std::string complete_eyes(Workpiece& work, std::array<bool, 2>& is_shut);

/// The picture for an eyeball whose UVs are its view from the front. It shows what was painted between the
/// edges.
Bitmap eyeball_texture(const Workpiece& work, const Edges& edges, const Sphere& ball);

} // namespace morphkit
