#include "face/deform/contact.hpp"

#include <algorithm>
#include <set>

#include "face/measure/gaps.hpp"

namespace morphkit {
namespace {

constexpr float lid_reach = 0.25F, lip_reach = 0.45F;
/// Edges that overlap by this much show no light between them, whatever the angle of view.
constexpr float lid_overlap = 0.012F, lip_overlap = 0.004F;
constexpr float greatest_overlap = 0.04F;
/// How much of the way the upper edge goes.
constexpr float upper_lid_share = 0.9F, upper_lip_share = 0.4F;
/// Around an opening, as shares of the way from its lower edge to its upper: where one gives way to the
/// other.
constexpr float lower_side = 0.3F, upper_side = 0.7F;
constexpr Vec3 lid_region{0.32F, 0.22F, 0};
/// Anime teeth stand so close behind the lips that less would let them flicker through.
constexpr float lid_clearance = 0.006F, lip_clearance = 0.016F;
/// Skin further than this behind the obstacle is not trying to cover it.
constexpr float deepest_push = 0.15F;
/// A closed lid that stands further than this off the eyeball looks swollen.
constexpr float greatest_bulge = 0.03F;

using Shifts = std::array<Vec3, Outline::columns>;

Shifts gaps_of(const Outline& outline, std::span<const Vec3> posed) {
    Shifts gaps;
    for (std::size_t i = 0; i < gaps.size(); ++i)
        gaps[i] = outline.contacts[i].upper.in(posed)-outline.contacts[i].lower.in(posed);
    return gaps;
}

/// Lips that roll show less of a gap than lies between the edges that met at rest.
Shifts visible_lip_gaps(const Anatomy& face, std::span<const Vec3> posed) {
    constexpr int samples = 16;
    constexpr float lip_height = 0.25F;
    Shifts gaps = gaps_of(face.lips, posed);
    std::optional<FrontView> lips;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
        if (gaps[i].y < lip_overlap) continue;
        if (!lips)
            lips.emplace(posed, triangles_where(face.skin, [&](std::uint32_t v) {
                             return face.depths[v] < lip_thickness && face.lips.distance_of(v) < lip_height;
                         }));
        float open = 0;
        for (int sample = 0; sample < samples; ++sample) {
            const Vec3 at = face.lips.contacts[i].lower.in(posed) +
                            gaps[i] * ((static_cast<float>(sample) + 0.5F) / samples);
            open += lips->look(at.x, at.y) ? 0 : 1;
        }
        gaps[i].y *= open / samples;
    }
    return gaps;
}

/// Moves the upper edge by `upper_share` of each column's shift, and the lower edge back by the rest.
void shift_edges(const Anatomy& face, const Outline& outline, const Shifts& shifts, float upper_share,
                 float reach, std::vector<Vec3>& posed) {
    const float first = face.middle_of(outline.contacts.front()).x,
                last = face.middle_of(outline.contacts.back()).x;
    if (!(last > first)) return;
    for (const std::uint32_t v : face.skin_vertices) {
        const float above = outline.from_upper[v], below = outline.from_lower[v];
        if (!(std::min(above, below) < reach)) continue;
        const float column =
            std::clamp((face.at[v].x - first) / (last - first), 0.0F, 0.9999F) * (Outline::columns - 1);
        const auto i = static_cast<std::size_t>(column);
        const Vec3 shift = shifts[i] + (shifts[i + 1] - shifts[i]) * (column - static_cast<float>(i));
        const float upperness =
            above + below > 0
                ? ramp(std::min(below, 1e3F) / std::min(above + below, 1e3F), lower_side, upper_side)
                : 0.5F;
        posed[v] += shift * (upperness * upper_share * ramp(above, reach, 0) -
                             (1 - upperness) * (1 - upper_share) * ramp(below, reach, 0));
    }
}

Shifts smoothed(const Shifts& shifts) {
    Shifts smooth;
    for (std::size_t i = 0; i < shifts.size(); ++i)
        smooth[i] =
            (shifts[i > 0 ? i - 1 : i] + shifts[i] * 2 + shifts[std::min(i + 1, shifts.size() - 1)]) / 4;
    return smooth;
}

void close(const Anatomy& face, const Outline& outline, float overlap, float upper_share, float reach,
           float strength, std::vector<Vec3>& posed) {
    if (strength == 0) return;
    const std::vector<Vec3> before = posed;
    constexpr int rounds = 4;
    /// The upper edge may stand this far before or behind the lower, beyond how it stands at rest.
    constexpr float overhang = 0.03F;
    const Shifts rest = gaps_of(outline, face.at);
    // A column whose edge does not answer would otherwise pull its neighbours again in every round.
    constexpr float greatest_effort = 1.4F;
    Shifts left = gaps_of(outline, posed);
    for (Vec3& gap : left) gap.y = greatest_effort * (std::abs(gap.y) + overlap);
    for (int round = 0; round < rounds; ++round) {
        Shifts shifts = gaps_of(outline, posed);
        for (std::size_t i = 0; i < shifts.size(); ++i) {
            const Vec3 gap = shifts[i];
            // The corners are joined and cannot overlap.
            const float widest =
                -overlap * ramp(static_cast<float>(std::min(i, shifts.size() - 1 - i)), -1, 2);
            shifts[i] = {0, std::min(std::max(gap.y, -greatest_overlap), widest) - gap.y,
                         std::clamp(gap.z, std::min(rest[i].z, 0.0F) - overhang,
                                    std::max(rest[i].z, 0.0F) + overhang) -
                             gap.z};
            shifts[i].y = std::max(shifts[i].y, -left[i].y);
            left[i].y += std::min(shifts[i].y, 0.0F);
        }
        shift_edges(face, outline, smoothed(shifts), upper_share, reach, posed);
    }
    for (const std::uint32_t v : face.skin_vertices) posed[v] += (before[v] - posed[v]) * (1 - strength);
}

} // namespace

void close_lids(const Anatomy& face, const Outline& lids, float strength, std::vector<Vec3>& posed) {
    close(face, lids, lid_overlap, upper_lid_share, lid_reach, strength, posed);
}

void unfold_shut_lid(const Anatomy& face, const Outline& lids, std::vector<Vec3>& posed) {
    constexpr int rounds = 3;
    constexpr float fade_height = 0.04F, lash_height = 0.025F, deepest_crease = 0.08F;
    const std::vector<std::uint32_t> lid = triangles_where(face.skin, [&](std::uint32_t v) {
        return lids.from_upper[v] < 2 * lid_reach && lids.from_upper[v] <= lids.from_lower[v];
    });
    const std::set<std::uint32_t> vertices(lid.begin(), lid.end());
    for (int round = 0; round < rounds; ++round) {
        const FrontView view(posed, lid);
        for (const std::uint32_t v : vertices) {
            const Vec3 at = posed[v];
            const Contact& edge = *std::ranges::min_element(lids.contacts, {}, [&](const Contact& contact) {
                return std::abs(contact.upper.in(face.at).x - at.x);
            });
            const float top = edge.upper.in(face.at).y, room = at.y - edge.upper.in(posed).y - lash_height;
            float lack = 0;
            for (const float reach : {0.015F, 0.03F, 0.05F}) {
                const auto above = view.look(at.x, at.y + reach), below = view.look(at.x, at.y - reach);
                if (above && below && reach < room + lash_height &&
                    (above->z + below->z) / 2 < at.z + deepest_crease)
                    lack = std::max(lack, (above->z + below->z) / 2 - at.z);
            }
            // What lies behind the lid, as its rim does, must stay there.
            if (const auto front = view.look(at.x, at.y); room > 0 && front && front->z < at.z + lash_height)
                posed[v].z += lack * ramp(at.y - top, fade_height, 0);
        }
    }
}

void close_lips(const Anatomy& face, float strength, std::vector<Vec3>& posed) {
    close(face, face.lips, lip_overlap, upper_lip_share, lip_reach, strength, posed);
}

void keep_lips_shut(const Anatomy& face, const Anatomy& donor, std::span<const Vec3> on_donor,
                    std::vector<Vec3>& posed) {
    // Generous, since it must only hold where the donor's lips hardly part at all.
    constexpr float share_of_donor = 2;
    constexpr std::size_t columns_aside = 2, rounds = 2;
    const Shifts rest = gaps_of(face.lips, face.at), donor_rest = gaps_of(donor.lips, donor.at),
                 donor_gaps = visible_lip_gaps(donor, on_donor);
    for (std::size_t round = 0; round < rounds; ++round) {
        Shifts shifts = visible_lip_gaps(face, posed);
        for (std::size_t i = 0; i < shifts.size(); ++i) {
            float parting = 0;
            for (std::size_t j = i - std::min(i, columns_aside);
                 j < std::min(i + columns_aside + 1, shifts.size()); ++j)
                parting = std::max(parting, donor_gaps[j].y - std::max(donor_rest[j].y, 0.0F));
            shifts[i] = {0, std::min(rest[i].y + share_of_donor * parting - shifts[i].y, 0.0F), 0};
        }
        shift_edges(face, face.lips, smoothed(shifts), upper_lip_share, lip_reach, posed);
    }
}

void keep_lining_inside(const Anatomy& face, std::vector<Vec3>& posed) {
    constexpr float flesh = 0.02F, straight_out = 0.9F, mouth_reach = 1.2F;
    const std::vector<std::uint32_t> outer = triangles_where(face.skin, [&](std::uint32_t v) {
        return face.depths[v] == 0 && face.lips.distance_of(v) > lip_thickness / 2 &&
               face.lips.distance_of(v) < mouth_reach;
    });
    if (std::ranges::all_of(outer, [&](std::uint32_t v) { return posed[v] == face.at[v]; })) return;
    const TriangleTree skin(posed, outer);
    for (const std::uint32_t v : face.skin_vertices) {
        if (face.tissues[v] != Tissue::cavity || !(face.depths[v] > lip_thickness)) continue;
        const auto near = skin.closest(posed[v], deepest_push);
        if (!near) continue;
        // Beside the lips' open edge, the nearest skin says nothing about inside and outside.
        const float height = dot(posed[v] - near->point.in(posed), near->normal);
        const float at_rest = dot(face.at[v] - near->point.in(face.at), near->normal);
        if (std::abs(height) >= straight_out * near->distance && at_rest < -flesh && height > -flesh)
            posed[v] -= near->normal * (height + flesh);
    }
}

float gap_of(const Outline& outline, std::span<const Vec3> posed) {
    return edge_separation(outline.contacts, [&](const SurfacePoint& point) { return point.in(posed); }).y;
}

Clearance::Clearance(const Anatomy& face, std::size_t side)
    : Clearance(face, face.eyes[side].lids, lid_region, face.eyes[side].ball_triangles) {}

Clearance::Clearance(const Anatomy& face, const Outline& outline, Vec3 reach,
                     std::vector<std::uint32_t> obstacle)
    : face_(&face), centre_(face.middle_of(outline.middle())), reach_(reach),
      clearance_(&outline == &face.lips ? lip_clearance : lid_clearance), obstacle_(std::move(obstacle)),
      obstacle_at_rest_(face.at, obstacle_) {
    patch_ =
        triangles_where(face.skin, [&](std::uint32_t v) { return outline.distance_of(v) < 1.5F * reach.x; });
    for (std::size_t i = 0; i < patch_.size(); i += 3)
        if (const std::span corners(&patch_[i], 3);
            std::ranges::count_if(corners, [&](std::uint32_t v) { return face.depths[v] == 0; }) >= 2)
            cover_.insert(cover_.end(), corners.begin(), corners.end());
}

std::vector<float> Clearance::pushes(std::span<const Vec3> posed) const {
    constexpr int steps = 28;
    constexpr float least_facing = 0.2F; // The silhouette of the obstacle pushes nothing.
    const FrontView cover(posed, cover_), obstacle(posed, obstacle_);
    std::vector<float> pushes;
    const Bounds bounds = bounds_of(posed, obstacle_);
    const float bottom = std::max(bounds.min.y, centre_.y - reach_.y),
                top = std::min(bounds.max.y, centre_.y + reach_.y);
    for (int row = 0; row <= 2 * steps; ++row)
        for (int column = -steps; column <= steps; ++column) {
            const float x = centre_.x + reach_.x * static_cast<float>(column) / steps + off_midline,
                        y = bottom + (top - bottom) * (static_cast<float>(row) + 0.5F) / (2 * steps + 1);
            const auto behind = obstacle.look(x, y);
            const auto skin =
                behind && std::abs(behind->facing) > least_facing ? cover.look(x, y) : std::nullopt;
            if (!skin || skin->z > behind->z + clearance_) continue;
            // Skin that was made to dip into the obstacle may stay as deep as it was.
            const Vec3 rest = skin->point.in(face_->at);
            const auto rest_behind = obstacle_at_rest_.look(rest.x, rest.y);
            const float wanted = rest_behind ? std::min(rest.z - rest_behind->z, clearance_) : clearance_;
            const float push = behind->z + wanted - skin->z;
            if (push < lid_clearance / 4 || push > deepest_push) continue;
            pushes.resize(posed.size());
            for (std::size_t k = 0; k < 3; ++k) {
                float& most = pushes[skin->point.vertices[k]];
                most = std::max(most, push * std::min(1.0F, 3 * skin->point.weights[k]));
            }
        }
    return pushes;
}

void Clearance::apply(std::vector<Vec3>& posed) const {
    constexpr int rounds = 3, spreads = 4;
    /// A push falls off to its sides no more steeply than this, so that it leaves no bump.
    constexpr float slope = 0.3F;
    const auto is_moved = [&](std::uint32_t v) { return posed[v] != face_->at[v]; };
    if (obstacle_.empty() ||
        (std::ranges::none_of(cover_, is_moved) && std::ranges::none_of(obstacle_, is_moved)))
        return;
    for (int round = 0; round < rounds; ++round) {
        std::vector<float> forward = pushes(posed);
        if (forward.empty()) return;
        for (int spread = 0; spread < spreads; ++spread)
            for (std::size_t corner = 0; corner < patch_.size(); ++corner)
                for (const std::size_t turn : {1, 2}) {
                    const std::uint32_t from = patch_[corner],
                                        to = patch_[corner - corner % 3 + (corner + turn) % 3];
                    forward[to] = std::max(forward[to],
                                           forward[from] - slope * length(face_->at[from] - face_->at[to]));
                }
        for (const std::uint32_t v : obstacle_) forward[v] = 0;
        for (const std::uint32_t v : face_->skin_vertices) posed[v].z += forward[v];
    }
}

void Clearance::apply_halfway(std::vector<Vec3>& posed) const {
    std::vector<Vec3> halfway = posed;
    for (std::size_t v = 0; v < posed.size(); ++v) halfway[v] = (posed[v] + face_->at[v]) / 2;
    apply(halfway);
    for (const std::uint32_t v : face_->skin_vertices)
        posed[v].z += std::min(2 * (halfway[v].z - (posed[v].z + face_->at[v].z) / 2), greatest_bulge);
}

} // namespace morphkit
