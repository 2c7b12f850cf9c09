// Texture coordinates alone are not enough: mirrored halves, shut lips, and the lining of the mouth may share
// theirs. Of all the donor's places with a vertex's coordinates, the one most like it is taken.
#include "base/geometry/statistics.hpp"
#include "model/rig/shapes.hpp"
#include "ops/retarget/correspondence.hpp"

namespace morphkit {
namespace {

/// A vertex on the edge of a chart may fall this far outside the other mesh's triangle, as a share of it.
constexpr float chart_margin = 0.15F;
/// Under one layout the head's lids and lips land this near to the donor's, in eye distances.
constexpr float outline_tolerance = 0.04F;
/// The charts of a body may overlap those of its head, whose places are further than this from it.
constexpr float greatest_unlikeness = 0.8F;
/// What is hidden this much deeper on one head than on the other is lining against outer skin.
constexpr float depth_tolerance = 0.12F;

std::vector<Vec3> uvs_of(const Asset& asset, const FlatRig& rig) {
    std::vector<Vec3> uvs(rig.positions.size());
    for (const FlatPart& part : rig.parts)
        if (const Attribute* uv =
                find_attribute(asset.meshes[part.mesh].vertex_sets[part.vertex_set].attributes, "TEXCOORD_0");
            uv != nullptr && uv->width == 2)
            for (std::size_t v = 0; v < part.vertex_count; ++v)
                uvs[part.first_vertex + v] = {uv->values[2 * v], uv->values[2 * v + 1], 0};
    return uvs;
}

/// For each vertex: how deep it is hidden, and which lip and which lid it is nearer to.
std::vector<Vec3> bearings_of(const Anatomy& face) {
    constexpr float greatest_lead = 0.2F, greatest_depth = 0.5F;
    const auto side = [&](const Outline& outline, std::uint32_t v) {
        const float lead = outline.from_upper[v] - outline.from_lower[v];
        return std::isfinite(lead) ? std::clamp(lead, -greatest_lead, greatest_lead) : 0;
    };
    std::vector<Vec3> bearings;
    bearings.reserve(face.at.size());
    for (const std::uint32_t v : face.mesh.same_as)
        bearings.push_back({std::min(face.depths[v], greatest_depth), side(face.lips, v),
                            side(face.eyes[face.at[v].x > 0 ? 0 : 1].lids, v)});
    return bearings;
}

/// Triangles by the cells of UV space that they touch.
class UvGrid {
public:
    UvGrid(std::vector<Vec3> uvs, std::vector<std::uint32_t> triangles)
        : uvs_(std::move(uvs)), triangles_(std::move(triangles)), bounds_(bounds_of(uvs_, triangles_)) {
        for (std::uint32_t first = 0; first < triangles_.size(); first += 3) {
            const Bounds box = bounds_of(uvs_, std::span(triangles_).subspan(first, 3));
            const Vec3 low = box.min - box.size() * chart_margin, high = box.max + box.size() * chart_margin;
            for (std::size_t row = cell(low, 1); row <= cell(high, 1); ++row)
                for (std::size_t column = cell(low, 0); column <= cell(high, 0); ++column)
                    cells_[row * side + column].push_back(first);
        }
    }

    /// Each with how far outside its triangle the coordinates fall.
    std::vector<std::pair<SurfacePoint, float>> places_at(Vec3 uv) const {
        std::vector<std::pair<SurfacePoint, float>> places;
        for (const std::uint32_t first : cells_[cell(uv, 1) * side + cell(uv, 0)]) {
            SurfacePoint place{{triangles_[first], triangles_[first + 1], triangles_[first + 2]}};
            const Vec3 a = uvs_[place.vertices[0]] - uv, b = uvs_[place.vertices[1]] - uv,
                       c = uvs_[place.vertices[2]] - uv;
            const Vec3 areas{cross(b, c).z, cross(c, a).z, cross(a, b).z};
            float sum = 0;
            for (std::size_t k = 0; k < 3; ++k)
                sum += place.weights[k] = std::max(areas[k] / (areas.x + areas.y + areas.z), 0.0F);
            place.weights = place.weights / sum;
            if (sum > 0.5F && sum < 1 + chart_margin) places.emplace_back(place, sum - 1);
        }
        return places;
    }

private:
    static constexpr std::size_t side = 128;

    std::size_t cell(Vec3 uv, std::size_t axis) const {
        const float share = (uv[axis] - bounds_.min[axis]) / bounds_.size()[axis];
        return share > 0 ? static_cast<std::size_t>(std::min(share * side, side - 1.0F)) : 0;
    }

    std::vector<Vec3> uvs_;
    std::vector<std::uint32_t> triangles_;
    Bounds bounds_;
    std::vector<std::vector<std::uint32_t>> cells_{side * side};
};

float distance_to(const Anatomy& face, const Outline& outline, Vec3 place) {
    float least = Bounds::far;
    for (const Contact& contact : outline.contacts)
        least = std::min(
            {least, length(contact.upper.in(face.at) - place), length(contact.lower.in(face.at) - place)});
    return least;
}

bool outlines_agree(const Anatomy& donor, const Anatomy& head, const Places& places) {
    for (std::size_t o = 0; o < 3; ++o) {
        std::vector<float> misses;
        for (const Contact& contact : head.outlines()[o]->contacts)
            for (const SurfacePoint& edge : {contact.upper, contact.lower}) {
                Vec3 place;
                for (std::size_t k = 0; k < 3; ++k)
                    place += (places[edge.vertices[k]] ? places[edge.vertices[k]]->in(donor.at)
                                                       : Vec3{0, 0, 100}) *
                             edge.weights[k];
                misses.push_back(distance_to(donor, *donor.outlines()[o], place));
            }
        if (quantile(misses, 0.8) > outline_tolerance * (head.outlines()[o]->is_guessed ? 4 : 1))
            return false;
    }
    return true;
}

} // namespace

Places match_uvs(const Asset& donor_asset, const Asset& head_asset, const Pairing& pairing) {
    const Anatomy &donor = *pairing.donor, &head = *pairing.head;
    const UvGrid grid(uvs_of(donor_asset, pairing.donor_rig),
                      triangles_where(pairing.donor_rig.triangles, [&](std::uint32_t v) {
                          return donor.areas[donor.mesh.same_as[v]] > 0;
                      }));
    const std::vector<Vec3> uvs = uvs_of(head_asset, pairing.head_rig), theirs = bearings_of(donor),
                            ours = bearings_of(head);
    const float stretch = donor.chin_tip.y / head.chin_tip.y;
    Places places(head.at.size());
    for (const std::uint32_t v : head.skin_vertices) {
        const Vec3 at{head.at[v].x, head.at[v].y * stretch, head.at[v].z};
        float least = greatest_unlikeness;
        for (const auto& [place, outside] : grid.places_at(uvs[v])) {
            const Vec3 astray = place.in(theirs)-ours[v];
            const float unlikeness = length(place.in(donor.at) - at) + length(astray) + outside;
            if (unlikeness >= least || std::abs(astray.x) > depth_tolerance) continue;
            least = unlikeness;
            places[v] = place;
        }
    }
    return outlines_agree(donor, head, places) ? places : Places{};
}

} // namespace morphkit
