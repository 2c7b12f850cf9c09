#include "ops/compress/textures/face_blocks.hpp"

#include <algorithm>

#include "draw/raster.hpp"
#include "face/portrait.hpp"
#include "face/trace/joints.hpp"
#include "io/materials/texel_coverage.hpp"
#include "model/rig/edit_targets.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/visibility.hpp"

namespace morphkit {
namespace {

/// A block is about 5 mm wide on a life-size head.
constexpr std::uint32_t close_up_px = 336, block_px = 8;
constexpr float close_up_extent = 3.2F;
constexpr Vec3 close_up_centre{0, -0.55F, 0};

} // namespace

FaceBlocks::FaceBlocks(const Asset& asset, const FaceHints& hints) {
    if (asset.images.empty()) return;
    // It must not refer to the asset, whose images are about to change.
    const auto geometry = std::make_shared<Asset>(Asset{asset.scenes,
                                                        asset.nodes,
                                                        asset.meshes,
                                                        asset.skins,
                                                        asset.clips,
                                                        asset.materials,
                                                        {},
                                                        {},
                                                        {},
                                                        asset.kept});
    face_ = whole_asset_face(*geometry, hints);
    if (face_.asset.get() == geometry.get()) face_.asset = geometry;
    if (!face_.anatomy) return;
    const Anatomy& anatomy = *face_.anatomy;
    const FlatRig& rig = face_.rig;

    const std::vector<bool> is_blended = blended_materials(asset);
    // What blends is drawn apart, since what lies behind it shows too.
    std::array<std::vector<std::uint32_t>, 2> layers;
    for (std::uint32_t t = 0; t < rig.triangle_materials.size(); ++t)
        if (const int material = rig.triangle_materials[t];
            material != none && anatomy.tissues[rig.triangles[3 * t]] != Tissue::other)
            layers[is_blended[material] ? 1 : 0].push_back(t);

    const Framing framing = framing_on(anatomy.frame, close_up_centre, close_up_extent);
    const Shape blink = add_shapes(face_.shapes["eyeBlinkLeft"].deltas, face_.shapes["eyeBlinkRight"].deltas);
    for (const Shape& pose : {Shape(), blink, mouth_opening(*face_.asset, rig, face_.shapes, anatomy)})
        for (const std::vector<std::uint32_t>& layer : layers)
            add_view(framing, displaced(rig.positions, pose), layer);
}

void FaceBlocks::add_view(const Framing& framing, std::span<const Vec3> posed,
                          std::span<const std::uint32_t> chosen) {
    const Camera camera = camera_for(framing, View::front);
    std::vector<Vec3> points;
    points.reserve(posed.size());
    for (const Vec3 position : posed) points.push_back(camera.project(position, close_up_px));
    Coverage seen(close_up_px);
    rasterise(points, face_.rig.triangles, chosen, seen);
    std::map<std::pair<int, std::uint32_t>, std::vector<SurfacePoint>> found;
    for (std::uint32_t at = 0; at < seen.triangles.size(); ++at) {
        if (seen.triangles[at] == no_triangle) continue;
        const std::uint32_t x = at % close_up_px, y = at / close_up_px,
                            *corners = &face_.rig.triangles[3 * seen.triangles[at]];
        const Vec3 a = points[corners[0]], b = points[corners[1]], c = points[corners[2]],
                   pixel{float(x) + 0.5F, float(y) + 0.5F, 0};
        const Vec3 weights =
            Vec3{facing_area(pixel, b, c), facing_area(a, pixel, c), facing_area(a, b, pixel)} /
            facing_area(a, b, c);
        found[{face_.rig.triangle_materials[seen.triangles[at]], y / block_px * close_up_px + x / block_px}]
            .push_back({{corners[0], corners[1], corners[2]}, weights});
    }
    for (auto& [key, pixels] : found) blocks_[key.first].push_back(std::move(pixels));
}

std::vector<std::vector<TexelRun>> FaceBlocks::texels_of(const TextureUse& use, std::uint32_t width,
                                                         std::uint32_t height) const {
    std::vector<std::vector<TexelRun>> texels;
    if (use.role != ImageRole::base_colour || !blocks_.contains(use.material)) return texels;
    std::vector<Vec3> uvs(face_.rig.positions.size());
    for (const FlatPart& part : face_.rig.parts)
        if (const Attribute* own =
                find_attribute(face_.asset->meshes[part.mesh].vertex_sets[part.vertex_set].attributes,
                               "TEXCOORD_" + std::to_string(use.uv_set)))
            for (std::size_t v = 0; v < part.vertex_count; ++v)
                uvs[part.first_vertex + v] = {own->values[own->width * v], own->values[own->width * v + 1],
                                              0};
    for (const std::vector<SurfacePoint>& block : blocks_.at(use.material)) {
        std::vector<TexelRun>& runs = texels.emplace_back();
        for (const SurfacePoint& pixel : block) {
            const Vec3 uv = pixel.in(uvs);
            const auto [u, v] = use.transformed(uv.x, uv.y);
            runs.push_back({wrapped_texel(v * height, height, use.wrap[1]) * width +
                                wrapped_texel(u * width, width, use.wrap[0]),
                            1});
        }
    }
    return texels;
}

} // namespace morphkit
