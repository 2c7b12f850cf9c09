#include <algorithm>
#include <map>

#include "face/survey.hpp"

namespace morphkit {
namespace {

/// An attachment has its roots this near to the skin.
constexpr float root_reach = 0.06F;
/// Less motion than this is noise.
constexpr float least_riding_motion = 0.01F;

/// From under the chin to above the brows, and no further back than the ears.
bool is_on_face(Vec3 at, Vec3 mouth) {
    return std::abs(at.x) < 1.45F && at.y < 0.75F && at.y > mouth.y - 1.6F && at.z > -1.6F;
}

Attachment::Kind kind_at(Vec3 at, const Anatomy& anatomy) {
    const Vec3 arm = at - anatomy.eyes[at.x > 0 ? 0 : 1].centre;
    if (at.y < anatomy.mouth.y / 2) return Attachment::Kind::beard;
    if (std::abs(arm.x) > 0.55F) return Attachment::Kind::other;
    return arm.y > 0.19F    ? Attachment::Kind::brows
           : arm.y > -0.25F ? Attachment::Kind::lashes
                            : Attachment::Kind::other;
}

/// How far the standard shapes ever move each vertex.
std::vector<float> liveliness(const Survey& survey, const Anatomy& anatomy) {
    std::vector<float> travel(survey.at.size());
    for (const FaceShape& shape : survey.shapes.all)
        for (std::size_t i = 0; i < shape.deltas.vertices.size(); ++i) {
            float& most = travel[shape.deltas.vertices[i]];
            most = std::max(most, length(shape.deltas.positions[i]) / anatomy.frame.eye_distance);
        }
    return travel;
}

/// The share of the island that lies close over skin which moves.
float share_on_live_skin(const Survey& survey, const Island& island, const TriangleTree& skin,
                         std::span<const float> travel) {
    constexpr std::size_t samples = 32;
    const std::size_t count = std::min(samples, island.vertices.size());
    float share = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto under =
            skin.closest(survey.at[island.vertices[i * island.vertices.size() / count]], root_reach);
        if (under && travel[under->point.nearest_vertex()] > 3 * least_riding_motion)
            share += 1 / static_cast<float>(count);
    }
    return share;
}

} // namespace

void find_attachments(const Survey& survey, Anatomy& anatomy) {
    const TriangleTree skin(survey.at, triangles_where(survey.rig.triangles, [&](std::uint32_t v) {
                                return anatomy.tissues[v] == Tissue::skin &&
                                       is_on_face(survey.at[v], anatomy.mouth);
                            }));
    const std::vector<float> travel = liveliness(survey, anatomy);
    // A fringe or a collar also touches the face, but belongs to a mesh that is still and lies mostly
    // elsewhere.
    std::map<const FlatPart*, std::ptrdiff_t> lead_of_face;
    for (std::uint32_t v = 0; v < survey.at.size(); ++v)
        if (anatomy.tissues[v] == Tissue::other)
            lead_of_face[&part_of(survey.rig, v)] += is_on_face(survey.at[v], anatomy.mouth) ? 1 : -4;

    std::map<std::pair<int, Attachment::Kind>, Attachment> groups;
    for (const Island& island : survey.islands) {
        const std::uint32_t first = island.vertices[0];
        const FlatPart& part = part_of(survey.rig, first);
        if (survey.hinted[first] != Tissue::attachment) {
            if (!survey.is_free(island, anatomy) || !is_on_face(island.bounds.centre(), anatomy.mouth))
                continue;
            const bool moves = std::ranges::any_of(
                island.vertices, [&](std::uint32_t v) { return travel[v] > least_riding_motion; });
            if (!moves && lead_of_face[&part] < 0) continue;
            if (share_on_live_skin(survey, island, skin, travel) < (moves ? 0.15F : 0.4F)) continue;
        }
        label(island.vertices, Tissue::attachment, anatomy);
        // One island may hold both sides.
        Vec3 middle;
        for (const std::uint32_t v : island.vertices)
            middle += Vec3{std::abs(survey.at[v].x), survey.at[v].y, survey.at[v].z};
        const Attachment::Kind kind = kind_at(middle / static_cast<float>(island.vertices.size()), anatomy);
        Attachment& group = groups[{part.node, kind}];
        group.kind = kind;
        group.vertices.insert(group.vertices.end(), island.vertices.begin(), island.vertices.end());
    }
    for (auto& [key, group] : groups) {
        std::ranges::sort(group.vertices);
        anatomy.attachments.push_back(std::move(group));
    }
}

} // namespace morphkit
