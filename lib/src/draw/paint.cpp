#include "draw/paint.hpp"

#include <algorithm>

#include "base/core/json.hpp"

namespace morphkit {
namespace {

/// Without its texture, a blended surface may be clear anywhere. This shows it and what it covers.
constexpr float shell_opacity = 0.3F;
/// Some exporters mark the skin itself as blended. No shell has this share of the area that shapes move.
constexpr double skin_area_share = 0.3;

Colour base_colour(const Material& material, bool may_be_shell) {
    const Json properties = parse_kept(material.kept);
    const Json& pbr = member(properties, "pbrMetallicRoughness");
    const Colour factor = base_colour_factor(material);
    Colour colour{factor.rgb};
    if (colour.rgb == Vec3{1, 1, 1} || !member(pbr, "baseColorTexture").is_null()) colour.rgb = clay;
    if (may_be_shell && member(properties, "alphaMode") == "BLEND")
        colour.opacity = std::min(factor.opacity, shell_opacity);
    return colour;
}

std::vector<double> moving_area_shares(const FlatRig& rig, std::size_t material_count) {
    std::vector<bool> moves(rig.positions.size(), rig.shapes.empty());
    for (const FlatShape& shape : rig.shapes)
        for (const std::uint32_t vertex : shape.deltas.vertices) moves[vertex] = true;
    std::vector<double> shares(material_count);
    double total = 0;
    for (std::size_t t = 0; t < rig.triangle_materials.size(); ++t) {
        const std::uint32_t* corners = &rig.triangles[3 * t];
        if (!moves[corners[0]]) continue;
        const Vec3 first = rig.positions[corners[0]];
        const double area =
            length(cross(rig.positions[corners[1]] - first, rig.positions[corners[2]] - first));
        total += area;
        if (rig.triangle_materials[t] != none) shares[rig.triangle_materials[t]] += area;
    }
    for (double& share : shares) share = total > 0 ? share / total : 0;
    return shares;
}

} // namespace

Vec3 eyeball_colour(Vec3 direction) {
    constexpr Vec3 sclera{0.9F, 0.9F, 0.92F}, iris{0.06F, 0.2F, 0.32F}, pupil{0.01F, 0.01F, 0.015F};
    // An iris reaches about 28 degrees from its middle. Without one, gaze cannot be judged.
    const float cosine = normalized(direction).z;
    const auto inside = [&](float edge, float blur) {
        return std::clamp((cosine - edge) / blur + 0.5F, 0.F, 1.F);
    };
    return sclera + (iris - sclera) * inside(0.88F, 0.02F) + (pupil - iris) * inside(0.983F, 0.008F);
}

Paint material_paint(const Asset& asset, const FlatRig& rig) {
    const std::vector<double> shares = moving_area_shares(rig, asset.materials.size());
    std::vector<Colour> colours(asset.materials.size());
    for (std::size_t m = 0; m < colours.size(); ++m)
        colours[m] = base_colour(asset.materials[m], shares[m] < skin_area_share);
    Paint paint;
    for (const int material : rig.triangle_materials)
        paint.triangles.push_back(material == none ? Colour{clay} : colours[material]);
    return paint;
}

Paint engine_paint(const Asset& asset, const FlatRig& rig) {
    Paint paint = material_paint(asset, rig);
    paint.surfaces = std::make_shared<Surfaces>(surfaces_of(asset, rig));
    return paint;
}

} // namespace morphkit
