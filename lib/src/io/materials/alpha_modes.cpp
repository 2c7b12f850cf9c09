#include "io/materials/alpha_modes.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/core/fail.hpp"
#include "base/core/json.hpp"
#include "base/core/text.hpp"
#include "io/images/decode.hpp"
#include "io/images/image_info.hpp"
#include "io/materials/texel_coverage.hpp"

namespace morphkit {
namespace {

/// Alpha this near either end is taken for the end: paint programs leave such traces.
constexpr int alpha_margin = 16;
/// The antialiased rim of a cut-out covers less than this share of the texels in use; strands of hair cover
/// more.
constexpr double largest_rim_share = 0.02;
/// A surface with this share of opaque texels is solid, whatever cards share its material.
constexpr double least_solid_share = 0.85;
/// No lashes or brows have this share of the area that shapes move.
constexpr double least_skin_share = 0.3;

/// Shares of the texels in use.
struct AlphaShares {
    double clear = 0, partial = 0;
    double faint = 0; ///< Partial, and under the cutoff.
};

AlphaShares alpha_shares(const Asset& asset, const TextureUse& use, const Bitmap& bitmap) {
    Bytes is_used(bitmap.rgba.size() / 4);
    mark_used_texels(asset, use, bitmap.width, 0, is_used);
    std::array<double, 256> counts{};
    for (std::size_t texel = 0; texel < is_used.size(); ++texel)
        counts[bitmap.rgba[4 * texel + 3]] += is_used[texel];
    const auto sum = [&](int from, int to) {
        return std::accumulate(counts.begin() + from, counts.begin() + to, 0.0);
    };
    const double all = std::max(sum(0, 256), 1.0);
    return {sum(0, alpha_margin) / all, sum(alpha_margin, 256 - alpha_margin) / all,
            sum(alpha_margin, 128) / all};
}

/// The material with the most of the area that shapes move, or `none`.
int skin_material(const Asset& asset) {
    std::vector<double> areas(asset.materials.size());
    for (const Mesh& mesh : asset.meshes)
        for (const Primitive& primitive : mesh.primitives) {
            const VertexSet& set = mesh.vertex_sets[primitive.vertex_set];
            std::vector<bool> moves(set.positions.size());
            for (const Shape& shape : set.shapes)
                for (const std::uint32_t vertex : shape.vertices) moves[vertex] = true;
            for (std::size_t at = 0; primitive.material != none && at + 2 < primitive.indices.size();
                 at += 3) {
                const auto corner = [&](std::size_t k) { return set.positions[primitive.indices[at + k]]; };
                if (moves[primitive.indices[at]])
                    areas[primitive.material] += length(cross(corner(1) - corner(0), corner(2) - corner(0)));
            }
        }
    const auto largest = std::ranges::max_element(areas);
    return largest != areas.end() &&
                   *largest > least_skin_share * std::accumulate(areas.begin(), areas.end(), 0.0)
               ? static_cast<int>(largest - areas.begin())
               : none;
}

// Blended triangles are not sorted among themselves, so teeth and eyeballs would show through blended skin.
AlphaMode mode_for(AlphaShares shares, bool is_skin, bool is_linked) {
    if (shares.clear + shares.partial == 0 || (shares.clear == 1 && !is_linked)) return AlphaMode::opaque;
    if (!is_skin && 1 - shares.clear - shares.partial < least_solid_share)
        return shares.partial > largest_rim_share ? AlphaMode::blend : AlphaMode::mask;
    // Game textures keep gloss in alpha. It has middle values where a cut-out has clear ones.
    return shares.clear > (is_linked ? 0 : shares.faint / 2) ? AlphaMode::mask : AlphaMode::opaque;
}

class AlphaReader {
public:
    AlphaReader(const Asset& asset, bool may_decode) : asset_(asset), may_decode_(may_decode) {}

    /// Absent if the image may have alpha that cannot be looked at.
    std::optional<AlphaShares> shares_of(const TextureUse& use) {
        const Bytes& bytes = asset_.images[use.image].bytes;
        const std::optional<ImageInfo> info = image_info(bytes);
        if (info && !info->may_have_alpha) return AlphaShares();
        if (!may_decode_) return std::nullopt;
        try {
            if (use.image != decoded_image_) bitmap_ = decode_image(bytes);
        } catch (const Error&) {
            return std::nullopt;
        }
        decoded_image_ = use.image;
        return alpha_shares(asset_, use, bitmap_);
    }

private:
    const Asset& asset_;
    bool may_decode_;
    int decoded_image_ = none;
    Bitmap bitmap_;
};

} // namespace

void choose_alpha_modes(std::span<const SourceMaterial> sources, bool may_decode, Loaded& loaded) {
    Asset& asset = loaded.asset;
    std::map<int, TextureUse> colour_of;
    for (const TextureUse& use : texture_uses(asset))
        if (use.role == ImageRole::base_colour) colour_of[use.material] = use;
    const bool has_maps =
        std::ranges::any_of(sources, [](const SourceMaterial& m) { return m.colour_map || m.opacity_map; });
    const int skin = has_maps ? skin_material(asset) : none;
    AlphaReader reader(asset, may_decode);
    for (int m = 0; m < std::ssize(sources); ++m) {
        const SourceMaterial& source = sources[m];
        const bool is_linked = source.opacity_map.has_value();
        const std::optional<AlphaShares> shares =
            colour_of.contains(m) ? reader.shares_of(colour_of[m]) : std::nullopt;
        const bool is_own_map =
            is_linked && (!source.colour_map || source.opacity_map->paths != source.colour_map->paths);
        AlphaMode mode = shares ? mode_for(*shares, m == skin, is_linked) : AlphaMode::opaque;
        if (m != skin && (shares ? is_own_map && !may_decode : is_linked)) mode = AlphaMode::blend;
        if (!is_linked && source.opacity < 1) mode = AlphaMode::blend;
        mode = source.alpha_mode.value_or(mode);
        if (shares && shares->partial > largest_rim_share && mode != AlphaMode::blend && !source.alpha_mode)
            loaded.notes.push_back(
                {Note::Kind::loss, "material/alpha",
                 fmt::format("material \"{}\": {:.0f}% of its texels are partly clear, "
                             "but it is solid and so is {}; ConvertOptions::alpha_modes overrides",
                             printable(source.name), 100 * shares->partial,
                             mode == AlphaMode::mask ? "masked" : "opaque")});

        set_alpha_mode(asset.materials[m], mode);
        Json json = parse_kept(asset.materials[m].kept);
        if (mode == AlphaMode::mask && source.alpha_cutoff != SourceMaterial().alpha_cutoff)
            json["alphaCutoff"] = std::max(source.alpha_cutoff, 0.0);
        // Hair and lashes are single cards.
        if (source.is_double_sided || (mode != AlphaMode::opaque && !source.alpha_mode))
            json["doubleSided"] = true;
        asset.materials[m].kept = dump_kept(json);
    }
}

void set_alpha_mode(Material& material, AlphaMode mode) {
    Json json = parse_kept(material.kept);
    json["alphaMode"] = mode == AlphaMode::mask ? "MASK" : "BLEND";
    if (mode == AlphaMode::opaque) json.erase("alphaMode");
    if (mode != AlphaMode::mask) json.erase("alphaCutoff");
    material.kept = dump_kept(json);
}

} // namespace morphkit
