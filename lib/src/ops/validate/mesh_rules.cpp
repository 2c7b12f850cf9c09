// Rules for what deliveries get wrong beside their shapes: skinning, UVs, normals and colours.
#include <algorithm>
#include <numeric>

#include "base/core/fail.hpp"
#include "face/trace/joints.hpp"
#include "io/materials/texture_uses.hpp"
#include "model/rig/shapes.hpp"
#include "model/rig/vrm.hpp"
#include "ops/validate/describe.hpp"

namespace morphkit {
namespace {

const VertexSet& set_of(const Inspection& face, const FlatPart& part) {
    return face.asset->meshes[part.mesh].vertex_sets[part.vertex_set];
}

void check_follows_head(Check& check) {
    const Inspection& face = check.face;
    const Anatomy& anatomy = check.anatomy();
    const int head = head_joint(*face.asset, face.rig, anatomy);
    if (head == none) return;
    const std::vector<float> carried = weights_under(*face.asset, face.rig, head),
                             on_body = weights_above(*face.asset, face.rig, head);
    std::map<std::pair<Tissue, const FlatPart*>, std::vector<std::uint32_t>> pieces;
    for (std::uint32_t v = 0; v < carried.size(); ++v)
        if (const Tissue tissue = anatomy.tissues[v];
            tissue != Tissue::other && tissue != Tissue::skin && tissue != Tissue::cavity)
            pieces[{tissue, &part_of(face.rig, v)}].push_back(v);
    for (const auto& [piece, vertices] : pieces) {
        const auto percent_of = [&, &members = vertices](const std::vector<float>& weights) {
            double sum = 0;
            for (const std::uint32_t v : members) sum += weights[v];
            return 100 * sum / static_cast<double>(members.size());
        };
        if (percent_of(carried) >= check.limit()) continue;
        Finding& finding = check.report(fmt::format(
            "when the joint \"{}\" turns, it carries {:.0f}% of the {} of \"{}\"",
            node_name(*face.asset, head), percent_of(carried), name_of(piece.first), piece.second->name));
        check.set_value(finding, percent_of(carried));
        check.set_place(finding, {}, vertices[0]);
        // A joint beside the head's may be made to follow it by a constraint, or by every clip.
        const bool has_own_joint =
            face.asset->nodes[piece.second->node].skin != none && percent_of(on_body) < check.limit();
        if (has_own_joint || piece.first == Tissue::attachment) finding.severity = Severity::warning;
    }
}

void check_weight_sums(Check& check) {
    for (const FlatPart& part : check.face.rig.parts) {
        const VertexSet& set = set_of(check.face, part);
        if (check.face.asset->nodes[part.node].skin == none || set.influences == 0) continue;
        std::size_t count = 0;
        std::pair<double, std::uint32_t> worst;
        for (std::uint32_t v = 0; v < part.vertex_count; ++v) {
            const std::span weights =
                std::span(set.weights).subspan(std::size_t{v} * set.influences, set.influences);
            const double off_percent =
                100 * std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1);
            count += off_percent > check.limit() ? 1 : 0;
            worst = std::max(worst, {off_percent, v});
        }
        if (count == 0) continue;
        Finding& finding = check.report(fmt::format(
            "the weights of {} of the vertices of \"{}\" do not sum to one; the worst is {:.0f}% off", count,
            part.name, worst.first));
        check.set_value(finding, worst.first);
        check.set_place(finding, {}, part.first_vertex + worst.second);
    }
}

/// Calls `visit(part, primitive, use)` for each primitive that has a base colour texture.
template <typename Visit>
void for_each_textured(const Inspection& face, Visit visit) {
    std::vector<TextureUse> uses = texture_uses(*face.asset);
    std::erase_if(uses, [](const TextureUse& use) { return use.role != ImageRole::base_colour; });
    for (const FlatPart& part : face.rig.parts)
        for (const Primitive& primitive : face.asset->meshes[part.mesh].primitives)
            if (const auto use = std::ranges::find(uses, primitive.material, &TextureUse::material);
                use != uses.end() && primitive.vertex_set == part.vertex_set &&
                primitive.topology == Topology::triangles && !primitive.indices.empty())
                visit(part, primitive, *use);
}

void check_uvs(Check& check) {
    for_each_textured(check.face, [&](const FlatPart& part, const Primitive& primitive,
                                      const TextureUse& use) {
        const Attribute* uvs =
            find_attribute(set_of(check.face, part).attributes, fmt::format("TEXCOORD_{}", use.uv_set));
        Bounds spread;
        for (std::size_t i = 0; uvs != nullptr && i < primitive.indices.size(); ++i)
            spread.add({uvs->values[uvs->width * primitive.indices[i]],
                        uvs->values[uvs->width * primitive.indices[i] + 1], 0});
        if (uvs != nullptr && spread.size().x * spread.size().y > 0) return;
        const std::string& material = check.face.asset->materials[primitive.material].name;
        Finding& finding =
            check.report(fmt::format("\"{}\" has {}, so the texture of \"{}\" shows as one colour", part.name,
                                     uvs == nullptr ? "no UVs" : "UVs with no area", material));
        finding.part = part.name;
        // A palette colours each piece by one texel, on purpose. UVs that were lost lie at a corner of the
        // image.
        const bool is_palette = uvs != nullptr && (spread.min.x != std::round(spread.min.x) ||
                                                   spread.min.y != std::round(spread.min.y));
        if (is_palette) finding.severity = spread.size() == Vec3{} ? Severity::warning : Severity::info;
    });
}

void check_vertex_colours(Check& check) {
    constexpr float dark = 0.1F;
    for_each_textured(check.face, [&](const FlatPart& part, const Primitive& primitive, const TextureUse&) {
        const Attribute* colours = find_attribute(set_of(check.face, part).attributes, "COLOR_0");
        if (colours == nullptr || colours->width < 3) return;
        const auto is_dark = [&](std::size_t v) {
            return std::ranges::max(std::span(colours->values).subspan(v * colours->width, 3)) < dark;
        };
        const double percent = 100.0 * double(std::ranges::count_if(primitive.indices, is_dark)) /
                               double(primitive.indices.size());
        if (percent <= check.limit()) return;
        Finding& finding = check.report(
            fmt::format("vertex colours blacken {:.0f}% of the texture on \"{}\"", percent, part.name));
        check.set_value(finding, percent);
        check.set_place(finding, {}, part.first_vertex + *std::ranges::find_if(primitive.indices, is_dark));
        // VRM's toon shaders do not read them.
        if (is_vrm(*check.face.asset)) finding.severity = Severity::info;
    });
}

void check_normals_agree(Check& check) {
    const FlatRig& rig = check.face.rig;
    const Anatomy& anatomy = check.anatomy();
    double all = 0, against = 0;
    std::pair<float, std::uint32_t> largest;
    for (std::size_t i = 0; i < rig.triangles.size(); i += 3) {
        const std::uint32_t* corners = &rig.triangles[i];
        const Vec3 normal = rig.normals[corners[0]] + rig.normals[corners[1]] + rig.normals[corners[2]],
                   at = rig.positions[corners[0]];
        if (anatomy.tissues[corners[0]] != Tissue::skin || normal == Vec3{} ||
            !head_region.contains(anatomy.frame.to_face(at)))
            continue;
        const Vec3 area = cross(rig.positions[corners[1]] - at, rig.positions[corners[2]] - at);
        all += length(area);
        if (dot(area, normal) >= 0) continue;
        against += length(area);
        largest = std::max(largest, {length(area), corners[0]});
    }
    if (!(100 * against > check.limit() * all)) return;
    Finding& finding = check.report(fmt::format(
        "on {:.0f}% of the head's skin the normals point against the surface", 100 * against / all));
    check.set_value(finding, 100 * against / all);
    check.set_place(finding, {}, largest.second);
}

} // namespace

std::vector<Rule> mesh_rules() {
    using enum Severity;
    using enum Rule::Unit;
    constexpr auto effects = Rule::Stage::effects;
    return {
        {"skin/head-joint", error, effects, check_follows_head,
         "A part of the head stays behind when the head turns",
         "Teeth, tongue, eyeballs, lashes and brows must be skinned to the head's joint, or to one of its "
         "children. The limit is the least share of their weight that must be on those joints. Facial hair "
         "gets only a warning, and so does a part on a sibling of the head's joint.",
         "Skin the part to the head's joint, or parent it there.", percent, 50},
        {"skin/weight-sum", error, effects, check_weight_sums, "Skin weights do not sum to one",
         "Some engines use the weights as they are, and the vertex is then pulled toward the origin. The "
         "limit is on how far a sum is off.",
         "Normalise the weights before exporting.", percent, 2, false},
        {"mesh/uvs", error, effects, check_uvs, "A textured mesh has no UVs, or collapsed ones",
         "The whole mesh then takes one texel's colour. If all UVs are on one point inside the image, it may "
         "be a colour palette, so this is only a warning. If they are on several such points, it is only "
         "info.",
         "Export the UV set that the material uses.", no_limit, 0, false},
        {"mesh/vertex-colours", error, effects, check_vertex_colours, "Vertex colours blacken a texture",
         "Engines multiply the texture by them. A mask that was painted for another purpose is the usual "
         "cause. The limit is on the share "
         "of the mesh that turns black.",
         "Remove the colour set, or export without vertex colours.", percent, 50, false},
        {"normals/surface", error, effects, check_normals_agree, "Normals disagree with the surface",
         "The skin is then lit from behind, or its triangles run the wrong way round. The limit is on the "
         "share of the head's area.",
         "Recompute the normals, and apply any negative scale before exporting.", percent, 20},
    };
}

} // namespace morphkit
