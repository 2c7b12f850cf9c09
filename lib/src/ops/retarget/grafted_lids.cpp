#include "ops/retarget/grafted_lids.hpp"

#include "face/deform/contact.hpp"
#include "face/measure/gaps.hpp"

namespace morphkit {
namespace {

/// How a shape moves the middle of one of the donor's lids, in heights of its opening.
Vec3 lid_travel(const Anatomy& donor, const Outline& lids, const Shape& shape, SurfacePoint Contact::*edge) {
    constexpr float least_gap = 0.05F;
    const std::span middle = std::span(lids.contacts).subspan(Outline::columns / 3, Outline::columns / 3 + 2);
    Vec3 sum;
    for (const Contact& contact : middle) sum += donor.frame.vector_to_face(delta_at(shape, contact.*edge));
    return sum / (static_cast<float>(middle.size()) * std::max(gap_of(lids, donor.at), least_gap));
}

} // namespace

void move_grafted_lids(std::span<const GraftedLidVertex> lids, const FlatRig& rig, const Anatomy& head,
                       const Anatomy& donor, const DonorShape& shape, std::vector<Vec3>& posed) {
    for (std::size_t eye = 0; eye < 2 && !lids.empty(); ++eye) {
        Vec3 upper = lid_travel(donor, donor.eyes[eye].lids, shape.deltas, &Contact::upper),
             lower = lid_travel(donor, donor.eyes[eye].lids, shape.deltas, &Contact::lower);
        if (shape.is("eyeBlink") && eye_of(*shape.standard) == eye) {
            upper = {0, -1, 0};
            lower = {};
        }
        for (const GraftedLidVertex& lid : lids) {
            const auto part = std::ranges::find_if(rig.parts, [&](const FlatPart& each) {
                return each.mesh == lid.mesh && each.vertex_set == lid.vertex_set;
            });
            if (lid.eye != eye || part == rig.parts.end()) continue;
            const std::uint32_t v = part->first_vertex + lid.index;
            const auto& [closing, lifting, freedom, is_upper] = lid.motion;
            const Vec3 travel = is_upper ? upper : lower, lift = head.frame.vector_to_face(lifting);
            const Vec3 own = is_upper && travel.y < 0
                                 ? head.frame.vector_to_face(closing) * std::min(-travel.y, 1.0F)
                                 : Vec3{0, lift.y * travel.y, lift.z * std::max(travel.y, 0.0F)};
            posed[v] = head.at[v] + own + Vec3{lift.y * travel.x, 0, 0} + (posed[v] - head.at[v]) * freedom;
        }
    }
}

} // namespace morphkit
