#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "draw/surfaces.hpp"
#include "draw/uv_layout.hpp"

namespace morphkit {

/// For surfaces whose colour is unknown or lies in a texture.
inline constexpr Vec3 clay{0.62F, 0.52F, 0.45F};

/// The colour of an eyeball in a direction from its centre, with +Z along its resting gaze.
Vec3 eyeball_colour(Vec3 direction);

struct Paint {
    std::vector<Colour> triangles; ///< One for each triangle of the rig.
    std::vector<Vec3> vertices;    ///< Unless empty, replaces the triangles' colours but not their opacity.
    /// Empty, or for each vertex its direction on an eyeball that has no colour of its own, and else zero.
    /// An iris is then drawn round, however coarse the ball.
    std::vector<Vec3> ball_directions;
    /// Null for clay. Otherwise a triangle that has a surface takes its colour from that.
    std::shared_ptr<const Surfaces> surfaces;
    /// Unless empty, detail that is finer than the mesh: the gradient of its height over the resting surface.
    std::function<Vec3(const TrianglePoint&)> bump;
};

/// Base colour factors. Blended shells, such as corneas and lash cards, are made see-through.
Paint material_paint(const Asset& asset, const FlatRig& rig);

/// The same with textures and vertex colours.
Paint engine_paint(const Asset& asset, const FlatRig& rig);

} // namespace morphkit
