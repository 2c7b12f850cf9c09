#pragma once

#include "draw/camera.hpp"
#include "face/face.hpp"
#include "ops/compress/textures/readings.hpp"

namespace morphkit {

/// What each small block of a close-up of the face shows: at rest, in a blink and with the mouth open.
class FaceBlocks {
public:
    /// Empty for a rig whose face is not found.
    FaceBlocks(const Asset& asset, const FaceHints& hints);

    /// For each block that shows the use's material, the texel under each such pixel.
    std::vector<std::vector<TexelRun>> texels_of(const TextureUse& use, std::uint32_t width,
                                                 std::uint32_t height) const;

private:
    void add_view(const Framing& framing, std::span<const Vec3> posed, std::span<const std::uint32_t> chosen);

    Face face_;
    std::map<int, std::vector<std::vector<SurfacePoint>>> blocks_; ///< By material.
};

} // namespace morphkit
