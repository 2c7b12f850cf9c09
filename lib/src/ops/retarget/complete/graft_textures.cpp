// Bakes every texture of the old skin into one layout for all grafts.
#include <bit>

#include "base/core/json.hpp"
#include "base/core/parallel.hpp"
#include "draw/uv_layout.hpp"
#include "io/images/decode.hpp"
#include "io/images/srgb.hpp"
#include "model/rig/shapes.hpp"
#include "ops/retarget/complete/graft.hpp"

namespace morphkit {
namespace {

constexpr std::uint32_t least_side_px = 256, greatest_side_px = 2048;
/// Resampling blurs, so the layout is this much finer than the old textures.
constexpr float oversampling = 1.3F;
/// The whole layout's side, in eye distances.
constexpr float layout_side = 1.2F;

/// The slots whose images are at hand, each once.
std::vector<TextureUse> readable_uses(const Asset& asset, int material) {
    std::vector<TextureUse> uses;
    for (const TextureUse& use : texture_uses(asset))
        if (const Image& image = asset.images[use.image];
            use.material == material && !image.bytes.empty() && image.mime_type != "image/ktx2" &&
            std::ranges::count(uses, use.slot, &TextureUse::slot) == 0)
            uses.push_back(use);
    return uses;
}

/// One slot, such as the base colour or the normal map, on all materials of the old skin.
class OldMap {
public:
    OldMap(const Workpiece& work, std::span<const Graft> grafts, const TextureUse& model)
        : work_(&work), model_(model) {
        for (const Graft& graft : grafts)
            for (const std::uint32_t t : graft.old_triangles) {
                const int material = work.rig.triangle_materials[t];
                if (const auto [entry, is_new] = uses_.try_emplace(material); is_new)
                    for (const TextureUse& use : readable_uses(work.original, material))
                        if (use.slot == model.slot) entry->second = use;
                if (const auto& use = uses_[material]; use && !textures_.contains(use->image))
                    textures_.try_emplace(use->image, decode_image(work.original.images[use->image].bytes));
            }
    }

    /// In the linear light that `Texture` gives, whatever the map holds.
    Colour at(const Graft& graft, const SurfaceHit& hit) const {
        const bool is_normal_map = model_.role == ImageRole::normal;
        const auto& use = uses_.at(work_->rig.triangle_materials[graft.triangle_of(hit)]);
        if (!use) return {is_normal_map ? encoded({0, 0, 1}) : Vec3{1, 1, 1}};
        const std::array<Vec3, 3> uvs = uvs_of(*use, hit.point.vertices);
        const Vec3 uv =
            uvs[0] * hit.point.weights.x + uvs[1] * hit.point.weights.y + uvs[2] * hit.point.weights.z;
        Colour colour = textures_.at(use->image).sample({uv.x, uv.y}, use->wrap, 0);
        if (is_normal_map) colour.rgb = turned_upright(colour.rgb, hit, uvs);
        return colour;
    }

    /// Texels along an eye distance, in the mean.
    float density(std::span<const Graft> grafts) const {
        float texels = 0, area = 0;
        for (const Graft& graft : grafts)
            for (const std::uint32_t t : graft.old_triangles) {
                const auto& use = uses_.at(work_->rig.triangle_materials[t]);
                if (!use) continue;
                const std::uint32_t* v = &work_->rig.triangles[std::size_t{3} * t];
                const auto [a, b, c] = uvs_of(*use, {v[0], v[1], v[2]});
                const Bitmap& image = textures_.at(use->image).image();
                const std::vector<Vec3>& at = work_->face.at;
                texels += length(cross(b - a, c - a)) * static_cast<float>(image.width * image.height);
                area += length(cross(at[v[1]] - at[v[0]], at[v[2]] - at[v[0]]));
            }
        return area > 0 ? std::sqrt(texels / area) : 0;
    }

private:
    static Vec3 encoded(Vec3 normal) {
        return {linear_of_srgb((normal.x + 1) / 2), linear_of_srgb((normal.y + 1) / 2),
                linear_of_srgb((normal.z + 1) / 2)};
    }

    std::array<Vec3, 3> uvs_of(const TextureUse& use, const std::array<std::uint32_t, 3>& corners) const {
        const FlatPart& part = part_of(work_->rig, corners[0]);
        const Attribute* stream =
            find_attribute(work_->original.meshes[part.mesh].vertex_sets[part.vertex_set].attributes,
                           "TEXCOORD_" + std::to_string(use.uv_set));
        std::array<Vec3, 3> uvs{};
        for (std::size_t k = 0; k < 3 && stream != nullptr && stream->width == 2; ++k) {
            const float* uv = &stream->values[std::size_t{2} * (corners[k] - part.first_vertex)];
            const auto [u, v] = use.transformed(uv[0], uv[1]);
            uvs[k] = {static_cast<float>(u), static_cast<float>(v), 0};
        }
        return uvs;
    }

    /// From the tangent space of an old triangle to that of the grafts, whose U runs toward +X.
    Vec3 turned_upright(Vec3 texel, const SurfaceHit& hit, const std::array<Vec3, 3>& uvs) const {
        const auto edge = [&](std::size_t k) {
            return work_->face.at[hit.point.vertices[k]] - work_->face.at[hit.point.vertices[0]];
        };
        const auto level = [&](std::size_t k) { return 2 * srgb_of_linear(texel[k]) - 1; };
        const Vec3 one = uvs[1] - uvs[0], two = uvs[2] - uvs[0];
        const float way = cross(one, two).z < 0 ? -1 : 1;
        const Vec3 along_u = normalized(edge(1) * two.y - edge(2) * one.y) * way,
                   along_v = normalized(edge(2) * one.x - edge(1) * two.x) * way;
        const Vec3 tilt = along_u * level(0) - along_v * level(1),
                   normal = hit.is_front ? hit.normal : -hit.normal,
                   rightward = normalized(cross({0, 1, 0}, normal));
        return encoded({dot(tilt, rightward), dot(tilt, cross(normal, rightward)), level(2)});
    }

    const Workpiece* work_;
    TextureUse model_;
    std::map<int, std::optional<TextureUse>> uses_;
    std::map<int, Texture> textures_;
};

void add_share(Colour& sum, const Colour& colour, float share) {
    sum.rgb += colour.rgb * share;
    sum.opacity += colour.opacity * share;
}

Colour lent_colour(const OldMap& map, const Graft& graft, Vec3 lender) {
    constexpr std::array offsets{-0.02F, -0.01F, 0.0F, 0.01F, 0.02F};
    Colour mean{{}, 0};
    for (const float x : offsets)
        for (const float y : offsets)
            add_share(mean, map.at(graft, graft.under(lender + Vec3{2 * x, y / 2, 0})),
                      1.0F / (offsets.size() * offsets.size()));
    return mean;
}

Bitmap baked(const OldMap& map, std::span<const Graft> grafts) {
    const auto wanted =
        static_cast<std::uint32_t>(std::min(map.density(grafts) * layout_side * oversampling, 1e6F));
    const std::uint32_t side = std::clamp(std::bit_ceil(wanted), least_side_px, greatest_side_px);
    struct Corner {
        const Graft* graft;
        const GraftVertex* vertex;
        Colour lent;
    };
    FlatRig all;
    std::vector<Corner> corners;
    std::vector<Vec3> uvs;
    for (const Graft& graft : grafts) {
        for (const std::uint32_t v : graft.triangles)
            all.triangles.push_back(static_cast<std::uint32_t>(uvs.size()) + v);
        for (const GraftVertex& vertex : graft.vertices) {
            const auto [u, v] = graft.uv_of(vertex);
            uvs.push_back({u, v, 0});
            corners.push_back(
                {&graft, &vertex, vertex.borrowed > 0 ? lent_colour(map, graft, vertex.lender) : Colour{}});
        }
    }
    const UvLayout layout(all, uvs, {.triangles = unwelded(all.triangles.size() / 3).point_of}, side);
    // Mipmaps reach what no graft covers.
    const Colour plain_skin = lent_colour(map, grafts[0], corners[0].vertex->origin);
    const auto colour_at = [&](const TrianglePoint& point) {
        Colour colour{{}, 0};
        Vec3 origin;
        float own_share = 1;
        const std::uint32_t* three = &all.triangles[std::size_t{3} * point.triangle];
        for (std::size_t k = 0; k < 3; ++k) {
            const auto& [graft, vertex, lent] = corners[three[k]];
            origin += vertex->origin * point.shares[k];
            add_share(colour, lent, point.shares[k] * vertex->borrowed);
            own_share -= point.shares[k] * vertex->borrowed;
        }
        const Graft& graft = *corners[three[0]].graft;
        add_share(colour, map.at(graft, graft.under(origin)), own_share);
        return colour;
    };
    Bitmap picture = blank_bitmap(side, side);
    parallel_for(side, [&](std::size_t row) {
        for (std::uint32_t column = 0; column < side; ++column) {
            const auto point = layout.at(column, static_cast<std::uint32_t>(row));
            const Colour colour =
                point && std::isfinite(length(point->shares)) ? colour_at(*point) : plain_skin;
            for (std::size_t k = 0; k < 4; ++k)
                picture.rgba[4 * (row * side + column) + k] = static_cast<std::uint8_t>(std::lround(
                    255 * (k < 3 ? srgb_of_linear(colour.rgb[k]) : std::clamp(colour.opacity, 0.0F, 1.0F))));
        }
    });
    return picture;
}

} // namespace

int GraftTextures::new_material_of(int material) {
    const auto [entry, is_new] = is_textured_.try_emplace(material);
    if (is_new) entry->second = !readable_uses(work_->original, material).empty();
    if (!entry->second) return material;
    if (copy_ == none) {
        model_ = material;
        copy_ = static_cast<int>(work_->asset.materials.size());
        work_->asset.materials.push_back(work_->original.materials[material]);
        work_->asset.materials.back().name += "_LidsAndLips";
    }
    return copy_;
}

void GraftTextures::bake(std::span<const Graft> grafts) {
    if (copy_ == none) return;
    Json properties = parse_kept(work_->asset.materials[copy_].kept);
    for (const TextureUse& use : readable_uses(work_->original, model_)) {
        Json& slot = properties[Json::json_pointer(use.slot)];
        slot["index"] = add_texture(work_->asset, "LidsAndLips_" + use.slot.substr(use.slot.rfind('/') + 1),
                                    baked(OldMap(*work_, grafts, use), grafts), use.role);
        slot.erase("texCoord");
        slot.erase("extensions");
    }
    work_->asset.materials[copy_].kept = dump_kept(properties);
}

} // namespace morphkit
