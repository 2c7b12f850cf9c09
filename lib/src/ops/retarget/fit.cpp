// Non-rigid closest-point fitting with falling stiffness (Amberg 2007), begun from a warp that makes the
// landmarks meet. Matches that stay doubtful are left for the neighbours to fill (Abdrashitov 2023).
#include "base/geometry/smooth_field.hpp"
#include "ops/retarget/correspondence.hpp"

namespace morphkit {
namespace {

/// Over how many eye distances each round may bend the skin.
constexpr std::array<float, 5> stiffnesses{0.5F, 0.3F, 0.2F, 0.12F, 0.08F};
constexpr float landmark_pull = 30;
constexpr double landmark_slack = 0.03;
/// Skin this near to any that shows, along the surface, is the rim of a lip and is matched too.
constexpr float rim_depth = 0.08F;
constexpr float match_reach = 0.1F;
/// How alike two normals must be: to pull the skin, and for a match on open skin and on a lid or lip.
constexpr float pulling_cosine = 0.6F, skin_cosine = 0.3F, edge_cosine = -0.2F;

enum Edge : std::size_t { neither, upper, lower };

/// Which lid or lip a vertex belongs to, going by the way along the skin.
Edge edge_of(const Anatomy& face, std::uint32_t v) {
    constexpr float lip_height = 0.3F, lid_height = 0.1F, least_lead = 0.03F;
    for (const Outline* outline : face.outlines()) {
        const float above = outline->from_upper[v], below = outline->from_lower[v];
        if (std::min(above, below) < (outline == &face.lips ? lip_height : lid_height) &&
            std::abs(above - below) > least_lead)
            return above < below ? upper : lower;
    }
    return neither;
}

bool is_outer(const Anatomy& face, std::uint32_t v) {
    const bool is_lip = face.lips.distance_of(v) < 2 * rim_depth;
    return face.depths[v] <= (is_lip ? rim_depth : 0);
}

/// The donor's outer skin, offered to each vertex without the opposite lip or lid.
class DonorSkin {
public:
    explicit DonorSkin(const Anatomy& donor) : donor_(&donor) {
        for (const Edge barred : {neither, lower, upper}) {
            std::vector<std::uint32_t> triangles;
            for (std::size_t i = 0; i < donor.skin.size(); i += 3) {
                const std::span corners(&donor.skin[i], 3);
                const auto has = [&](Edge edge) {
                    return std::ranges::any_of(corners,
                                               [&](std::uint32_t v) { return edge_of(donor, v) == edge; });
                };
                const bool is_barred =
                    barred != neither && has(barred) && !has(barred == upper ? lower : upper);
                if (!is_barred &&
                    std::ranges::any_of(corners, [&](std::uint32_t v) { return is_outer(donor, v); }))
                    triangles.insert(triangles.end(), corners.begin(), corners.end());
            }
            trees_.emplace_back(donor.at, triangles);
        }
    }

    std::optional<SurfaceHit> match(Vec3 place, Vec3 normal, Edge edge, float reach,
                                    float least_cosine) const {
        const auto hit = trees_[edge].closest(place, reach);
        return hit && dot(normalized(hit->point.in(donor_->normals)), normal) > least_cosine ? hit
                                                                                             : std::nullopt;
    }

private:
    const Anatomy* donor_;
    std::vector<TriangleTree> trees_;
};

struct Pin {
    SurfacePoint on_head;
    Vec3 on_donor;
};

std::vector<Pin> outline_pins(const Anatomy& donor, const Anatomy& head) {
    std::vector<Pin> pins;
    for (std::size_t o = 0; o < 3; ++o)
        for (std::size_t i = 0; i < Outline::columns && !head.outlines()[o]->is_guessed; ++i) {
            for (const auto edge : {&Contact::upper, &Contact::lower})
                pins.push_back({head.outlines()[o]->contacts[i].*edge,
                                (donor.outlines()[o]->contacts[i].*edge).in(donor.at)});
        }
    return pins;
}

std::vector<Vec3> warped_by_landmarks(const Anatomy& donor, const Anatomy& head, std::span<const Pin> pins) {
    const float stretch = donor.chin_tip.y / head.chin_tip.y;
    const auto stretched = [&](Vec3 p) { return Vec3{p.x, p.y * stretch, p.z}; };
    std::vector<Vec3> from{stretched(head.nose_tip), stretched(head.nose_base), stretched(head.chin_tip)};
    std::vector<Vec3> to{donor.nose_tip, donor.nose_base, donor.chin_tip};
    for (const Pin& pin : pins) {
        from.push_back(stretched(pin.on_head.in(head.at)));
        to.push_back(pin.on_donor);
    }
    const SpaceWarp warp(from, to, landmark_slack);
    std::vector<Vec3> warped(head.at.size());
    for (const std::uint32_t v : head.skin_vertices) warped[v] = warp(stretched(head.at[v]));
    return warped;
}

/// From the brows to the chin and from cheek to cheek, where the fit must be good.
bool is_on_mask(const Anatomy& face, std::uint32_t v) {
    const Bounds mask{{-0.8F, face.chin_tip.y, -0.6F}, {0.8F, 0.5F, 4}};
    return face.depths[v] == 0 && mask.contains(face.at[v]);
}

} // namespace

Fit fit_faces(const Anatomy& donor, const Anatomy& head) {
    const DonorSkin skin(donor);
    const std::vector<Pin> pins = outline_pins(donor, head);
    const std::vector<Vec3> start = warped_by_landmarks(donor, head, pins);
    std::vector<Vec3> bent = start;
    for (const float stiffness : stiffnesses) {
        std::vector<float> pulls(bent.size());
        std::vector<Vec3> wanted(bent.size());
        const auto pull = [&](std::uint32_t v, Vec3 shift, float strength) {
            if (!(strength > 0)) return;
            pulls[v] += strength;
            wanted[v] += (shift - wanted[v]) * (strength / pulls[v]);
        };
        for (const std::uint32_t v : head.skin_vertices)
            if (head.depths[v] == 0)
                if (const auto hit = skin.match(bent[v], head.normals[v], edge_of(head, v),
                                                match_reach + stiffness, pulling_cosine))
                    pull(v, hit->point.in(donor.at) - start[v], head.areas[v] / (stiffness * stiffness));
        for (const Pin& pin : pins)
            for (std::size_t k = 0; k < 3; ++k)
                pull(pin.on_head.vertices[k], pin.on_donor - pin.on_head.in(start),
                     landmark_pull * pin.on_head.weights[k]);
        const std::vector<Vec3> shifts = SmoothField(head.at, head.skin, pulls).solve(std::move(wanted));
        for (const std::uint32_t v : head.skin_vertices) bent[v] = start[v] + shifts[v];
    }

    Fit fit{Places(bent.size())};
    float area = 0;
    for (const std::uint32_t v : head.skin_vertices) {
        if (!is_outer(head, v)) continue;
        const Edge edge = edge_of(head, v);
        const bool is_rim = edge != neither && head.lips.distance_of(v) < rim_depth;
        // The rim of a lid or lip turns too fast for its normal to mean much.
        const auto hit = skin.match(bent[v], head.normals[v], edge, match_reach,
                                    is_rim            ? -1
                                    : edge == neither ? skin_cosine
                                                      : edge_cosine);
        if (hit) fit.places[v] = hit->point;
        if (!is_on_mask(head, v)) continue;
        const auto before = skin.match(start[v], {}, neither, 1, -1);
        area += head.areas[v];
        fit.matched += hit ? head.areas[v] : 0;
        fit.error += head.areas[v] * (before ? before->distance : 1);
    }
    if (area > 0) {
        fit.matched /= area;
        fit.error /= area;
    }
    return fit;
}

} // namespace morphkit
