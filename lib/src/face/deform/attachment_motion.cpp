#include "face/deform/attachment_motion.hpp"

#include <map>

namespace morphkit {
namespace {

// In eye distances.
constexpr float deepest_anchor = 0.04F;
constexpr float upper_lip_height = 0.07F, lower_lip_height = 0.17F;
constexpr float beard_stiffness = 0.06F;
constexpr float film_margin = 0.015F;
constexpr float least_height = 0.004F;
constexpr float deepest_sinking = 0.08F;

/// A closing lid also rolls its edge, so its lashes turn further than it does around the eyeball.
constexpr float lash_swing = 1.3F;

std::vector<std::uint32_t> outer_skin_of(const Anatomy& face) {
    const Bounds bearing_skin{{-2.5F, face.chin_tip.y - 1, -1.8F}, {2.5F, 1.2F, 4}};
    return triangles_where(face.skin, [&](std::uint32_t v) {
        return face.depths[v] < deepest_anchor && bearing_skin.contains(face.at[v]);
    });
}

template <typename Test>
Anatomy with_skin_where(Anatomy anatomy, const Anatomy& face, Test is_kept) {
    for (std::size_t v = 0; v < anatomy.tissues.size(); ++v)
        if (anatomy.tissues[v] == Tissue::skin && !is_kept(face.mesh.same_as[v]))
            anatomy.tissues[v] = Tissue::other;
    return anatomy;
}

/// Each island finds its own roots, but strands are bound together, since there may be thousands.
std::vector<Attachment> binding_groups(const Anatomy& face) {
    constexpr std::size_t strand_points = 24;
    std::vector<Attachment> groups;
    std::map<Attachment::Kind, Attachment> strands;
    for (const Attachment& attachment : face.attachments)
        for (const std::uint32_t v : attachment.vertices) {
            const Island& island = face.mesh.islands[face.mesh.island_of[v]];
            if (v != island.vertices[0]) continue;
            Attachment& group =
                island.point_count > strand_points ? groups.emplace_back() : strands[attachment.kind];
            group.kind = attachment.kind;
            group.vertices.insert(group.vertices.end(), island.vertices.begin(), island.vertices.end());
        }
    for (auto& [kind, group] : strands) groups.push_back(std::move(group));
    for (Attachment& group : groups) std::ranges::sort(group.vertices);
    return groups;
}

} // namespace

AttachmentMotion::AttachmentMotion(const FlatRig& rig, const Anatomy& face)
    : face_(&face), outer_skin_(outer_skin_of(face)) {
    // Nothing may ride on the lining of a socket, which the lids leave behind.
    const Anatomy outer =
        with_skin_where(face, face, [&](std::uint32_t v) { return face.depths[v] < deepest_anchor; });
    // A moustache may hang in front of the lower lip or sink into the upper, and no beard grows on either.
    const Anatomy bearded = with_skin_where(outer, face, [&](std::uint32_t v) {
        const float upper = face.lips.from_upper[v], lower = face.lips.from_lower[v];
        return lower < upper ? lower > lower_lip_height : upper > upper_lip_height;
    });
    const TriangleTree skin(face.at, outer_skin_);
    std::vector<float> pulls(face.at.size(), SmoothField::fixed);
    const std::vector<Vec3> areas = vertex_areas(face.at, face.mesh.triangles);
    for (const Attachment& group : binding_groups(face)) {
        const bool is_beard = group.kind == Attachment::Kind::beard,
                   is_film = group.kind == Attachment::Kind::eye_film;
        for (BoundVertex binding : bind_to_skin(rig, is_beard ? bearded : outer, group)) {
            for (std::uint32_t& v : binding.anchor.vertices) v = face.mesh.same_as[v];
            const Vec3 at = face.at[binding.vertex];
            const auto under = skin.closest(at, deepest_sinking * 4);
            const bool is_lash = group.kind == Attachment::Kind::lashes;
            const bool is_outside = under && under->is_front && under->distance > least_height &&
                                    !skin.cast(at, {0, 0, 1}, deepest_sinking * 4);
            // The roots of lashes belong in the lid.
            seats_.push_back({binding,
                              !is_lash   ? none
                              : at.x > 0 ? 0
                                         : 1,
                              is_outside && !is_film && !(is_lash && binding.is_root)});
            if (is_beard)
                pulls[binding.vertex] = length(areas[binding.vertex]) / (beard_stiffness * beard_stiffness);
            if (is_film && !(under && under->distance < film_margin)) pulls[binding.vertex] = 0;
        }
    }
    const auto is_loose = [&](std::uint32_t v) { return pulls[v] != SmoothField::fixed; };
    if (std::ranges::any_of(face.mesh.triangles, is_loose))
        evening_.emplace(face.at, face.mesh.triangles, pulls);
}

void AttachmentMotion::carry(std::span<const Vec3> before, const std::vector<bool>& is_placed,
                             std::vector<Vec3>& posed) const {
    std::vector<Vec3> shifts(posed.size());
    const auto start_of = [&](std::uint32_t v) {
        return is_placed[v] ? before : std::span<const Vec3>(face_->at);
    };
    for (const Seat& seat : seats_) {
        const std::uint32_t v = seat.binding.vertex;
        const Vec3 from = seat.binding.anchor.in(start_of(v)), to = seat.binding.anchor.in(posed);
        shifts[v] = to - from;
        if (seat.eye == none || face_->eyes[seat.eye].turning.empty() ||
            !face_->eyes[seat.eye].white.empty() || from == to)
            continue;
        const Vec3 centre = face_->eyes[seat.eye].pivot().centre, a = from - centre, b = to - centre,
                   arm = start_of(v)[v] - from;
        const float angle = lash_swing * std::atan2(a.z * b.y - a.y * b.z, a.y * b.y + a.z * b.z);
        shifts[v] += Vec3{arm.x, arm.y * std::cos(angle) + arm.z * std::sin(angle),
                          arm.z * std::cos(angle) - arm.y * std::sin(angle)} -
                     arm;
    }
    if (evening_) shifts = evening_->solve(std::move(shifts));
    for (const Seat& seat : seats_)
        posed[seat.binding.vertex] =
            start_of(seat.binding.vertex)[seat.binding.vertex] + shifts[seat.binding.vertex];
}

void AttachmentMotion::keep_out_of_skin(std::vector<Vec3>& posed) const {
    constexpr float straight_under = 0.9F;
    std::optional<TriangleTree> skin;
    for (const Seat& seat : seats_) {
        Vec3& place = posed[seat.binding.vertex];
        if (!seat.is_outside || length(place - face_->at[seat.binding.vertex]) < least_height) continue;
        if (!skin) skin.emplace(posed, outer_skin_);
        const auto under = skin->closest(place, deepest_sinking);
        if (!under || under->is_front) continue;
        // Beside an open edge, the nearest skin faces away without anything being under it.
        if (const float depth = dot(under->point.in(posed)-place, under->normal);
            depth > straight_under * under->distance)
            place += under->normal * (depth + least_height);
    }
}

} // namespace morphkit
