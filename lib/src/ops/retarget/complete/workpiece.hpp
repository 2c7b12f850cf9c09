#pragma once

#include "draw/paint.hpp"
#include "model/generator/part.hpp"
#include "ops/retarget/complete/surface_edit.hpp"

// What the stages of `complete_head` share. Places are in face space.
namespace morphkit {

/// The colours of the skin with no light on them, over a square that is seen from the front.
struct Albedo {
    Bitmap picture;
    Vec3 centre;
    float side = 0;

    /// sRGB, from 0 to 1.
    Vec3 at(float x, float y) const;
};

/// A head as it came, and the copy of it that is being changed.
struct Workpiece {
    const Asset& original;
    const FlatRig& rig;
    const Anatomy& face;
    const Paint& paint;
    FrontView outer_skin; ///< The skin that shows.
    Asset& asset;
    SurfaceEdit skin;
    std::vector<std::string> changes; ///< In words.

    /// Absent for a head of one colour.
    std::optional<Albedo> albedo(Vec3 centre, float side, std::uint32_t side_px) const;

    /// Adds a mesh that goes wherever the rig's vertex `anchor` does. `material_of` serves its finishes.
    void add_part(const sample::Part& part, std::uint32_t anchor,
                  const std::function<int(sample::Finish)>& material_of);

    /// A vertex that belongs to the skull.
    std::uint32_t nose_bridge() const;

    Edges edges_of(const Outline& outline) const;

    /// As the landmark model saw them, if it did.
    Edges seen_edges_of(const Outline& outline) const;
};

/// On a line that runs toward +X, and level beyond its ends.
Vec3 line_at(std::span<const Vec3> line, float x);

/// Whether a place shows between the edges, at least `margin` from both.
bool is_between(const Edges& edges, Vec3 at, float margin = 0);

inline float brightness_of(Vec3 colour) {
    return (colour.x + colour.y + colour.z) / 3;
}

/// Added to a brightness, it keeps noise in the dark from counting as contrast.
inline constexpr float black_level = 0.04F;

/// Skin is redder than the white of an eye, in light and in shadow.
inline float redness_of(Vec3 colour) {
    return (colour.x - (colour.y + colour.z) / 2) / (brightness_of(colour) + black_level);
}

/// Adds a PNG image and a texture that shows it, and returns the texture.
int add_texture(Asset& asset, const std::string& name, const Bitmap& picture, ImageRole role);

} // namespace morphkit
