#include "ops/retarget/complete/templates.hpp"

namespace morphkit {
namespace {

/// From the line where the lips meet, 0, to the seam, 1.
constexpr std::array lip_spreads{0.86F,  0.75F,  0.64F, 0.54F, 0.45F,  0.37F, 0.29F,
                                 0.225F, 0.165F, 0.11F, 0.06F, 0.025F, 0.0F};
/// A lip curls in over this height, and by this depth. Authored rigs measure 0.02 to 0.06 deep.
constexpr float roll_height = 0.06F, roll_depth = 0.05F, deepest_crease = 0.08F;
/// Where the red of a lip is surest, as a spread.
constexpr float middle_of_red = 0.25F;
/// The lips overlap by this much, so that no light shows between them.
constexpr float lip_overlap = 0.001F;

} // namespace

void smooth_depths(std::vector<GraftVertex>& ring, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        const std::vector<GraftVertex> rough = ring;
        for (std::size_t k = 0; k < ring.size(); ++k)
            ring[k].at.z = (rough[(k + ring.size() - 1) % ring.size()].at.z + 2 * rough[k].at.z +
                            rough[(k + 1) % ring.size()].at.z) /
                           4;
    }
}

GraftRings lip_rings(const Graft& graft) {
    constexpr float layout_gap = 0.05F, inner_depth = 0.025F;
    GraftRings rings(lip_spreads.size() + 1);
    for (std::size_t k = 0; k < 2 * Graft::columns; ++k) {
        const Graft::Station station = Graft::station_of(k);
        const Vec3 parting = graft.place_of(station, 0),
                   red = graft.place_of(station, middle_of_red * station.arch());
        const auto height_of = [&](Vec3 place) {
            return std::hypot(place.x - parting.x, place.y - parting.y);
        };
        const float fullness = std::pow(station.arch(), 0.3F);
        float crest = -Bounds::far;
        for (const float spread : lip_spreads)
            if (const Vec3 place = graft.place_of(station, spread); height_of(place) < roll_height)
                crest = std::max(crest, place.z);
        for (std::size_t r = 0; r < lip_spreads.size(); ++r) {
            const Vec3 place = graft.place_of(station, lip_spreads[r]);
            GraftVertex& vertex = rings[r].emplace_back(GraftVertex{place, place, place, 0, red});
            vertex.layout.y += station.side * layout_gap * fullness * (1 - lip_spreads[r]);
            const float inward = 1 - height_of(place) / roll_height;
            if (inward <= 0) continue;
            const float roll = roll_depth * fullness * (1 - std::sqrt(1 - inward * inward));
            vertex.at.z = std::clamp(place.z, crest - deepest_crease, crest - roll);
            vertex.is_reshaped = inward > 0.7F;
        }
        GraftVertex& contact = rings[lip_spreads.size() - 1].back();
        contact.at.y -= station.side * lip_overlap;
        GraftVertex& inner = rings.back().emplace_back(contact);
        inner.at += Vec3{0, 3 * station.side * lip_overlap, -inner_depth};
        inner.layout.y -= 0.8F * station.side * layout_gap * fullness;
        inner.borrowed = 1;
    }
    for (std::vector<GraftVertex>& ring : std::span(rings).last(4)) smooth_depths(ring, 3);
    return rings;
}

} // namespace morphkit
