#pragma once

#include <map>

#include "model/rig/vrm.hpp"
#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"

namespace morphkit::merging {

/// What the pieces that move together are placed by: one skin, or else one node.
struct Carrier {
    int node = none; ///< The first that draws with it.
    Skin skin;       ///< With no joints for rigid meshes.
};

/// One primitive, in the space of its carrier.
struct Piece {
    std::string name;
    int node = none, mesh = none, material = none;
    std::size_t carrier = 0;
    VertexSet vertices;
    std::vector<std::uint32_t> indices;
    std::map<std::string, int> targets; ///< Those of its mesh that move it, with their in-betweens.
    bool is_on_face = false;
    float depth = 0; ///< How far forward it reaches.
};

struct Pieces {
    std::vector<Carrier> carriers;
    std::vector<Piece> all;
    std::vector<std::string> left; ///< Each mesh that cannot be merged, and why.
};

/// Each primitive must have a vertex set of its own.
Pieces pieces_of(const Asset& asset, const FaceHints& hints);

} // namespace morphkit::merging
