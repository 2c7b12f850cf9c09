#pragma once

#include "morphkit/hints.hpp"
#include "morphkit/io.hpp"

namespace morphkit {

/// Joins the meshes that move together into as few draws as their materials allow, while morph memory grows
/// by 15% at most. No atlas is larger than `largest_atlas` texels on a side. The notes name what was left
/// alone.
std::vector<Note> merge_meshes(Asset& asset, std::uint32_t largest_atlas, const FaceHints& hints);

} // namespace morphkit
