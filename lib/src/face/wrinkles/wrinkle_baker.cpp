#include "face/wrinkles/wrinkle_baker.hpp"

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "draw/raster.hpp"
#include "io/images/decode.hpp"
#include "io/images/encode.hpp"
#include "io/materials/texel_coverage.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t usual_map_px = 2048, least_map_px = 16, largest_map_px = 8192;

} // namespace

Vec3 normal_colour(Vec3 slope) {
    // Flat is 128 exactly, so that rounding noise cannot speckle it.
    return (normalized(Vec3{-slope.x, -slope.y, 1}) * 127.0F + Vec3{128, 128, 128}) / 255;
}

Vec3 slope_of_colour(const std::uint8_t* rgb) {
    const Vec3 normal = Vec3{float(rgb[0]), float(rgb[1]), float(rgb[2])} - Vec3{128, 128, 128};
    return Vec3{-normal.x, -normal.y, 0} / std::max(normal.z, 1.0F);
}

WrinkleBaker::WrinkleBaker(const Wrinkles& wrinkles) : wrinkles_(&wrinkles), notes_(wrinkles.notes()) {
    const std::optional<std::uint32_t> wanted_px = wrinkles.options().map_px;
    if (wanted_px && (*wanted_px < least_map_px || *wanted_px > largest_map_px))
        fail(ErrorCode::invalid_options, "a wrinkle map's size must be from {} to {}", least_map_px,
             largest_map_px);
    choose_chart();
    read_own_map();
    const std::uint32_t side_px =
        wanted_px.value_or(std::clamp(own_map_.width, usual_map_px, largest_map_px));
    if (own_map_.width > 0 && (own_map_.width != side_px || own_map_.height != side_px))
        own_map_ = resized(own_map_, side_px, side_px);
    // Where other parts overlap the skin in UV space, the skin wins.
    const FlatRig& rig = wrinkles.face().rig;
    std::ranges::stable_sort(chart_.triangles, std::greater<>(),
                             [&](std::uint32_t t) { return creased_[rig.triangles[3 * t]]; });
    layout_.emplace(rig, uvs_, chart_, side_px);
    refuse_shared_uvs();
    find_tangents();
}

void WrinkleBaker::choose_chart() {
    const Face& face = wrinkles_->face();
    const SoftSkin& skin = wrinkles_->skin();
    const Creases& creases = wrinkles_->creases();
    for (std::size_t v = 0; v < skin.at.size(); ++v)
        creased_.push_back(creases.points().empty() || !creases.near(skin.at[v]).empty() ? skin.softness[v]
                                                                                         : 0);
    const auto choose = [&] {
        constexpr double least_share = 0.1;
        uvs_ = flat_uvs(*face.asset, face.rig, uv_set());
        std::optional<UvChart> chart = busiest_chart(face.rig, uvs_, creased_);
        if (!chart || chart->share < least_share)
            fail("the skin has no UVs, so it cannot take a wrinkle map; unwrap it first");
        chart_ = std::move(*chart);
    };
    choose();
    for (const TextureUse& use : texture_uses(*face.asset))
        if (use.material == chart_.material && use.slot == "/normalTexture") own_use_ = use;
    if (uv_set() != 0) choose();
    if (constexpr double enough = 0.85; chart_.share < enough)
        notes_.push_back(
            {Note::Kind::warning, "wrinkles/other-materials",
             fmt::format("{:.0f}% of the skin that wrinkles has another material or UV tile, and is "
                         "not in the map",
                         100 * (1 - chart_.share))});
}

void WrinkleBaker::read_own_map() {
    if (!own_use_) return;
    const Asset& asset = *wrinkles_->face().asset;
    const Json material = parse_kept(asset.materials[chart_.material].kept);
    if (const Json& scale = member(member(material, "normalTexture"), "scale"); scale.is_number())
        own_scale_ = scale.get<float>();
    try {
        own_map_ = decode_image(asset.images[own_use_->image].bytes);
    } catch (const Error& error) {
        notes_.push_back({Note::Kind::warning, "wrinkles/own-map",
                          fmt::format("the skin's own normal map is left out, since it cannot be read: {}",
                                      error.what())});
    }
}

void WrinkleBaker::refuse_shared_uvs() const {
    // Folded UVs at the nostrils and lids overlap a little on sound heads.
    constexpr float another_place_mm = 5, most_shared = 0.1F;
    const SoftSkin& skin = wrinkles_->skin();
    float creased = 0, shared = 0;
    for (const std::uint32_t t : chart_.triangles) {
        const std::uint32_t* corners = &wrinkles_->face().rig.triangles[3 * t];
        const SurfacePoint middle{{corners[0], corners[1], corners[2]}, Vec3{1, 1, 1} / 3};
        const Vec3 texel = middle.in(layout_->points()), first = skin.at[corners[0]];
        const auto index = [&](float at) {
            return std::min(static_cast<std::uint32_t>(std::max(at, 0.0F)), layout_->side() - 1);
        };
        const std::optional<TrianglePoint> shown = layout_->at(index(texel.x), index(texel.y));
        const float area = length(cross(skin.at[corners[1]] - first, skin.at[corners[2]] - first)),
                    texel_mm = std::sqrt(area / std::abs(facing_area(layout_->points()[corners[0]],
                                                                     layout_->points()[corners[1]],
                                                                     layout_->points()[corners[2]]))),
                    weight = area * value_at(middle, creased_);
        creased += weight;
        if (shown && length(wrinkles_->place_of(*shown).in(skin.at) - middle.in(skin.at)) >
                         another_place_mm + 2 * texel_mm)
            shared += weight;
    }
    if (shared > most_shared * creased)
        fail("{:.0f}% of the skin that wrinkles lies on top of other skin in its UVs, as in a mirrored face, "
             "so "
             "one map cannot show both; give each side UVs of its own",
             100 * shared / creased);
}

/// As MikkTSpace does for a smooth surface: the direction of +U, averaged around each vertex.
void WrinkleBaker::find_tangents() {
    const FlatRig& rig = wrinkles_->face().rig;
    tangents_.resize(rig.positions.size());
    for (const std::uint32_t t : chart_.triangles) {
        const std::uint32_t* corners = &rig.triangles[3 * t];
        const auto edge = [&](const std::vector<Vec3>& at, int k) { return at[corners[k]] - at[corners[0]]; };
        const Vec3 uv_a = edge(uvs_, 1), uv_b = edge(uvs_, 2),
                   along_u = normalized(edge(rig.positions, 1) * uv_b.y - edge(rig.positions, 2) * uv_a.y);
        for (const std::uint32_t v : std::span(corners, 3))
            tangents_[v] += cross(uv_a, uv_b).z > 0 ? along_u : -along_u;
    }
    for (Vec3& tangent : tangents_) tangent = normalized(tangent);
}

Vec3 WrinkleBaker::slope(const Relief& relief, const TrianglePoint& point) const {
    const FlatRig& rig = wrinkles_->face().rig;
    const std::uint32_t a = rig.triangles[3 * point.triangle], b = rig.triangles[3 * point.triangle + 1],
                        c = rig.triangles[3 * point.triangle + 2];
    const std::span<const Vec3> texels = layout_->points();
    const Vec3 facing = cross(rig.positions[b] - rig.positions[a], rig.positions[c] - rig.positions[a]);
    const float texel_area = facing_area(texels[a], texels[b], texels[c]);
    const Vec3 slope = wrinkles_->slope(relief, point, std::sqrt(length(facing) / std::abs(texel_area)));
    if (slope == Vec3{}) return slope;
    Vec3 normal = normalized(wrinkles_->place_of(point).in(wrinkles_->skin().normals));
    const Vec3 along_u = SurfacePoint{{a, b, c}, point.shares}.in(tangents_),
               right = normalized(along_u - normal * dot(along_u, normal));
    // Green points up the image, whichever way the island is flipped.
    if ((dot(normal, facing) < 0) != (texel_area < 0)) normal = -normal;
    return {dot(slope, right), dot(slope, cross(normal, right)), 0};
}

Vec3 WrinkleBaker::own_slope(std::uint32_t column, std::uint32_t row) const {
    if (own_map_.width == 0) return {};
    const std::uint32_t side = own_map_.width;
    const auto [u, v] =
        own_use_->transformed(chart_.tile[0] + (column + 0.5) / side, chart_.tile[1] + (row + 0.5) / side);
    const std::size_t texel =
        std::size_t{wrapped_texel(std::floor(v * side), side, own_use_->wrap[1])} * side +
        wrapped_texel(std::floor(u * side), side, own_use_->wrap[0]);
    return slope_of_colour(&own_map_.rgba[4 * texel]) * own_scale_;
}

Bitmap WrinkleBaker::detail_map(const Relief& relief) const {
    return baked_image(layout_->side(), [&](std::uint32_t column, std::uint32_t row) {
        const std::optional<TrianglePoint> point = layout_->at(column, row);
        return normal_colour(point ? slope(relief, *point) : Vec3{});
    });
}

Bitmap WrinkleBaker::whole_map(const Relief& relief) const {
    // A stretch of a quarter halves the skin's own relief.
    constexpr float smoothing = 4;
    return baked_image(layout_->side(), [&](std::uint32_t column, std::uint32_t row) {
        const Vec3 own = own_slope(column, row);
        const std::optional<TrianglePoint> point = layout_->at(column, row);
        if (!point) return normal_colour(own);
        const SurfacePoint place = wrinkles_->place_of(*point);
        const float stretch =
            relief.strain.stretch.at(place).trace() * value_at(place, wrinkles_->skin().softness);
        return normal_colour(own / (1 + smoothing * stretch) + slope(relief, *point));
    });
}

} // namespace morphkit
