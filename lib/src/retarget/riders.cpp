#include "retarget/riders.hpp"

#include <map>

#include "geometry/statistics.hpp"

namespace morphkit {
namespace {

// In eye distances.
constexpr float root_reach = 0.04F;
constexpr float mount_depth = 0.04F;
constexpr float upper_lip_height = 0.07F, lower_lip_height = 0.17F;
constexpr float beard_stiffness = 0.06F;
constexpr float film_margin = 0.015F;
constexpr float least_height = 0.004F;
constexpr float deepest_sinking = 0.08F;

/// A closing lid also rolls its edge, so its lashes turn further than it does around the eyeball.
constexpr float lash_swing = 1.3F;

std::vector<std::uint32_t> outer_skin_of(const TracedFace& face) {
    return triangles_where(face.skin, [&](std::uint32_t v) {
        return face.depths[v] < mount_depth && face.at[v].z > -1.8F && face.at[v].y < 1.2F &&
               face.at[v].y > face.chin.y - 1;
    });
}

bool spans_eye(const TracedFace& face, const Figure::Piece& piece) {
    const Bounds bounds = bounds_at(face.at, piece.vertices);
    return std::ranges::any_of(face.lids, [&](const Outline& lids) {
        const Vec3 upper = lids.middle().upper.in(face.at), lower = lids.middle().lower.in(face.at);
        if (bounds.max.y < upper.y - root_reach || bounds.min.y > lower.y + root_reach) return false;
        const TriangleTree tree(face.at, piece.triangles);
        return seen_at(tree, upper.x, (2 * upper.y + lower.y) / 3) &&
               seen_at(tree, upper.x, (upper.y + 2 * lower.y) / 3);
    });
}

template <typename Test>
Anatomy with_skin_where(Anatomy anatomy, const TracedFace& face, Test is_kept) {
    for (std::size_t v = 0; v < anatomy.tissues.size(); ++v)
        if (anatomy.tissues[v] == Tissue::skin && !is_kept(face.figure.same_as[v]))
            anatomy.tissues[v] = Tissue::other;
    return anatomy;
}

/// Strands are mounted together, since there may be thousands.
std::vector<Attachment> mounting_groups(const Anatomy& anatomy) {
    constexpr std::size_t strand_vertices = 24;
    std::vector<Attachment> groups;
    std::map<Attachment::Kind, Attachment> strands;
    for (const Attachment& attachment : anatomy.attachments) {
        Attachment& group =
            attachment.vertices.size() > strand_vertices ? groups.emplace_back() : strands[attachment.kind];
        group.kind = attachment.kind;
        group.vertices.insert(group.vertices.end(), attachment.vertices.begin(), attachment.vertices.end());
    }
    for (auto& [kind, group] : strands) groups.push_back(std::move(group));
    for (Attachment& group : groups) std::ranges::sort(group.vertices);
    return groups;
}

std::optional<Attachment::Kind> kind_of(const TracedFace& face, const Figure::Piece& piece,
                                        const TriangleTree& skin) {
    // One piece may hold both sides.
    Bounds half;
    for (const std::uint32_t v : piece.vertices)
        half.add({std::abs(face.at[v].x), face.at[v].y, face.at[v].z});
    if (half.max.y > 0.8F || half.max.x > 1.5F || half.min.z < -1.9F || half.centre().y < face.chin.y - 1)
        return std::nullopt;
    std::vector<float> heights;
    for (std::size_t i = 0; i < piece.vertices.size(); i += 1 + piece.vertices.size() / 64)
        heights.push_back(
            skin.closest(face.at[piece.vertices[i]], 1).value_or(SurfaceHit{.distance = 1}).distance);
    if (quantile(heights, 0.1) > root_reach) return std::nullopt;
    const bool is_at_eye = half.max.x < 1.05F && half.min.z > -0.8F && half.min.y > -0.4F;
    if (is_at_eye && half.centre().y < 0.17F && half.min.x > 0.1F)
        return spans_eye(face, piece) ? Attachment::Kind::other : Attachment::Kind::lashes;
    if (median(heights) > (is_at_eye ? 1.5F : 4) * root_reach) return std::nullopt;
    if (is_at_eye) return Attachment::Kind::brows;
    return half.centre().y < face.mouth().y / 2 && half.max.z > -0.8F ? std::optional(Attachment::Kind::beard)
                                                                      : std::nullopt;
}

} // namespace

std::vector<Attachment> find_riding_pieces(const TracedFace& face, const Anatomy& anatomy) {
    const TriangleTree skin(face.at, outer_skin_of(face));
    std::vector<Attachment> attachments;
    for (const Figure::Piece& piece : face.figure.pieces) {
        if (piece.triangles.empty() || &piece == &face.figure.pieces[face.skin_piece]) continue;
        if (const Tissue tissue = anatomy.tissues[piece.vertices[0]];
            tissue != Tissue::other && tissue != Tissue::attachment)
            continue;
        if (const auto kind = kind_of(face, piece, skin)) attachments.push_back({*kind, piece.vertices});
    }
    return attachments;
}

Riders::Riders(const FlatRig& rig, const TracedFace& face, const Anatomy& anatomy)
    : face_(&face), outer_skin_(outer_skin_of(face)) {
    // Nothing may ride on the lining of a socket, which the lids leave behind.
    const Anatomy outer =
        with_skin_where(anatomy, face, [&](std::uint32_t v) { return face.depths[v] < mount_depth; });
    // A moustache may hang in front of the lower lip or sink into the upper, and no beard grows on either.
    const Anatomy bearded = with_skin_where(outer, face, [&](std::uint32_t v) {
        const float upper = face.lips.from_upper[v], lower = face.lips.from_lower[v];
        return lower < upper ? lower > lower_lip_height : upper > upper_lip_height;
    });
    const TriangleTree skin(face.at, outer_skin_);
    std::vector<float> pulls(face.at.size(), SmoothField::fixed);
    const std::vector<Vec3> areas = vertex_areas(face.at, face.figure.triangles);
    for (const Attachment& group : mounting_groups(anatomy)) {
        const bool is_beard = group.kind == Attachment::Kind::beard,
                   is_film = group.kind == Attachment::Kind::other;
        for (Rider rider : mount_on_skin(rig, is_beard ? bearded : outer, group)) {
            for (std::uint32_t& v : rider.mount.vertices) v = face.figure.same_as[v];
            const Vec3 at = face.at[rider.vertex];
            const auto under = skin.closest(at, deepest_sinking * 4);
            const bool is_lash = group.kind == Attachment::Kind::lashes;
            const bool is_outside = under && under->is_front && under->distance > least_height &&
                                    !skin.cast(at, {0, 0, 1}, deepest_sinking * 4);
            // The roots of lashes belong in the lid.
            seats_.push_back({rider,
                              !is_lash   ? none
                              : at.x > 0 ? 0
                                         : 1,
                              is_outside && !is_film && !(is_lash && rider.is_root)});
            if (is_beard)
                pulls[rider.vertex] = length(areas[rider.vertex]) / (beard_stiffness * beard_stiffness);
            if (is_film && !(under && under->distance < film_margin)) pulls[rider.vertex] = 0;
        }
    }
    const auto is_loose = [&](std::uint32_t v) { return pulls[v] != SmoothField::fixed; };
    if (std::ranges::any_of(face.figure.triangles, is_loose))
        evening_.emplace(face.at, face.figure.triangles, pulls);
}

void Riders::carry(std::span<const Vec3> before, const std::vector<bool>& is_placed,
                   std::vector<Vec3>& posed) const {
    std::vector<Vec3> shifts(posed.size());
    const auto start_of = [&](std::uint32_t v) {
        return is_placed[v] ? before : std::span<const Vec3>(face_->at);
    };
    for (const Seat& seat : seats_) {
        const std::uint32_t v = seat.rider.vertex;
        const Vec3 from = seat.rider.mount.in(start_of(v)), to = seat.rider.mount.in(posed);
        shifts[v] = to - from;
        if (seat.eye == none || face_->balls[seat.eye].vertices.empty() || from == to) continue;
        const Vec3 centre = face_->balls[seat.eye].sphere.centre, a = from - centre, b = to - centre,
                   arm = start_of(v)[v] - from;
        const float angle = lash_swing * std::atan2(a.z * b.y - a.y * b.z, a.y * b.y + a.z * b.z);
        shifts[v] += Vec3{arm.x, arm.y * std::cos(angle) + arm.z * std::sin(angle),
                          arm.z * std::cos(angle) - arm.y * std::sin(angle)} -
                     arm;
    }
    if (evening_) shifts = evening_->solve(std::move(shifts));
    for (const Seat& seat : seats_)
        posed[seat.rider.vertex] = start_of(seat.rider.vertex)[seat.rider.vertex] + shifts[seat.rider.vertex];
}

void Riders::keep_out_of_skin(std::vector<Vec3>& posed) const {
    std::optional<TriangleTree> skin;
    for (const Seat& seat : seats_) {
        Vec3& place = posed[seat.rider.vertex];
        if (!seat.is_outside || length(place - face_->at[seat.rider.vertex]) < least_height) continue;
        if (!skin) skin.emplace(posed, outer_skin_);
        const auto under = skin->closest(place, deepest_sinking);
        if (!under || under->is_front) continue;
        // Beside an open edge, the nearest skin faces away without anything being under it.
        if (const float depth = dot(under->point.in(posed)-place, under->normal);
            depth > 0.9F * under->distance)
            place += under->normal * (depth + least_height);
    }
}

} // namespace morphkit
