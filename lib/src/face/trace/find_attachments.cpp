#include <algorithm>
#include <map>
#include <set>

#include "base/geometry/statistics.hpp"
#include "face/face_mesh.hpp"
#include "face/measure/front_view.hpp"

namespace morphkit {
namespace {

/// An attachment has its roots this near to the skin. One that the rigger made move may stand further off.
constexpr float root_gap = 0.04F, rigged_root_gap = 0.06F;
/// Half of a brow, and of a beard, lies this near.
constexpr float thickest_brow = 0.06F, thickest_beard = 0.16F;
/// Less motion than this is noise.
constexpr float least_riding_motion = 0.01F;
// For the left half, onto which the right is folded.
constexpr Bounds face_half{{0, -3.6F, -1.9F}, {1.5F, 0.8F, 4}};
constexpr Bounds around_eye{{0, -0.4F, -0.8F}, {1.15F, 0.8F, 4}};
/// The middle of a brow is this far above the edge of the upper lid, or more.
constexpr float brow_above_lid = 0.1F;
/// Lashes stop short of the bridge of the nose.
constexpr float lashes_from_midline = 0.1F;

/// How far the standard shapes ever move each vertex.
std::vector<float> greatest_travel(const FaceMesh& mesh, const Anatomy& anatomy) {
    std::vector<float> travel(mesh.at.size());
    for (const FaceShape& shape : mesh.shapes.all)
        for (std::size_t i = 0;
             i < shape.deltas.vertices.size() && shape.standard->group != ShapeGroup::tongue; ++i) {
            float& most = travel[shape.deltas.vertices[i]];
            most = std::max(most, length(shape.deltas.positions[i]) / anatomy.frame.eye_distance);
        }
    return travel;
}

bool spans_eye(const FaceMesh& mesh, const Island& island, const Eye& eye) {
    if (eye.lids.contacts.empty()) return false;
    const Contact& middle = eye.lids.contacts[eye.lids.contacts.size() / 2];
    const Vec3 upper = middle.upper.in(mesh.at), lower = middle.lower.in(mesh.at);
    if (island.bounds.max.y < upper.y - root_gap || island.bounds.min.y > lower.y + root_gap) return false;
    const FrontView view(mesh.at, island.triangles);
    return view.look(upper.x, (2 * upper.y + lower.y) / 3) && view.look(upper.x, (upper.y + 2 * lower.y) / 3);
}

Attachment::Kind kind_by_place(const FaceMesh& mesh, const Anatomy& anatomy, const Island& island,
                               const Bounds& half) {
    using enum Attachment::Kind;
    if (half.centre().y < anatomy.mouth.y / 2) return half.max.z > around_eye.min.z ? beard : other;
    if (!around_eye.contains(half)) return other;
    constexpr float usual_lid = 0.07F;
    const Eye& eye = anatomy.eyes[island.bounds.centre().x > 0 ? 0 : 1];
    const float lid = eye.lids.contacts.empty()
                          ? eye.centre.y + usual_lid
                          : eye.lids.contacts[eye.lids.contacts.size() / 2].upper.in(mesh.at).y;
    if (half.centre().y > lid + brow_above_lid || half.min.x < lashes_from_midline) return brows;
    return spans_eye(mesh, island, eye) ? eye_film : lashes;
}

/// Whether the island grows from the skin, and in a rig from skin that moves.
bool lies_on_skin(const FaceMesh& mesh, const Island& island, Attachment::Kind kind, const TriangleTree& skin,
                  std::span<const float> travel, bool is_rigged) {
    constexpr std::size_t samples = 64;
    constexpr double root_share = 0.1, live_share = 0.4;
    std::vector<float> heights, travel_under;
    for (std::size_t i = 0; i < island.vertices.size(); i += 1 + island.vertices.size() / samples) {
        const auto under = skin.closest(mesh.at[island.vertices[i]], 1);
        heights.push_back(under ? under->distance : 1);
        travel_under.push_back(under && under->distance < rigged_root_gap && !travel.empty()
                                   ? travel[under->point.nearest_vertex()]
                                   : 0);
    }
    if (!travel.empty() &&
        quantile(travel_under, 1 - (is_rigged ? root_share : live_share)) < 3 * least_riding_motion)
        return false;
    if (is_rigged) return true;
    using enum Attachment::Kind;
    return kind != other && quantile(heights, root_share) < root_gap &&
           median(heights) <= (kind == brows   ? thickest_brow
                               : kind == beard ? thickest_beard
                                               : 1);
}

} // namespace

void find_attachments(const FaceMesh& mesh, Anatomy& anatomy) {
    const auto folded = [&](std::uint32_t v) {
        return Vec3{std::abs(mesh.at[v].x), mesh.at[v].y, mesh.at[v].z};
    };
    const TriangleTree skin(mesh.at, mesh.skin_triangles(anatomy));
    std::vector<float> travel = greatest_travel(mesh, anatomy);
    if (std::ranges::max(travel) == 0) travel.clear();
    // A fringe or a collar also touches the face, but in a rig it belongs to a mesh that is still and has
    // more than a fifth of itself elsewhere.
    std::map<const FlatPart*, std::ptrdiff_t> lead_of_face;
    for (std::uint32_t v = 0; v < travel.size(); ++v)
        if (anatomy.tissues[v] == Tissue::other)
            lead_of_face[&part_of(mesh.rig, v)] += face_half.contains(folded(v)) ? 1 : -4;
    std::set<std::uint32_t> sewn_to_skin;
    for (const Seam& seam : anatomy.parting_seams)
        if ((anatomy.tissues[seam.here[0]] == Tissue::skin) !=
            (anatomy.tissues[seam.there[0]] == Tissue::skin))
            sewn_to_skin.insert({mesh.island_of[seam.here[0]], mesh.island_of[seam.there[0]]});
    std::map<std::pair<int, Attachment::Kind>, Attachment> groups;
    for (const Island& island : mesh.islands) {
        const bool is_hinted = mesh.hinted[island.vertices[0]] == Tissue::attachment;
        if (!is_hinted && !mesh.is_free(island, anatomy)) continue;
        const FlatPart& part = part_of(mesh.rig, island.vertices[0]);
        Bounds half;
        for (const std::uint32_t v : island.vertices) half.add(folded(v));
        const bool is_rigged = !travel.empty() && std::ranges::any_of(island.vertices, [&](std::uint32_t v) {
            return travel[v] > least_riding_motion;
        });
        const bool is_fin =
            around_eye.contains(half.centre()) && sewn_to_skin.contains(mesh.island_of[island.vertices[0]]);
        const Attachment::Kind kind =
            is_fin && !is_rigged ? Attachment::Kind::lashes : kind_by_place(mesh, anatomy, island, half);
        const bool is_on_face = is_rigged ? face_half.contains(half.centre())
                                          : face_half.contains(half) && lead_of_face[&part] >= 0;
        if (!is_hinted && !(is_on_face && lies_on_skin(mesh, island, kind, skin, travel, is_rigged)))
            continue;
        label(island.vertices, Tissue::attachment, anatomy);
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
